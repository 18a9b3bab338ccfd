"""Runs the real Slack adapter in a thread, for synchronous tests and benchmarks."""

import asyncio
import threading
from contextlib import contextmanager, suppress

from adapters.platform import Core, PlatformError
from adapters.slack.config import SlackConfig
from adapters.slack.platform import SlackPlatform
from bot.admission import Admission
from tests.harness.servers import free_port
from tests.harness.slack_state import APP_TOKEN, CLIENT_ID, CLIENT_SECRET, bot_token

OAUTH = {
    "bot_token": None,
    "client_id": CLIENT_ID,
    "client_secret": CLIENT_SECRET,
    "encryption_key": "k" * 32,
}


class RunningBot:
    def __init__(self, config, chat, database, admission):
        self.core = Core(chat)
        self.platform = SlackPlatform(config, self.core, database, admission)
        self.sender = self.platform.sender
        self.url = f"http://127.0.0.1:{config.port}"
        # The PlatformError that stopped it, if one has.
        self.error = None
        self._started = threading.Event()
        self._thread = threading.Thread(
            target=lambda: asyncio.run(self._run()), name="slack bot", daemon=True
        )
        self._thread.start()
        self._started.wait()

    async def _run(self):
        self._loop, self._task = asyncio.get_running_loop(), asyncio.current_task()
        self._started.set()
        try:
            with suppress(asyncio.CancelledError):
                await self.platform.run()
        except PlatformError as error:
            self.error = error

    def stop(self):
        with suppress(RuntimeError):
            self._loop.call_soon_threadsafe(self._task.cancel)
        self._thread.join(60)
        assert not self._thread.is_alive()
        self.core.close()


@contextmanager
def running_bot(slack, chat, database, wait=True, admission=None, **settings):
    """The adapter in Socket Mode for one workspace, unless `settings` (SlackConfig's) say otherwise."""
    usual = {"bot_token": bot_token(), "app_token": APP_TOKEN, "api_url": slack.api_url, "port": free_port()}
    bot = RunningBot(SlackConfig(**usual | settings), chat, database, admission or Admission(database))
    try:
        if wait:
            slack.wait(lambda: bot.platform.connected or bot.error)
        yield bot
    finally:
        bot.stop()
