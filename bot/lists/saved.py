"""Stores a person's reading list."""

from dataclasses import dataclass
from datetime import datetime

from sqlmodel import Session

from bot.papers.record import Paper
from bot.search.aliases import names_of
from bot.search.library import Papers
from bot.search.snapshot import IndexSnapshot
from bot.store.channels import add_if_new
from bot.store.personal_data import delete_saved, saved_by
from bot.store.scope import Channel, Person
from bot.store.tables.posts_and_lists import SavedPaper


@dataclass(frozen=True)
class SavedEntry:
    id: str
    label: str
    # None if it has left the library.
    paper: Paper | None


def reading_list(session: Session, library: Papers, person: Person) -> list[SavedEntry]:
    """Newest first. Papers that became one are listed once."""
    rows = saved_by(session, person)
    papers = library.papers([row.paper_id for row in rows])
    entries = {}
    for row in rows:
        paper = papers.get(row.paper_id)
        if paper:
            entries[paper.id] = SavedEntry(paper.id, paper.label, paper)
        else:
            entries[row.paper_id] = SavedEntry(row.paper_id, row.label, None)
    return list(entries.values())


def saved_ids(session: Session, person: Person) -> list[str]:
    """Newest first, as they were when they were saved."""
    return [row.paper_id for row in saved_by(session, person)]


def length_of_list(session: Session, snapshot: IndexSnapshot, person: Person) -> int:
    current_ids = names_of(snapshot, *saved_ids(session, person)).values()
    return len(set(current_ids))


def save(
    session: Session, snapshot: IndexSnapshot, person: Person, where: Channel, paper: Paper, now: datetime
) -> bool:
    """False if it was saved already."""
    if names_of(snapshot, paper.id).keys() & saved_ids(session, person):
        return False
    row = SavedPaper(
        platform=person.platform,
        workspace=person.workspace,
        person=person.id,
        paper_id=paper.id,
        label=paper.label,
        saved_at=now,
        from_workspace=where.workspace,
        from_channel=where.id,
    )
    return add_if_new(session, row)


def unsave(session: Session, snapshot: IndexSnapshot, person: Person, paper_id: str) -> str | None:
    """The label of the paper, or None if it was not on the list."""
    labels = {row.paper_id: row.label for row in saved_by(session, person)}
    ids_on_list = [alias for alias in names_of(snapshot, paper_id) if alias in labels]
    if not ids_on_list:
        return None
    delete_saved(session, person, ids_on_list)
    return labels[ids_on_list[0]]
