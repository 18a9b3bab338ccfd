"""Who asked what, and where: the same for every platform."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from bot.intents.conversation import Conversation
from bot.store.scope import Channel, Person, Readers, Viewer
from bot.tasks.kinds import Attachment, Outcome

COMMAND_NAMES = ("paper", "area", "daily", "saved", "reading")


class Kind(Enum):
    COMMAND = auto()
    # A mention, a DM or a reply that pings the bot.
    MESSAGE = auto()
    # A button, a menu choice, or a submitted form.
    CLICK = auto()
    # Text that nobody addressed to the bot, and that may hold links to papers.
    LINKS = auto()
    # A person has opened their page of the bot.
    HOME = auto()
    # The bot has been added to a channel or server.
    JOINED = auto()


class Lookups:
    """What only the platform knows, asked for only when a handler needs it. Calls may block.

    Unless an adapter says otherwise, a person has no rights and a channel is private.
    """

    def timezone(self) -> str | None:
        """The person's IANA time zone, where the platform tells."""
        return None

    def posting_problem(self) -> str | None:
        """Why the bot cannot post in this channel and how to fix that, or None if it can."""
        return None

    def readers(self) -> Readers:
        return Readers.MEMBERS

    def may_manage_channel(self) -> bool:
        """Whether the person may change this channel's subscriptions."""
        return False

    def is_moderator(self) -> bool:
        """Whether the person may change the workspace's rules and remove others' replies."""
        return False

    def is_operator(self) -> bool:
        """Whether the person may load papers for everyone, though PAPERBOT_ADMINS doesn't name them."""
        return False


@dataclass(frozen=True, kw_only=True)
class Request:
    kind: Kind
    person: Person
    channel: Channel
    # One of COMMAND_NAMES.
    command: str = ""
    # What was typed, as plain text: no platform markup, no mention of the bot. For a form, its answer.
    text: str = ""
    # Discord's named options of /daily: action, time, timezone, days, topics, count, which.
    options: Mapping[str, str] = field(default_factory=dict)
    # The id of the button, menu choice or form.
    button: str = ""
    # The clicked message, or the preview of links that was asked for, is seen only by this person.
    on_private_message: bool = False
    # What the message continues: a Slack thread's ts, or the id of the Discord message replied to.
    anchor: str = ""
    # The channel that holds this one, for a Discord thread.
    parent_channel: str = ""
    # Whether another organisation reads this channel, where the event says.
    has_outsiders: bool | None = None
    # Set where the platform may deliver one event twice.
    event_id: str = ""
    lookups: Lookups = field(default_factory=Lookups)
    attachments: tuple[Attachment, ...] = ()
    # What the platform needs to send a later reply, even after a restart.
    address: str = field(default="", repr=False)
    # For a request that is taken up again, the tasks that it waited for, by their keys.
    finished: Mapping[str, Outcome] = field(default_factory=dict)
    # What came before. The router fills this in.
    conversation: Conversation = field(default_factory=Conversation)
    # It follows up on a reply that only this person saw, so nobody else sees the answer either.
    is_confidential: bool = False

    @property
    def overheard(self) -> bool:
        """Nobody asked the bot, so it says nothing unless it has papers to show."""
        return self.kind in (Kind.LINKS, Kind.JOINED) and not self.on_private_message

    @property
    def viewer(self) -> Viewer:
        """A person's own papers are seen only in replies that nobody else sees."""
        if (
            self.channel.direct
            or self.kind is Kind.COMMAND
            or self.on_private_message
            or self.is_confidential
        ):
            return self.asker_alone
        return self.everyone_here

    @property
    def asker_alone(self) -> Viewer:
        return Viewer(self.channel, self.person, self.parent_channel)

    @property
    def everyone_here(self) -> Viewer:
        if self.channel.direct:
            return self.asker_alone
        return Viewer(self.channel, None, self.parent_channel)

    @property
    def owner_of_additions(self) -> str:
        if self.channel.direct:
            return self.person.owner
        return self.everyone_here.owner_of_additions(self.lookups.readers())
