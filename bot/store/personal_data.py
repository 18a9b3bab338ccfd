"""The rows that belong to one person."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import delete
from sqlmodel import Session, col, select

from bot.store.channels import add_if_new, key_of
from bot.store.scope import Channel, Person, Viewer
from bot.store.tables.posts_and_lists import DirectChannel, Interest, SavedPaper, Vote
from bot.store.tables.tasks import TaskRow, WaitingReply


def saved_by(session: Session, person: Person) -> list[SavedPaper]:
    """Newest first."""
    query = select(SavedPaper).where(*belongs_to(SavedPaper, person))
    return list(session.exec(query.order_by(col(SavedPaper.saved_at).desc(), col(SavedPaper.paper_id))))


def delete_saved(session: Session, person: Person, paper_ids: Collection[str]) -> None:
    session.exec(
        delete(SavedPaper).where(*belongs_to(SavedPaper, person), col(SavedPaper.paper_id).in_(paper_ids))
    )


def interests_of(session: Session, person: Person) -> list[Interest]:
    query = select(Interest).where(*belongs_to(Interest, person))
    return list(session.exec(query.order_by(col(Interest.added_at), col(Interest.topic))))


def votes_by(session: Session, person: Person) -> list[Vote]:
    return list(session.exec(select(Vote).where(*belongs_to(Vote, person)).order_by(col(Vote.cast_at))))


def waiting_requests(session: Session, person: Person) -> list[dict[str, Any]]:
    """What they typed and sent, in the requests that wait for slow work."""
    waiting = session.exec(select(WaitingReply.data).where(*belongs_to(WaitingReply, person)))
    requests = []
    for data in waiting:
        request = data["request"]
        file_names = [file["name"] for file in request["attachments"]]
        requests.append({"text": request["text"], "files": file_names})
    return requests


def task_results(session: Session, person: Person) -> list[dict[str, Any]]:
    """They are kept for a while, and can name a file or a link that failed."""
    query = select(TaskRow.outcome).where(TaskRow.asked_by == person.owner)
    return [dict(outcome) for outcome in session.exec(query) if outcome]


def note_direct_channel(session: Session, channel: Channel, person: Person) -> None:
    add_if_new(session, DirectChannel(**key_of(channel), person=person.id))


def direct_channels(session: Session, person: Person) -> list[Channel]:
    rows = session.exec(select(DirectChannel).where(*belongs_to(DirectChannel, person)))
    return [Channel(row.platform, row.workspace, row.channel, direct=True) for row in rows]


def viewer_in(session: Session, channel: Channel) -> Viewer:
    """For posts that nobody has just asked for."""
    if channel.direct:
        person_id = session.exec(select(DirectChannel.person).filter_by(**key_of(channel))).first()
        if person_id:
            return Viewer(channel, Person(channel.platform, channel.workspace, person_id))
    return Viewer(channel)


def belongs_to(table: Any, person: Person) -> list[Any]:
    """A person without a workspace is the same in all of them."""
    conditions = [table.platform == person.platform, table.person == person.id]
    if person.workspace:
        conditions.append(table.workspace == person.workspace)
    return conditions


def saved_paper_ids(session: Session) -> list[str]:
    """By anyone."""
    return list(session.exec(select(SavedPaper.paper_id).distinct()))
