"""Whose data a row is. What the operator loads is everyone's; all else has one of these owners."""

from dataclasses import dataclass, replace
from enum import StrEnum

from bot.stored_values import stored


def workspace_owner(platform: str, workspace: str) -> str:
    return f"{platform}/{workspace}"


@stored("channel", "platform workspace id direct")
@dataclass(frozen=True)
class Channel:
    """A channel or a DM with the bot. A Discord DM has no server, so its workspace is empty."""

    platform: str
    workspace: str
    id: str
    direct: bool = False

    @property
    def owner(self) -> str:
        return f"{self.workspace_owner}/#{self.id}"

    @property
    def workspace_owner(self) -> str:
        return workspace_owner(self.platform, self.workspace)


@stored("person", "platform workspace id")
@dataclass(frozen=True)
class Person:
    """On Discord the workspace is always empty: a person's saved papers follow them into DMs."""

    platform: str
    workspace: str
    id: str

    @property
    def owner(self) -> str:
        return f"{self.platform}/{self.workspace}/{self.id}"


class Readers(StrEnum):
    """Who can read a channel."""

    # It is public.
    WORKSPACE = "workspace"
    # It is an open thread in a private channel.
    PARENT_CHANNEL = "parent_channel"
    # It is a private channel, a private thread or a group DM, or the platform doesn't tell.
    MEMBERS = "members"
    # Some of its members are in another organisation.
    OUTSIDERS = "outsiders"


@dataclass(frozen=True)
class Viewer:
    """Who sees a reply, and so whose added papers it may draw on."""

    channel: Channel
    # None where others read along.
    person: Person | None = None
    # For a Discord thread, the id of the channel that holds it.
    parent_channel: str = ""

    @property
    def place_owners(self) -> list[str]:
        """The workspace, the channel that holds this one, and this one."""
        owners = []
        if self.channel.workspace:
            owners.append(self.channel.workspace_owner)
        if self.parent_channel:
            owners.append(self._parent_owner)
        return [*owners, self.channel.owner]

    def owner_of_additions(self, readers: Readers) -> str:
        """In a channel that is no DM."""
        if readers is Readers.WORKSPACE:
            return self.channel.workspace_owner
        if readers is Readers.PARENT_CHANNEL:
            return self._parent_owner
        return self.channel.owner

    @property
    def _parent_owner(self) -> str:
        return replace(self.channel, id=self.parent_channel).owner
