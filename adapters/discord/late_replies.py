"""Replies that come after slow work, and downloads of the files that people send."""

import asyncio
import json
from contextlib import suppress
from dataclasses import asdict, dataclass

import discord

from adapters.discord.channel_permissions import channel_of
from adapters.discord.channel_replies import Poster
from adapters.discord.render import MessageLimits, render
from adapters.downloads import download
from bot.chat.reply import Placement, Reply
from bot.store.scope import Channel

_FILE_HOSTS = ("cdn.discordapp.com", "media.discordapp.net")
_TIMEOUT_SECONDS = 60


@dataclass(frozen=True)
class Address:
    user: int
    # Of the message that asked, or else the token of the interaction, which lasts a quarter of an hour.
    message: int = 0
    token: str = ""
    # The bot's permissions there, if they are known.
    rights: int | None = None

    def __str__(self) -> str:
        return json.dumps(asdict(self))

    @property
    def permissions(self) -> discord.Permissions | None:
        if self.rights is None:
            return None
        return discord.Permissions(self.rights)


class DiscordLateSender:
    def __init__(self, api_url: str) -> None:
        self._api_url = api_url
        self.link: tuple[discord.Client, Poster, asyncio.AbstractEventLoop] | None = None

    @property
    def is_ready(self) -> bool:
        if self.link is None:
            return False
        client, _, _ = self.link
        return client.is_ready()

    def answer(self, channel: Channel, address: str, reply: Reply) -> None:
        assert self.link
        client, poster, loop = self.link
        work = _answer(client, poster, channel, Address(**json.loads(address)), reply)
        asyncio.run_coroutine_threadsafe(work, loop).result(_TIMEOUT_SECONDS)

    def download(self, channel: Channel, address: str) -> bytes:
        return download(address, _FILE_HOSTS, self._api_url)


async def _answer(
    client: discord.Client, poster: Poster, channel: Channel, address: Address, reply: Reply
) -> None:
    """Where the first reply went, and failing that by DM."""
    nonce = discord.utils.time_snowflake(discord.utils.utcnow())
    is_private = reply.placement is Placement.PRIVATE and not channel.direct
    with suppress(discord.Forbidden, discord.NotFound, _TokenExpired):
        if address.token:
            await _follow_up(client, address.token, reply)
            return
        if not is_private:
            await poster.post(channel, reply, address.permissions, nonce, _reference_to(address, channel))
            return
    direct = await client.create_dm(discord.Object(address.user))
    await poster.post(channel_of(None, direct.id), reply, None, nonce)


def _reference_to(address: Address, channel: Channel) -> discord.MessageReference | None:
    if channel.direct:
        return None
    return discord.MessageReference(
        message_id=address.message, channel_id=int(channel.id), fail_if_not_exists=False
    )


class _TokenExpired(Exception):
    pass


async def _follow_up(client: discord.Client, token: str, reply: Reply) -> None:
    assert client.application_id
    webhook = discord.Webhook.partial(client.application_id, token, client=client)
    webhook.type = discord.WebhookType.application
    # A partial webhook takes the client's session, but not its proxy.
    webhook.proxy = client.http.proxy
    try:
        for page in render(reply, MessageLimits()):
            await webhook.send(ephemeral=True, wait=True, **page.arguments())
    except discord.HTTPException as error:
        if error.status == 401:
            raise _TokenExpired from None
        raise
