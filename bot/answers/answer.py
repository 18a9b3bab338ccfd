"""An answer and its evidence."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto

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


class CitationLabel(StrEnum):
    """What a quotation tells in a summary or a comparison."""

    PROBLEM = "Problem"
    IDEA = "Idea"
    HOW = "How"
    RESULT = "Result"
    DATA = "Data"
    BASELINES = "Baselines"
    LIMITATIONS = "Limitations"
    CODE = "Code"
    # What one of the compared papers says of another.
    REMARK = "Remark"


@dataclass(frozen=True)
class Place:
    """In a full text."""

    section: str
    page: int | None
    # Of that page.
    url: str | None = None

    def __str__(self) -> str:
        if self.section and self.page:
            return f"{self.section}, page {self.page}"
        if self.page:
            return f"page {self.page}"
        return self.section or "Full text"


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
    label: CitationLabel | None = None
    # For a remark, the short name of the paper that it speaks of.
    remark_on: str = ""

    @property
    def whole(self) -> str:
        return "\n".join(filter(None, [self.caption, self.heads, self.quote]))


@dataclass(frozen=True)
class Answer:
    kind: AnswerKind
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
        basis = "From the abstract"
        if len(self.papers) > 1:
            basis = "From the abstracts"
        if self.unread_because:
            return f"{basis}: I couldn't read the full text, as {self.unread_because.rstrip('.')}."
        return f"{basis}."

    @property
    def answered(self) -> bool:
        return self.kind not in (AnswerKind.NOT_STATED, AnswerKind.NOTHING)


def count(number: int, noun: str = "paper") -> str:
    if number == 1:
        return f"1 {noun}"
    return f"{number:,} {noun}s"


def coverage(catalogue: Catalogue, most: int = _COLLECTIONS_NAMED) -> str:
    """What the library holds: "NeurIPS 2023: 391 papers, Poster Session 2; …"."""
    if not len(catalogue):
        return "The library is empty. Load papers with paperbot ingest."
    collections = [collection for collection in catalogue.collections if collection.count]
    collections.sort(key=lambda collection: (-collection.count, collection.name))
    parts = []
    for collection in collections[:most]:
        part = f"{collection.name}: {count(collection.count)}"
        if collection.part:
            part += f", {collection.part}"
        parts.append(part)
    others = collections[most:]
    if others:
        papers = sum(collection.count for collection in others)
        parts.append(f"and {count(papers)} from {count(len(others), 'other collection')}")
    return f"This library covers {'; '.join(parts)}."
