"""An answer and its evidence."""

from dataclasses import dataclass
from enum import Enum, auto

from bot.papers.record import Paper
from bot.search.index.catalogue import Catalogue
from bot.search.paper_search import Results

_COLLECTIONS_NAMED = 7


class AnswerKind(Enum):
    # The one citation's quote is the answer.
    FACT = auto()
    SURVEY = auto()
    COMPARISON = auto()
    # Papers that mention something, each with the sentence.
    MENTIONS = auto()
    # Of one paper: each citation has a label.
    SUMMARY = auto()
    # From the database rather than from abstracts.
    CATALOGUE = auto()
    # The paper is known, but not this about it.
    NOT_STATED = auto()
    # No paper really matches.
    NOTHING = auto()


@dataclass(frozen=True)
class Place:
    """In a full text."""

    section: str
    page: int | None
    # Of that page.
    url: str | None = None

    def __str__(self) -> str:
        return (
            ", ".join(filter(None, [self.section, f"page {self.page}" if self.page else ""])) or "Full text"
        )


@dataclass(frozen=True)
class Citation:
    paper: Paper
    # Verbatim; None if the paper has no abstract.
    quote: str | None
    # The answering words' place in the quote.
    highlight: tuple[int, int] | None = None
    # None for the abstract.
    place: Place | None = None
    # Where the quote is rows of a table.
    caption: str = ""
    heads: str = ""
    # What it tells in a summary or a comparison, such as "Result".
    label: str = ""

    @property
    def whole(self) -> str:
        return "\n".join(filter(None, [self.caption, self.heads, self.quote]))


@dataclass(frozen=True)
class Answer:
    shape: AnswerKind
    text: str
    citations: tuple[Citation, ...] = ()
    # The search behind it, if there was one.
    results: Results | None = None
    # A language model's paragraph, checked, whose [n] are the citations.
    written: str | None = None
    # For a fact: the sentence fits the question, but the reader was not sure of it.
    doubtful: bool = False
    # What was asked for and could not be done, to be said first.
    caveats: tuple[str, ...] = ()
    # Whether the full text was read for it. If that could not be had, why not.
    from_full_text: bool = False
    unread_because: str | None = None
    # For a comparison, a short name for each of its papers.
    names: tuple[str, ...] = ()

    @property
    def papers(self) -> list[Paper]:
        return list({citation.paper.id: citation.paper for citation in self.citations}.values())

    @property
    def basis(self) -> str:
        """What it rests on, as a sentence."""
        if self.from_full_text:
            return "From the full text."
        abstracts = "From the abstracts" if len(self.papers) > 1 else "From the abstract"
        because = f": I couldn't read the full text, as {self.unread_because}" if self.unread_because else ""
        return f"{abstracts}{because.rstrip('.')}."

    @property
    def answered(self) -> bool:
        return self.shape not in (AnswerKind.NOT_STATED, AnswerKind.NOTHING)


def count(number: int, noun: str = "paper") -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def coverage(catalogue: Catalogue, most: int = _COLLECTIONS_NAMED) -> str:
    """What the library holds: "NeurIPS 2023: 391 papers, Poster Session 2; …"."""
    if not len(catalogue):
        return "The library is empty. Load papers with paperbot ingest."
    held = (collection for collection in catalogue.collections if collection.count)
    largest = sorted(held, key=lambda collection: (-collection.count, collection.name))
    named, others = largest[:most], largest[most:]
    parts = [f"{c.name}: {count(c.count)}" + (f", {c.part}" if c.part else "") for c in named]
    if others:
        parts.append(
            f"and {count(sum(c.count for c in others))} from {count(len(others), 'other collection')}"
        )
    return f"This library covers {'; '.join(parts)}."
