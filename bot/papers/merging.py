"""Computes a paper from its records: the best of each, whatever their order."""

from collections.abc import Callable, Sequence
from dataclasses import astuple
from typing import Any

from bot.papers.record import TRACKS, Paper, Record, Session

# Raise it when cleaning, identity, merging or text matching change: a library then computes its papers
# again when opened, and checks its fetched texts.
RULES_VERSION = 3

_FIRST_KNOWN = ("award", "url", "pdf", "code", "arxiv_id", "doi", "openreview_id", "feed")


def merge(paper_id: str, records: Sequence[Record]) -> Paper:
    ranked = sorted(records, key=_authority) if len(records) > 1 else records

    def best(name: str, merit: Callable[[Any], Any] = bool) -> Any:
        """The known value of most merit; of equals, that of the record with most authority."""
        return max((value for record in ranked if (value := getattr(record, name))), key=merit, default=None)

    lead = next((record for record in ranked if record.venue), ranked[0])
    # A year, track or session belongs to one venue, and must not be lent to another.
    at_venue = [record for record in ranked if record.venue == lead.venue] + [
        record for record in ranked if not record.venue
    ]
    return Paper(
        id=paper_id,
        title=best("title", lambda title: not title.isupper()),
        authors=best("authors", len) or (),
        abstract=_best_abstract([record.abstract for record in ranked if record.abstract]),
        venue=lead.venue,
        year=next((r.year for r in at_venue if r.year and (r.venue or not r.feed or not lead.venue)), None),
        track=min((record.track for record in at_venue if record.track), key=TRACKS.index, default=None),
        session=max((record.session for record in at_venue if record.session), key=_detail, default=None),
        keywords=best("keywords", len) or (),
        topics=best("topics", len) or (),
        is_summary=ranked[0].is_summary,
        **{name: best(name) for name in _FIRST_KNOWN},
    )


def is_whole(abstract: str) -> bool:
    """False where a listing cut the abstract off."""
    ending = abstract.rstrip("\"'”’)] ")
    last_word = ending.rsplit(" ", 1)[-1]
    return not ending.endswith(("…", "...")) and (
        ending.endswith((".", "!", "?", "。")) or "://" in last_word
    )


def _best_abstract(abstracts: list[str]) -> str | None:
    longest = max(abstracts, key=len, default=None)
    if longest is None:
        return None
    # A whole abstract wins, unless it is a one-line summary beside a real one.
    return next((text for text in abstracts if is_whole(text) and 2 * len(text) > len(longest)), longest)


def _authority(record: Record) -> tuple[Any, ...]:
    """Conferences before feeds, then the fuller record. The last term only breaks ties."""
    known = record.to_json()
    gaps = (not record.venue, not record.track, not record.year)
    return (record.only_completes, *gaps, bool(record.feed), -len(known), repr(known))


def _detail(session: Session) -> int:
    return sum(part is not None for part in astuple(session))
