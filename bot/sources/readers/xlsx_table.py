"""Excel workbooks."""

import io
import warnings
import zipfile
from typing import Any

from bot.sources.collector import Collector
from bot.sources.document import Document, too_large
from bot.sources.limits import MAX_BYTES, MAX_SHEET_COLUMNS
from bot.sources.listing import SourceError
from bot.sources.row_mapping import Grid
from bot.sources.table_header import add_grid


def read(document: Document, collector: Collector) -> str | None:
    if not document.data.startswith(b"PK\x03\x04"):
        return None
    try:
        sheets = _sheets(document.data)
    except SourceError:
        raise
    except Exception as error:  # openpyxl lets every kind of error through for a damaged file
        raise SourceError(f"it is a damaged workbook or zip archive ({error}).") from None
    if sheets is None:
        return None
    if not sheets:
        raise SourceError("it is empty.")
    layouts = []
    refused = {}
    for name, grid in sheets.items():
        try:
            layouts.append(add_grid(grid, collector))
        except SourceError as error:
            refused[name] = error
    if not layouts:
        longest = max(sheets, key=lambda name: len(sheets[name]))
        raise refused[longest]
    for name, refusal in refused.items():
        collector.listing.notes.append(f"The sheet {name!r} was left out: {refusal}")
    return f"{layouts[0]} (xlsx)"


def _sheets(data: bytes) -> dict[str, Grid] | None:
    import openpyxl

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            return None
        if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
            raise too_large()
        for name in archive.namelist():
            if name.endswith((".xml", ".rels")) and b"<!ENTITY" in archive.read(name).replace(b"\0", b""):
                raise SourceError("it defines XML entities, which are not expanded.")
    sheets: dict[str, Grid] = {}
    with warnings.catch_warnings(action="ignore"):
        for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
            if grid := _grid(sheet):
                sheets[sheet.title] = grid
    return sheets


def _grid(sheet: Any) -> Grid:
    # Some writers state a wrong size.
    sheet.reset_dimensions()
    grid = []
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        if any(values):
            cells = list(map(_cell, values[:MAX_SHEET_COLUMNS]))
            grid.append((f"sheet {sheet.title!r}, row {number}", cells))
    return grid


def _cell(value: object) -> object:
    if not isinstance(value, str):
        return value
    # Excel's spelling of a carriage return.
    return value.replace("_x000D_", "")
