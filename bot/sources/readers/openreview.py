"""OpenReview notes of API v1 and v2, with or without their replies."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime

from bot.sources.cell_values import text_of
from bot.sources.collector import Collector
from bot.sources.json_rows import flattened
from bot.sources.row_mapping import PlacedRow, Row, add_row, columns_of, has_keys
from bot.sources.venues import is_known, parse_venue

# Beside "id" and "forum", a note has one of these.
_NOTE_KEYS = ("invitation", "invitations", "paperhash", "venueid")
_REPLY = "review or comment"


def read_rows(rows: Sequence[PlacedRow], collector: Collector) -> str | None:
    if not any(has_keys(rows, "id", "forum", key) for key in _NOTE_KEYS):
        return None
    columns = columns_of(rows, collector)
    # A note's own "year" or "date" is seldom the conference's, and its track is in its venue or decision.
    columns |= {"status": ["decision", "venueid", "venue", "accepted"], "venue": [], "year": []}
    verdicts: dict[str, str] = {}
    for _, row in rows:
        verdicts.update(_verdicts(row))
    state_venue_from_bibtex([text_of(row.get("_bibtex")) for _, row in rows], collector)
    undecided = 0
    for place, row in rows:
        if reason := _reason_to_skip(row):
            collector.skip(reason)
            continue
        forum = _forum(row)
        decision = verdicts.get(forum) or text_of(row.get("decision"))
        if "Blind_Submission" in _invitations(row) and not decision and not row.get("venueid"):
            undecided += 1
        venue, year = _venue(row)
        note = {**row, "decision": decision}
        add_row(place, note, columns, collector, venue=venue, year=year, openreview_id=forum)
    if undecided:
        collector.listing.notes.append(
            f"{undecided} submissions come with no decision and were kept. Some may have been rejected."
        )
    if has_keys(rows, "invitations"):
        return "OpenReview v2 notes"
    return "OpenReview v1 notes"


def _reason_to_skip(note: Row) -> str | None:
    if text_of(note.get("replyto")) or _forum(note) != text_of(note.get("id")):
        return _REPLY
    if not _is_public(note):
        return "not public"
    invitation = text_of(note.get("invitation"))
    if note.get("ddate") or text_of(note.get("withdrawal")) or invitation.endswith("Withdrawn_Submission"):
        return "withdrawn"
    if invitation.endswith("Rejected_Submission"):
        return "rejected"
    return None


def _is_public(note: Row) -> bool:
    """An account with a role at the venue is also given notes that others may not read."""
    readers = text_of(note.get("readers"))
    return "readers" not in note or bool(re.search(r"(?i)\beveryone\b", readers))


def _forum(note: Row) -> str:
    return text_of(note.get("forum")).rpartition("id=")[2]


def _invitations(note: Row) -> str:
    return text_of(note.get("invitation") or note.get("invitations"))


def _verdicts(note: Row) -> dict[str, str]:
    """Decisions by forum, from the note itself or from the replies inside it."""
    recommendations = {}
    final_decisions = {}
    for reply in (note, *_replies(note)):
        forum = _forum(reply) or _forum(note)
        recommendation = text_of(reply.get("recommendation"))
        if recommendation and re.search("meta_?review", _invitations(reply).lower()):
            recommendations[forum] = recommendation
        if decision := text_of(reply.get("decision")):
            final_decisions[forum] = decision
    # A meta-review's recommendation stands only where no decision follows it.
    return recommendations | final_decisions


def _replies(note: Row) -> list[Row]:
    parents = [note]
    if isinstance(note.get("details"), dict):
        parents.append(note["details"])
    replies = []
    for parent in parents:
        for key in ("replies", "directReplies", "notes"):
            if isinstance(parent.get(key), list):
                replies += parent[key]
    return [flattened(reply) for reply in replies if isinstance(reply, dict)]


def _venue(note: Row) -> tuple[str | None, int | None]:
    """The first well-known venue that the note names, or else the last."""
    invitation_group = _invitations(note).partition("/-/")[0]
    written = (text_of(note.get("venueid")), invitation_group, text_of(note.get("venue")))
    candidates = [parse_venue(text[:500]) for text in written if text]
    venue = None
    year = None
    for candidate in candidates:
        venue, year = candidate
        if venue and is_known(venue.removesuffix(" Workshop")):
            break
    for _, other_year in candidates:
        year = year or other_year
    published = note.get("pdate")
    if not year and isinstance(published, int) and 0 < published < 4e12:
        year = datetime.fromtimestamp(published / 1000, UTC).year
    return venue, year


def state_venue_from_bibtex(entries: list[str], collector: Collector) -> None:
    """Where the BibTeX of the accepted papers agrees on one conference."""
    conferences = set()
    for entry in entries:
        if found := re.search(r"booktitle=\{([^}]{1,300})\},\s*year=\{(\d{4})\}", entry):
            booktitle, year = found.groups()
            venue, _ = parse_venue(booktitle)
            conferences.add((venue, int(year)))
    if len(conferences) == 1:
        collector.state_venue(*conferences.pop())
