"""CSV and TSV, with commas, semicolons, tabs or bars."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from bot.papers.sanitizing import storable
from bot.sources.collector import Collector
from bot.sources.column_names import field_named
from bot.sources.document import Document
from bot.sources.field_types import share
from bot.sources.limits import MAX_BYTES
from bot.sources.table_header import add_grid, find_header

# On a tie, the earlier wins.
_DELIMITERS = ("\t", ",", ";", "|", ", ", "; ")
# For a table of one column: a character that text does not have.
_NO_DELIMITER = "\x1f"
_SAMPLE_ROWS = 60
_SAMPLE_LINES = 100_000
_MARKDOWN_TABLE = r"(?m)^[ |:]*-{2,}[ :]*\|[ |:-]*$|^\|.*\| *\n\|.*\| *$"
# The first line's number, and the cells; None where the quotes make no sense.
_Row = tuple[int, list[str] | None]


@dataclass(frozen=True)
class DelimiterFit:
    delimiter: str
    # How surely the file is a table with this delimiter; 0 if not at all.
    score: float = 0
    width: int = 0


def read(document: Document, collector: Collector) -> str | None:
    if re.search(_MARKDOWN_TABLE, document.text[:20_000]):
        return None
    csv.field_size_limit(MAX_BYTES)
    text = re.sub(r'\A"?sep=."? *(?=\n)', "", storable(document.text))
    sample = _lines(text, _SAMPLE_LINES)
    fits = [_fit(sample, delimiter, collector) for delimiter in _DELIMITERS]
    best = max(fits, key=lambda fit: (fit.score, fit.width))
    if best.score:
        delimiter = best.delimiter
    elif _is_column_of_titles(sample):
        delimiter = _NO_DELIMITER
    else:
        return None
    grid = []
    for number, cells in _rows(_lines(text), delimiter):
        if cells is None:
            collector.refuse(f"line {number}", "a quote is not closed, or the row is cut off")
        elif cells:
            grid.append((f"line {number}", _rejoined(cells, best.width, delimiter)))
    layout = add_grid(grid, collector, strict_width=True)
    if delimiter == "\t":
        return f"{layout} (TSV)"
    return f"{layout} (CSV)"


def _lines(text: str, most: int | None = None) -> list[str]:
    return [f"{line}\n" for line in text.split("\n", most or -1)[:most]]


def _rejoined(cells: list[str], width: int, delimiter: str) -> list[str]:
    """A writer that does not quote leaves "Sheep, Goats" as two cells. The space shows that they are one."""
    if len(cells) <= width:
        return cells
    joined: list[str] = []
    for cell in cells:
        if joined and cell.startswith(" "):
            joined[-1] += delimiter + cell
        else:
            joined.append(cell)
    if len(joined) != width:
        return cells
    return joined


def _is_column_of_titles(lines: list[str]) -> bool:
    heading = lines[0]
    if field_named(heading) not in ("title", "abstract") or not heading.strip('"\n').isalpha():
        return False
    field_names = [line for line in lines[:50] if len(line) < 30 and field_named(line)]
    return len(field_names) == 1


def _fit(lines: list[str], delimiter: str, collector: Collector) -> DelimiterFit:
    sample = [cells for _, cells in islice(_rows(lines, delimiter), _SAMPLE_ROWS) if cells and any(cells)]
    if not sample:
        return DelimiterFit(delimiter)
    header_index = find_header([("", cells) for cells in sample], collector)
    if header_index is not None and len(sample[header_index]) > 1:
        table = sample[header_index:]
        header = table[0]
        named_columns = sum(1 for cell in header if len(cell) < 60 and field_named(cell))
        fitting_share = share(len(cells) == len(header) for cells in table)
        split_share = share(len(cells) > 1 for cells in table)
        if fitting_share >= 0.6 or (named_columns > 1 and split_share >= 0.7):
            return DelimiterFit(delimiter, 1 + named_columns + fitting_share, len(header))
    [(width, count)] = Counter(map(len, sample)).most_common(1)
    is_regular = width > 1 and count >= 0.8 * len(sample)
    could_be_chance = count <= 2 and width <= 2 and delimiter != "\t"
    if is_regular and not could_be_chance:
        return DelimiterFit(delimiter, count / len(sample), width)
    return DelimiterFit(delimiter)


def _rows(lines: list[str], delimiter: str) -> Iterator[_Row]:
    """After a broken row, reading starts again at its second line, so that it swallows no others."""
    start = 0
    while start < len(lines):
        offset = start
        rest = (lines[index] for index in range(offset, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter[0], strict=True, skipinitialspace=len(delimiter) > 1)
        try:
            for cells in reader:
                yield start + 1, cells
                start = offset + reader.line_num
        except csv.Error:
            yield start + 1, _parse_leniently(lines[start], delimiter[0])
            start += 1


def _parse_leniently(line: str, delimiter: str) -> list[str] | None:
    """One line from a writer that does not quote, or that escapes quotes with a backslash."""
    if delimiter == "\t":
        return line.rstrip("\n").split("\t")
    # A quote that ends a cell has no space after its delimiter; one in a sentence has.
    inner = rf'\\"|(?<=[^"{delimiter}])"(?=[^"{delimiter}\n]|[{delimiter}] )'
    inner_quotes_doubled = re.sub(inner, '""', line)
    try:
        return next(csv.reader([inner_quotes_doubled], delimiter=delimiter, strict=True))
    except csv.Error:
        return None
