"""Replies that wait for tasks."""

from collections.abc import Collection
from datetime import datetime
from typing import Any

from sqlmodel import Session, col, delete, select, update

from bot.store.tables.tasks import WaitingReply


def due_replies(session: Session, platforms: Collection[str], now: datetime) -> list[WaitingReply]:
    query = select(WaitingReply).where(col(WaitingReply.platform).in_(platforms), WaitingReply.due_at <= now)
    return list(session.exec(query.order_by(col(WaitingReply.due_at))))


def set_due(session: Session, reply_id: str, due_at: datetime, if_due_at: datetime | None = None) -> bool:
    """With `if_due_at`, true for the one replica that gets there first."""
    statement = update(WaitingReply).where(col(WaitingReply.id) == reply_id).values(due_at=due_at)
    if if_due_at:
        statement = statement.where(col(WaitingReply.due_at) == if_due_at)
    return bool(session.connection().execute(statement).rowcount)


def hand_outcome_over(session: Session, key: str, outcome: dict[str, Any]) -> None:
    """Each reply that waits for this task gets a copy, as the task's own may be forgotten or replaced."""
    waiting = session.exec(select(WaitingReply.id, WaitingReply.tasks))
    ids = [reply_id for reply_id, keys in waiting if key in keys]
    query = select(WaitingReply).where(col(WaitingReply.id).in_(ids)).order_by(col(WaitingReply.id))
    for row in session.exec(query.with_for_update()).all():
        outcomes = dict(row.data.get("outcomes", {}))
        outcomes.setdefault(key, outcome)
        row.data = row.data | {"outcomes": outcomes}


def awaited_keys(row: WaitingReply) -> list[str]:
    """Of the tasks whose outcomes it has not been handed."""
    return [key for key in row.tasks if key not in row.data.get("outcomes", {})]


def take_reply(session: Session, reply_id: str) -> bool:
    """True for the one caller who gets to send it."""
    statement = delete(WaitingReply).where(col(WaitingReply.id) == reply_id)
    return bool(session.connection().execute(statement).rowcount)


def forget_replies(session: Session, due_before: datetime) -> None:
    session.exec(delete(WaitingReply).where(col(WaitingReply.due_at) < due_before))
