"""The kinds of task."""

import json
from dataclasses import dataclass, field
from enum import StrEnum
from typing import ClassVar

from bot.papers.identity import digest
from bot.store.scope import Channel, Person, Viewer
from bot.stored_values import encode, stored

MOST_FILE_BYTES = 50_000_000


class Lane(StrEnum):
    """Each has its own limit on tasks at once, so that loading a conference holds up no question."""

    PAPERS = "papers"
    LOADING = "loading"


@stored("attachment", "name address")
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
        return digest(json.dumps(encode(self), sort_keys=True), 24)

    @property
    def platform(self) -> str:
        """Set if only a process that serves this platform can do it."""
        return ""


@stored("fetch_text", "paper_id")
@dataclass(frozen=True)
class FetchText(Task):
    paper_id: str


@dataclass(frozen=True)
class ForPerson(Task):
    channel: Channel
    person: Person
    # Whose the papers will be.
    owner: str = field(kw_only=True)
    parent_channel: str = field(default="", kw_only=True)

    @property
    def viewer(self) -> Viewer:
        person = self.person if self.channel.direct else None
        return Viewer(self.channel, person, self.parent_channel)


@stored("add_references", "channel person owner parent_channel references")
@dataclass(frozen=True)
class AddReferences(ForPerson):
    references: tuple[str, ...]


@stored("add_by_title", "channel person owner parent_channel title")
@dataclass(frozen=True)
class AddByTitle(ForPerson):
    title: str


@stored("add_upload", "channel person owner parent_channel file")
@dataclass(frozen=True)
class AddUpload(ForPerson):
    file: Attachment

    @property
    def platform(self) -> str:
        return self.channel.platform


@stored("load_listing", "channel source dry_run")
@dataclass(frozen=True)
class LoadListing(Task):
    lane = Lane.LOADING
    channel: Channel
    # A live source such as "neurips:2024", or a file.
    source: str | Attachment
    dry_run: bool

    @property
    def platform(self) -> str:
        if isinstance(self.source, Attachment):
            return self.channel.platform
        return ""


@stored("embed_papers")
@dataclass(frozen=True)
class EmbedPapers(Task):
    lane = Lane.LOADING


@stored("task_outcome", "problem papers new notes needs_login")
@dataclass(frozen=True)
class TaskOutcome:
    # A clause that names the cause of a failure.
    problem: str | None = None
    # The papers that it added or found, and how many of those are new.
    papers: tuple[str, ...] = ()
    new: int = 0
    # What else there is to tell, such as the links that failed.
    notes: tuple[str, ...] = ()
    # The failure is forgotten once a login for OpenReview is set.
    needs_login: bool = False
