"""Runs the real Discord adapter in a thread of this process, over any Chat."""

import asyncio
import threading
from contextlib import suppress

from adapters.discord.channel_permissions import channel_of
from adapters.discord.platform import DiscordPlatform
from adapters.platform import Core


def channel(room):
    """The core's name for a room of the stand-in."""
    return channel_of(room.guild and int(room.guild), int(room.id))


class RunningBot:
    """`with RunningBot(discord, chat) as bot:` waits for the connection; then use `bot.platform.sender`."""

    def __init__(self, discord, chat=None, *, wait=True, **settings):
        self._discord, self._wait = discord, wait
        self._core = Core(chat)
        self.platform = DiscordPlatform(discord.config(**settings), self._core)
        self.error = None
        self._started = threading.Event()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._run()), daemon=True)

    def __enter__(self):
        self._thread.start()
        self._started.wait()
        if self._wait:
            self._discord.wait(lambda: self.platform.connected or self.error)
            assert self.error is None, self.error
        return self

    def begin_stop(self):
        if not self._task.cancelling():
            with suppress(RuntimeError):  # The loop is closed if the platform has failed.
                self._task.get_loop().call_soon_threadsafe(self._task.cancel)

    def __exit__(self, *_):
        self.begin_stop()
        self._thread.join(60)
        assert not self._thread.is_alive()
        self._core.close()

    async def _run(self):
        self._task = asyncio.current_task()
        self._started.set()
        try:
            await self.platform.run()
        except asyncio.CancelledError:
            pass
        except Exception as error:
            self.error = error
