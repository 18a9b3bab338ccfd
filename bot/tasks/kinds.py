"""The kinds of task. They are stored by the names of their classes and fields, so those names stay."""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import ClassVar

from bot.papers.identity import digest
from bot.store.scope import Channel, Person, Viewer

MOST_FILE_BYTES = 50_000_000


class Lane(StrEnum):
    """Each has its own limit on tasks at once, so that loading a conference holds up no question."""

    PAPERS = auto()
    LOADING = auto()


@dataclass(frozen=True)
class Attachment:
    name: str
    # Where its platform keeps it.
    address: str


@dataclass(frozen=True)
class Task:
    lane: ClassVar[Lane] = Lane.PAPERS

    @property
    def key(self) -> str:
        return digest(repr(self), 24)

    @property
    def platform(self) -> str:
        """Set if only a process that serves this platform can do it."""
        return ""


@dataclass(frozen=True)
class FetchText(Task):
    paper_id: str


@dataclass(frozen=True)
class ForPerson(Task):
    channel: Channel
    person: Person
    # Whose the papers will be. These two follow from the channel, so they are no part of the key.
    owner: str = field(kw_only=True, repr=False)
    parent_channel: str = field(default="", kw_only=True, repr=False)

    @property
    def viewer(self) -> Viewer:
        return Viewer(self.channel, self.person if self.channel.direct else None, self.parent_channel)


@dataclass(frozen=True)
class AddReferences(ForPerson):
    references: tuple[str, ...]


@dataclass(frozen=True)
class AddByTitle(ForPerson):
    title: str


@dataclass(frozen=True)
class AddUpload(ForPerson):
    file: Attachment

    @property
    def platform(self) -> str:
        return self.channel.platform


@dataclass(frozen=True)
class LoadListing(Task):
    lane = Lane.LOADING
    channel: Channel
    # A live source such as "neurips:2024", or a file.
    source: str | Attachment
    dry_run: bool

    @property
    def platform(self) -> str:
        return self.channel.platform if isinstance(self.source, Attachment) else ""


@dataclass(frozen=True)
class EmbedPapers(Task):
    lane = Lane.LOADING


@dataclass(frozen=True)
class Outcome:
    # A clause that names the cause of a failure.
    problem: str | None = None
    # The papers that it added or found, and how many of those are new.
    papers: tuple[str, ...] = ()
    new: int = 0
    # What else there is to tell, such as the links that failed.
    notes: tuple[str, ...] = ()
    # The failure is forgotten once a login for OpenReview is set.
    needs_login: bool = False
