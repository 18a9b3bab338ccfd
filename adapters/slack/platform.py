"""Slack as a Platform: Socket Mode or HTTP, for one workspace or many."""

import asyncio
from contextlib import AsyncExitStack

from adapters.platform import Core, PlatformError
from adapters.slack.api import SlackApi
from adapters.slack.config import PLATFORM, SlackConfig
from adapters.slack.http_server import listening
from adapters.slack.late_replies import SlackLateSender
from adapters.slack.listeners import Listeners
from adapters.slack.oauth import oauth_flow
from adapters.slack.sender import SlackSender
from adapters.slack.socket_mode import SocketMode, identify
from adapters.slack.workspaces import Workspaces
from bot.admission import Admission
from bot.errors import PaperbotError
from bot.store.database import Database
from bot.store.installs import Installs

_FINISH_SECONDS = 5


class SlackPlatform:
    name = PLATFORM

    def __init__(self, config: SlackConfig, core: Core, database: Database, admission: Admission) -> None:
        self._config = config
        self._core = core
        self._database = database
        self._admission = admission
        self._socket: SocketMode | None = None
        self._serving = False
        self.sender = SlackSender()
        self.late = SlackLateSender(core)

    @property
    def connected(self) -> bool:
        return self._serving and (self._socket is None or self._socket.connected)

    async def run(self) -> None:
        config = self._config
        if problems := config.problems():
            raise PlatformError(" ".join(problems))
        installs = None
        if config.oauth:
            installs = await asyncio.to_thread(self._installs)
        async with AsyncExitStack() as stack:
            api = SlackApi(config.base_url)
            stack.push_async_callback(api.close)
            home = None
            if config.bot_token:
                home = await identify(api, config.bot_token)
                await asyncio.to_thread(self._admission.admit_own, PLATFORM, home.workspace)
            workspaces = Workspaces(home, installs)
            listeners = Listeners(self._core, api, workspaces)
            stack.push_async_callback(listeners.finish, _FINISH_SECONDS)

            flow = None
            if installs:
                flow = oauth_flow(config, api, installs, self._admission)
            if config.app_token:
                self._socket = SocketMode(api, listeners.app(signing_secret=None), config.app_token)
                if flow:
                    await stack.enter_async_context(listening(config, None, flow))
            else:
                await stack.enter_async_context(listening(config, listeners.app(config.signing_secret), flow))

            self.sender.attach(api, workspaces)
            self.late.link = api, workspaces
            self._serving = True
            try:
                async with asyncio.TaskGroup() as tasks:
                    tasks.create_task(workspaces.watch())
                    if self._socket:
                        tasks.create_task(self._socket.run())
            except* PlatformError as stopped:
                raise stopped.exceptions[0] from None
            finally:
                self._serving = False
                self.sender.detach()
                self.late.link = None

    def _installs(self) -> Installs:
        installs = Installs(self._database, PLATFORM, self._config.encryption_key or "")
        try:
            installs.check_key()
        except PaperbotError as error:
            raise PlatformError(str(error)) from None
        return installs
