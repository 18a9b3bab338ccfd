"""Replies that come after slow work, and the files that people send."""

import json

from adapters.platform import Core
from adapters.slack.api import SlackApi
from adapters.slack.busy import BusySign
from adapters.slack.files import SlackFiles
from adapters.slack.origin import Origin
from adapters.slack.replies import Replier
from adapters.slack.workspaces import Workspaces
from bot.chat.reply import Reply
from bot.errors import PaperbotError
from bot.store.scope import Channel

_SECONDS = 60


class SlackLate:
    def __init__(self, core: Core) -> None:
        self._core = core
        self.link: tuple[SlackApi, Workspaces] | None = None

    @property
    def is_ready(self) -> bool:
        return self.link is not None

    def answer(self, channel: Channel, address: str, reply: Reply) -> None:
        api, token = self._access(channel)
        api.wait_for(self._show(api, token, Origin(**json.loads(address)), reply), _SECONDS)

    def download(self, channel: Channel, address: str) -> bytes:
        api, token = self._access(channel)
        return SlackFiles(api, token).download(channel, address)

    async def _show(self, api: SlackApi, token: str, origin: Origin, reply: Reply) -> None:
        try:
            await Replier(api, token, origin).show(self._core, reply)
        finally:
            if not reply.waiting:
                await BusySign(api, token, origin, is_shown=True).clear()

    def _access(self, channel: Channel) -> tuple[SlackApi, str]:
        install = self.link and self.link[1].get(channel.workspace)
        if not self.link or not install:
            raise PaperbotError("I am not connected to this workspace")
        return self.link[0], install.token
