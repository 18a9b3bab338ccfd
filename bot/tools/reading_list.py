"""A person's reading list: reading it, saving to it, and taking papers off it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from annotated_types import Ge, Le, MinLen

from bot.lists import saved
from bot.lists.calendar import by_session, calendar_file
from bot.lists.saved import SavedEntry as SavedEntry
from bot.papers.record import Paper
from bot.store.personal_data import saved_by
from bot.tools.actor import Actor
from bot.tools.interests import get_interests
from bot.tools.refusals import NotAllowed, NotFound
from bot.tools.registry import SHORT_ABSTRACTS, Effect, tool
from bot.tools.visibility import in_private, library_of, papers_with_ids, snapshot_of

MOST_SAVED = 2000


@dataclass(frozen=True)
class ReadingList:
    total: Annotated[int, "How many papers the whole list has."]
    entries: Annotated[
        tuple[SavedEntry, ...], "Newest first. `paper` is null if it has left the library.", SHORT_ABSTRACTS
    ]
    interests: Annotated[tuple[str, ...], "What the person has said that they work on."]


@dataclass(frozen=True)
class SaveResult:
    saved: Annotated[tuple[Paper, ...], SHORT_ABSTRACTS]
    already_saved: Annotated[tuple[Paper, ...], SHORT_ABSTRACTS]
    total: Annotated[int, "How many papers the list has now."]


@dataclass(frozen=True)
class UnsaveResult:
    removed: Annotated[tuple[SavedEntry, ...], SHORT_ABSTRACTS]
    not_on_list: Annotated[tuple[str, ...], "The ids that were not on the list."]
    total: Annotated[int, "How many papers the list has now."]


@dataclass(frozen=True)
class SessionCalendar:
    ics: bytes
    sessions: int
    papers: int
    papers_without_time: int


@tool(Effect.READS)
def get_reading_list(
    actor: Actor,
    limit: Annotated[int, "How many papers.", Ge(1), Le(50)] = 20,
    offset: Annotated[int, "How many of the newest to skip.", Ge(0)] = 0,
) -> ReadingList:
    """Read the person's own reading list (the papers that they saved), and their research interests.

    Both are private to this person. Use it for "what have I saved?" and "what do I work on?", and to get
    the ids of saved papers to cite, compare or unsave.
    """
    entries = saved_entries(actor)
    return ReadingList(len(entries), tuple(entries[offset : offset + limit]), get_interests(actor))


@tool(Effect.SETS)
def save_papers(
    actor: Actor, ids: Annotated[Sequence[str], "The ids of papers in the library.", MinLen(1)]
) -> SaveResult:
    """Put papers on the person's own reading list.

    Saving a paper twice does no harm. If an id is unknown, nothing is saved. A paper that the library lacks
    must be added with add_papers first.
    """
    snapshot = snapshot_of(in_private(actor))
    papers = papers_with_ids(snapshot, ids)
    now = actor.now
    newly_saved = []
    already_saved = []
    with actor.backend.database.write() as session:
        for paper in papers:
            if saved.save(session, snapshot, actor.person, actor.channel, paper, now):
                newly_saved.append(paper)
            else:
                already_saved.append(paper)
        if newly_saved and len(saved_by(session, actor.person)) > MOST_SAVED:
            raise NotAllowed(
                f"Your list holds {MOST_SAVED:,} papers, which is all it can. Remove some first."
            )
        total = saved.length_of_list(session, snapshot, actor.person)
    return SaveResult(tuple(newly_saved), tuple(already_saved), total)


@tool(Effect.DESTROYS)
def unsave_papers(
    actor: Actor, ids: Annotated[Sequence[str], "Ids from get_reading_list.", MinLen(1)]
) -> UnsaveResult:
    """Take papers off the person's own reading list. They stay in the library."""
    snapshot = snapshot_of(in_private(actor))
    papers = snapshot.by_id(ids)
    removed = []
    not_on_list = []
    with actor.backend.database.write() as session:
        for paper_id in dict.fromkeys(ids):
            label = saved.unsave(session, snapshot, actor.person, paper_id)
            if label is None:
                not_on_list.append(paper_id)
            else:
                removed.append(SavedEntry(paper_id, label, papers.get(paper_id)))
        total = saved.length_of_list(session, snapshot, actor.person)
    return UnsaveResult(tuple(removed), tuple(not_on_list), total)


def saved_entries(actor: Actor) -> list[SavedEntry]:
    """The whole list, newest first."""
    library = library_of(in_private(actor))
    with actor.backend.database.read() as session:
        return saved.reading_list(session, library, actor.person)


def papers_in(entries: Sequence[SavedEntry]) -> list[Paper]:
    """Those that the library still has."""
    return [entry.paper for entry in entries if entry.paper]


def has_session_times(papers: Sequence[Paper]) -> bool:
    return bool(by_session(papers))


def calendar_of(actor: Actor, papers: Sequence[Paper]) -> SessionCalendar:
    """One event for each conference session that has some of these saved papers."""
    sessions = by_session(papers)
    if not sessions:
        raise NotFound(
            "None of your saved papers has a known session time, so there is nothing for a calendar."
        )
    with_time = sum(len(in_session) for in_session in sessions.values())
    return SessionCalendar(
        ics=calendar_file(sessions, actor.now),
        sessions=len(sessions),
        papers=with_time,
        papers_without_time=len(papers) - with_time,
    )
