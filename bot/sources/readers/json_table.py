"""Any JSON or JSON Lines table of papers."""

from typing import Any

from bot.sources.collector import Collector
from bot.sources.document import Document
from bot.sources.formats import read_table
from bot.sources.json_rows import find_rows
from bot.sources.listing import SourceError
from bot.sources.readers import dblp
from bot.sources.row_mapping import PlacedRow
from bot.sources.table_header import add_grid


def read(document: Document, collector: Collector) -> str | None:
    if document.json is None:
        return None
    return add_json(document.json, collector)


def add_json(parsed: Any, collector: Collector) -> str:
    """Returns the format's name."""
    if hits := dblp.hits_of(parsed):
        dblp.add_hits(hits, collector)
        _note_if_cut_off(len(hits.papers), hits.total, collector)
        return "DBLP search (JSON)"
    if table := _as_grid(parsed):
        grid = [(f"row {number}", cells) for number, cells in enumerate(table, 1)]
        return f"{add_grid(grid, collector)} (JSON)"
    rows = find_rows(parsed) or _unrecognised_objects(parsed)
    if not rows:
        raise SourceError(_why_empty(parsed))
    first_place, first_row = rows[0]
    if len(rows) == 1 and "message" in first_row:
        raise SourceError(_why_empty(parsed))
    layout = read_table(rows, collector)
    _note_if_cut_off(len(rows), _stated_total(parsed), collector)
    if first_place.startswith("line"):
        return f"{layout} (JSON Lines)"
    return f"{layout} (JSON)"


def _stated_total(parsed: Any) -> int:
    if isinstance(parsed, dict):
        for key in ("count", "total"):
            if isinstance(parsed.get(key), int):
                return int(parsed[key])
    return 0


def _note_if_cut_off(count: int, total: int, collector: Collector) -> None:
    if total > count:
        collector.cut_short(f"the list is cut off: it holds {count:,} of {total:,} entries")


def _why_empty(parsed: Any) -> str:
    if isinstance(parsed, dict) and parsed:
        if all(key.isdecimal() and isinstance(text, str) for key, text in parsed.items()):
            return (
                "it holds texts by event number, and no titles. Load the conference by name, as in iclr:2026."
            )
        message = parsed.get("message") or parsed.get("error") or parsed.get("detail")
        if isinstance(message, str):
            return f"it is a service's error message: {message[:200]!r}."
    return "its JSON holds no papers."


def _as_grid(parsed: Any) -> list[list[Any]] | None:
    """A list of lists, or one of the ways in which pandas writes a table."""
    if isinstance(parsed, list):
        if all(map(_is_row_of_cells, parsed)):
            return parsed
        return None
    if isinstance(parsed.get("columns"), list) and isinstance(parsed.get("data"), list):
        return _as_grid([parsed["columns"], *parsed["data"]])
    return _grid_from_columns(parsed)


def _is_row_of_cells(row: Any) -> bool:
    return isinstance(row, list) and not any(isinstance(cell, dict) for cell in row)


def _grid_from_columns(parsed: dict[str, Any]) -> list[list[Any]] | None:
    header = list(parsed)
    if len(header) < 2 or "title" not in map(str.lower, header):
        return None
    columns = []
    for cells in parsed.values():
        if isinstance(cells, dict):
            cells = list(cells.values())
        if not isinstance(cells, list):
            return None
        columns.append(cells)
    lengths = set(map(len, columns))
    if len(lengths) > 1:
        return None
    rows = [list(row) for row in zip(*columns, strict=True)]
    return [header, *rows]


def _unrecognised_objects(parsed: Any) -> list[PlacedRow]:
    """The longest list of objects, whose keys --map can name."""
    if isinstance(parsed, list):
        lists = [parsed]
    else:
        lists = [value for value in parsed.values() if isinstance(value, list)]
        lists.append(list(parsed.values()))
    longest = max(map(_objects_in, lists), key=len)
    return [(f"record {number}", row) for number, row in enumerate(longest, 1)]


def _objects_in(items: list[Any]) -> list[dict[str, Any]]:
    return [item for item in items if isinstance(item, dict)]
