"""Paper Copilot's lists, which hold every submission, with its fate in "status"."""

from collections.abc import Sequence

from bot.sources import decisions
from bot.sources.cell_values import text_of
from bot.sources.collector import Collector
from bot.sources.readers.openreview import state_venue_from_bibtex
from bot.sources.row_mapping import PlacedRow, add_row, columns_of, has_keys

_NOT_ACCEPTED = {"active": decisions.UNDECIDED, "workshop": decisions.SENT_TO_WORKSHOP}


def read_rows(rows: Sequence[PlacedRow], collector: Collector) -> str | None:
    if not has_keys(rows, "title", "status", "track", "author", "site"):
        return None
    columns = columns_of(rows, collector)
    state_venue_from_bibtex([text_of(row.get("bibtex")) for _, row in rows], collector)
    for place, row in rows:
        if reason := _NOT_ACCEPTED.get(text_of(row.get("status")).lower()):
            collector.skip(reason)
        else:
            add_row(place, row, columns, collector)
    return "Paper Copilot"
