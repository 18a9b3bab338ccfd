"""arxiv:cs.CL (today's announcements), arxiv:cs.CL/2025-01 (a month) and arxiv:<id>,<id>."""

import calendar
import re
from collections.abc import Sequence

from bot.papers.links import arxiv_id_of
from bot.sources.collector import Collector
from bot.sources.document import Document
from bot.sources.listing import SourceError
from bot.sources.live.fetching import Fetcher, Refused
from bot.sources.readers import arxiv

_CATEGORY = r"[a-z-]+(?:\.[A-Za-z-]+)?"
_CATEGORIES = re.compile(rf"({_CATEGORY}(?:\+{_CATEGORY})*)(?:/(\d{{4}})-(0[1-9]|1[0-2]))?")
_SECONDS_BETWEEN_REQUESTS = 3
_PAGE_SIZE = 1000
# Paging ends here, though the manual says 30,000.
_MOST_RESULTS = 10_000
_MOST_FEED_ITEMS = 2000
_EMPTY_PAGE_RETRIES = 3
_SEARCH_RESULTS = 10
# arXiv's index keeps "don't" and "3.5" whole, so a word keeps the marks inside it.
_WORD = re.compile(r"\w+(?:[-'.,:;·]\w+)*")


class _TooManyResults(Exception):
    """More results than paging reaches."""


def read(what: str, fetcher: Fetcher, collector: Collector) -> None:
    ids = [arxiv_id_of(written) or "" for written in what.split(",")]
    if all(ids):
        _read_ids(ids, fetcher, collector)
        return
    found = _CATEGORIES.fullmatch(what)
    if not found:
        raise SourceError(
            "name a category or an id, as in arxiv:cs.CL, arxiv:cs.CL/2025-01 or arxiv:1706.03762."
        )
    categories, year, month = found.groups()
    if year:
        _read_month(categories.split("+"), int(year), int(month), fetcher, collector)
    else:
        _read_announcements(categories, fetcher, collector)


def _read_announcements(categories: str, fetcher: Fetcher, collector: Collector) -> None:
    document = _get("rss.arxiv.org", f"/rss/{categories}", None, fetcher)
    collector.listing.format = arxiv.read(document, collector) or ""
    if len(arxiv.entries_of(document)) >= _MOST_FEED_ITEMS:
        collector.cut_short(f"the feed is cut off at {_MOST_FEED_ITEMS:,} papers; name fewer categories")


def _category_clause(category: str) -> str:
    """A whole archive, such as "cs", stands for all its categories."""
    if "." in category:
        return f"cat:{category}"
    return f"cat:{category}*"


def read_batch(ids: Sequence[str], fetcher: Fetcher, collector: Collector) -> None:
    _read_query({"id_list": ",".join(ids)}, fetcher, collector)


def search(field: str, phrase: str, fetcher: Fetcher, collector: Collector) -> None:
    """The few papers whose title ("ti") or abstract ("abs") is nearest to having this phrase."""
    plain = " ".join(_WORD.findall(phrase.replace("’", "'")))
    query = {"search_query": f'{field}:"{plain}"', "max_results": str(_SEARCH_RESULTS)}
    arxiv.add_entries(_get("export.arxiv.org", "/api/query", query, fetcher), collector)


def _read_ids(ids: list[str], fetcher: Fetcher, collector: Collector) -> None:
    read_batch(ids, fetcher, collector)
    found = {record.arxiv_id for record in collector.listing.records}
    missing = [arxiv_id for arxiv_id in ids if arxiv_id not in found]
    if missing:
        if not found and not collector.listing.skipped:
            raise SourceError("arXiv has no paper with this id.")
        collector.cut_short(f"arXiv gave no current paper for {', '.join(missing)}")


def _read_month(categories: list[str], year: int, month: int, fetcher: Fetcher, collector: Collector) -> None:
    subjects = " OR ".join(map(_category_clause, categories))

    def read_days(first: int, last: int) -> int:
        days = f"{year}{month:02}{first:02}0000 TO {year}{month:02}{last:02}2359"
        query = {
            "search_query": f"({subjects}) AND submittedDate:[{days}]",
            "sortBy": "submittedDate",
            "sortOrder": "ascending",
        }
        try:
            return _read_query(query, fetcher, collector, can_split=first < last)
        except _TooManyResults:
            middle = (first + last) // 2
            return read_days(first, middle) + read_days(middle + 1, last)

    _, last_day = calendar.monthrange(year, month)
    if not read_days(1, last_day):
        raise SourceError("arXiv has no papers in this category and month. Check the category's name.")


def _read_query(
    query: dict[str, str], fetcher: Fetcher, collector: Collector, *, can_split: bool = False
) -> int:
    collector.listing.format = "arXiv API"
    start = 0
    total = 0
    empty_pages = 0
    while True:
        try:
            page = _get(
                "export.arxiv.org",
                "/api/query",
                query | {"start": str(start), "max_results": str(_PAGE_SIZE)},
                fetcher,
            )
            if can_split and not start and (arxiv.total_results(page) or 0) > _MOST_RESULTS:
                raise _TooManyResults
            count = arxiv.add_entries(page, collector)
        except SourceError as error:
            if not (start or collector.listing.records):
                raise
            collector.cut_short(
                f"the list is cut off after {len(collector.listing.records):,} papers: {error}"
            )
            return start
        start += count
        total = max(total, arxiv.total_results(page) or 0)
        # A later page is sometimes empty by mistake.
        if count:
            empty_pages = 0
        else:
            empty_pages += 1
        if start >= min(total, _MOST_RESULTS) or empty_pages > _EMPTY_PAGE_RETRIES:
            if start < total:
                collector.cut_short(f"the list is cut off: arXiv gave {start:,} of {total:,} papers")
            return start


def _get(host: str, path: str, query: dict[str, str] | None, fetcher: Fetcher) -> Document:
    try:
        document = fetcher.service(host, path, params=query)
    except Refused as refusal:
        if refusal.status != 400:
            raise
        reply = Document(refusal.body)
        if query and arxiv.is_arxiv_feed(reply):
            # Raises the error that the feed names.
            arxiv.entries_of(reply)
        raise SourceError(
            "arXiv does not know this category or id. Letter case matters, as in cs.CL."
        ) from None
    finally:
        # After each request, so that the pause also holds between two sources of one command.
        fetcher.pause(_SECONDS_BETWEEN_REQUESTS)
    if not arxiv.is_arxiv_feed(document):
        raise SourceError(f"{host} sent no feed, but perhaps a login page or a notice.")
    return document
