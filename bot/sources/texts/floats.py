"""Finds a PDF's captions, and the table that each belongs to."""

import re
from dataclasses import dataclass

from bot.papers.full_text import CELL_BREAK, Block, BlockKind
from bot.sources.texts.pdf_lines import PdfLine
from bot.sources.texts.typography import Typography, is_tabular, is_wordy

_CAPTION = re.compile(
    r"(Table|TABLE|Tab\.|Figure|FIGURE|Fig\.) ?([A-Z]?\.?\d+(?:\.\d+)?|[IVX]+)(?:([:.|])(?: |$)|$| [A-Z])"
)
_NUMBER = re.compile(r"[^A-Za-z]*\d[^A-Za-z]*[A-Za-z]{0,2}\W*")
# In lines of running text.
_FROM_CAPTION = 4.5
_BETWEEN_ROWS = 2.6
_MOST_HEAD_LINES = 3
_MOST_CAPTION_LINES = 14


@dataclass(frozen=True)
class Float:
    block: Block
    # Its caption's first.
    lines: tuple[PdfLine, ...]


def find_floats(lines: list[PdfLine], type_: Typography, headings: set[PdfLine]) -> list[Float]:
    spans = [
        (place, _caption_end(lines, place)) for place in range(len(lines)) if _opens_caption(lines, place)
    ]
    taken = headings | {line for start, end in spans for line in lines[start:end]}

    def table(start: int, end: int, step: int) -> list[PdfLine]:
        return _table_from(lines, end - 1 if step > 0 else start, step, type_, taken)

    tables = [span for span in spans if lines[span[0]].text[0] == "T"]
    # A paper puts all its captions on one side, which settles tables that stand on top of each other.
    usual = 1 if sum(bool(table(*span, 1)) - bool(table(*span, -1)) for span in tables) > 0 else -1
    rows: dict[tuple[int, int], list[PdfLine]] = {}
    for step in (usual, -usual):
        for span in tables:
            rows[span] = rows.get(span) or table(*span, step)
            taken.update(rows[span])
    return [_float(lines[start:end], rows.get((start, end)), type_) for start, end in spans]


def _opens_caption(lines: list[PdfLine], place: int) -> bool:
    """Not where a sentence ends with "Table 2." at the start of a line."""
    line, before = lines[place], lines[place - 1]
    caption = _CAPTION.match(line.text)
    if not caption:
        return False
    runs_on = before.page == line.page and 0 < line.y - before.y < 1.35 * line.size and not is_tabular(before)
    return not runs_on and (bool(caption[3]) or line.words[0].is_bold or len(line.words) == 2)


def _caption_end(lines: list[PdfLine], start: int) -> int:
    end = start + 1
    for line in lines[end : start + _MOST_CAPTION_LINES]:
        last, first = lines[end - 1], lines[start]
        is_label = len(last.words) == 2 and last is first
        is_next = line.page == last.page and 0 < line.y - last.y < (1.8 if is_label else 1.4) * first.size
        is_finished = last.text.endswith(".") and last.width < 0.8 * line.width and not is_label
        if not is_next or is_finished or is_tabular(line) or (line.size < 0.9 * first.size and not is_label):
            break
        end += 1
    return end


def _table_from(
    lines: list[PdfLine], caption: int, step: int, type_: Typography, taken: set[PdfLine]
) -> list[PdfLine]:
    """The lines after or before a caption, up to running text or a wide gap."""
    rows: list[PdfLine] = []
    edge = lines[caption].y
    for line in lines[caption + 1 :] if step > 0 else reversed(lines[:caption]):
        beyond = (line.y - edge) * step / type_.leading
        is_prose = type_.is_body_size(line) and is_wordy(line) and not is_tabular(line)
        if (
            line in taken
            or line.page != lines[caption].page
            or (is_prose and line.width > 0.85 * type_.width)
        ):
            break
        if beyond > (_BETWEEN_ROWS if rows else _FROM_CAPTION) or (line.y - lines[caption].y) * step < 0:
            break
        rows.append(line)
        edge = line.y if beyond > 0 else edge
    # The short end of a paragraph may stand just above a table.
    while rows and type_.is_body_size(rows[-1]) and not is_tabular(rows[-1]) and rows[-1].text.endswith("."):
        rows.pop()
    return rows[::step] if any(map(is_tabular, rows)) else []


def _float(caption: list[PdfLine], rows: list[PdfLine] | None, type_: Typography) -> Float:
    text = ""
    for line in caption:
        text = type_.joined(text, line.text)
    if rows is None:
        return Float(Block(text, BlockKind.FIGURE, caption[0].page), tuple(caption))
    written = [CELL_BREAK.join(row.cells) for row in rows]
    heads = next((n for n, row in enumerate(rows) if n and _has_values(row)), 1)
    heads = (
        heads if heads <= _MOST_HEAD_LINES else 1 + next(n for n, row in enumerate(rows) if is_tabular(row))
    )
    table = Block(
        text, BlockKind.TABLE, caption[0].page, heads=tuple(written[:heads]), rows=tuple(written[heads:])
    )
    return Float(table, (*caption, *rows))


def _has_values(row: PdfLine) -> bool:
    values = sum(bool(_NUMBER.fullmatch(cell)) for cell in row.cells[1:])
    return len(row.cells) > 1 and values >= len(row.cells[1:]) / 2
