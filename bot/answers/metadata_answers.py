"""Questions that a paper's record answers exactly: who wrote it, where it is shown, whether there is code."""

from datetime import datetime
from enum import StrEnum

from bot.papers.record import Paper, Session


class Detail(StrEnum):
    AUTHORS = "its authors"
    FIRST_AUTHOR = "its first author"
    LAST_AUTHOR = "its last author"
    VENUE = "its venue"
    TRACK = "its track"
    AWARD = "an award for it"
    SESSION = "its session"
    CODE = "a link to its code"


def describe_detail(paper: Paper, detail: Detail) -> str | None:
    """The sentence that answers, or None if the record doesn't say."""
    match detail:
        case Detail.AUTHORS if paper.authors:
            return f"It is by {', '.join(paper.authors)}."
        case Detail.FIRST_AUTHOR if paper.authors:
            return f"The first author is {paper.authors[0]}."
        case Detail.LAST_AUTHOR if paper.authors:
            return f"The last author is {paper.authors[-1]}."
        case Detail.VENUE:
            return _venue(paper)
        case Detail.TRACK if paper.track:
            return _venue(paper)
        case Detail.AWARD if paper.award:
            return f"Yes: {paper.award}."
        case Detail.SESSION if paper.session:
            return _dotted(paper.conference, describe_session(paper.session)) + "."
        case Detail.CODE if paper.code:
            return f"Its code is at {paper.code}"
    return None


def describe_session(session: Session) -> str:
    poster = None
    if session.position:
        poster = f"poster {session.position}"
    return _dotted(session.name, session.room, poster, _session_time(session))


def _session_time(session: Session) -> str | None:
    if not session.starts:
        return None
    starts = datetime.fromisoformat(session.starts)
    time = f"{starts:%a} {starts.day} {starts:%b %Y, %H:%M}"
    if session.ends:
        time += f"–{datetime.fromisoformat(session.ends):%H:%M}"
    if starts.tzname():
        time += f" {starts.tzname()}"
    return time


def _venue(paper: Paper) -> str | None:
    if not paper.conference:
        if paper.year:
            return f"It is from {paper.year}; no venue is known."
        return None
    if not paper.track:
        return f"It appeared at {paper.conference}."
    if paper.track == "oral":
        return f"It appeared at {paper.conference} as an oral."
    return f"It appeared at {paper.conference} as a {paper.track}."


def _dotted(*parts: str | None) -> str:
    return " · ".join(part for part in parts if part)
