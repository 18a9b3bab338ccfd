"""What `paperbot serve` needs of a platform adapter, and what an adapter gets of the core."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from typing import Protocol, TypeVar

from bot.chat.reply import Reply
from bot.chat.request import Kind, Request
from bot.chat.router import Chat
from bot.errors import PaperbotError
from bot.jobs.sender import LateSender, Sender
from bot.models.language_model import MOST_WAITING
from bot.store.scope import Channel, Person

Result = TypeVar("Result")

# Four are left for searches, however many wait for a language model.
_HANDLER_THREADS = 4 + MOST_WAITING
# A quicker answer needs no sign of life.
_BUSY_AFTER_SECONDS = 0.3
_DRAIN_SECONDS = 5.0
# How long an adapter may take to send a reply that it was just given.
_SENDING_SECONDS = 1.0
_FOLLOW_UP_WAIT_SECONDS = 5.0


class PlatformError(PaperbotError):
    """This platform cannot run until a person fixes the named cause."""


class Platform(Protocol):
    name: str

    @property
    def sender(self) -> Sender: ...

    @property
    def late(self) -> LateSender: ...

    @property
    def connected(self) -> bool: ...

    async def run(self) -> None:
        """Serve until cancelled, then disconnect. Raises PlatformError where retrying cannot help."""


class Core:
    """The synchronous core, called off the event loop. Adapters acknowledge before they call it."""

    def __init__(self, chat: Chat) -> None:
        self._chat = chat
        self._handlers = ThreadPoolExecutor(_HANDLER_THREADS, "handler")
        # Suggestions cannot be deferred, so they never queue behind searches.
        self._suggestions = ThreadPoolExecutor(1, "suggest")
        self._open_requests = 0
        self._active_at = -_SENDING_SECONDS
        self._posting: dict[asyncio.Future[None], Channel] = {}

    async def handle(
        self, request: Request, show_busy: Callable[[], Awaitable[object]] | None = None
    ) -> Reply | None:
        """The reply, or None where silence is right. Failures come back as an apology."""
        busy = None
        if show_busy:
            busy = asyncio.create_task(_after_a_moment(show_busy))
        self._open_requests += 1
        try:
            if request.kind is Kind.MESSAGE and (request.anchor or request.parent_channel):
                await self._wait_for_posts(request)
            return await self._run(self._handlers, lambda: self._chat.handle(request))
        finally:
            self._open_requests -= 1
            self._active_at = time.monotonic()
            if busy:
                busy.cancel()

    async def shown(self, reply: Reply, show_busy: Callable[[], Awaitable[object]] | None = None) -> None:
        """Call once a reply is on screen, so that what it announces may follow."""
        if reply.waiting:
            if show_busy:
                await _ignoring_errors(show_busy)
            await self._run(self._handlers, lambda: self._chat.shown(reply))

    async def uninstalled(self, platform: str, workspace: str, when: datetime) -> None:
        await self._run(self._handlers, lambda: self._chat.uninstalled(platform, workspace, when))

    @contextmanager
    def posting(self, channel: Channel) -> Iterator[None]:
        """Wraps a send and its `posted`. People see a message before its send returns, and may follow up."""
        recorded = asyncio.get_running_loop().create_future()
        self._posting[recorded] = channel
        try:
            yield
        finally:
            del self._posting[recorded]
            recorded.set_result(None)

    async def posted(self, channel: Channel, anchor: str, reply: Reply) -> None:
        """Call after posting an ordinary message, so that follow-ups to `anchor` know its conversation."""
        await self._run(self._handlers, lambda: self._chat.posted(channel, anchor, reply))

    async def suggest(
        self, channel: Channel, command: str, option: str, typed: str, person: Person
    ) -> list[str]:
        """Completions for a command's option, best first."""
        return await self._run(
            self._suggestions, lambda: self._chat.suggest(channel, command, option, typed, person)
        )

    async def drain(self) -> None:
        """Gives requests under way a few seconds to be answered."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_DRAIN_SECONDS):
                while time.monotonic() - self._active_at < _SENDING_SECONDS or self._open_requests:  # noqa: ASYNC110
                    await asyncio.sleep(0.1)

    def close(self) -> None:
        self._handlers.shutdown(cancel_futures=True)
        self._suggestions.shutdown(cancel_futures=True)

    async def _wait_for_posts(self, request: Request) -> None:
        channels = (request.channel, replace(request.channel, id=request.parent_channel))
        pending = [recorded for recorded, channel in self._posting.items() if channel in channels]
        if pending:
            await asyncio.wait(pending, timeout=_FOLLOW_UP_WAIT_SECONDS)

    @staticmethod
    async def _run(pool: ThreadPoolExecutor, work: Callable[[], Result]) -> Result:
        return await asyncio.get_running_loop().run_in_executor(pool, work)


async def _after_a_moment(show_busy: Callable[[], Awaitable[object]]) -> None:
    await asyncio.sleep(_BUSY_AFTER_SECONDS)
    await _ignoring_errors(show_busy)


async def _ignoring_errors(show_busy: Callable[[], Awaitable[object]]) -> None:
    with suppress(Exception):
        await asyncio.wait_for(show_busy(), _SENDING_SECONDS)
