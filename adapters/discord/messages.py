"""Mentions, DMs, replies that ping the bot, and pasted links."""

import logging
from dataclasses import replace
from functools import partial

import discord

from adapters.discord.channel_permissions import Place, bot_permissions, channel_of
from adapters.discord.channel_replies import APOLOGY, Poster, describe
from adapters.discord.config import PLATFORM
from adapters.discord.late_replies import Address
from adapters.discord.message_contents import files_in, words_in
from adapters.platform import Core
from bot.chat.reply import Placement, Reply, code, say
from bot.chat.request import Kind
from bot.tasks.kinds import Attachment

log = logging.getLogger(__name__)

_WRITTEN_BY_PEOPLE = (discord.MessageType.default, discord.MessageType.reply)
_DMS_CLOSED = say("My answer is for you alone, but I cannot message you. Use ", code("/paper"), " instead.")
_ROLE_MENTIONED = say(
    "That mentioned my role, so Discord hides your words from me. "
    "Type @ again and pick me from the members, or use ",
    code("/paper"),
    ".",
)


class Messages:
    def __init__(self, client: discord.Client, core: Core, poster: Poster) -> None:
        self._client = client
        self._core = core
        self._poster = poster

    async def on_message(self, message: discord.Message) -> None:
        if message.author.bot or message.webhook_id or message.type not in _WRITTEN_BY_PEOPLE:
            return
        words = words_in(message)
        if self._addresses_bot(message):
            kind = Kind.MESSAGE
        elif self._client.intents.message_content and "://" in words:
            kind = Kind.LINKS
        else:
            return
        place = Place.of_message(message)
        address = Address(message.author.id, message.id)
        if place.bot_rights:
            address = replace(address, rights=place.bot_rights.value)
        attachments: tuple[Attachment, ...] = ()
        typing = None
        if kind is Kind.MESSAGE:
            attachments = files_in(message)
            typing = partial(self._client.http.send_typing, message.channel.id)
        request = place.request(
            kind,
            text=words,
            anchor=_replied_to(message),
            event_id=str(message.id),
            attachments=attachments,
            address=str(address),
        )
        async with self._poster.answering():
            reply = await self._core.handle(request, typing)
            if reply is None or reply.placement is Placement.DELETE:
                return
            if _is_unreadable(message) and reply.placement is Placement.USUAL:
                reply = _ROLE_MENTIONED
            private = reply.placement is Placement.PRIVATE and not place.channel.direct
            if not private and not place.posting_problem():
                await self._answer_openly(message, place, reply)
            # Nobody asked for a preview, so none is worth a DM.
            elif kind is Kind.MESSAGE:
                await self._answer_by_dm(message, place, reply)
            await self._core.shown(reply, typing)

    async def on_guild_join(self, guild: discord.Guild) -> None:
        """Says hello where the server has its welcomes, or that the server is not admitted."""
        channel = guild.system_channel
        # The core hears of a server without such a channel too, so that the operator does.
        where = channel_of(guild.id, channel.id if channel else guild.id)
        place = Place(where, 0, None, discord.Permissions.none(), bot_permissions(channel))
        async with self._poster.answering():
            reply = await self._core.handle(place.request(Kind.JOINED, event_id=f"joined:{guild.id}"))
            if reply and channel and not place.posting_problem():
                await self._poster.post(place.channel, reply, place.bot_rights, guild.id)

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self._core.uninstalled(PLATFORM, str(guild.id), discord.utils.utcnow())

    def _addresses_bot(self, message: discord.Message) -> bool:
        if isinstance(message.channel, discord.DMChannel):
            return True
        bot = self._client.user
        if bot and (bot.id in message.raw_mentions or any(user.id == bot.id for user in message.mentions)):
            return True
        if message.guild is None:
            return False
        # The bot's role has the bot's name, and people pick it by mistake.
        bot_role = message.guild.self_role
        return bot_role is not None and bot_role in message.role_mentions

    async def _answer_openly(self, message: discord.Message, place: Place, reply: Reply) -> None:
        reference = None
        if not place.channel.direct:
            reference = message.to_reference(fail_if_not_exists=False)
        try:
            await self._poster.post(place.channel, reply, place.bot_rights, message.id, reference)
        except discord.HTTPException as error:
            if error.status != 400:
                raise
            log.error("Discord refused a reply (%s)", describe(error))
            # Another nonce, in case a first part of the answer went out.
            await self._poster.post(place.channel, APOLOGY, place.bot_rights, message.id + 1, reference)

    async def _answer_by_dm(self, message: discord.Message, place: Place, reply: Reply) -> None:
        """Only interactions can have private replies in a channel."""
        try:
            direct = await self._client.create_dm(message.author)
            await self._poster.post(channel_of(None, direct.id), reply, None, message.id)
        except discord.HTTPException:
            if place.posting_problem():
                raise
            await self._answer_openly(message, place, _DMS_CLOSED)


def _replied_to(message: discord.Message) -> str:
    """A forwarded message refers to its original too, but continues no conversation."""
    if message.reference is None or message.reference.type is discord.MessageReferenceType.forward:
        return ""
    return str(message.reference.message_id or "")


def _is_unreadable(message: discord.Message) -> bool:
    """Without the message content intent, a mention of the bot's role comes with no text."""
    return not message.content and bool(message.role_mentions) and not message.mentions
