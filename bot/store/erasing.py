"""Deletes an added paper, a person or a workspace, with every copy of what was theirs."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import Any

from sqlmodel import Session, col, delete, func, select, update

from bot.papers.record import Paper
from bot.store.channels import add_if_new, key_of
from bot.store.database import chunks
from bot.store.personal import belongs_to, direct_channels
from bot.store.scope import Person, workspace_owner
from bot.store.tables.admissions import KnownWorkspace
from bot.store.tables.chat import ConversationRow, ExternalChannel, StoredQuery, WorkspaceRules
from bot.store.tables.library import AddedPaper, PaperShare
from bot.store.tables.reading import (
    Delivery,
    DirectChannel,
    Follow,
    Interest,
    Nomination,
    Pick,
    SavedPaper,
    Subscription,
    Vote,
)
from bot.store.tables.tasks import TaskRow, WaitingReply
from bot.store.texts import delete_texts
from bot.store.vectors import delete_vectors

REMOVED = "A paper that was removed"

_OF_A_CHANNEL: tuple[Any, ...] = (Subscription, Follow, Delivery, Pick, Nomination, Vote, ConversationRow)
_OF_A_PERSON: tuple[Any, ...] = (
    *(SavedPaper, Interest, Vote, DirectChannel),
    *(StoredQuery, ConversationRow, WaitingReply),
)
# With the column that tells when a row was written, where there is one.
_OF_A_WORKSPACE: dict[Any, Any] = {
    SavedPaper: SavedPaper.saved_at,
    Interest: Interest.added_at,
    Vote: Vote.cast_at,
    Nomination: Nomination.added_at,
    StoredQuery: StoredQuery.used_at,
    ConversationRow: ConversationRow.used_at,
    KnownWorkspace: KnownWorkspace.recorded_at,
    **dict.fromkeys((Subscription, Follow, Delivery, Pick, DirectChannel, WaitingReply)),
    **dict.fromkeys((WorkspaceRules, ExternalChannel, PaperShare)),
}


def erase_papers(session: Session, rows: Sequence[AddedPaper], heirs: Mapping[str, Paper]) -> None:
    """`heirs` has, by their ids, the library's own paper for those that it has too."""
    names: dict[tuple[str, str], set[str]] = defaultdict(set)
    for row in rows:
        if row.id in heirs:
            _hand_over(session, row.id, heirs[row.id])
        else:
            _remove_from_lists(session, row)
        # On Discord, a saved or shared paper is seen in other servers too.
        workspace = "" if row.platform == "discord" else row.workspace
        names[row.platform, workspace] |= _names_of(row)
    for (platform, workspace), own in names.items():
        _erase_remembered(session, platform, workspace, own)
    ids = [row.id for row in rows]
    for chunk in chunks(ids):
        session.exec(delete(AddedPaper).where(col(AddedPaper.id).in_(chunk)))
    delete_texts(session, ids)
    delete_vectors(session, [row.text_hash for row in rows])


def cancel_tasks_of(session: Session, person: Person) -> None:
    """Do it first: a worker that is storing one of their papers holds its task, and is waited for."""
    session.exec(delete(TaskRow).where(col(TaskRow.asked_by) == person.owner))
    for keys in session.exec(select(WaitingReply.tasks).where(*belongs_to(WaitingReply, person))).all():
        is_a_listing = col(TaskRow.asked_in).is_not(None)
        session.exec(delete(TaskRow).where(col(TaskRow.key).in_(keys), is_a_listing))


def cancel_tasks_in(session: Session, platform: str, workspace: str) -> None:
    session.exec(delete(TaskRow).where(col(TaskRow.asked_in) == workspace_owner(platform, workspace)))


def erase_person(session: Session, person: Person) -> None:
    """All but their tasks and added papers."""
    for channel in direct_channels(session, person):
        for table in _OF_A_CHANNEL:
            session.exec(delete(table).filter_by(**key_of(channel)))
    for table in _OF_A_PERSON:
        session.exec(delete(table).where(*belongs_to(table, person)))
    # A conversation that others carried on still has this person's search in it.
    _erase_remembered(session, person.platform, person.workspace, [person.id])


def erase_workspace(session: Session, platform: str, workspace: str, until: datetime) -> None:
    """All but its tasks and added papers. On Discord, people's lists and interests are in no server."""
    for table, written_at in _OF_A_WORKSPACE.items():
        statement = delete(table).filter_by(platform=platform, workspace=workspace)
        if written_at is not None:
            statement = statement.where(written_at <= until)
        session.exec(statement)
    saved_there = update(SavedPaper).filter_by(platform=platform, from_workspace=workspace)
    session.exec(
        saved_there.where(col(SavedPaper.saved_at) <= until).values(from_workspace="", from_channel="")
    )


def _hand_over(session: Session, paper_id: str, heir: Paper) -> None:
    """Others keep their saves, votes and places in a queue."""
    tables: tuple[Any, ...] = (SavedPaper, Nomination, Vote)
    for table in tables:
        for row in session.exec(select(table).filter_by(paper_id=paper_id)).all():
            add_if_new(session, table(**row.model_dump() | {"paper_id": heir.id, "label": heir.label}))
        session.exec(delete(table).filter_by(paper_id=paper_id))
    session.exec(update(Pick).filter_by(paper_id=paper_id).values(paper_id=heir.id, label=heir.label))


def _remove_from_lists(session: Session, row: AddedPaper) -> None:
    """A list and a channel's history keep the paper's place, and lose its title."""
    for table in (Nomination, Vote):
        session.exec(delete(table).filter_by(paper_id=row.id))
    for listing in (SavedPaper, Pick):
        session.exec(update(listing).filter_by(paper_id=row.id).values(label=REMOVED))
    title = f"“{Paper.from_json(row.data).label}”"
    naming_it = update(Pick).filter_by(platform=row.platform)
    naming_it = naming_it.where(col(Pick.reason).contains(title, autoescape=True))
    session.exec(naming_it.values(reason=func.replace(Pick.reason, title, REMOVED.lower())))


def _erase_remembered(session: Session, platform: str, workspace: str, names: Collection[str]) -> None:
    """Anyone's buttons and conversations that hold one of these, as they may quote what is being deleted."""
    tables: tuple[Any, ...] = (StoredQuery, ConversationRow)
    for table in tables:
        query = select(table).filter_by(platform=platform)
        if workspace:
            query = query.filter_by(workspace=workspace)
        for row in session.exec(query).all():
            if not _strings_in(row.data).isdisjoint(names):
                session.delete(row)


def _names_of(row: AddedPaper) -> set[str]:
    """What a follow-up or a button can take from a paper."""
    paper = Paper.from_json(row.data)
    return {row.id, paper.label, *paper.authors} - {""}


def _strings_in(value: object) -> set[str]:
    if isinstance(value, str):
        # A filter joins a paper's authors so.
        return {value, *value.split(" or ")}
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return set().union(*map(_strings_in, value))
    return set()
