"""Turns one row of named values into a record, whichever format the row came from."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any, TypeVar
from urllib.parse import urljoin

from dateutil.parser import isoparse

from bot.papers import links
from bot.papers.author_names import split_glued
from bot.papers.record import Session
from bot.sources import decisions
from bot.sources.cell_values import authors_of, terms_of, text_of
from bot.sources.collector import Collector
from bot.sources.column_names import VAGUE_NAMES, Columns, listed, match_columns, plain_name
from bot.sources.field_types import count_names, share, sounds_like_research, typical_words
from bot.sources.listing import SourceError
from bot.sources.venues import ARXIV_FEED, is_arxiv, is_known, names_known_venue, parse_venue, year_in

Row = Mapping[str, Any]
# A row's place for people ("line 7"), and the row.
PlacedRow = tuple[str, Row]
# Each row's place for people, and its cells.
Grid = Sequence[tuple[str, Sequence[Any]]]
Parsed = TypeVar("Parsed")

_NON_PAPER_COLUMNS = frozenset(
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
_YES = ("true", "yes", "1", "x")
_NO = ("false", "no", "0")
_SPRINGER_DOI = "itemdoi"
# Only a service for papers has these.
_PAPER_ID_COLUMNS = frozenset({"paperid", "corpusid", "pmid", "covidence"})


def columns_of(rows: Iterable[PlacedRow], collector: Collector) -> Columns:
    names: dict[str, None] = {}
    for _, row in rows:
        names |= dict.fromkeys(row)
    return match_columns(names, collector.options.columns)


def has_keys(rows: Sequence[PlacedRow], *keys: str) -> bool:
    """Whether one of the first rows has all these columns, in any letter case."""
    required = set(map(str.lower, keys))
    return any(required <= set(map(_key, row)) for _, row in rows[:20])


def lower_keys(rows: Sequence[PlacedRow]) -> list[PlacedRow]:
    lowered: list[PlacedRow] = []
    for place, row in rows:
        lowered.append((place, {_key(name): value for name, value in row.items()}))
    return lowered


def _key(column: str) -> str:
    return column.strip().lower().replace(" ", "_")


def add_rows(rows: Sequence[PlacedRow], collector: Collector) -> None:
    """For a table of unknown origin, which must first show that it is about papers."""
    columns = columns_of(rows, collector)
    sample = [row for _, row in rows[:200]]
    if not collector.options.columns and not _holds_papers(sample, columns, collector):
        raise SourceError(
            f"it does not look like a list of papers: its columns are {listed(sample[0])}. "
            "If it is one, name them, as in --map title=COLUMN --map abstract=COLUMN."
        )
    if "title" not in columns and "abstract" not in columns:
        raise SourceError("no column holds titles or abstracts. Name one with --map title=COLUMN.")
    for place, row in rows:
        add_row(place, row, columns, collector)


def _holds_papers(rows: list[Row], columns: Columns, collector: Collector) -> bool:
    def texts(field: str) -> list[str]:
        return list(filter(None, [_first_text(row, columns, field) for row in rows]))

    def is_named(field: str) -> bool:
        return any(plain_name(column) not in VAGUE_NAMES for column in columns.get(field, []))

    abstracts = texts("abstract")
    if sounds_like_research(abstracts) or (is_named("abstract") and abstracts):
        return True
    titles = texts("title")
    if not titles:
        return False
    column_names = set(map(plain_name, rows[0]))
    if column_names & _PAPER_ID_COLUMNS:
        return True
    if column_names & _NON_PAPER_COLUMNS:
        return False
    if is_named("title") and (is_named("abstract") or (is_named("authors") and "venue" in columns)):
        return True
    if texts("doi") or texts("arxiv_id") or texts("openreview_id") or texts("pdf"):
        return True
    if any(not links.link_key(link).startswith("url:") for link in texts("url")):
        return True
    if typical_words(titles) < 4:
        return False
    if collector.venue or any(map(names_known_venue, texts("venue"))):
        return True
    return is_named("authors") and _has_authors(rows, columns)


def _has_authors(rows: list[Row], columns: Columns) -> bool:
    if "each_author" in columns:
        return True
    bylines = ["; ".join(authors_of(_first(row, columns, "authors"))) for row in rows]
    return share(count_names(byline) > 0 for byline in bylines if byline) >= 0.5


def _first_text(row: Row, columns: Columns, field: str) -> str:
    return text_of(_first(row, columns, field))


def _first(row: Row, columns: Columns, field: str) -> Any:
    for column in columns.get(field, ()):
        value = row.get(column)
        if value and (not isinstance(value, str) or text_of(value)):
            return value
    return None


def _texts(row: Row, columns: Columns, field: str) -> list[str]:
    texts = []
    for column in columns.get(field, ()):
        if text := text_of(row.get(column)):
            texts.append(text)
    return texts


def _first_parsed(parse: Callable[[str], Parsed | None], texts: Iterable[str]) -> Parsed | None:
    for text in texts:
        if parsed := parse(text):
            return parsed
    return None


def add_row(place: str, row: Row, columns: Columns, collector: Collector, **known: Any) -> None:
    """What the reader knows better goes in as keywords."""
    reason = reason_to_skip(row, columns)
    title = _first(row, columns, "title")
    if reason:
        collector.skip(reason)
    elif isinstance(title, dict) and not text_of(title):
        collector.refuse(place, "its title is not text")
    else:
        collector.add(place, **(fields_of(row, columns) | known))


def reason_to_skip(row: Row, columns: Columns) -> str | None:
    for column in columns.get("status", ()):
        if "accepted" in plain_name(column) and text_of(row.get(column)).lower() in _NO:
            return "rejected"
    kinds = _texts(row, columns, "track")
    verdicts = _texts(row, columns, "status")
    # A journal may have "Rejection" in its name, so only OpenReview's wording counts in a venue.
    verdicts += [venue for venue in _texts(row, columns, "venue") if re.search(r"[Ss]ubmi|TMLR", venue)]
    verdicts += [kind for kind in kinds if len(kind) < 25]
    if reason := _first_parsed(decisions.refusal_in, verdicts):
        return reason
    if any(map(decisions.is_other_event, kinds)):
        return decisions.NOT_A_PAPER
    return None


def fields_of(row: Row, columns: Columns) -> dict[str, Any]:
    venues = _texts(row, columns, "venue")
    written_venue = venues[0] if venues else ""
    venue, venue_year = parse_venue(written_venue[:500])
    year = _first_parsed(_year, _texts(row, columns, "year")) or venue_year
    verdicts = _texts(row, columns, "status") + _texts(row, columns, "track")
    if venue_year and is_known(venue):
        # As in "ICLR 2021 Oral".
        year = venue_year
        verdicts.append(written_venue)
    award = _first_text(row, columns, "award")
    if len(award.split()) == 1 and decisions.track_in(award):
        verdicts.append(award)
        award = ""
    return {
        "title": _first_text(row, columns, "title"),
        "authors": _authors(row, columns),
        "abstract": _abstract(_first(row, columns, "abstract")),
        "venue": venue,
        "year": year,
        "feed": ARXIV_FEED if is_arxiv(written_venue) else None,
        "track": decisions.track_in(" ".join(verdicts)),
        "award": _award(award) or _first_parsed(decisions.award_in, verdicts),
        "keywords": terms_of(_first(row, columns, "keywords")),
        "topics": terms_of(_first(row, columns, "topics"), ";|"),
        "session": _session(row, columns),
        **_links_and_ids(row, columns),
    }


def _authors(row: Row, columns: Columns) -> list[str]:
    authors = authors_of(_first(row, columns, "authors")) or authors_of(_texts(row, columns, "each_author"))
    is_from_springer = _SPRINGER_DOI in map(plain_name, columns.get("doi", ()))
    if is_from_springer and len(authors) == 1:
        return split_glued(authors[0])
    return authors


def _year(date: str) -> int | None:
    if not re.fullmatch(r"\d{5,}", date):
        return year_in(date)
    # EBSCO's 20240403; or a spreadsheet's count of days, which is no date.
    if len(date) != 8:
        return None
    try:
        return isoparse(date).year
    except ValueError:
        return None


def _award(text: str) -> str | None:
    if text.lower() in _NO:
        return None
    if text.lower() in _YES:
        return "Award"
    return text


def _abstract(value: Any) -> str:
    # OpenAlex gives each word's positions.
    is_index = isinstance(value, dict) and all(isinstance(positions, list) for positions in value.values())
    if not is_index:
        return text_of(value)
    words = {}
    for word, positions in value.items():
        for position in positions:
            if isinstance(position, int):
                words[position] = word
    return " ".join(words[position] for position in sorted(words))


def _links_and_ids(row: Row, columns: Columns) -> dict[str, str | None]:
    pages = list(map(_with_scheme, _texts(row, columns, "url")))
    # Cleaning finds the ids in the link that is kept; those in the others would be lost.
    other_pages = [page for page in pages[1:] if "://" in page]

    def first_id(field: str, parse: Callable[[str], str | None]) -> str | None:
        written = _texts(row, columns, field) + other_pages
        return _first_parsed(parse, map(_with_trailing_zeros, written))

    arxiv_id = first_id("arxiv_id", links.arxiv_id_of)
    if not arxiv_id and isinstance(row.get("id"), str):
        arxiv_id = links.arxiv_id_of(row["id"])
    openreview_id = first_id("openreview_id", links.openreview_id_of)
    url = next((page for page in pages if "://" in page), None)
    pdf = _first_parsed(_with_scheme, _texts(row, columns, "pdf"))
    if pdf and re.fullmatch(r"/pdf(?:/[0-9a-f]{40}\.pdf|\?id=[\w-]+)", pdf):
        pdf = urljoin("https://openreview.net", pdf)
        openreview_id = openreview_id or _forum_id(row)
    if url and not pdf and url.lower().endswith(".pdf"):
        pdf = url
    return {
        "arxiv_id": arxiv_id,
        "doi": first_id("doi", links.doi_of),
        "openreview_id": openreview_id,
        "url": url,
        "pdf": pdf,
        "code": _first_parsed(_code_link, _texts(row, columns, "code")),
    }


def _with_trailing_zeros(identifier: str) -> str:
    """A spreadsheet takes the arXiv id 2101.00010 for a number, and saves 2101.0001."""
    if not re.fullmatch(r"\d{4}[.,]\d{1,5}", identifier):
        return identifier
    # The ids grew by a digit in January 2015.
    length = 10 if identifier >= "1501" else 9
    return identifier.replace(",", ".").ljust(length, "0")


def _forum_id(row: Row) -> str | None:
    written = text_of(row.get("id"))
    if not re.fullmatch(r"(?=.*[A-Za-z])[\w-]{8,12}", written):
        return None
    return written


def _with_scheme(text: str) -> str:
    link = links.URL.search(text)
    if link and link.start() == 0:
        return link[0].rstrip(";,")
    if link:
        return links.trim_link(link[0])
    if re.fullmatch(r"(?:[a-z0-9-]+\.)+(?:org|com|net|io|cc|press|edu)/\S+", text):
        return f"https://{text}"
    return text


def _code_link(text: str) -> str | None:
    link = _with_scheme(text)
    if "://" in link:
        return link
    return links.repository_link(text)


def _session(row: Row, columns: Columns) -> Session | None:
    if "session" not in columns and "room" not in columns:
        return None
    names = terms_of(_first(row, columns, "session"), "|")
    return Session(
        name=", ".join(names) or None,
        room=_first_text(row, columns, "room") or None,
        starts=_instant(_first_text(row, columns, "starts")),
        ends=_instant(_first_text(row, columns, "ends")),
        position=_first_text(row, columns, "position") or None,
    )


def _instant(text: str) -> str | None:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return None
    if not moment.tzinfo:
        return None
    return moment.isoformat()
