"""A reading group's queue: nominated papers, ranked by votes, until they are discussed."""

from dataclasses import dataclass
from datetime import datetime
from operator import attrgetter
from typing import Any

from sqlmodel import Session, col

from bot.errors import PaperbotError
from bot.lists.votes import cast, votes_in
from bot.papers.record import Paper
from bot.search.aliases import names_of
from bot.search.snapshot import IndexSnapshot
from bot.store.channels import add_if_new, delete_in, key_of, rows_in, update_in
from bot.store.scope import Channel, Person
from bot.store.tables.posts_and_lists import Nomination, Vote

_LONGEST = 100


@dataclass(frozen=True)
class QueueEntry:
    paper: Paper
    voters: frozenset[str]
    posted: bool
    discussed_at: datetime | None


def queue_of(session: Session, snapshot: IndexSnapshot, channel: Channel) -> list[QueueEntry]:
    """Most votes first, then the longest waiting."""
    waiting = [entry for entry in all_entries(session, snapshot, channel) if not entry.discussed_at]
    return sorted(waiting, key=lambda entry: -len(entry.voters))


def discussed_in(session: Session, snapshot: IndexSnapshot, channel: Channel) -> list[QueueEntry]:
    """The latest first."""
    done = [entry for entry in all_entries(session, snapshot, channel) if entry.discussed_at]
    return sorted(done, key=attrgetter("discussed_at"), reverse=True)


def nominate(
    session: Session, snapshot: IndexSnapshot, channel: Channel, person: Person, paper: Paper, now: datetime
) -> None:
    """Counts as a vote. A paper that was discussed comes back, without its old votes."""
    waiting = [entry.paper.id for entry in queue_of(session, snapshot, channel)]
    if paper.id not in waiting:
        if len(waiting) >= _LONGEST:
            raise PaperbotError(f"The queue holds {_LONGEST} papers. Drop some, or mark them as discussed.")
        drop(session, snapshot, channel, paper.id)
        add_if_new(session, Nomination(**key_of(channel), paper_id=paper.id, added_at=now))
    cast(session, snapshot, channel, "queue", person, paper.id, 1, now)


def mark_discussed(
    session: Session, snapshot: IndexSnapshot, channel: Channel, paper: Paper, now: datetime
) -> None:
    add_if_new(session, Nomination(**key_of(channel), paper_id=paper.id, added_at=now))
    _mark(session, snapshot, channel, paper.id, discussed_at=now)


def reopen(session: Session, snapshot: IndexSnapshot, channel: Channel, paper_id: str) -> None:
    """Back in the queue, with its votes."""
    _mark(session, snapshot, channel, paper_id, discussed_at=None)


def mark_posted(
    session: Session, snapshot: IndexSnapshot, channel: Channel, paper_id: str, now: datetime
) -> None:
    _mark(session, snapshot, channel, paper_id, posted_at=now)


def drop(session: Session, snapshot: IndexSnapshot, channel: Channel, paper_id: str) -> None:
    names = names_of(snapshot, paper_id)
    delete_in(session, Vote, channel, Vote.ballot == "queue", col(Vote.paper_id).in_(names))
    delete_in(session, Nomination, channel, _is_of(snapshot, paper_id))


def _mark(
    session: Session, snapshot: IndexSnapshot, channel: Channel, paper_id: str, **values: datetime | None
) -> None:
    update_in(session, Nomination, channel, _is_of(snapshot, paper_id), **values)


def _is_of(snapshot: IndexSnapshot, paper_id: str) -> Any:
    return col(Nomination.paper_id).in_(names_of(snapshot, paper_id))


def all_entries(session: Session, snapshot: IndexSnapshot, channel: Channel) -> list[QueueEntry]:
    """Waiting or discussed, in the order nominated. Nominations of papers that became one are one entry."""
    rows = rows_in(session, Nomination, channel, order=(Nomination.added_at, Nomination.paper_id))
    papers = snapshot.by_id([row.paper_id for row in rows])
    by_paper: dict[str, list[Nomination]] = {}
    for row in rows:
        if row.paper_id in papers:
            by_paper.setdefault(papers[row.paper_id].id, []).append(row)
    votes = votes_in(session, snapshot, channel, "queue", by_paper)
    entries = []
    for paper_id, nominations in by_paper.items():
        discussions = [row.discussed_at for row in nominations if row.discussed_at]
        entry = QueueEntry(
            paper=papers[nominations[0].paper_id],
            voters=frozenset(votes[paper_id]),
            posted=any(row.posted_at for row in nominations),
            discussed_at=max(discussions, default=None),
        )
        entries.append(entry)
    return entries
