"""Saved papers as a calendar file: one event for each session, with its room and its papers."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from bot.papers.identity import digest
from bot.papers.record import Paper, Session

_USUAL_LENGTH = timedelta(hours=1)

# The conference, and the session without any one paper's place in it.
Sessions = dict[tuple[str | None, Session], list[Paper]]


def by_session(papers: Iterable[Paper]) -> Sessions:
    """Leaves out papers whose session has no known time."""
    sessions: Sessions = {}
    for paper in papers:
        if paper.session and paper.session.starts:
            slot = paper.session
            session = Session(name=slot.name, room=slot.room, starts=slot.starts, ends=slot.ends)
            sessions.setdefault((paper.conference, session), []).append(paper)
    return sessions


def calendar_file(sessions: Sessions, now: datetime) -> bytes:
    from icalendar import Calendar, Event

    calendar = Calendar()
    calendar.add("prodid", "-//paperbot//reading list//EN")
    calendar.add("version", "2.0")
    for conference, session in sorted(sessions, key=_start_time):
        starts = _moment(session.starts or "")
        ends = starts + _USUAL_LENGTH
        if session.ends:
            ends = _moment(session.ends)
        papers = sorted(sessions[conference, session], key=_walking_order)
        event = Event()
        # The same each time, so that importing a newer file updates the event.
        event.add("uid", f"{digest(repr((conference, session.name, session.room, session.starts)))}@paperbot")
        event.add("dtstamp", now)
        event.add("dtstart", starts)
        event.add("dtend", ends)
        event.add("summary", ": ".join(filter(None, [conference, session.name])) or "Saved papers")
        if session.room:
            event.add("location", session.room)
        event.add("description", "\n".join(map(_line, papers)))
        calendar.add_component(event)
    return bytes(calendar.to_ical())


def _start_time(key: tuple[str | None, Session]) -> str:
    _conference, session = key
    return session.starts or ""


def _moment(written: str) -> datetime:
    """A time without an offset stays one: calendars show it by the local clock."""
    moment = datetime.fromisoformat(written)
    if moment.tzinfo is None:
        return moment
    return moment.astimezone(UTC)


def _position(paper: Paper) -> str:
    if paper.session is None:
        return ""
    return paper.session.position or ""


def _walking_order(paper: Paper) -> tuple[int, str, str]:
    """Poster 9 comes before poster 10."""
    return len(_position(paper)), _position(paper), paper.label


def _line(paper: Paper) -> str:
    return " · ".join(filter(None, [_position(paper), paper.label, paper.url]))
