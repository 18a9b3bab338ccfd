"""The statements that run for every pick. They are built once, as thousands may be due in one minute."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import bindparam, insert, select
from sqlmodel import Session, col

from bot.store.channels import CHANNEL_KEY, bound, bound_to, rows_in
from bot.store.scope import Channel
from bot.store.tables.posts_and_lists import DirectChannel, Nomination, NoSubscription, Pick, SavedPaper, Vote

_PICKS = select(Pick).where(*bound(Pick, *CHANNEL_KEY))
_OF_A_POST = _PICKS.where(*bound(Pick, "post")).order_by(col(Pick.position))
_OF_TODAY = _PICKS.where(col(Pick.day_ends_at) > bindparam("now")).order_by(col(Pick.number))
_PICKED = _PICKS.with_only_columns(col(Pick.paper_id)).order_by(col(Pick.day).desc(), col(Pick.position))
_ADD = insert(Pick)
_VOTES = select(col(Vote.paper_id), col(Vote.value)).where(*bound(Vote, *CHANNEL_KEY))
_LATEST_VOTES = _VOTES.order_by(col(Vote.cast_at).desc(), col(Vote.paper_id)).limit(bindparam("most"))
_VOTES_ON = (
    _VOTES.with_only_columns(col(Vote.paper_id), col(Vote.person), col(Vote.value))
    .where(*bound(Vote, "ballot"), col(Vote.paper_id).in_(bindparam("ids", expanding=True)))
    .order_by(col(Vote.cast_at))
)
_SAVES = (
    select(col(SavedPaper.paper_id))
    .order_by(col(SavedPaper.saved_at).desc(), col(SavedPaper.paper_id))
    .limit(bindparam("most"))
)
_SAVES_BY = _SAVES.where(*bound(SavedPaper, "platform", "workspace", "person"))
_SAVES_IN = _SAVES.where(
    *bound(SavedPaper, "platform"),
    col(SavedPaper.from_workspace) == bindparam("of_workspace"),
    col(SavedPaper.from_channel) == bindparam("of_channel"),
)


def picks_of(session: Session, channel: Channel, post: str) -> Sequence[Pick]:
    return _rows(session, _OF_A_POST, channel, of_post=post)


def picks_today(session: Session, channel: Channel, now: datetime) -> Sequence[Pick]:
    """Those whose local day is not over, by their subscriptions' numbers."""
    return _rows(session, _OF_TODAY, channel, now=now)


def picked_ids(session: Session, channel: Channel) -> list[str]:
    """Newest first."""
    return [paper_id for (paper_id,) in _rows(session, _PICKED, channel)]


def add_picks(session: Session, picks: Sequence[dict[str, Any]]) -> None:
    session.connection().execute(_ADD, picks)


def votes_on(
    session: Session, channel: Channel, ballot: str, ids: list[str]
) -> Sequence[tuple[str, str, int]]:
    """Paper, person and value; the oldest first."""
    return _rows(session, _VOTES_ON, channel, of_ballot=ballot, ids=ids)


def latest_votes(session: Session, channel: Channel, most: int) -> Sequence[tuple[str, int]]:
    """Paper and value, on posts and in the queue; the newest first."""
    return _rows(session, _LATEST_VOTES, channel, most=most)


def latest_saves(session: Session, channel: Channel, most: int) -> list[str]:
    """The papers last saved in a channel; for a DM, those that its person saved anywhere."""
    if channel.direct and (owners := rows_in(session, DirectChannel, channel)):
        rows = _rows(session, _SAVES_BY, channel, of_person=owners[0].person, most=most)
    else:
        rows = _rows(session, _SAVES_IN, channel, most=most)
    return [paper_id for (paper_id,) in rows]


def _rows(session: Session, statement: Any, channel: Channel, **values: Any) -> Sequence[Any]:
    """Read-only rows, with a model's attributes but without the cost of making one."""
    return session.connection().execute(statement, bound_to(channel) | values).all()


def ids_in_demand(session: Session, now: datetime) -> set[str]:
    """Of today's picks and of papers in a queue, in any channel."""
    picked = select(col(Pick.paper_id)).where(col(Pick.day_ends_at) > now)
    queued = select(col(Nomination.paper_id)).where(col(Nomination.discussed_at).is_(None))
    return {*session.scalars(picked.distinct()), *session.scalars(queued.distinct())}


def history_of(session: Session, channel: Channel) -> Sequence[Pick]:
    """Newest first."""
    order = (col(Pick.day).desc(), col(Pick.number).desc(), Pick.position)
    return rows_in(session, Pick, channel, Pick.number != NoSubscription.SET_ASIDE, order=order)
