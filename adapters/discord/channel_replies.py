"""Ordinary messages in answer to a person, and what to do when Discord takes none."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import aiohttp
import discord

from adapters.check_result import CERTIFICATE_FIX
from adapters.discord.channel_permissions import limits_for
from adapters.discord.render import render
from adapters.platform import Core
from bot.chat.reply import Reply, say
from bot.store.scope import Channel

log = logging.getLogger(__name__)

NETWORK_ERRORS = (discord.HTTPException, aiohttp.ClientError, OSError)
APOLOGY = say("Sorry, I could not show that answer. Please try again.")

_REPLY_NEEDS_HISTORY = 160002


def describe(error: BaseException) -> str:
    """For logs. aiohttp's messages quote the address, which for an interaction holds its token."""
    if isinstance(error, discord.HTTPException):
        return f"HTTP {error.status}, code {error.code}: {error.text[:300]}"
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        return f"its certificate cannot be checked. {CERTIFICATE_FIX}"
    return type(error).__name__


class Poster:
    def __init__(self, client: discord.Client, core: Core) -> None:
        self._client = client
        self._core = core
        self._answering: set[asyncio.Future[None]] = set()

    @asynccontextmanager
    async def answering(self) -> AsyncIterator[None]:
        """Wraps the answer to one event: a lost connection ends it quietly, and a stop waits for it."""
        finished = asyncio.get_running_loop().create_future()
        self._answering.add(finished)
        try:
            yield
        except NETWORK_ERRORS as error:
            log.warning("Discord did not take a reply (%s)", describe(error))
        finally:
            self._answering.remove(finished)
            finished.set_result(None)

    async def finish(self, seconds: float) -> None:
        if self._answering:
            await asyncio.wait(self._answering, timeout=seconds)

    async def post(
        self,
        channel: Channel,
        reply: Reply,
        rights: discord.Permissions | None,
        cause: int,
        reference: discord.MessageReference | None = None,
    ) -> None:
        """`cause` is the event's id. As a nonce, it makes Discord drop repeats of this answer."""
        target = self._client.get_partial_messageable(int(channel.id))
        if rights is not None and not rights.read_message_history:
            reference = None
        with self._core.posting(channel):
            for number, page in enumerate(render(reply, limits_for(rights))):
                nonce = f"{cause}r{number}"
                replying: dict[str, Any] = {}
                if reference and number == 0:
                    replying["reference"] = reference
                try:
                    message = await target.send(nonce=nonce, **page.arguments(), **replying)
                except discord.HTTPException as error:
                    if error.code != _REPLY_NEEDS_HISTORY:
                        raise
                    message = await target.send(nonce=nonce, **page.arguments())
                await self._core.posted(channel, str(message.id), reply)
