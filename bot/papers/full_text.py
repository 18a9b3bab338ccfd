"""A paper's whole text: its sections in reading order, with pages, captions and tables."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pydantic import TypeAdapter

# Between the cells of a table's row.
CELL_BREAK = " | "


class BlockKind(StrEnum):
    PARAGRAPH = auto()
    FOOTNOTE = auto()
    FIGURE = auto()
    TABLE = auto()


@dataclass(frozen=True)
class Block:
    # For a figure or a table, its caption.
    text: str
    kind: BlockKind = BlockKind.PARAGRAPH
    # The PDF's, from 1.
    page: int | None = None
    # Where in the text a later page begins, and which.
    page_turns: tuple[tuple[int, int], ...] = ()
    # A table's lines: its column heads, and the rest.
    heads: tuple[str, ...] = ()
    rows: tuple[str, ...] = ()

    def page_at(self, offset: int) -> int | None:
        for start, page in reversed(self.page_turns):
            if start <= offset:
                return page
        return self.page


@dataclass(frozen=True)
class Section:
    # Without its number. Empty for what comes before the first heading.
    heading: str
    # As in "4.2" or "B".
    number: str = ""
    level: int = 1
    blocks: tuple[Block, ...] = ()
    is_appendix: bool = False

    @property
    def name(self) -> str:
        return f"{self.number} {self.heading}".strip()


@dataclass(frozen=True, kw_only=True)
class FullText:
    title: str = ""
    authors: tuple[str, ...] = ()
    abstract: str = ""
    arxiv_id: str | None = None
    doi: str | None = None
    # The paper's own repository.
    code: str | None = None
    sections: tuple[Section, ...] = ()

    @staticmethod
    def from_json(stored: dict[str, Any]) -> "FullText":
        return _adapter().validate_python(stored)

    def blocks(self) -> Iterator[Block]:
        for section in self.sections:
            yield from section.blocks


@cache
def _adapter() -> "TypeAdapter[FullText]":
    # The process that parses a PDF starts sooner without it.
    from pydantic import TypeAdapter

    return TypeAdapter(FullText)


def facts_of(text: FullText) -> dict[str, Any]:
    """What its first page says of the paper, as a record's fields."""
    return {
        "title": text.title or None,
        "abstract": text.abstract or None,
        "arxiv_id": text.arxiv_id or None,
        "doi": text.doi or None,
        "code": text.code or None,
        "authors": text.authors,
    }
