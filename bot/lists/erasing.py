"""Deletes for good: added papers, all that is kept about a person, or all of a workspace."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime

from sqlmodel import Session

from bot.papers.record import Paper
from bot.search.duplicates import is_same_paper, twin_of
from bot.search.library import Library
from bot.search.snapshot import IndexSnapshot
from bot.store import erasing
from bot.store.added_papers import added_by, added_in, added_on, added_rows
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
    if not rows:
        return
    erased = {row.id for row in rows}
    by_title: dict[str, list[Paper]] = defaultdict(list)
    for other in added_on(session, rows[0].platform):
        if other.id not in erased:
            paper = Paper.from_json(other.data)
            by_title[paper.label.lower()].append(paper)
    copies = {}
    for row in rows:
        paper = Paper.from_json(row.data)
        added = [other for other in by_title[paper.label.lower()] if is_same_paper(paper, other)]
        copies[row.id] = erasing.Copies(twin_of(snapshot, paper), added)
    erasing.erase_papers(session, rows, copies)
