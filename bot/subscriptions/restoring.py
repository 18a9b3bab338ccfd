"""Keeps a database that was put back from a backup from posting anything again."""

from datetime import datetime, timedelta

from sqlalchemy import update
from sqlmodel import select

from bot.store.database import Database
from bot.store.deliveries import IS_WAITING
from bot.store.tables.posts_and_lists import Delivery, DuplicateCheck, Follow, Subscription
from bot.subscriptions.planning import gap, plan

# Time for the operator and the followed sources to load again what the backup lacks.
_QUIET = timedelta(days=1)


def mark_restored(database: Database, now: datetime) -> None:
    """Whatever fell due before now may have gone out, and is sent only if history shows that it didn't."""
    with database.write() as session:
        for subscription in session.exec(select(Subscription)).all():
            since = min(subscription.next_at, now) - timedelta(days=1)
            subscription.sqlmodel_update(gap(subscription, since, now))
        session.exec(update(Follow).values(quiet_until=now + _QUIET))
    plan(database, now)
    with database.write() as session:
        session.exec(update(Delivery).where(IS_WAITING).values(doubt=DuplicateCheck.REQUIRED))
