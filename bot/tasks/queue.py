"""Tasks in SQL. One worker at a time holds a task, by a lease that ends if its process does."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Any

from sqlmodel import Session, col, delete, or_, select, update

from bot.store.database import insert
from bot.store.deferred_requests import awaited_keys, hand_outcome_over
from bot.store.tables.tasks import TaskRow, WaitingReply
from bot.stored_values import decode, encode
from bot.tasks.kinds import ForPerson, Lane, LoadListing, Task, TaskOutcome

LEASE = timedelta(seconds=20)
_KEEP_OUTCOME = timedelta(minutes=10)
_MOST_ATTEMPTS = 3
_NOT_DONE = col(TaskRow.outcome).is_(None)


def enqueue(session: Session, task: Task, now: datetime, *, is_awaited: bool = True) -> None:
    """A task that is waiting or under way stays so. One that was done is done again."""
    fresh = {"is_awaited": is_awaited, "attempts": 0, "due_at": now, "outcome": None, "data": encode(task)}
    statement = insert(session, TaskRow).values(
        key=task.key, lane=task.lane, platform=task.platform, **_asker_columns(task), **fresh
    )
    session.connection().execute(
        statement.on_conflict_do_update(index_elements=["key"], set_=fresh, where=~_NOT_DONE)
    )
    if is_awaited:
        session.exec(update(TaskRow).where(col(TaskRow.key) == task.key).values(is_awaited=True))


def claim(
    session: Session,
    lane: Lane,
    platforms: Collection[str],
    now: datetime,
    keys: Collection[str] | None = None,
) -> Task | None:
    """The next task that is due, of those with these keys if any are given."""
    query = _due(lane, platforms, now).order_by(col(TaskRow.is_awaited).desc(), col(TaskRow.due_at))
    if keys is not None:
        query = query.where(col(TaskRow.key).in_(keys))
    while row := session.exec(query.limit(1).with_for_update(skip_locked=True)).first():
        if row.attempts >= _MOST_ATTEMPTS:
            finish(session, row.key, TaskOutcome("I was restarted each time that I tried"), now)
            continue
        row.attempts += 1
        row.due_at = now + LEASE
        task: Task = decode(row.data)
        return task
    return None


def any_due(session: Session, lane: Lane, platforms: Collection[str], now: datetime) -> bool:
    return session.exec(_due(lane, platforms, now).limit(1)).first() is not None


def hold_until(session: Session, keys: Collection[str], until: datetime) -> None:
    session.exec(update(TaskRow).where(col(TaskRow.key).in_(keys), _NOT_DONE).values(due_at=until))


def release(session: Session, keys: Collection[str], now: datetime) -> None:
    """For a process that stops in good order, which is no failed attempt."""
    leased = update(TaskRow).where(col(TaskRow.key).in_(keys), _NOT_DONE)
    session.exec(leased.values(due_at=now, attempts=col(TaskRow.attempts) - 1))


def is_awaited(session: Session, key: str) -> bool:
    return bool(session.exec(select(TaskRow.is_awaited).where(TaskRow.key == key)).first())


def finish(
    session: Session, key: str, outcome: TaskOutcome, now: datetime, kept: timedelta = _KEEP_OUTCOME
) -> None:
    """What the task was goes at once, as it may hold what someone typed."""
    encoded = encode(outcome)
    done = {"outcome": encoded, "due_at": now + kept, "data": {}}
    session.exec(update(TaskRow).where(col(TaskRow.key) == key).values(**done))
    hand_outcome_over(session, key, encoded)


def outcomes(session: Session, keys: Collection[str], now: datetime) -> dict[str, TaskOutcome]:
    """Of those that are done, and not yet forgotten."""
    done = select(TaskRow.key, TaskRow.outcome).where(
        col(TaskRow.key).in_(keys), ~_NOT_DONE, TaskRow.due_at > now
    )
    return {key: decode(outcome) for key, outcome in session.exec(done)}


def outcomes_for(session: Session, reply: WaitingReply, now: datetime) -> dict[str, TaskOutcome]:
    """However long it has waited."""
    found = outcomes(session, awaited_keys(reply), now)
    for key, outcome in reply.data.get("outcomes", {}).items():
        found[key] = decode(outcome)
    return found


def unfinished(session: Session, keys: Collection[str]) -> set[str]:
    return set(session.exec(select(TaskRow.key).where(col(TaskRow.key).in_(keys), _NOT_DONE)))


def forget_login_failures(session: Session) -> None:
    needs_login = col(TaskRow.outcome)["needs_login"].as_boolean()
    session.exec(delete(TaskRow).where(needs_login))


def forget_old_tasks(session: Session, now: datetime) -> None:
    """Also those that no process has taken for a day, such as a file's from a platform that is gone."""
    is_old = col(TaskRow.due_at) < now - timedelta(days=1)
    is_expired_outcome = ~_NOT_DONE & (col(TaskRow.due_at) < now)
    session.exec(delete(TaskRow).where(or_(is_old, is_expired_outcome)))


def is_still_wanted(session: Session, task: Task) -> bool:
    """False once its person's data has been deleted. Until this transaction ends, that has to wait."""
    query = select(TaskRow.key).where(TaskRow.key == task.key)
    return session.exec(query.with_for_update()).first() is not None


def _asker_columns(task: Task) -> dict[str, str]:
    if isinstance(task, ForPerson):
        return {"asked_in": task.channel.workspace_owner, "asked_by": task.person.owner}
    if isinstance(task, LoadListing):
        return {"asked_in": task.channel.workspace_owner}
    return {}


def _due(lane: Lane, platforms: Collection[str], now: datetime) -> Any:
    is_for_these_platforms = col(TaskRow.platform).in_(["", *platforms])
    return select(TaskRow).where(
        TaskRow.lane == lane, _NOT_DONE, is_for_these_platforms, TaskRow.due_at <= now
    )
