"""What reading one file or live source gives."""

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from bot.errors import PaperbotError
from bot.papers.full_text import FullText
from bot.papers.record import Record


class SourceError(PaperbotError):
    """A whole file or source could not be read. The message names it and the cause."""


@dataclass(frozen=True)
class Services:
    """How the live sources are reached."""

    # If set, https://HOST/PATH is fetched as MIRROR/HOST/PATH.
    mirror: str | None = None
    openreview_username: str | None = None
    openreview_password: str | None = field(default=None, repr=False)
    hugging_face_token: str | None = field(default=None, repr=False)
    sleep: Callable[[float], None] = time.sleep

    @property
    def has_openreview_login(self) -> bool:
        return bool(self.openreview_username and self.openreview_password)


@dataclass(frozen=True)
class ReadOptions:
    """What the operator said on the command line. It wins over content and file name."""

    venue: str | None = None
    year: int | None = None
    # Field name to column name or 1-based column number, from --map.
    columns: dict[str, str] = field(default_factory=dict)
    services: Services = field(default_factory=Services)
    # From --format: a key of FILE_READERS.
    format: str | None = None
    # From --full-text: each file is one paper.
    full_text: bool = False


@dataclass
class Listing:
    # For people: a file's name without its folder, or "neurips:2024".
    name: str = ""
    # The same each time this source is read, and different for any other. Never a local path.
    key: str = ""
    # For people: "OpenReview v2 notes".
    format: str = ""
    records: list[Record] = field(default_factory=list)
    # Entries left out, counted by reason: "rejected", "not a paper".
    skipped: Counter[str] = field(default_factory=Counter)
    # Bad records with their place, and a list that was cut off.
    problems: list[str] = field(default_factory=list)
    # Advice that is no fault, such as which flags would set an unknown venue.
    notes: list[str] = field(default_factory=list)
    # What speaks against the way in which a page was read.
    doubts: list[str] = field(default_factory=list)
    # The file names its papers only by link or id, and they are still to be looked up: place and key.
    references: list[tuple[str, str]] = field(default_factory=list)
    # The source holds more than it gave.
    partial: bool = False
    # For a PDF or other full text, whose one record is its paper.
    text: FullText | None = None
