"""What `paperbot export` writes as JSONL or CSV. Its text is clean, and must not be read as LaTeX again."""

import unicodedata
from collections.abc import Sequence
from dataclasses import fields

from bot.papers.latex import escape
from bot.papers.record import TRACKS, Session
from bot.sources.collector import Collector
from bot.sources.row_mapping import PlacedRow, Row, has_keys, lower_keys
from bot.sources.venues import is_known, parse_venue, year_in

_AS_THEY_ARE = ("award", "url", "pdf", "code", "arxiv_id", "doi", "openreview_id", "feed")


def read_rows(rows: Sequence[PlacedRow], collector: Collector) -> str | None:
    if collector.options.columns or not has_keys(rows, "openreview_id", "feed", "is_summary", "abstract"):
        return None
    for place, row in lower_keys(rows):
        collector.add(
            place,
            **{name: _text(row, name) for name in _AS_THEY_ARE},
            title=escape(_text(row, "title")),
            abstract=escape(_text(row, "abstract")),
            authors=_list(row, "authors"),
            keywords=_list(row, "keywords"),
            topics=_list(row, "topics"),
            venue=_venue(row),
            year=year_in(_text(row, "year")),
            track=row.get("track") if row.get("track") in TRACKS else None,
            session=_session(row),
            is_summary=_text(row, "is_summary").lower() == "true",
        )
    return "paperbot export"


def _venue(row: Row) -> str | None:
    written = unicodedata.normalize("NFC", _text(row, "venue"))
    if len(written) < 12:
        venue, _ = parse_venue(written)
        if is_known(venue):
            return venue
    return written


def _session(row: Row) -> Session:
    nested = row.get("session")
    parts = {}
    for field in fields(Session):
        if isinstance(nested, dict):
            parts[field.name] = str(nested.get(field.name) or "")
        else:
            parts[field.name] = _text(row, f"session_{field.name}")
    return Session(**parts)


def _text(row: Row, name: str) -> str:
    text = str(row.get(name) or "").strip()
    # Only CSV has this column, and only there does an apostrophe guard a cell from spreadsheets.
    if "session_name" in row:
        return text.removeprefix("'")
    return text


def _list(row: Row, name: str) -> list[str]:
    items = row.get(name)
    if not isinstance(items, list):
        items = _text(row, name).split(";")
    return [escape(str(item)) for item in items]
