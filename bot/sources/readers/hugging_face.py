"""Hugging Face's daily papers."""

from collections.abc import Sequence

from bot.papers.links import arxiv_id_of
from bot.sources.cell_values import text_of
from bot.sources.collector import Collector
from bot.sources.row_mapping import PlacedRow, add_row, columns_of, has_keys
from bot.sources.venues import HUGGING_FACE_FEED


def read_rows(rows: Sequence[PlacedRow], collector: Collector) -> str | None:
    keys = ("id", "summary", "publishedAt")
    if not has_keys(rows, *keys, "upvotes") and not has_keys(rows, *keys, "submittedOnDailyAt"):
        return None
    columns = columns_of(rows, collector)
    for place, row in rows:
        add_row(
            place,
            row,
            columns,
            collector,
            arxiv_id=arxiv_id_of(text_of(row.get("id"))),
            feed=HUGGING_FACE_FEED,
        )
    return HUGGING_FACE_FEED
