"""Scheduled posts: send each at most once, and find it again in the channel's history."""

import asyncio
import concurrent.futures
import time
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from datetime import datetime
from typing import Any, TypeVar

import aiohttp
import discord
from discord.http import handle_message_parameters

from adapters.discord.channel_permissions import bot_permissions, limits_for
from adapters.discord.components import button_ids
from adapters.discord.render import Page, render_one
from adapters.discord.rest_client import Answer, Rest
from bot.chat.reply import Reply
from bot.jobs.sender import (
    CLOCK_SKEW,
    ChannelUnusable,
    HistoryUnreadable,
    MessageRefused,
    OutcomeUnknown,
    SendError,
    TryLater,
    WorkspaceUnusable,
    names_delivery,
)
from bot.store.scope import Channel

Result = TypeVar("Result")

_PAGE_SIZE = 100
_MOST_PAGES = 50
_FIND_SECONDS = 60.0
_UNKNOWN_SERVER = 10004
_MISSING_PERMISSIONS = 50013
_CHANNEL_ERRORS = {
    10003: "the channel was deleted",
    50001: "the bot cannot see the channel, or was removed from the server",
    50007: "the person takes no direct messages from the bot",
    50008: "the channel takes no messages",
    _MISSING_PERMISSIONS: "the bot lacks the Send Messages permission in the channel",
    50083: "the thread is archived",
    50278: "the person no longer shares a server with the bot",
    160005: "the thread is locked",
}
_BLOCKED_BY_AUTOMOD = 200000
_NO_HISTORY = "the bot lacks the Read Message History permission in the channel"


@dataclass(frozen=True)
class Connection:
    """One login to Discord."""

    client: discord.Client
    rest: Rest
    loop: asyncio.AbstractEventLoop

    @property
    def open_shards(self) -> dict[int, bool]:
        """For each shard of this process, whether it is connected."""
        if isinstance(self.client, discord.AutoShardedClient):
            return {number: not shard.is_closed() for number, shard in self.client.shards.items()}
        return {0: self.client.ws is not None and self.client.ws.open}

    def rights_in(self, channel: Channel) -> discord.Permissions | None:
        if channel.direct:
            return None
        guild = self.client.get_guild(int(channel.workspace))
        if guild is None:
            return None
        return bot_permissions(guild.get_channel_or_thread(int(channel.id)))


class DiscordSender:
    def __init__(self, connection: Callable[[], Connection | None]) -> None:
        self._connection = connection

    def serves(self, channel: Channel) -> bool:
        connection = self._connection()
        if connection is None:
            return False
        # Discord's own rule; direct messages belong to shard 0.
        shard = (int(channel.workspace or 0) >> 22) % (connection.client.shard_count or 1)
        return connection.open_shards.get(shard, False)

    def send(self, channel: Channel, reply: Reply, delivery_id: str, seconds: float) -> str:
        deadline = time.monotonic() + seconds
        return self._run(
            lambda connection: _send(connection, channel, reply, delivery_id, deadline), deadline
        )

    def find(self, channel: Channel, delivery_id: str, since: datetime) -> str | None:
        deadline = time.monotonic() + _FIND_SECONDS
        oldest = discord.utils.time_snowflake(since - CLOCK_SKEW)
        try:
            return self._run(
                lambda connection: _find(connection, channel, delivery_id, oldest, deadline), deadline
            )
        except OutcomeUnknown as error:
            raise TryLater(str(error)) from error

    def _run(self, work: Callable[[Connection], Coroutine[Any, Any, Result]], deadline: float) -> Result:
        connection = self._connection()
        if connection is None or connection.loop.is_closed():
            raise TryLater("the bot is not connected to Discord")
        future = asyncio.run_coroutine_threadsafe(work(connection), connection.loop)
        try:
            # The work keeps its own deadline; this one is for a loop that has stopped.
            return future.result(deadline - time.monotonic() + 1)
        except (TimeoutError, concurrent.futures.CancelledError) as error:
            future.cancel()
            raise OutcomeUnknown("the connection to Discord was interrupted") from error


async def _send(
    connection: Connection, channel: Channel, reply: Reply, delivery_id: str, deadline: float
) -> str:
    page = render_one(reply, limits_for(connection.rights_in(channel)))
    path = f"/channels/{channel.id}/messages"
    answer = await connection.rest.request("POST", path, deadline, **_body(page, delivery_id))
    if answer.status >= 300:
        raise _send_error(answer)
    if not isinstance(answer.body, dict) or "id" not in answer.body:
        raise OutcomeUnknown("Discord's answer named no message")
    return str(answer.body["id"])


def _body(page: Page, nonce: str) -> dict[str, Any]:
    parameters = handle_message_parameters(nonce=nonce, **page.arguments())
    if not parameters.multipart:
        return {"json": parameters.payload}
    form = aiohttp.FormData(quote_fields=False)
    for part in parameters.multipart:
        form.add_field(**part)
    return {"data": form}


def _send_error(answer: Answer) -> SendError:
    if answer.status == 401:
        return WorkspaceUnusable("Discord no longer accepts the bot's token")
    if answer.code == _UNKNOWN_SERVER:
        return WorkspaceUnusable("the bot is no longer in this server")
    if answer.code in _CHANNEL_ERRORS:
        return ChannelUnusable(_CHANNEL_ERRORS[answer.code])
    if answer.code == _BLOCKED_BY_AUTOMOD:
        return MessageRefused("the server's AutoMod blocked the post")
    if answer.status in (400, 413):
        return MessageRefused(f"Discord refused the post (code {answer.code})")
    if answer.code:
        return ChannelUnusable(f"Discord does not let the bot post in the channel (code {answer.code})")
    # Without a code it came from a proxy, and says nothing about the channel.
    return TryLater(f"the way to Discord is blocked (HTTP {answer.status})")


async def _find(
    connection: Connection, channel: Channel, delivery_id: str, oldest: int, deadline: float
) -> str | None:
    bot_id = str(connection.client.user.id) if connection.client.user else ""
    query = {"limit": str(_PAGE_SIZE)}
    for _ in range(_MOST_PAGES):
        messages = await _history(connection, channel, query, deadline)
        if not messages and "before" not in query:
            await _confirm_empty(connection, channel, oldest, deadline)
        for message in messages:
            if message["author"]["id"] == bot_id and names_delivery(button_ids(message), delivery_id):
                return str(message["id"])
        earliest = min((int(message["id"]) for message in messages), default=0)
        if len(messages) < _PAGE_SIZE or earliest < oldest:
            return None
        query["before"] = str(earliest)
    raise HistoryUnreadable("the channel has had too many messages since")


async def _confirm_empty(connection: Connection, channel: Channel, oldest: int, deadline: float) -> None:
    """Without Read Message History, Discord answers with an empty list rather than an error."""
    if channel.direct:
        return
    rights = connection.rights_in(channel)
    if rights is not None and not rights.read_message_history:
        raise HistoryUnreadable(_NO_HISTORY)
    # Known permissions may be out of date; the channel's last message tells whether the list is true.
    details = (await connection.rest.request("GET", f"/channels/{channel.id}", deadline)).body
    if isinstance(details, dict) and "last_message_id" in details:
        surely_empty = int(details["last_message_id"] or 0) < oldest
    else:
        surely_empty = rights is not None
    if not surely_empty:
        raise HistoryUnreadable(_NO_HISTORY)


async def _history(connection: Connection, channel: Channel, query: dict[str, str], deadline: float) -> Any:
    path = f"/channels/{channel.id}/messages"
    while True:
        try:
            answer = await connection.rest.request("GET", path, deadline, params=query)
            break
        except TryLater as error:
            # Paging runs into the channel's limit, and a new attempt would start from the top again.
            if "before" not in query or not 0 < error.retry_after < deadline - time.monotonic():
                raise
            await asyncio.sleep(error.retry_after)
    if answer.status >= 300:
        if answer.code == _MISSING_PERMISSIONS:
            raise HistoryUnreadable(_NO_HISTORY)
        raise HistoryUnreadable(str(_send_error(answer)))
    if answer.body is None:
        raise TryLater("Discord's answer could not be read")
    return answer.body
