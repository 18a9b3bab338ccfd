"""hf:daily (the latest papers), or those of a day, week or month: hf:2025-10-29, hf:2025-W09, hf:2025-02."""

import re
from typing import Any

from bot.sources.collector import Collector
from bot.sources.listing import SourceError
from bot.sources.live.fetching import Fetcher, Refused, json_of
from bot.sources.readers.json_table import add_json
from bot.sources.venues import HUGGING_FACE_FEED

_HOST = "huggingface.co"
_PERIODS = {"date": r"\d{4}-\d\d-\d\d", "week": r"\d{4}-W\d\d", "month": r"\d{4}-\d\d"}
_PAGE_SIZE = 100
_MOST_PAGES = 100


def read(when: str, fetcher: Fetcher, collector: Collector) -> None:
    period = {}
    for name, pattern in _PERIODS.items():
        if re.fullmatch(pattern, when.upper()):
            period[name] = when.upper()
    if period:
        papers = _all_pages(period, fetcher, collector)
    elif when.lower() == "daily":
        papers = _page({}, 0, fetcher)
    else:
        raise SourceError(
            "use hf:daily, or name a day, week or month: hf:2025-10-29, hf:2025-W09, hf:2025-02."
        )
    if papers:
        collector.listing.format = add_json(papers, collector)
    else:
        collector.listing.format = HUGGING_FACE_FEED
        collector.listing.notes.append(
            "Hugging Face lists no papers for this time. It lists none at weekends."
        )


def _all_pages(period: dict[str, str], fetcher: Fetcher, collector: Collector) -> list[Any]:
    """Until a page is empty: the service may give fewer a page than were asked for."""
    papers: list[Any] = []
    for number in range(_MOST_PAGES):
        try:
            page = _page(period, number, fetcher)
        except SourceError as error:
            if not papers:
                raise
            collector.cut_short(f"the list is cut off after {len(papers):,} papers: {error}")
            return papers
        if not page:
            return papers
        if page[0] in papers:
            break
        papers += page
    collector.cut_short(f"the list may be cut off after {len(papers):,} papers: its pages do not end")
    return papers


def _page(period: dict[str, str], number: int, fetcher: Fetcher) -> list[Any]:
    token = fetcher.services.hugging_face_token
    try:
        document = fetcher.service(
            _HOST,
            "/api/daily_papers",
            params=period | {"p": str(number), "limit": str(_PAGE_SIZE)},
            headers={"Authorization": f"Bearer {token}"} if token else {},
        )
    except Refused as refusal:
        if refusal.status != 400:
            raise
        raise SourceError("Hugging Face does not accept this date.") from None
    papers = json_of(document, _HOST)
    if not isinstance(papers, list):
        raise SourceError(f"{_HOST} sent JSON that is no list of papers.")
    return papers
