"""The things in the Discord stand-in: users, rooms, messages and interactions, and their payloads."""

import itertools
import re
import time
from dataclasses import dataclass, field

TOKEN = "stand-in.discord.bot-token"
BOT = APPLICATION = "900000000000000001"
BOT_ROLE = "900000000000000002"
ALICE, BOB = "800000000000000001", "800000000000000002"

MANAGE_CHANNELS, MANAGE_SERVER, MANAGE_MESSAGES = 1 << 4, 1 << 5, 1 << 13
VIEW, SEND, EMBED, ATTACH, HISTORY, SEND_IN_THREADS = (1 << bit for bit in (10, 11, 14, 15, 16, 38))
MEMBER = VIEW | SEND | EMBED | ATTACH | HISTORY | SEND_IN_THREADS
MODERATOR = MEMBER | MANAGE_CHANNELS | MANAGE_MESSAGES
EPHEMERAL = 64

_serial = itertools.count()


def snowflake(seconds=None):
    """An id that holds its time, as Discord's do."""
    milliseconds = int((time.time() if seconds is None else seconds) * 1000) - 1420070400000
    return str(milliseconds << 22 | next(_serial) % (1 << 22))


def user_payload(user):
    return {
        "id": user,
        "username": f"user{user[-3:]}",
        "discriminator": "0",
        "avatar": None,
        "bot": user == BOT,
    }


def member_payload(user):
    return {"user": user_payload(user), "roles": [], "flags": 0}


@dataclass
class Server:
    """One that no test has touched belongs to the application's owner, and everyone is in it."""

    name: str = "Lab"
    owner: str = BOB
    # None for everyone.
    members: set | None = None
    # Those whose role lets them manage the server.
    managers: set = field(default_factory=set)

    def has(self, user):
        return self.members is None or user in {self.owner, *self.members, *self.managers}


@dataclass
class Room:
    """A channel, a thread, or without a guild a DM. Set `deleted` or `bot_may` later to cause errors."""

    id: str
    guild: str | None
    bot_may: int = MEMBER
    parent: str | None = None
    deleted: bool = False
    # A channel that is hidden from @everyone, or a thread that is by invitation.
    private: bool = False
    # Ordinary messages, oldest first.
    messages: list = field(default_factory=list)

    @property
    def posts(self):
        """The bot's ordinary messages."""
        return [message for message in self.messages if message.author == BOT]

    def payload(self):
        if self.guild is None:
            return {"id": self.id, "type": 1, "recipients": [user_payload(ALICE)]}
        common = {"id": self.id, "guild_id": self.guild, "name": f"room{self.id[-3:]}"}
        if self.parent is None:
            denial = {"id": BOT, "type": 1, "allow": "0", "deny": str(MEMBER & ~self.bot_may)}
            overwrites = [denial]
            if self.private:
                denial["allow"] = str(VIEW & self.bot_may)
                overwrites.append({"id": self.guild, "type": 0, "allow": "0", "deny": str(VIEW)})
            return common | {"type": 0, "position": 0, "permission_overwrites": overwrites}
        metadata = {
            "archived": False,
            "auto_archive_duration": 60,
            "archive_timestamp": "2026-01-01T00:00:00Z",
        }
        counts = {"message_count": 0, "member_count": 1}
        return (
            common
            | counts
            | {
                "type": 12 if self.private else 11,
                "parent_id": self.parent,
                "owner_id": BOB,
                "thread_metadata": metadata,
            }
        )


@dataclass
class Upload:
    name: str
    content: bytes
    alt_text: str | None = None


@dataclass(eq=False)
class Message:
    room: Room = field(repr=False)
    body: dict
    author: str = BOT
    private: bool = False
    files: list = field(default_factory=list, repr=False)
    id: str = field(default_factory=snowflake)
    deleted: bool = False
    # The snapshot of the message that it forwards.
    forwarded: dict | None = None

    @property
    def markdown(self):
        """All text, top to bottom, as it was sent."""
        embedded = [embed.get(key) for embed in self.embeds for key in ("title", "description")]
        embedded += [
            f"{field['name']}\n{field['value']}" for e in self.embeds for field in e.get("fields", ())
        ]
        return "\n".join(filter(None, [self.body.get("content"), *embedded]))

    @property
    def text(self):
        """All text, roughly as it reads."""
        unlinked = re.sub(r"(?<!\\)\[([^\]]*)\]\(<[^>]*>\)", r"\1", self.markdown)
        return re.sub(r"\\(.)|[*`\u200b]", lambda found: found[1] or "", unlinked)

    @property
    def embeds(self):
        return self.body.get("embeds") or []

    @property
    def controls(self):
        """(label, id, the menu's id or None) of each button and menu choice, that after its menu's name."""
        found = []
        for row in self.body.get("components") or []:
            for control in row["components"]:
                if control["type"] == 2:
                    found.append((control["label"], control["custom_id"], None))
                else:
                    found += [
                        (f"{control['placeholder']} {each['label']}", each["value"], control["custom_id"])
                        for each in control["options"]
                    ]
        return found

    @property
    def labels(self):
        return [label for label, _, _ in self.controls]

    def control(self, label):
        """The control with this label, else the first whose label holds it."""
        matches = [control for control in self.controls if label in control[0]]
        assert matches, f"no {label!r} among {self.labels} under {self.text!r}"
        return min(matches, key=lambda control: control[0] != label)

    def payload(self):
        payload = {
            "id": self.id,
            "channel_id": self.room.id,
            "type": 0,
            "content": self.body.get("content") or "",
            "author": user_payload(self.author),
            "mentions": [],
            "embeds": self.embeds,
            "components": self.body.get("components") or [],
            "flags": EPHEMERAL if self.private else 0,
        }
        if self.forwarded:
            payload["message_snapshots"] = [{"message": self.forwarded}]
            payload["message_reference"] = {"type": 1, "message_id": snowflake(), "channel_id": snowflake()}
        return payload


@dataclass(eq=False)
class Interaction:
    room: Room = field(repr=False)
    type: int
    # The clicked message; after a deferral with a placeholder, that placeholder.
    original: Message | None = None
    id: str = field(default_factory=snowflake)
    token: str = field(default_factory=lambda: f"interaction-secret-{snowflake()}")
    started: float = field(default_factory=time.monotonic)
    # The first response, and how many seconds it took.
    callback: dict | None = None
    acknowledged_after: float | None = None
    # Messages that it made, changed or deleted, in order.
    messages: list = field(default_factory=list)
