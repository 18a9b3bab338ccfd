"""Turns one row of named values into a record, whichever format the row came from."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any
from urllib.parse import urljoin

from dateutil.parser import isoparse

from bot.papers import links
from bot.papers.author_names import split_glued
from bot.papers.record import Session
from bot.sources import decisions
from bot.sources.cells import authors_of, terms_of, text_of
from bot.sources.collector import Collector
from bot.sources.columns import VAGUE_NAMES, Columns, listed, match_columns, plain_name
from bot.sources.field_types import count_names, share, sounds_like_research, typical_words
from bot.sources.listing import SourceError
from bot.sources.venues import ARXIV_FEED, is_arxiv, is_known, parse_venue, year_in

Row = Mapping[str, Any]
# A row's place for people ("line 7"), and the row.
Placed = tuple[str, Row]

_OTHER_THINGS = frozenset(
    {
        "price",
        "unitprice",
        "sku",
        "quantity",
        "salary",
        "genre",
        "director",
        "artist",
        "assignee",
        "isbn13",
        "likes",
    }
)
_SPRINGER_DOI = "itemdoi"
# Only a service for papers has these.
_SERVICES_IDS = frozenset({"paperid", "corpusid", "pmid", "covidence"})


def columns_of(rows: Iterable[Placed], collector: Collector) -> Columns:
    return match_columns(dict.fromkeys(name for _, row in rows for name in row), collector.options.columns)


def has_keys(rows: Sequence[Placed], *keys: str) -> bool:
    """Whether one of the first rows has all these columns, in any letter case."""
    wanted = {key.lower() for key in keys}
    return any(wanted <= set(map(_key, row)) for _, row in rows[:20])


def lower_keys(rows: Sequence[Placed]) -> list[Placed]:
    return [(place, {_key(name): value for name, value in row.items()}) for place, row in rows]


def _key(column: str) -> str:
    return column.strip().lower().replace(" ", "_")


def add_rows(rows: Sequence[Placed], collector: Collector) -> None:
    """For a table of unknown origin, which must first show that it is about papers."""
    columns = columns_of(rows, collector)
    if not collector.options.columns and not _holds_papers(
        [row for _, row in rows[:200]], columns, collector
    ):
        raise SourceError(
            f"it does not look like a list of papers: its columns are {listed(rows[0][1])}. "
            "If it is one, name them, as in --map title=COLUMN --map abstract=COLUMN."
        )
    if "title" not in columns and "abstract" not in columns:
        raise SourceError("no column holds titles or abstracts. Name one with --map title=COLUMN.")
    for place, row in rows:
        add_row(place, row, columns, collector)


def _holds_papers(rows: list[Row], columns: Columns, collector: Collector) -> bool:
    def texts(field: str) -> list[str]:
        return [text for row in rows if (text := text_of(_first(row, columns, field)))]

    def is_named(field: str) -> bool:
        return any(plain_name(column) not in VAGUE_NAMES for column in columns.get(field, []))

    if sounds_like_research(texts("abstract")) or (is_named("abstract") and texts("abstract")):
        return True
    if any(plain_name(name) in _SERVICES_IDS for name in rows[0]) and texts("title"):
        return True
    if not texts("title") or any(plain_name(name) in _OTHER_THINGS for name in rows[0]):
        return False
    has_ids = any(texts(field) for field in ("doi", "arxiv_id", "openreview_id", "pdf")) or any(
        not links.link_key(link).startswith("url:") for link in texts("url")
    )
    has_venue = bool(collector.venue) or any(is_known(parse_venue(venue)[0]) for venue in texts("venue"))
    authors = ("; ".join(authors_of(_first(row, columns, "authors"))) for row in rows)
    has_authors = (
        "each_author" in columns or share(count_names(names) > 0 for names in authors if names) >= 0.5
    )
    if is_named("title") and (is_named("abstract") or (is_named("authors") and "venue" in columns)):
        return True
    has_long_titles = typical_words(texts("title")) >= 4
    return has_ids or (has_long_titles and (has_venue or (has_authors and is_named("authors"))))


def _first(row: Row, columns: Columns, field: str) -> Any:
    for column in columns.get(field, ()):
        value = row.get(column)
        if value and (not isinstance(value, str) or text_of(value)):
            return value
    return None


def _texts(row: Row, columns: Columns, field: str) -> list[str]:
    return (
        [text for column in columns[field] if (text := text_of(row.get(column)))] if field in columns else []
    )


def add_row(place: str, row: Row, columns: Columns, collector: Collector, **known: Any) -> None:
    """What the reader knows better goes in as keywords."""
    if reason := reason_to_skip(row, columns):
        collector.skip(reason)
    elif isinstance(_first(row, columns, "title"), dict) and not text_of(_first(row, columns, "title")):
        collector.refuse(place, "its title is not text")
    else:
        collector.add(place, **(fields_of(row, columns) | known))


def reason_to_skip(row: Row, columns: Columns) -> str | None:
    for column in columns.get("status", ()):
        if "accepted" in plain_name(column) and text_of(row.get(column)).lower() in ("false", "no", "0"):
            return "rejected"
    kinds = _texts(row, columns, "track")
    # A journal may have "Rejection" in its name, so only OpenReview's wording counts in a venue.
    venues = [text for text in _texts(row, columns, "venue") if re.search(r"[Ss]ubmi|TMLR", text)]
    for text in (*_texts(row, columns, "status"), *venues, *(kind for kind in kinds if len(kind) < 25)):
        if reason := decisions.refusal_in(text):
            return reason
    return decisions.NOT_A_PAPER if any(map(decisions.is_other_event, kinds)) else None


def fields_of(row: Row, columns: Columns) -> dict[str, Any]:
    def first(field: str) -> str:
        return text_of(_first(row, columns, field)) if field in columns else ""

    venues = _texts(row, columns, "venue")
    venue, venue_year = parse_venue(venues[0][:500]) if venues else (None, None)
    years = [_year(text) for text in _texts(row, columns, "year")]
    verdicts = [*_texts(row, columns, "status"), *_texts(row, columns, "track")]
    verdicts += [text for text in venues[:1] if venue_year and is_known(venue)]
    award = first("award")
    if decisions.track_in(award) and len(award.split()) == 1:
        verdicts, award = [*verdicts, award], ""
    authors = authors_of(_first(row, columns, "authors")) or authors_of(_texts(row, columns, "each_author"))
    if len(authors) == 1 and _SPRINGER_DOI in map(plain_name, columns.get("doi", ())):
        authors = split_glued(authors[0])
    return {
        "title": first("title"),
        "authors": authors,
        "abstract": _abstract(_first(row, columns, "abstract")),
        "venue": venue,
        "year": (venue_year if is_known(venue) else None) or next(filter(None, years), venue_year),
        "feed": ARXIV_FEED if venues and is_arxiv(venues[0]) else None,
        "track": decisions.track_in(" ".join(verdicts)) if verdicts else None,
        "award": _award(award) or next(filter(None, map(decisions.award_in, verdicts)), None),
        "keywords": terms_of(_first(row, columns, "keywords")) if "keywords" in columns else (),
        "topics": terms_of(_first(row, columns, "topics"), ";|") if "topics" in columns else (),
        "session": _session(row, columns) if "session" in columns or "room" in columns else None,
        **_links_and_ids(row, columns),
    }


def _year(date: str) -> int | None:
    if not re.fullmatch(r"\d{5,}", date):
        return year_in(date)
    # EBSCO's 20240403; or a spreadsheet's count of days, which is no date.
    try:
        return isoparse(date).year if len(date) == 8 else None
    except ValueError:
        return None


def _award(text: str) -> str | None:
    if text.lower() in ("false", "no", "0"):
        return None
    return "Award" if text.lower() in ("true", "yes", "1", "x") else text


def _abstract(value: Any) -> str:
    # OpenAlex gives each word's positions.
    if isinstance(value, dict) and value and all(isinstance(places, list) for places in value.values()):
        words = {place: word for word, places in value.items() for place in places if isinstance(place, int)}
        return " ".join(words[place] for place in sorted(words))
    return text_of(value)


def _links_and_ids(row: Row, columns: Columns) -> dict[str, str | None]:
    found: dict[str, str | None] = {}
    pages = [_with_scheme(link) for link in _texts(row, columns, "url")]
    for field, parse in (
        ("arxiv_id", links.arxiv_id_of),
        ("doi", links.doi_of),
        ("openreview_id", links.openreview_id_of),
    ):
        # Cleaning finds the ids in the link that is kept; those in the others would be lost.
        written = _texts(row, columns, field) + [page for page in pages[1:] if "://" in page]
        found[field] = next(filter(None, map(parse, map(_with_trailing_zeros, written))), None)
    if not found["arxiv_id"]:
        found["arxiv_id"] = links.arxiv_id_of(row["id"]) if isinstance(row.get("id"), str) else None
    url = next((page for page in pages if "://" in page), None)
    pdf = next((_with_scheme(link) for link in _texts(row, columns, "pdf")), None)
    if pdf and re.fullmatch(r"/pdf(?:/[0-9a-f]{40}\.pdf|\?id=[\w-]+)", pdf):
        pdf = urljoin("https://openreview.net", pdf)
        found["openreview_id"] = found["openreview_id"] or _forum_id(row)
    if url and not pdf and url.lower().endswith(".pdf"):
        pdf = url
    code = next(filter(None, map(_code_link, _texts(row, columns, "code"))), None)
    return found | {"url": url, "pdf": pdf, "code": code}


def _with_trailing_zeros(identifier: str) -> str:
    """A spreadsheet takes the arXiv id 2101.00010 for a number, and saves 2101.0001."""
    if not re.fullmatch(r"\d{4}[.,]\d{1,5}", identifier):
        return identifier
    return identifier.replace(",", ".").ljust(10 if identifier >= "1501" else 9, "0")


def _forum_id(row: Row) -> str | None:
    written = text_of(row.get("id"))
    return written if re.fullmatch(r"(?=.*[A-Za-z])[\w-]{8,12}", written) else None


def _with_scheme(text: str) -> str:
    if found := links.URL.search(text):
        return found[0].rstrip(";,") if found[0] == text or found.start() == 0 else links.trim_link(found[0])
    return (
        f"https://{text}"
        if re.fullmatch(r"(?:[a-z0-9-]+\.)+(?:org|com|net|io|cc|press|edu)/\S+", text)
        else text
    )


def _code_link(text: str) -> str | None:
    link = _with_scheme(text)
    return link if "://" in link else links.repository_link(text)


def _session(row: Row, columns: Columns) -> Session:
    def first(field: str) -> str | None:
        return text_of(_first(row, columns, field)) or None

    return Session(
        name=", ".join(terms_of(_first(row, columns, "session"), "|")) or None,
        room=first("room"),
        starts=_instant(first("starts")),
        ends=_instant(first("ends")),
        position=first("position"),
    )


def _instant(text: str | None) -> str | None:
    try:
        moment = datetime.fromisoformat(text or "")
    except ValueError:
        return None
    return moment.isoformat() if moment.tzinfo else None
