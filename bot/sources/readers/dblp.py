"""DBLP's records, from a search's JSON or from its XML."""

import re
from dataclasses import dataclass
from typing import Any

from bot.sources import decisions
from bot.sources.collector import Collector
from bot.sources.column_names import Columns
from bot.sources.row_mapping import add_row

_COLUMNS: Columns = {
    "title": ["title"],
    "authors": ["authors"],
    "venue": ["venue", "booktitle", "journal"],
    "year": ["year"],
    "url": ["ee", "ee2"],
    "doi": ["doi"],
}


@dataclass(frozen=True)
class Hits:
    papers: list[Any]
    total: int


def hits_of(parsed: Any) -> Hits | None:
    """None for other JSON."""
    if not isinstance(parsed, dict) or not isinstance(parsed.get("result"), dict):
        return None
    hits = parsed["result"].get("hits")
    if not isinstance(hits, dict) or not str(hits.get("@total")).isdecimal():
        return None
    papers = []
    for hit in _as_list(hits.get("hit")):
        if isinstance(hit, dict) and isinstance(hit.get("info"), dict):
            papers.append(hit["info"])
    return Hits(papers, int(hits["@total"]))


def add_hits(hits: Hits, collector: Collector) -> None:
    for number, info in enumerate(hits.papers, 1):
        add_record(f"record {number}", info, collector)


def add_record(place: str, fields: dict[str, Any], collector: Collector) -> None:
    if fields.get("type") in ("Editorship", "proceedings", "www", "person"):
        collector.skip(decisions.NOT_A_PAPER)
        return
    if "withdrawn" in str(fields.get("type")).lower() or fields.get("publtype") == "withdrawn":
        collector.skip("withdrawn")
        return
    links = _as_list(fields.get("ee"))
    venues = _as_list(fields.get("venue") or fields.get("booktitle"))
    row = fields | dict(zip(("ee", "ee2"), links, strict=False))
    # DBLP ends every title with a full stop, and numbers the volumes of a conference: "ACL (1)".
    row["title"] = re.sub(r"(?<!\.)\.$", "", str(fields.get("title") or ""))
    row["venue"] = ""
    if venues:
        row["venue"] = re.sub(r" \(\d+\)$", "", str(venues[0]))
    add_row(place, row, _COLUMNS, collector)


def _as_list(value: Any) -> list[Any]:
    """DBLP writes a list of one as its item."""
    if isinstance(value, list):
        return value
    if not value:
        return []
    return [value]
