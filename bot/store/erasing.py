"""Deletes an added paper, a person or a workspace, with every copy of what was theirs."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import chain
from typing import Any

from sqlmodel import Session, col, delete, func, select, update

from bot.papers.record import Paper
from bot.store.added_papers import shares_of, visible_ids
from bot.store.channels import add_if_new, delete_in, key_of, update_in
from bot.store.database import chunks
from bot.store.personal_data import belongs_to, direct_channels, viewer_in
from bot.store.scope import Channel, Person, Viewer, workspace_owner
from bot.store.tables.access_tokens import AccessTokenRow
from bot.store.tables.admissions import KnownWorkspace
from bot.store.tables.chat import ConversationRow, ExternalChannel, StoredQuery, WorkspaceRules
from bot.store.tables.library import AddedPaper, PaperShare
from bot.store.tables.posts_and_lists import (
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
_LIKE_REMOVED = "like: a paper that was removed"

_OF_A_CHANNEL: tuple[Any, ...] = (Subscription, Follow, Delivery, Pick, Nomination, Vote, ConversationRow)
_OF_A_PERSON: tuple[Any, ...] = (
    *(SavedPaper, Interest, Vote, DirectChannel, AccessTokenRow),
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
    AccessTokenRow: AccessTokenRow.created_at,
    KnownWorkspace: KnownWorkspace.recorded_at,
    **dict.fromkeys((Subscription, Follow, Delivery, Pick, DirectChannel, WaitingReply)),
    **dict.fromkeys((WorkspaceRules, ExternalChannel, PaperShare)),
}


@dataclass(frozen=True)
class Copies:
    """Of an added paper that is being erased. Whoever sees one keeps their save, vote or place in a queue."""

    in_library: Paper | None
    added: Sequence[Paper]

    def seen_by(self, session: Session, viewer: Viewer) -> Paper | None:
        if self.in_library or not self.added:
            return self.in_library
        visible = set(chain.from_iterable(visible_ids(session, viewer)))
        for paper in self.added:
            if paper.id in visible:
                return paper
        return None


def erase_papers(session: Session, rows: Sequence[AddedPaper], copies: Mapping[str, Copies]) -> None:
    _erase_quotations(session, rows)
    for row in rows:
        _remove_from_lists(session, row, copies[row.id])
        _remove_from_channels(session, row, copies[row.id])
        _remove_from_subscriptions(session, row, copies[row.id])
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
    for stored in _queries_and_conversations(session, person.platform):
        if person.workspace in ("", stored.workspace) and person.id in _strings_in(stored.data):
            session.delete(stored)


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


def _remove_from_lists(session: Session, row: AddedPaper, copies: Copies) -> None:
    """Without a copy, a list keeps the paper's place and loses its title."""
    for saved in session.exec(select(SavedPaper).filter_by(paper_id=row.id)).all():
        person = Person(saved.platform, saved.workspace, saved.person)
        channel = Channel(saved.platform, saved.from_workspace, saved.from_channel)
        if copy := copies.seen_by(session, Viewer(channel, person)):
            add_if_new(
                session, SavedPaper.model_validate(saved, update={"paper_id": copy.id, "label": copy.label})
            )
            session.delete(saved)
        else:
            saved.label = REMOVED


def _remove_from_channels(session: Session, row: AddedPaper, copies: Copies) -> None:
    tables: tuple[Any, ...] = (Nomination, Vote, Pick)
    for table in tables:
        for entry in session.exec(select(table).filter_by(paper_id=row.id)).all():
            viewer = Viewer(Channel(entry.platform, entry.workspace, entry.channel))
            copy = copies.seen_by(session, viewer)
            if table is Pick:
                entry.label = REMOVED
                if copy:
                    entry.paper_id = copy.id
                    entry.label = copy.label
                continue
            if copy:
                add_if_new(session, table(**entry.model_dump() | {"paper_id": copy.id}))
            session.delete(entry)
    title = f"“{Paper.from_json(row.data).label}”"
    if not copies.in_library:
        mentions = update(Pick).filter_by(platform=row.platform)
        mentions = mentions.where(col(Pick.reason).contains(title, autoescape=True))
        session.exec(mentions.values(reason=func.replace(Pick.reason, title, REMOVED.lower())))


def _remove_from_subscriptions(session: Session, row: AddedPaper, copies: Copies) -> None:
    """Those for papers like this one go on with a copy. Without one, they lose its title."""
    label = f"like: {Paper.from_json(row.data).label}"
    tables: tuple[Any, ...] = (Subscription, Follow)
    for table in tables:
        is_like_it = col(table.criteria)["like"].as_string() == row.id
        for entry in session.exec(select(table).where(is_like_it)).all():
            copy = copies.seen_by(session, viewer_in(session, entry.place))
            if copy:
                entry.criteria = entry.criteria | {"like": copy.id}
            else:
                forget_example_title(session, entry)
    if not copies.in_library:
        # The subscription may have ended since.
        _replace_in_posts(session, label, platform=row.platform)


def forget_example_title(session: Session, entry: Subscription | Follow) -> None:
    """For posts or an alert about papers like one that is gone. No new paper can fit such an alert."""
    label = entry.topics
    if isinstance(entry, Follow):
        delete_in(session, Follow, entry.place, Follow.topics == label)
    else:
        update_in(
            session, Subscription, entry.place, Subscription.number == entry.number, topics=_LIKE_REMOVED
        )
    _replace_in_posts(session, label, **key_of(entry.place))


def _replace_in_posts(session: Session, label: str, **where: str) -> None:
    """The reason for a pick quotes its subscription's label, and a digest its alerts'."""
    # A label may go on with filters.
    for ending in ("”", " ("):
        quoted = f"“{label}{ending}"
        quoting_it = update(Pick).filter_by(**where).where(col(Pick.reason).contains(quoted, autoescape=True))
        session.exec(quoting_it.values(reason=func.replace(Pick.reason, quoted, f"“{_LIKE_REMOVED}{ending}")))
    digests = select(Delivery).filter_by(**where).where(col(Delivery.news).is_not(None))
    for digest in session.exec(digests).all():
        news = {}
        for alert_label, ids in (digest.news or {}).items():
            if alert_label == label or alert_label.startswith(f"{label} ("):
                alert_label = _LIKE_REMOVED
            news[alert_label] = ids
        digest.news = news


def _erase_quotations(session: Session, rows: Sequence[AddedPaper]) -> None:
    """Buttons and conversations that hold a paper's id or, where it could be seen, its title or an author."""
    ids = {row.id for row in rows}
    by_workspace: dict[str, set[str]] = defaultdict(set)
    by_person: dict[str, set[str]] = defaultdict(set)
    for row in rows:
        paper = Paper.from_json(row.data)
        names = {paper.label, f"like: {paper.label}", *paper.authors}
        savers = session.exec(select(SavedPaper.person).filter_by(paper_id=row.id))
        for person in (row.person, *savers):
            by_person[person] |= names
        workspaces = {share.workspace for share in shares_of(session, [row.id])}
        if row.is_withdrawn or not row.owner.endswith(f"/{row.person}"):
            workspaces.add(row.workspace)
        for workspace in workspaces:
            by_workspace[workspace] |= names
    for platform in {row.platform for row in rows}:
        for stored in _queries_and_conversations(session, platform):
            names = ids | by_workspace[stored.workspace] | by_person[stored.person]
            if not names.isdisjoint(_strings_in(stored.data)):
                session.delete(stored)


def _queries_and_conversations(session: Session, platform: str) -> list[StoredQuery | ConversationRow]:
    queries = session.exec(select(StoredQuery).filter_by(platform=platform)).all()
    return [*queries, *session.exec(select(ConversationRow).filter_by(platform=platform))]


def _strings_in(value: object) -> set[str]:
    if isinstance(value, str):
        # A filter joins a paper's authors so.
        return {value, *value.split(" or ")}
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return set().union(*map(_strings_in, value))
    return set()
