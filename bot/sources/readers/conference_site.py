"""The downloads of neurips.cc, icml.cc, iclr.cc and the other conference sites that run the same software."""

import re
from collections.abc import Sequence
from typing import Any

from bot.papers import links
from bot.papers.record import TRACKS
from bot.sources import decisions
from bot.sources.cell_values import text_of
from bot.sources.collector import Collector
from bot.sources.row_mapping import (
    PlacedRow,
    Row,
    columns_of,
    fields_of,
    has_keys,
    lower_keys,
    reason_to_skip,
)
from bot.sources.venues import is_known, parse_venue, venue_of_link

SITES = {
    "neurips": "neurips.cc",
    "icml": "icml.cc",
    "iclr": "iclr.cc",
    "mlsys": "mlsys.org",
    "colm": "colm.cc",
    "eccv": "eccv.ecva.net",
}


def read_rows(rows: Sequence[PlacedRow], collector: Collector) -> str | None:
    if not (has_keys(rows, "name", "virtualsite_url") or has_keys(rows, "name", "eventtype", "authors")):
        return None
    rows = lower_keys(rows)
    _state_venue(rows, collector)
    papers = _distinct_papers(rows, collector)
    has_tracks = has_keys(rows, "decision") or any(fields["track"] != "poster" for _, fields in papers)
    if papers and not has_tracks:
        collector.listing.notes.append(
            "This download calls every paper a poster, orals too, so no track is set."
        )
    for place, fields in papers:
        if not has_tracks:
            fields["track"] = None
        collector.add(place, **fields)
    return "Conference site download"


def _distinct_papers(rows: Sequence[PlacedRow], collector: Collector) -> list[tuple[str, dict[str, Any]]]:
    """Each one's place and fields."""
    columns = columns_of(rows, collector)
    # Here "url" is the project's page, and "sourceurl" may be a workshop's or a journal's.
    columns["url"] = [name for name in columns.get("url", []) if name != "url"]
    columns.pop("venue", None)
    by_title: dict[str, tuple[str, dict[str, Any]]] = {}
    for place, row in rows:
        if not _is_paper(row):
            collector.skip(decisions.NOT_A_PAPER)
            continue
        if reason := reason_to_skip(row, columns):
            collector.skip(reason)
            continue
        fields = fields_of(row, columns)
        fields["url"] = fields["url"] or _page(row, collector)
        fields["code"] = fields["code"] or links.repository_link(text_of(row.get("url")))
        title = re.sub(r"\W", "", fields["title"]).casefold() or place
        if title in by_title:
            collector.skip("listed twice")
            first_place, first_fields = by_title[title]
            by_title[title] = (first_place, _combined(first_fields, fields))
        else:
            by_title[title] = (place, fields)
    return list(by_title.values())


def _is_paper(row: Row) -> bool:
    kind = text_of(row.get("eventtype") or row.get("type")).lower()
    if "session" in kind:
        return False
    return not kind or "paper" in kind or "journal" in kind or bool(decisions.track_in(kind))


def _state_venue(rows: Sequence[PlacedRow], collector: Collector) -> None:
    for _, row in rows[:200]:
        page = text_of(row.get("virtualsite_url"))
        openreview_group = text_of(row.get("sourceurl")).partition("group?id=")[2]
        for venue, year in (venue_of_link(page), parse_venue(openreview_group)):
            if is_known(venue):
                collector.state_venue(venue, year)
                return
        if dated_path := re.match(r"/virtual/(\d{4})/", page):
            collector.state_venue(None, int(dated_path[1]))


def _page(row: Row, collector: Collector) -> str | None:
    host = SITES.get((collector.venue or "").lower())
    path = text_of(row.get("virtualsite_url"))
    if not host or not path.startswith("/"):
        return None
    return f"https://{host}{path}"


def _combined(first: dict[str, Any], second: dict[str, Any]) -> dict[str, Any]:
    """An oral is listed as a talk and as a poster. The poster's row is the fuller one."""
    if second["track"] == "poster" and first["track"] != "poster":
        first, second = second, first
    combined = {name: value or second[name] for name, value in first.items()}
    tracks = filter(None, [first["track"], second["track"]])
    combined["track"] = min(tracks, key=TRACKS.index, default=None)
    return combined
