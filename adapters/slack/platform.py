"""Slack as a Platform: Socket Mode or HTTP, for one workspace or many."""

import asyncio
from contextlib import AsyncExitStack

from adapters.platform import Core, PlatformError
from adapters.slack.api import SlackApi
from adapters.slack.config import PLATFORM, SlackConfig
from adapters.slack.connecting import SocketMode, identify
from adapters.slack.late_replies import SlackLate
from adapters.slack.listeners import Listeners
from adapters.slack.oauth import oauth_flow
from adapters.slack.sender import SlackSender
from adapters.slack.web import listening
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
        self.late = SlackLate(core)

    @property
    def connected(self) -> bool:
        return self._serving and (self._socket is None or self._socket.connected)

    async def run(self) -> None:
        config = self._config
        if problems := config.problems():
            raise PlatformError(" ".join(problems))
        installs = await asyncio.to_thread(self._installs) if config.oauth else None
        async with AsyncExitStack() as stack:
            api = SlackApi(config.base_url)
            stack.push_async_callback(api.close)
            home = await identify(api, config.bot_token) if config.bot_token else None
            if home:
                await asyncio.to_thread(self._admission.admit_own, PLATFORM, home.workspace)
            workspaces = Workspaces(home, installs)
            listeners = Listeners(self._core, api, workspaces)
            stack.push_async_callback(listeners.finish, _FINISH_SECONDS)

            over_http = not config.app_token
            app = listeners.app(config.signing_secret if over_http else None)
            if over_http or installs:
                flow = oauth_flow(config, api, installs, self._admission) if installs else None
                await stack.enter_async_context(listening(config, app if over_http else None, flow))
            self._socket = SocketMode(api, app, config.app_token) if config.app_token else None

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
