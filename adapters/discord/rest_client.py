"""Single requests to Discord with a deadline, for scheduled posts.

discord.py repeats a request after a server error and sleeps through rate limits, so with it nobody could
tell whether, or when, a post went out.
"""

import asyncio
import time
from dataclasses import dataclass
from typing import Any

import aiohttp

from adapters.discord.config import DiscordConfig
from bot.jobs.sender import OutcomeUnknown, TryLater

# Discord allows a bot 50 a second; the rest is left for answers to mentions.
_REQUESTS_PER_SECOND = 40
# A request that starts later than this before its deadline would only end with an unknown outcome.
_SHORTEST_REQUEST = 0.25


@dataclass(frozen=True)
class Answer:
    status: int
    body: Any

    @property
    def code(self) -> int:
        """Discord's number for the error."""
        if not isinstance(self.body, dict):
            return 0
        return int(self.body.get("code") or 0)


class Rest:
    """Lives on the event loop. Deadlines are in `time.monotonic` seconds."""

    def __init__(self, config: DiscordConfig) -> None:
        self._api = config.api
        self._session = aiohttp.ClientSession(
            headers=config.headers, connector=aiohttp.TCPConnector(limit=0), proxy=config.proxy
        )
        # The limit is the bot's, so a process with some of the shards takes its share of it.
        share = 1.0
        if config.shard_ids and config.shard_count:
            share = len(config.shard_ids) / config.shard_count
        self._interval = 1 / (_REQUESTS_PER_SECOND * share)
        self._turn = asyncio.Lock()
        self._next_start = 0.0
        self._limited_until: dict[tuple[str, str], float] = {}

    async def close(self) -> None:
        await self._session.close()

    async def request(self, method: str, path: str, deadline: float, **content: Any) -> Answer:
        """Raises TryLater if Discord surely did nothing, and OutcomeUnknown if it may have."""
        await self._wait_for_turn((method, path), deadline - _SHORTEST_REQUEST)
        seconds_left = deadline - time.monotonic()
        if seconds_left <= 0 or self._session.closed:
            raise TryLater("there was no time left to reach Discord")
        limits = aiohttp.ClientTimeout(connect=seconds_left / 2)
        try:
            async with (
                asyncio.timeout(seconds_left),
                self._session.request(
                    method, self._api + path, timeout=limits, allow_redirects=False, **content
                ) as response,
            ):
                body = None
                if response.content_type == "application/json":
                    body = await response.json()
        except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError) as error:
            raise TryLater("Discord could not be reached") from error
        except (aiohttp.ClientError, OSError, ValueError) as error:
            raise OutcomeUnknown("Discord did not answer") from error
        self._record_limits((method, path), response, body)
        if response.status >= 500:
            raise OutcomeUnknown(f"Discord had a server error ({response.status})")
        return Answer(response.status, body)

    async def _wait_for_turn(self, route: tuple[str, str], latest: float) -> None:
        now = time.monotonic()
        self._limited_until = {
            limited: until for limited, until in self._limited_until.items() if until > now
        }
        if route in self._limited_until:
            raise TryLater("Discord is limiting this channel", self._limited_until[route] - now)
        try:
            async with asyncio.timeout(latest - now), self._turn:
                # A global limit may move the start while this waits.
                while (wait := self._next_start - time.monotonic()) > 0:
                    if self._next_start > latest:
                        raise TryLater("Discord is limiting the bot", wait)
                    await asyncio.sleep(wait)
                self._next_start = time.monotonic() + self._interval
        except TimeoutError:
            raise TryLater("many posts are waiting for Discord") from None

    def _record_limits(self, route: tuple[str, str], response: aiohttp.ClientResponse, body: Any) -> None:
        headers = response.headers
        if response.status != 429:
            if headers.get("X-RateLimit-Remaining") == "0":
                self._limited_until[route] = time.monotonic() + float(
                    headers.get("X-RateLimit-Reset-After", 0)
                )
            return
        # A 429 without a JSON body is a ban of this address, and so holds for every channel.
        details = body if isinstance(body, dict) else {"global": True}
        wait = float(details.get("retry_after") or headers.get("Retry-After") or 5)
        if details.get("global"):
            self._next_start = max(self._next_start, time.monotonic() + wait)
        else:
            self._limited_until[route] = time.monotonic() + wait
        raise TryLater("Discord is limiting the bot", wait)
