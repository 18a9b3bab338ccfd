"""Who asked what, and where: the same for every platform."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from bot.intents.conversation import Conversation
from bot.store.scope import Channel, Person
from bot.stored_values import stored
from bot.tasks.kinds import Attachment
from bot.tools.actor import Actor, Lookups
from bot.tools.backend import Backend
from bot.tools.slow_work import TaskOutcome

COMMAND_NAMES = ("paper", "area", "daily", "saved", "reading")


class Kind(StrEnum):
    COMMAND = "command"
    # A mention, a DM or a reply that pings the bot.
    MESSAGE = "message"
    # A button, a menu choice, or a submitted form.
    CLICK = "click"
    # Text that nobody addressed to the bot, and that may hold links to papers.
    LINKS = "links"
    # A person has opened their page of the bot.
    HOME = "home"
    # The bot has been added to a channel or server.
    JOINED = "joined"


@stored("conventions", "workspace_noun follow_up_hint has_private_pictures")
@dataclass(frozen=True)
class Conventions:
    """Where the wording of a reply differs between platforms."""

    # What its users call the place that holds their channels.
    workspace_noun: str = "workspace"
    # How to follow up on an ordinary message of the bot's.
    follow_up_hint: str = ""
    # Whether a private reply in a channel can hold a picture.
    has_private_pictures: bool = True


@stored(
    "request",
    "kind person channel command text options button on_private_message anchor parent_channel "
    "has_outsiders event_id lookups attachments address finished conversation is_confidential "
    "conventions",
)
@dataclass(frozen=True, kw_only=True)
class Request:
    kind: Kind
    person: Person
    channel: Channel
    # One of COMMAND_NAMES.
    command: str = ""
    # What was typed, as plain text: no platform markup, no mention of the bot. For a form, its answer.
    text: str = ""
    # Where a command has named options, those of /daily: action, time, timezone, days, topics, count, which.
    options: Mapping[str, str] = field(default_factory=dict)
    # The id of the button, menu choice or form.
    button: str = ""
    # The clicked message, or the preview of links that was asked for, is seen only by this person.
    on_private_message: bool = False
    # What the message continues: the id of its thread, or of the message that it replies to.
    anchor: str = ""
    # Where a thread is a channel of its own, the channel that holds it.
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
    finished: Mapping[str, TaskOutcome] = field(default_factory=dict)
    # What came before. The router fills this in.
    conversation: Conversation = field(default_factory=Conversation)
    # It follows up on a reply that only this person saw, so nobody else sees the answer either.
    is_confidential: bool = False
    conventions: Conventions = field(default_factory=Conventions)

    @property
    def overheard(self) -> bool:
        """Nobody asked the bot, so it says nothing unless it has papers to show."""
        return self.kind in (Kind.LINKS, Kind.JOINED) and not self.on_private_message

    def actor(self, backend: Backend) -> Actor:
        return Actor(
            backend=backend,
            person=self.person,
            channel=self.channel,
            parent_channel=self.parent_channel,
            is_alone=self.is_answered_privately,
            is_in_chat=True,
            lookups=self.lookups,
            on_screen=frozenset(self.conversation.paper_ids),
            finished=self.finished,
        )

    @property
    def is_answered_privately(self) -> bool:
        """Only then may the reply draw on the person's own papers."""
        return (
            self.channel.direct
            or self.kind is Kind.COMMAND
            or self.on_private_message
            or self.is_confidential
        )
