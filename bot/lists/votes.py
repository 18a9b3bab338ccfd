"""One changeable vote for each person and paper in a channel, on a post or in the queue."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from sqlmodel import Session, col

from bot.search.aliases import names_of
from bot.search.snapshot import IndexSnapshot
from bot.store.channels import add_if_new, delete_in, key_of
from bot.store.picks import votes_on
from bot.store.scope import Channel, Person
from bot.store.tables.posts_and_lists import Vote

Ballot = Literal["post", "queue"]


@dataclass(frozen=True)
class Tally:
    up: int = 0
    down: int = 0


def cast(
    session: Session,
    snapshot: IndexSnapshot,
    channel: Channel,
    ballot: Ballot,
    person: Person,
    paper_id: str,
    value: int,
    now: datetime,
) -> None:
    """A value of 0 takes the vote back."""
    by_person = (Vote.ballot == ballot, Vote.person == person.id)
    delete_in(session, Vote, channel, *by_person, col(Vote.paper_id).in_(names_of(snapshot, paper_id)))
    if value:
        vote = Vote(
            **key_of(channel), ballot=ballot, paper_id=paper_id, person=person.id, value=value, cast_at=now
        )
        add_if_new(session, vote)


def votes_in(
    session: Session, snapshot: IndexSnapshot, channel: Channel, ballot: Ballot, ids: Iterable[str]
) -> dict[str, dict[str, int]]:
    """By the id asked for, then by person. Of two votes on papers that became one, the later counts."""
    ids = list(ids)
    names = names_of(snapshot, *ids)
    votes: dict[str, dict[str, int]] = {current: {} for current in names.values()}
    for paper_id, person, value in votes_on(session, channel, ballot, list(names)):
        votes[names[paper_id]][person] = value
    return {paper_id: votes[names[paper_id]] for paper_id in ids}


def tallies(
    session: Session, snapshot: IndexSnapshot, channel: Channel, ids: Iterable[str]
) -> dict[str, Tally]:
    """Of the votes on posts."""
    counted = {}
    for paper_id, by_person in votes_in(session, snapshot, channel, "post", ids).items():
        values = list(by_person.values())
        counted[paper_id] = Tally(up=values.count(1), down=values.count(-1))
    return counted
