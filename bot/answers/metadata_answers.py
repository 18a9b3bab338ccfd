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


def tell(paper: Paper, detail: Detail) -> str | None:
    """The sentence that answers, or None if the record doesn't say."""
    return _TELLINGS[detail](paper)


def describe_session(session: Session) -> str:
    when = None
    if session.starts:
        starts = datetime.fromisoformat(session.starts)
        until = f"–{datetime.fromisoformat(session.ends):%H:%M}" if session.ends else ""
        when = f"{starts:%a} {starts.day} {starts:%b %Y, %H:%M}{until} {starts.tzname() or ''}".strip()
    position = f"poster {session.position}" if session.position else None
    return " · ".join(filter(None, [session.name, session.room, position, when]))


def _authors(paper: Paper) -> str | None:
    return f"It is by {', '.join(paper.authors)}." if paper.authors else None


def _first_author(paper: Paper) -> str | None:
    return f"The first author is {paper.authors[0]}." if paper.authors else None


def _last_author(paper: Paper) -> str | None:
    return f"The last author is {paper.authors[-1]}." if paper.authors else None


def _session(paper: Paper) -> str | None:
    if not paper.session:
        return None
    return " · ".join(filter(None, [paper.conference, describe_session(paper.session)])) + "."


def _venue(paper: Paper) -> str | None:
    if not paper.conference:
        return f"It is from {paper.year}; no venue is known." if paper.year else None
    track = f" as {'an' if paper.track == 'oral' else 'a'} {paper.track}" if paper.track else ""
    return f"It appeared at {paper.conference}{track}."


def _track(paper: Paper) -> str | None:
    return _venue(paper) if paper.track else None


def _award(paper: Paper) -> str | None:
    return f"Yes: {paper.award}." if paper.award else None


def _code(paper: Paper) -> str | None:
    return f"Its code is at {paper.code}" if paper.code else None


_TELLINGS = {
    Detail.AUTHORS: _authors,
    Detail.FIRST_AUTHOR: _first_author,
    Detail.LAST_AUTHOR: _last_author,
    Detail.VENUE: _venue,
    Detail.TRACK: _track,
    Detail.AWARD: _award,
    Detail.SESSION: _session,
    Detail.CODE: _code,
}
