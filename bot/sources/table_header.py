"""Rows of cells, from CSV, a workbook or a table in a page: finds the header, or does without one."""

import re
from collections.abc import Sequence
from typing import Any

from bot.sources.cell_values import text_of
from bot.sources.collector import Collector
from bot.sources.column_guessing import add_headerless_grid, column_sample, field_by_content
from bot.sources.column_names import field_named, plain_name
from bot.sources.field_types import sounds_like_research
from bot.sources.formats import read_table
from bot.sources.listing import SourceError
from bot.sources.row_mapping import Grid, PlacedRow
from bot.sources.venues import venue_mentioned

_ROWS_ABOVE_HEADER = 30
_REMARK = re.compile(r"(?i)(?:grand )?total\b\W*\d*( \w+)?$|#|source:|exported |generated (?:on|by)")
_NAME_HINTS = {"title": "title|paper", "authors": "author|writ|people|who"}
_SOMETHING_ELSE = (
    r"(?i)review|comment|note|tl;?dr|full.?text|affil|primary|first|contact|correspond|presenting"
)


def find_header(grid: Grid, collector: Collector) -> int | None:
    """The row that names the most fields, of those that name a title or an abstract."""
    chosen = {plain_name(column) for column in collector.options.columns.values() if not column.isdecimal()}
    best_index = None
    best_score = 0
    for index, (_, cells) in enumerate(grid[:_ROWS_ABOVE_HEADER]):
        names = list(map(text_of, cells))
        fields = {field_named(name) for name in names if len(name) < 60} - {None}
        mapped = chosen & set(map(plain_name, names))
        if not mapped and not fields & {"title", "abstract"}:
            continue
        score = len(fields) + 2 * len(mapped)
        if score > best_score and max(map(len, names)) < 200:
            best_index = index
            best_score = score
    return best_index


def add_grid(grid: Grid, collector: Collector, *, strict_width: bool = False) -> str:
    """Returns the layout's name. With strict_width, a row wider than the header has shifted cells."""
    grid = [(place, cells) for place, cells in grid if any(map(text_of, cells))]
    header_index = find_header(grid, collector)
    if header_index is None:
        add_headerless_grid(grid, collector)
        return "Table without a header"
    _state_venue(grid[:header_index], collector)
    _, header = grid[header_index]
    names = _column_names(header, collector)
    rows: list[PlacedRow] = []
    for place, cells in grid[header_index + 1 :]:
        if list(cells) == list(header):
            continue
        if strict_width and any(map(text_of, cells[len(names) :])):
            collector.refuse(
                place, f"it has {len(cells)} cells, but the header has {len(names)}; check its quotes"
            )
        elif _is_remark(cells, names, strict_width):
            collector.refuse(place, f"{text_of(cells[0])[:40]!r} is a remark or a row that was cut off")
        else:
            rows.append((place, dict(zip(names, cells, strict=False))))
    if not rows:
        raise SourceError("it has a header, but no row that fits it.")
    return read_table(_with_unnamed_columns(rows, names, collector), collector)


def _state_venue(above_header: Grid, collector: Collector) -> None:
    texts: list[str] = []
    for _, cells in above_header:
        texts += map(text_of, cells)
    venue, year = venue_mentioned(" ".join(texts))
    if venue:
        collector.state_venue(venue, year)


def _is_remark(cells: Sequence[Any], names: list[str], strict_width: bool) -> bool:
    if strict_width and len(cells) == 1 and len(names) > 2:
        return True
    first, *others = map(text_of, cells)
    if any(len(text) > 8 for text in others):
        return False
    return bool(_REMARK.match(first))


def _column_names(cells: Sequence[Any], collector: Collector) -> list[str]:
    headings = list(map(text_of, cells))
    names: list[str] = []
    for number, name in enumerate(headings, 1):
        field = field_named(name)
        if name in names and field in ("title", "abstract") and field not in collector.options.columns:
            raise SourceError(f"two columns are named {name!r}. Choose one, as in --map {field}={number}.")
        if field == "authors" and headings.count(name) > 1:
            name = f"author {number}"
        if not name or name in names:
            name = f"column {number}"
        names.append(name)
    return names


def _with_unnamed_columns(rows: list[PlacedRow], names: list[str], collector: Collector) -> list[PlacedRow]:
    """Under a header with unusual names, a column is still known by what it holds."""
    missing = {"title", "authors", "abstract"} - set(map(field_named, names))
    if not missing or collector.options.columns:
        return rows
    samples = {name: column_sample(rows, name) for name in names if not field_named(name)}
    renamed = {}
    for field in missing:
        fitting = [name for name, texts in samples.items() if _could_hold(field, name, texts)]
        if len(fitting) == 1:
            renamed[fitting[0]] = field
            collector.listing.notes.append(f"The column {fitting[0]!r} was taken for the {field}.")
        elif field == "title" and "title" in map(field_by_content, samples.values()):
            collector.listing.notes.append(
                "No column is named as the title. If one is, use --map title=COLUMN."
            )
    renamed_rows: list[PlacedRow] = []
    for place, row in rows:
        renamed_row = {renamed.get(name, name): cell for name, cell in row.items()}
        renamed_rows.append((place, renamed_row))
    return renamed_rows


def _could_hold(field: str, column: str, texts: list[str]) -> bool:
    if field_by_content(texts) != field or re.search(_SOMETHING_ELSE, column):
        return False
    if field == "abstract":
        return sounds_like_research(texts)
    return bool(re.search(_NAME_HINTS[field], column.lower()))
