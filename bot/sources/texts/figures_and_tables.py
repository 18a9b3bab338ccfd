"""Finds a PDF's captions, and the table that each belongs to."""

import re
from dataclasses import dataclass
from itertools import pairwise

from bot.papers.full_text import CELL_BREAK, Block, BlockKind
from bot.sources.texts.pdf_lines import PdfLine
from bot.sources.texts.typography import Typography, is_tabular, is_wordy

_CAPTION = re.compile(
    r"(Table|TABLE|Tab\.|Figure|FIGURE|Fig\.) ?([A-Z]?\.?\d+(?:\.\d+)?|[IVX]+)"
    r"(?:(?P<punctuation>[:.|])(?: |$)|$| [A-Z])"
)
_NUMBER = re.compile(r"[^A-Za-z]*\d[^A-Za-z]*[A-Za-z]{0,2}\W*")
# In lines of running text.
_FROM_CAPTION = 4.5
_BETWEEN_ROWS = 2.6
# Directions, as the sign of a step in y.
_BELOW = 1
_ABOVE = -1
_MOST_HEAD_LINES = 3
_MOST_CAPTION_LINES = 14


@dataclass(frozen=True)
class Float:
    block: Block
    # Its caption's first.
    lines: tuple[PdfLine, ...]


def find_floats(lines: list[PdfLine], typography: Typography, headings: set[PdfLine]) -> list[Float]:
    # Each is a range of indexes into the lines.
    captions = []
    taken = set(headings)
    for start in range(len(lines)):
        if _opens_caption(lines, start):
            end = _caption_end(lines, start)
            captions.append(range(start, end))
            taken.update(lines[start:end])
    table_captions = [caption for caption in captions if lines[caption.start].text.startswith("T")]
    tables = _tables(lines, table_captions, typography, taken)
    floats = []
    for caption in captions:
        caption_lines = lines[caption.start : caption.stop]
        if caption in tables:
            floats.append(_table(caption_lines, tables[caption], typography))
        else:
            block = Block(typography.text_of(caption_lines), BlockKind.FIGURE, caption_lines[0].page)
            floats.append(Float(block, tuple(caption_lines)))
    return floats


def _tables(
    lines: list[PdfLine], captions: list[range], typography: Typography, taken: set[PdfLine]
) -> dict[range, list[PdfLine]]:
    """Each caption's rows, which are added to `taken`."""
    tables_below = 0
    tables_above = 0
    for caption in captions:
        tables_below += bool(_rows_beside(lines, caption, _BELOW, typography, taken))
        tables_above += bool(_rows_beside(lines, caption, _ABOVE, typography, taken))
    # A paper puts all its captions on one side, which settles tables that stand on top of each other.
    directions = [_ABOVE, _BELOW]
    if tables_below > tables_above:
        directions.reverse()
    tables: dict[range, list[PdfLine]] = {}
    for direction in directions:
        for caption in captions:
            if not tables.get(caption):
                tables[caption] = _rows_beside(lines, caption, direction, typography, taken)
                taken.update(tables[caption])
    return tables


def _opens_caption(lines: list[PdfLine], index: int) -> bool:
    """Not where a sentence ends with "Table 2." at the start of a line."""
    line = lines[index]
    before = lines[index - 1]
    caption = _CAPTION.match(line.text)
    if not caption:
        return False
    if line.follows(before, within=1.35 * line.size) and not is_tabular(before):
        return False
    return bool(caption["punctuation"]) or line.words[0].is_bold or len(line.words) == 2


def _caption_end(lines: list[PdfLine], start: int) -> int:
    first = lines[start]
    end = start + 1
    for last, line in pairwise(lines[start : start + _MOST_CAPTION_LINES]):
        follows_bare_label = last is first and len(last.words) == 2
        if follows_bare_label:
            continues = line.follows(last, within=1.8 * first.size)
        else:
            is_finished = last.text.endswith(".") and last.width < 0.8 * line.width
            is_smaller = line.size < 0.9 * first.size
            continues = line.follows(last, within=1.4 * first.size) and not is_finished and not is_smaller
        if not continues or is_tabular(line):
            break
        end += 1
    return end


def _rows_beside(
    lines: list[PdfLine], caption: range, direction: int, typography: Typography, taken: set[PdfLine]
) -> list[PdfLine]:
    """The lines below or above a caption, up to running text or a wide gap."""
    if direction == _BELOW:
        caption_edge, *candidates = lines[caption.stop - 1 :]
    else:
        caption_edge, *candidates = reversed(lines[: caption.start + 1])
    rows: list[PdfLine] = []
    farthest_y = caption_edge.y
    widest_gap = _FROM_CAPTION
    for line in candidates:
        is_prose = typography.is_body_size(line) and is_wordy(line) and not is_tabular(line)
        if (
            line in taken
            or line.page != caption_edge.page
            or (is_prose and line.width > 0.85 * typography.width)
        ):
            break
        gap = (line.y - farthest_y) * direction / typography.leading
        is_on_other_side = (line.y - caption_edge.y) * direction < 0
        if gap > widest_gap or is_on_other_side:
            break
        rows.append(line)
        widest_gap = _BETWEEN_ROWS
        if gap > 0:
            farthest_y = line.y
    # The short end of a paragraph may stand just above a table.
    while (
        rows
        and typography.is_body_size(rows[-1])
        and not is_tabular(rows[-1])
        and rows[-1].text.endswith(".")
    ):
        rows.pop()
    if not any(map(is_tabular, rows)):
        return []
    if direction == _ABOVE:
        rows.reverse()
    return rows


def _table(caption: list[PdfLine], rows: list[PdfLine], typography: Typography) -> Float:
    written = tuple(CELL_BREAK.join(row.cells) for row in rows)
    heads = _count_head_lines(rows)
    block = Block(
        typography.text_of(caption),
        BlockKind.TABLE,
        caption[0].page,
        heads=written[:heads],
        rows=written[heads:],
    )
    return Float(block, (*caption, *rows))


def _count_head_lines(rows: list[PdfLine]) -> int:
    """Those above the first row of values or, if they are too many, up to the first with columns."""
    for index in range(1, len(rows)):
        if not _has_values(rows[index]):
            continue
        if index <= _MOST_HEAD_LINES:
            return index
        first_tabular = next(filter(is_tabular, rows))
        return rows.index(first_tabular) + 1
    return 1


def _has_values(row: PdfLine) -> bool:
    _label, *cells = row.cells
    numbers = [cell for cell in cells if _NUMBER.fullmatch(cell)]
    return bool(cells) and len(numbers) >= len(cells) / 2
