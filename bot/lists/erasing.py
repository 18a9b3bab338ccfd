"""Deletes for good: added papers, all that is kept about a person, or all of a workspace."""

from collections.abc import Collection, Sequence
from datetime import datetime

from sqlmodel import Session

from bot.papers.record import Paper
from bot.search.library import Library
from bot.search.snapshot import IndexSnapshot
from bot.search.twins import twin_of
from bot.store import erasing
from bot.store.added import added_by, added_in, added_rows
from bot.store.scope import Person
from bot.store.tables.library import AddedPaper


def remove_papers(library: Library, ids: Collection[str]) -> None:
    snapshot = library.snapshot()
    with library.database.erase() as session:
        _erase_papers(session, snapshot, added_rows(session, ids))


def forget_person(library: Library, person: Person) -> None:
    snapshot = library.snapshot()
    with library.database.erase() as session:
        erasing.cancel_tasks_of(session, person)
        erasing.erase_person(session, person)
        _erase_papers(session, snapshot, added_by(session, person))


def forget_workspace(library: Library, platform: str, workspace: str, until: datetime) -> None:
    """The news of an uninstall can come late, so what was stored after `until` stays."""
    snapshot = library.snapshot()
    with library.database.erase() as session:
        erasing.cancel_tasks_in(session, platform, workspace)
        erasing.erase_workspace(session, platform, workspace, until)
        rows = added_in(session, platform, workspace)
        _erase_papers(session, snapshot, [row for row in rows if row.added_at <= until])


def _erase_papers(session: Session, snapshot: IndexSnapshot, rows: Sequence[AddedPaper]) -> None:
    heirs = {}
    for row in rows:
        if twin := twin_of(snapshot, Paper.from_json(row.data)):
            heirs[row.id] = twin
    erasing.erase_papers(session, rows, heirs)
