"""Cuts a full text into passages that can be quoted: a few whole sentences, or rows of a table."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from bot.papers.full_text import Block, BlockKind, FullText, Section
from bot.papers.sentences import sentence_places
from bot.papers.terms import terms

# Two make a reply of 900 characters.
LONGEST_PASSAGE = 450
_TABLE_CHARACTERS = 900
_LEAST_ROOM_FOR_ROWS = 200
_SHORTEST_LAST_PASSAGE = 25


@dataclass(frozen=True, eq=False)
class Passage:
    block: Block
    section: Section
    # The section's heading, after those of the sections that hold it.
    path: str
    # Of the block's text; for a table, of its rows.
    start: int
    end: int

    @property
    def is_table(self) -> bool:
        return self.block.kind is BlockKind.TABLE and bool(self.block.rows)

    @property
    def is_prose(self) -> bool:
        return self.block.kind is BlockKind.PARAGRAPH

    def page_at(self, offset: int) -> int | None:
        """Of that character of its text."""
        if self.is_table:
            return self.block.page
        return self.block.page_at(self.start + offset)

    @cached_property
    def text(self) -> str:
        block = self.block
        if self.is_table:
            return "\n".join([block.text[:LONGEST_PASSAGE], *block.heads, *block.rows[self.start : self.end]])
        return block.text[self.start : self.end]

    @cached_property
    def terms(self) -> list[str]:
        return terms(self.text)


def split_passages(text: FullText) -> list[Passage]:
    passages = []
    open_sections: list[Section] = []
    for section in text.sections:
        while open_sections and open_sections[-1].level >= section.level:
            open_sections.pop()
        open_sections.append(section)
        path = " / ".join(outer.heading for outer in open_sections)
        for block in section.blocks:
            for start, end in _spans(block):
                passages.append(Passage(block, section, path, start, end))
    return passages


def _spans(block: Block) -> Iterator[tuple[int, int]]:
    if block.kind is BlockKind.TABLE and block.rows:
        return _row_groups(block)
    return _sentence_groups(block.text)


def _row_groups(table: Block) -> Iterator[tuple[int, int]]:
    above_rows = len(table.text[:LONGEST_PASSAGE]) + sum(map(len, table.heads))
    room = max(_TABLE_CHARACTERS - above_rows, _LEAST_ROOM_FOR_ROWS)
    start = 0
    used = 0
    for number, row in enumerate(table.rows):
        if used and used + len(row) > room:
            yield start, number
            start = number
            used = 0
        used += len(row)
    yield start, len(table.rows)


def _sentence_groups(text: str) -> Iterator[tuple[int, int]]:
    pieces = list(_pieces(text))
    if not pieces:
        return
    group_start, group_end = pieces[0]
    for start, end in pieces[1:]:
        if end - group_start > LONGEST_PASSAGE:
            yield group_start, group_end
            group_start = start
        group_end = end
    if group_end - group_start >= _SHORTEST_LAST_PASSAGE:
        yield group_start, group_end


def _pieces(text: str) -> Iterator[tuple[int, int]]:
    """Its sentences, with the overlong ones cut up."""
    for start, end in sentence_places(text):
        while end - start > LONGEST_PASSAGE:
            cut = _cut_point(text, start + LONGEST_PASSAGE // 2, start + LONGEST_PASSAGE - 1)
            if text[cut - 1].isspace():
                yield start, cut - 1
            else:
                yield start, cut
            start = cut
        yield start, end


def _cut_point(text: str, earliest: int, latest: int) -> int:
    """After a clause, or else a word."""
    for separator in ("; ", ", ", " "):
        position = text.rfind(separator, earliest, latest)
        if position > 0:
            return position + len(separator)
    return latest
