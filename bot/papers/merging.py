"""Computes a paper from its records: the best of each, whatever their order."""

from collections.abc import Sequence
from dataclasses import astuple
from typing import Any

from bot.papers.record import TRACKS, Paper, Record, Session

# Raise it when cleaning, identity, merging or text matching change: a library then computes its papers
# again when opened, and checks its fetched texts.
RULES_VERSION = 3

_FIRST_KNOWN = ("award", "url", "pdf", "code", "arxiv_id", "doi", "openreview_id", "feed")


def merge(paper_id: str, records: Sequence[Record]) -> Paper:
    ranked = list(records)
    if len(ranked) > 1:
        ranked.sort(key=_authority)
    venue = _first_known(ranked, "venue")
    # A year, track or session belongs to one venue, and must not be lent to another.
    at_venue = [record for record in ranked if venue and record.venue == venue]
    at_venue += [record for record in ranked if not record.venue]
    return Paper(
        id=paper_id,
        title=_best_title(_known(ranked, "title")),
        authors=max(_known(ranked, "authors"), key=len, default=()),
        abstract=_best_abstract(_known(ranked, "abstract")),
        venue=venue or ranked[0].venue,
        year=_year(at_venue, venue),
        track=min(_known(at_venue, "track"), key=TRACKS.index, default=None),
        session=max(_known(at_venue, "session"), key=_detail, default=None),
        keywords=max(_known(ranked, "keywords"), key=len, default=()),
        topics=max(_known(ranked, "topics"), key=len, default=()),
        is_summary=ranked[0].is_summary,
        **{name: _first_known(ranked, name) for name in _FIRST_KNOWN},
    )


def _known(records: list[Record], field: str) -> list[Any]:
    """The field's values, from the records that have one."""
    return [getattr(record, field) for record in records if getattr(record, field)]


def _first_known(records: list[Record], field: str) -> Any:
    for record in records:
        if value := getattr(record, field):
            return value
    return None


def _best_title(titles: list[str]) -> str | None:
    """One in capitals only if there is no other."""
    return min(titles, key=str.isupper, default=None)


def _year(records: list[Record], venue: str | None) -> int | None:
    """A preprint's year says nothing of when the venue published it."""
    for record in records:
        is_preprint = record.feed and not record.venue
        if record.year and not (venue and is_preprint):
            return record.year
    return None


def is_whole(abstract: str) -> bool:
    """False where a listing cut the abstract off."""
    ending = abstract.rstrip("\"'”’)] ")
    if ending.endswith(("…", "...")):
        return False
    last_word = ending.rsplit(" ", 1)[-1]
    return ending.endswith((".", "!", "?", "。")) or "://" in last_word


def _best_abstract(abstracts: list[str]) -> str | None:
    longest = max(abstracts, key=len, default=None)
    if longest is None:
        return None
    # A whole abstract wins, unless it is a one-line summary beside a real one.
    for abstract in abstracts:
        if is_whole(abstract) and 2 * len(abstract) > len(longest):
            return abstract
    return longest


def _authority(record: Record) -> tuple[Any, ...]:
    """Conferences before feeds, then the fuller record. The last term only breaks ties."""
    known = record.to_json()
    gaps = (not record.venue, not record.track, not record.year)
    return (record.only_completes, *gaps, bool(record.feed), -len(known), repr(known))


def _detail(session: Session) -> int:
    return sum(part is not None for part in astuple(session))
