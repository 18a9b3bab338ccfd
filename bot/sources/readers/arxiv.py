"""arXiv's API replies, and its RSS and Atom feeds."""

import io
import re
from typing import Any

import feedparser
from lxml import etree

from bot.papers.author_names import split_authors
from bot.papers.links import arxiv_id_of
from bot.sources.collector import Collector
from bot.sources.document import Document
from bot.sources.listing import SourceError
from bot.sources.venues import ARXIV_FEED

_ANNOUNCEMENT = re.compile(r"arXiv:\S+\s+Announce Type:\s*\S+\s+Abstract:\s*")
_WITHDRAWN = re.compile(r"(?i)this (?:paper|article|submission) has been withdrawn")
_OLD_TITLE_END = re.compile(r"\.? \(arXiv:\S+ \[[^\]]*\][^)]*\)$")


def read(document: Document, collector: Collector) -> str | None:
    if document.xml is None or not is_arxiv_feed(document):
        return None
    count = add_entries(document, collector)
    total = total_results(document)
    if total is None and not count:
        collector.listing.notes.append(
            "The feed is empty. arXiv announces nothing at weekends and on some holidays."
        )
    elif not total and not count:
        collector.listing.notes.append("arXiv found no paper for this query.")
    elif total and total > count:
        collector.listing.partial = True
        collector.listing.notes.append(f"This is one page of arXiv's reply: {count:,} of {total:,} papers.")
    if total is None:
        return "arXiv feed"
    return "arXiv API"


def is_arxiv_feed(document: Document) -> bool:
    root = document.xml
    if root is None or not re.search(r"(?:^|\})(?:feed|rss|RDF)$", root.tag):
        return False
    channel = root.find("{*}channel")
    about = root if channel is None else channel
    return any("arxiv.org" in _text(about, tag).lower() for tag in ("id", "link", "title"))


def total_results(document: Document) -> int | None:
    total = _text(document.xml, "totalResults")
    return int(total) if total.isdecimal() else None


def entries_of(document: Document) -> list[Any]:
    """Raises for an error, which arXiv sends as a feed with one entry."""
    # As a stream, which it cannot take for an address. Sanitising would drop "x<y" from an abstract.
    feed = io.BytesIO(etree.tostring(document.xml, encoding="utf-8"))
    entries = list(feedparser.parse(feed, sanitize_html=False, resolve_relative_uris=False).entries)
    if entries and "/api/errors" in entries[0].get("id", ""):
        raise SourceError(f"arXiv answered with an error: {entries[0].get('summary')}.")
    return entries


def add_entries(document: Document, collector: Collector) -> int:
    entries = entries_of(document)
    for number, entry in enumerate(entries, 1):
        arxiv_id = arxiv_id_of(entry.get("id", "")) or arxiv_id_of(entry.get("link", ""))
        abstract = _ANNOUNCEMENT.sub("", entry.get("summary", ""), 1)
        if _WITHDRAWN.match(entry.get("arxiv_comment") or abstract):
            collector.skip("withdrawn")
            continue
        # The API has an element for each author, and the feeds one for all.
        names = [re.sub("</?a[^<>]*>", "", author.get("name", "")) for author in entry.get("authors", [])]
        if len(names) == 1:
            names = split_authors(names[0])
        collector.add(
            f"entry {number}",
            title=_OLD_TITLE_END.sub("", entry.get("title", "")),
            authors=names,
            abstract=abstract,
            year=arxiv_id and _year(arxiv_id),
            arxiv_id=arxiv_id,
            doi=entry.get("arxiv_doi"),
            topics=[tag.term or "" for tag in entry.get("tags", [])],
            feed=ARXIV_FEED,
        )
    return len(entries)


def _year(arxiv_id: str) -> int:
    """Of the first version. A feed's dates are those of the announcement."""
    year = int(arxiv_id.rpartition("/")[2][:2])
    if year > 90:
        return 1900 + year
    return 2000 + year


def _text(parent: Any, tag: str) -> str:
    return str(parent.findtext(f"{{*}}{tag}", "")).strip()
