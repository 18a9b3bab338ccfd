"""Where an event happened, and what the person and the bot may do there."""

from dataclasses import dataclass
from typing import Any

import discord

from adapters.discord.config import PLATFORM
from adapters.discord.render import MessageLimits
from bot.chat.request import Conventions, Kind, Request
from bot.store.scope import Channel, Person, Readers
from bot.tools.actor import Lookups

CONVENTIONS = Conventions(workspace_noun="server", follow_up_hint="Reply to this message to ask about it.")


@dataclass(frozen=True)
class Place(Lookups):
    channel: Channel
    user_id: int
    # For a thread, the channel that holds it.
    parent_id: int | None
    person_rights: discord.Permissions
    # None where Discord has not told: the bot then simply tries.
    bot_rights: discord.Permissions | None
    read_by: Readers = Readers.MEMBERS

    @classmethod
    def of_interaction(cls, interaction: discord.Interaction) -> "Place":
        bot_rights: discord.Permissions | None = interaction.app_permissions
        if not interaction.app_permissions.value or not interaction.guild_id:
            bot_rights = bot_permissions(interaction.channel)
        return cls(
            channel_of(interaction.guild_id, interaction.channel_id),
            interaction.user.id,
            getattr(interaction.channel, "parent_id", None),
            interaction.permissions,
            bot_rights,
            _readers(interaction.channel),
        )

    @classmethod
    def of_message(cls, message: discord.Message) -> "Place":
        # A channel that is not cached still knows its server.
        guild_id = getattr(message.channel, "guild_id", None)
        if message.guild:
            guild_id = message.guild.id
        return cls(
            channel_of(guild_id, message.channel.id),
            message.author.id,
            getattr(message.channel, "parent_id", None),
            _permissions_in(message.channel, message.author) or discord.Permissions.none(),
            bot_permissions(message.channel),
            _readers(message.channel),
        )

    def request(self, kind: Kind, **details: Any) -> Request:
        return Request(
            kind=kind,
            person=Person(PLATFORM, "", str(self.user_id)),
            channel=self.channel,
            parent_channel=str(self.parent_id or ""),
            lookups=self,
            conventions=CONVENTIONS,
            **details,
        )

    def posting_problem(self) -> str | None:
        rights = self.bot_rights
        if rights is None or rights.administrator:
            return None
        needed = {"View Channel": rights.view_channel}
        if self.parent_id:
            needed["Send Messages in Threads"] = rights.send_messages_in_threads
        else:
            needed["Send Messages"] = rights.send_messages
        missing = " and ".join(name for name, granted in needed.items() if not granted)
        if not missing:
            return None
        return f"I cannot post in this channel. Give my role {missing} under Edit Channel, Permissions."

    def readers(self) -> Readers:
        return self.read_by

    def may_manage_channel(self) -> bool:
        return self.channel.direct or self.person_rights.administrator or self.person_rights.manage_channels

    def is_moderator(self) -> bool:
        rights = self.person_rights
        return rights.administrator or rights.manage_messages or rights.manage_guild


def channel_of(guild_id: int | None, channel_id: int | None) -> Channel:
    return Channel(PLATFORM, str(guild_id or ""), str(channel_id), direct=guild_id is None)


def bot_permissions(channel: object) -> discord.Permissions | None:
    """The bot's permissions in a server's channel, as far as the gateway has told."""
    guild = getattr(channel, "guild", None)
    if not guild:
        return None
    return _permissions_in(channel, guild.me)


def limits_for(rights: discord.Permissions | None) -> MessageLimits:
    """For ordinary messages. Without Embed Links, Discord would silently drop the cards."""
    if rights is None or rights.administrator:
        return MessageLimits()
    if not rights.attach_files:
        return MessageLimits(embeds=rights.embed_links, upload_bytes=0)
    return MessageLimits(embeds=rights.embed_links)


def _readers(channel: object) -> Readers:
    if isinstance(channel, discord.Thread):
        if channel.is_private() or channel.parent is None:
            return Readers.MEMBERS
        if _is_public(channel.parent):
            return Readers.WORKSPACE
        return Readers.PARENT_CHANNEL
    if isinstance(channel, discord.abc.GuildChannel) and _is_public(channel):
        return Readers.WORKSPACE
    return Readers.MEMBERS


def _is_public(channel: discord.abc.GuildChannel) -> bool:
    """Whether @everyone can view it, and no role or member is kept out."""
    guild = channel.guild
    # An interaction's own copy of a channel may lack its permissions.
    cached = guild.get_channel(channel.id)
    if cached is None or guild.default_role is None:
        return False
    if not cached.permissions_for(guild.default_role).view_channel:
        return False
    return not any(overwrite.view_channel is False for overwrite in cached.overwrites.values())


def _permissions_in(channel: object, member: object) -> discord.Permissions | None:
    if not isinstance(channel, discord.abc.GuildChannel | discord.Thread):
        return None
    if not isinstance(member, discord.Member) or channel.guild.default_role is None:
        return None
    if isinstance(channel, discord.Thread) and channel.parent is None:
        return None
    return channel.permissions_for(member)
