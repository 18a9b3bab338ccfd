"""Who calls a tool, where, and with which rights."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime

from bot.store.scope import Channel, Person, Readers, Viewer
from bot.tasks.kinds import TaskOutcome
from bot.tools.backend import Backend

# Whoever sits at this machine: `paperbot chat`, the other commands, and MCP over stdio.
LOCAL_PERSON = Person("terminal", "local", "you")
LOCAL_CHANNEL = Channel("terminal", "local", "terminal", direct=True)
_COMMAND_LINE = Channel("terminal", "local", "command line")


class Lookups:
    """What only the platform knows, asked for only when a tool needs it. Calls may block.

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
class Actor:
    backend: Backend
    person: Person
    channel: Channel
    # Where a thread is a channel of its own, the channel that holds it.
    parent_channel: str = ""
    # Nobody else will see the result, so it may draw on this person's own things.
    is_alone: bool = False
    # The call comes from a message, command or button, and not from an assistant.
    is_in_chat: bool = False
    lookups: Lookups = field(default_factory=Lookups)
    # A list or a queue keeps papers that its readers cannot search for. These say when such a one is meant.
    on_screen: frozenset[str] = frozenset()
    sees_lists: bool = False
    # The slow work that this call has waited for, by its keys.
    finished: Mapping[str, TaskOutcome] = field(default_factory=dict)

    @property
    def now(self) -> datetime:
        return self.backend.clock()

    @property
    def viewer(self) -> Viewer:
        if self.is_alone or self.channel.direct:
            return Viewer(self.channel, self.person, self.parent_channel)
        return Viewer(self.channel, None, self.parent_channel)

    @property
    def owner_of_additions(self) -> str:
        if self.channel.direct:
            return self.person.owner
        return self.viewer.owner_of_additions(self.lookups.readers())

    @property
    def may_manage_channel(self) -> bool:
        return self.channel.direct or self.lookups.may_manage_channel()

    def for_channel(self) -> "Actor":
        """For what the whole channel sees or keeps: its posts, its queue, and shared replies."""
        return replace(self, is_alone=False, sees_lists=True)


def operator_of(backend: Backend) -> Actor:
    """For commands such as `paperbot search`. They see only the papers that were loaded for everyone."""
    return Actor(backend=backend, person=LOCAL_PERSON, channel=_COMMAND_LINE)
