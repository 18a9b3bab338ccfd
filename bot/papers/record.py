"""What one source says about a paper, and the paper that is computed from such records."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any, Literal, Self

Track = Literal["oral", "spotlight", "poster"]
TRACKS: tuple[Track, ...] = ("oral", "spotlight", "poster")

_LABEL_CHARACTERS = 80


@dataclass(frozen=True, kw_only=True)
class Session:
    """Where and when a paper is presented. Times are ISO 8601 with the venue's UTC offset."""

    name: str | None = None
    room: str | None = None
    starts: str | None = None
    ends: str | None = None
    position: str | None = None


@dataclass(frozen=True, kw_only=True)
class Facts:
    """The fields that records and papers share. Unknown is None or empty."""

    title: str | None = None
    authors: tuple[str, ...] = ()
    abstract: str | None = None
    venue: str | None = None
    year: int | None = None
    track: Track | None = None
    award: str | None = None
    url: str | None = None
    pdf: str | None = None
    code: str | None = None
    arxiv_id: str | None = None
    doi: str | None = None
    openreview_id: str | None = None
    keywords: tuple[str, ...] = ()
    topics: tuple[str, ...] = ()
    session: Session | None = None
    # A feed ("arXiv", "Hugging Face daily papers") is no venue.
    feed: str | None = None
    # True in the built-in sample, whose "abstracts" are summaries and not the authors' words.
    is_summary: bool = False

    def to_json(self) -> dict[str, Any]:
        """The known fields only, so that adding a field leaves stored digests as they are."""
        known = {}
        for field in fields(self):
            if value := getattr(self, field.name):
                known[field.name] = value
        if self.session:
            known["session"] = asdict(self.session)
        return known

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        values = dict(stored)
        for name, value in stored.items():
            if isinstance(value, list):
                values[name] = tuple(value)
        if values.get("session"):
            values["session"] = Session(**values["session"])
        return cls(**values)


@dataclass(frozen=True, kw_only=True)
class Record(Facts):
    """One source's account of a paper, with its text as written, so that cleaning can improve later."""

    # The text carries Markdown's backslash escapes on top of its LaTeX.
    markdown: bool = False
    # It fills in what other records lack, and is no paper without them.
    only_completes: bool = False


@dataclass(frozen=True, kw_only=True)
class Paper(Facts):
    """The best of all records of one paper, with cleaned text."""

    id: str

    @property
    def label(self) -> str:
        """The title, or for an untitled paper the start of its abstract, marked as such."""
        if self.title:
            return self.title
        opening = self.abstract or ""
        if len(opening) > _LABEL_CHARACTERS:
            opening = opening[:_LABEL_CHARACTERS].rsplit(" ", 1)[0].rstrip(",;:.") + "…"
        return f"[Untitled] {opening}"

    @property
    def conference(self) -> str | None:
        """Venue and year, as in "ICLR 2021"."""
        if not self.venue:
            return None
        if not self.year:
            return self.venue
        return f"{self.venue} {self.year}"

    @property
    def passage(self) -> str:
        """The text that is embedded."""
        return ". ".join(part for part in (self.title, self.abstract) if part)
