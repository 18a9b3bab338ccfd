"""Replies that come after slow work, and the files that people send."""

import json

from adapters.platform import Core
from adapters.slack.api import SlackApi
from adapters.slack.busy_indicator import BusyIndicator
from adapters.slack.event_origin import Origin
from adapters.slack.files import SlackFiles
from adapters.slack.replies import Replier
from adapters.slack.workspaces import Workspaces
from bot.chat.reply import Reply
from bot.errors import PaperbotError
from bot.store.scope import Channel

_TIMEOUT_SECONDS = 60


class SlackLateSender:
    def __init__(self, core: Core) -> None:
        self._core = core
        self.link: tuple[SlackApi, Workspaces] | None = None

    @property
    def is_ready(self) -> bool:
        return self.link is not None

    def answer(self, channel: Channel, address: str, reply: Reply) -> None:
        api, token = self._api_and_token(channel)
        api.wait_for(self._show(api, token, Origin(**json.loads(address)), reply), _TIMEOUT_SECONDS)

    def download(self, channel: Channel, address: str) -> bytes:
        api, token = self._api_and_token(channel)
        return SlackFiles(api, token).download(channel, address)

    async def _show(self, api: SlackApi, token: str, origin: Origin, reply: Reply) -> None:
        try:
            await Replier(api, token, origin).show(self._core, reply)
        finally:
            if not reply.waiting:
                await BusyIndicator(api, token, origin, is_shown=True).clear()

    def _api_and_token(self, channel: Channel) -> tuple[SlackApi, str]:
        if self.link:
            api, workspaces = self.link
            if install := workspaces.get(channel.workspace):
                return api, install.token
        raise PaperbotError("I am not connected to this workspace")
