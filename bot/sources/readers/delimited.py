"""CSV and TSV, with commas, semicolons, tabs or bars."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from bot.papers.sanitizing import storable
from bot.sources.collector import Collector
from bot.sources.columns import field_named
from bot.sources.document import Document
from bot.sources.field_types import share
from bot.sources.grid import add_grid, find_header
from bot.sources.limits import MAX_BYTES

# On a tie, the earlier wins.
_DELIMITERS = ("\t", ",", ";", "|", ", ", "; ")
_SAMPLE_ROWS = 60
_SAMPLE_LINES = 100_000
_MARKDOWN_TABLE = r"(?m)^[ |:]*-{2,}[ :]*\|[ |:-]*$|^\|.*\| *\n\|.*\| *$"
# The first line's number, and the cells; None where the quotes make no sense.
_Row = tuple[int, list[str] | None]


def read(document: Document, collector: Collector) -> str | None:
    if re.search(_MARKDOWN_TABLE, document.text[:20_000]):
        return None
    csv.field_size_limit(MAX_BYTES)
    text = re.sub(r'\A"?sep=."? *(?=\n)', "", storable(document.text))
    lines = _lines(text, _SAMPLE_LINES)
    fitness, width, delimiter = max(
        ((*_fitness(lines, mark, collector), mark) for mark in _DELIMITERS), key=lambda fit: fit[:2]
    )
    if fitness:
        rows = [
            (number, cells and _rejoined(cells, width, delimiter))
            for number, cells in _rows(_lines(text), delimiter)
        ]
    elif _is_column_of_titles(lines):
        rows, delimiter = list(_rows(_lines(text), "\x1f")), ","
    else:
        return None
    for number, cells in rows:
        if cells is None:
            collector.refuse(f"line {number}", "a quote is not closed, or the row is cut off")
    layout = add_grid(
        [(f"line {number}", cells) for number, cells in rows if cells], collector, strict_width=True
    )
    return layout + (" (TSV)" if delimiter == "\t" else " (CSV)")


def _lines(text: str, most: int | None = None) -> list[str]:
    return [f"{line}\n" for line in text.split("\n", most or -1)[:most]]


def _rejoined(cells: list[str], width: int, delimiter: str) -> list[str]:
    """A writer that does not quote leaves "Sheep, Goats" as two cells. The space shows that they are one."""
    if len(cells) <= width:
        return cells
    joined = cells[:1]
    for cell in cells[1:]:
        joined.append(f"{joined.pop()}{delimiter}{cell}" if cell.startswith(" ") else cell)
    return joined if len(joined) == width else cells


def _is_column_of_titles(lines: list[str]) -> bool:
    names = [field_named(line) for line in lines[:50] if len(line) < 30]
    return (
        field_named(lines[0]) in ("title", "abstract")
        and sum(map(bool, names)) == 1
        and lines[0].strip('"\n').isalpha()
    )


def _fitness(lines: list[str], delimiter: str, collector: Collector) -> tuple[float, int]:
    """How surely the file is a table with this delimiter (0 if not at all), and the table's width."""
    sample = [cells for _, cells in islice(_rows(lines, delimiter), _SAMPLE_ROWS) if cells and any(cells)]
    header = find_header([("", cells) for cells in sample], collector)
    if header is not None and (width := len(sample[header])) > 1:
        named = sum(bool(field_named(cell)) for cell in sample[header] if len(cell) < 60)
        fitting = share(len(cells) == width for cells in sample[header:])
        if fitting >= 0.6 or (named > 1 and share(len(cells) > 1 for cells in sample[header:]) >= 0.7):
            return 1 + named + fitting, width
    width, count = next(iter(Counter(map(len, sample)).most_common(1)), (0, 0))
    is_regular = width > 1 and count >= 0.8 * len(sample) and (count > 2 or delimiter == "\t" or width > 2)
    return (count / len(sample), width) if is_regular else (0, 0)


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
            yield start + 1, _loosely(lines[start], delimiter[0])
            start += 1


def _loosely(line: str, delimiter: str) -> list[str] | None:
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
