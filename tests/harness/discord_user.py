"""A User of the Discord stand-in."""

import re
from dataclasses import dataclass, field, replace

from tests.harness import discord_world as world
from tests.harness.discord import DiscordStandIn
from tests.harness.discord_world import Message, Room
from tests.harness.users import Seen, User

_FIRST_OPTION = {"paper": "query", "area": "topic", "daily": "action", "saved": "action", "reading": "action"}


class DiscordSeen(Seen):
    def __init__(self, messages):
        """A long reply is several messages. The list may still grow; the controls come last."""
        self._messages = messages

    message = property(lambda self: self._messages[-1])
    text = property(lambda self: "\n".join(message.text for message in self._messages))
    markup = property(lambda self: "\n".join(message.markdown for message in self._messages))
    labels = property(lambda self: self.message.labels)
    private = property(lambda self: self.message.private or self.message.room.guild is None)
    deleted = property(lambda self: self.message.deleted)
    files = property(lambda self: self.message.files)

    @property
    def links(self):
        titles = [embed["url"] for message in self._messages for embed in message.embeds if "url" in embed]
        return titles + re.findall(r"https?://[^\s>)]+", self._outside_code)

    @property
    def pings(self):
        allowed = [each for each in self._messages if each.body.get("allowed_mentions") != {"parse": []}]
        return allowed + re.findall(r"@everyone|@here|<@[!&]?\d+>", self.markup)

    def is_bold(self, words):
        return any(words in passage for passage in re.findall(r"\*\*(.+?)\*\*", self.markup))

    @property
    def _outside_code(self):
        return re.sub(r"(?<!\\)(`+).*?\1", "", self.markup, flags=re.S)


@dataclass
class DiscordUser(User):
    discord: DiscordStandIn = field(repr=False)
    room: Room = field(repr=False)
    id: str = field(default_factory=world.snowflake)
    moderator: bool = True

    channel = property(lambda self: self.room.id)
    workspace = property(lambda self: self.room.guild)

    def start_command(self, line, **options):
        name, _, words = line[1:].partition(" ")
        options |= {_FIRST_OPTION[name]: words} if words else {}
        interaction = self.discord.start_command(self.room, name, **self._who, **options)
        return lambda: DiscordSeen(self.wait(lambda: interaction.messages))

    def click(self, seen, label):
        interaction = self.discord.start_click(seen.message, seen.label(label), **self._who)

        def shared():
            # A scheduled post can arrive meanwhile. The nonce of an answer names its cause.
            return [
                post for post in self.room.posts if str(post.body.get("nonce")).startswith(interaction.id)
            ]

        return DiscordSeen(self.wait(lambda: interaction.messages or shared()))

    def ask(self, seen, question):
        return DiscordSeen([self.discord.fill_in(seen.message, "Ask", question, **self._who)])

    def write(self, words, *, under=None, as_bot=False, file=None):
        mention = f"<@{world.BOT}> " if self.room.guild and not under else ""
        details = {
            "reply_to": under and under.message,
            "bot": as_bot,
            "moderator": self.moderator,
            "file": file,
        }
        return self.discord.write(self.room, mention + words, user=self.id, **details)

    def whisper_after(self, words):
        direct = self.in_dm()
        before = len(direct.posts)
        self.write(words)
        return self.wait(lambda: direct.posts[before:])[0]

    def preview(self, link):
        return DiscordSeen([self.discord.message_command(self.room, f"look at {link}", **self._who)])

    def shortcut(self, words):
        self.discord.message_command(self.room, words, **self._who)

    @property
    def replies(self):
        interactions = (each for each in list(self.discord.interactions.values()) if each.room is self.room)
        messages = {*self.room.posts, *(message for each in interactions for message in each.messages)}
        return [DiscordSeen([message]) for message in sorted(messages, key=lambda message: int(message.id))]

    @property
    def posts(self):
        return [DiscordSeen([message]) for message in self.room.posts]

    def close_channel(self, closed=True):
        self.room.bot_may = world.VIEW | world.HISTORY if closed else world.MEMBER

    def wait(self, condition):
        return self.discord.wait(condition, 180)

    def colleague(self, *, moderator=False):
        return replace(self, id=world.snowflake(), moderator=moderator)

    def next_door(self):
        return replace(self, room=self.discord.room(self.room.guild))

    def in_dm(self):
        return replace(self, room=self.discord.dm(self.id))

    def abroad(self):
        return DiscordUser(self.discord, self.discord.room())

    def copy_of(self, seen):
        return DiscordSeen([Message(self.room, dict(seen.message.body), private=True)])

    @property
    def _who(self):
        return {"user": self.id, "rights": world.MODERATOR if self.moderator else world.MEMBER}
