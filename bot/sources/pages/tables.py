"""Papers in a Markdown table."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from bot.sources.columns import field_named
from bot.sources.grid import Grid
from bot.sources.pages.anchors import link_fields
from bot.sources.pages.labels import SECTION
from bot.sources.pages.markup import LINK, plain_text
from bot.sources.rows import Placed

_DIVIDER = re.compile(r"\|? *:?-+:? *(?:\| *:?-+:? *)+\|?")


@dataclass(frozen=True)
class _Table:
    section: str
    names: list[str]
    rows: list[tuple[str, list[str]]]


def table_rows(text: str, base_url: str | None) -> list[Placed]:
    """The rows of every table that has a column of titles. A heading such as "Orals" gives their track."""
    tables = list(_tables(text))
    headers = {len(table.names): table.names for table in tables if "title" in map(field_named, table.names)}
    rows: list[Placed] = []
    for table in tables:
        # One without a header takes that of another of its width.
        names = table.names or (headers.get(len(table.rows[0][1]), []) if table.rows else [])
        if "title" in map(field_named, names):
            above = {"presentation type": table.section} if table.section else {}
            rows += [
                (place, above | _row(dict(zip(names, cells, strict=False)), base_url))
                for place, cells in table.rows
            ]
    return rows


def unnamed_rows(text: str) -> Grid:
    """Those of tables without a header."""
    tables = (table for table in _tables(text) if not table.names)
    return [(place, list(map(plain_text, cells))) for table in tables for place, cells in table.rows]


def _tables(text: str) -> Iterator[_Table]:
    lines = [line.strip() for line in text.split("\n")]
    section = ""
    for has_bars, group in groupby(enumerate(lines, 1), lambda numbered: "|" in numbered[1]):
        block = list(group)
        if not has_bars:
            for heading in (line.strip("#* ") for _, line in block if line.startswith("#")):
                section = heading[:24] if SECTION.fullmatch(heading) else ""
            continue
        divider = next((index for index, (_, line) in enumerate(block) if _DIVIDER.fullmatch(line)), 0)
        if divider:
            names, body = list(map(plain_text, _cells(block[divider - 1][1]))), block[divider + 1 :]
        else:
            names, body = [], [(number, line) for number, line in block if line[0] == line[-1] == "|"]
        rows = [(f"line {number}", _cells(line)) for number, line in body if not _DIVIDER.fullmatch(line)]
        yield _Table(section, names, rows)


def _cells(line: str) -> list[str]:
    cells = re.split(r"(?<!\\)\|", line.removeprefix("|").removesuffix("|"))
    return [cell.strip().replace("\\|", "|") for cell in cells]


def _row(cells: dict[str, str], base_url: str | None) -> dict[str, str]:
    anchors = [
        ("paper" if field_named(name) == "title" else f"{label} {name}", address)
        for name, cell in cells.items()
        if field_named(name) not in ("authors", "abstract")
        for label, address in LINK.findall(cell)
    ]
    texts = {
        name: cell if field_named(name) == "abstract" else plain_text(cell) for name, cell in cells.items()
    }
    return texts | link_fields(anchors, base_url)
