"""Stopping and restarting a channel's posts, at a person's word or because the platform refuses them."""

from datetime import datetime, timedelta

from sqlalchemy import bindparam, union_all, update
from sqlmodel import Session, col, select

from bot.store.channels import rows_in, update_in
from bot.store.database import Database
from bot.store.scope import Channel
from bot.store.tables.posts_and_lists import (
    Delivery,
    DeliveryState,
    Follow,
    NoSubscription,
    Pause,
    Subscription,
)
from bot.subscriptions.subscriptions import reschedule

# Built once, as it runs whenever the scheduler looks for work.
_ENDED = union_all(
    *(
        select(col(table.channel)).where(col(table.paused_until) <= bindparam("now"))
        for table in (Subscription, Follow)
    )
)


def pause(session: Session, subscription: Subscription, until: datetime | None = None) -> None:
    subscription.paused_by = Pause.PERSON
    subscription.paused_until = until
    subscription.problem = None
    _move(session, subscription.place, subscription.number, DeliveryState.OPEN, DeliveryState.HELD)


def resume(session: Session, subscription: Subscription, now: datetime) -> None:
    """A post that the pause held up still goes out, if its day is not over."""
    if subscription.paused_by == Pause.PERSON:
        reschedule(session, subscription, now)
    subscription.paused_by = subscription.paused_until = subscription.problem = None
    _move(session, subscription.place, subscription.number, DeliveryState.HELD, DeliveryState.OPEN)


def pause_alerts(session: Session, channel: Channel, until: datetime | None = None) -> None:
    update_in(session, Follow, channel, paused_by=Pause.PERSON, paused_until=until, problem=None)
    _move(session, channel, NoSubscription.ALERT, DeliveryState.OPEN, DeliveryState.HELD)


def resume_alerts(session: Session, channel: Channel) -> None:
    update_in(session, Follow, channel, paused_by=None, paused_until=None, problem=None)
    _move(session, channel, NoSubscription.ALERT, DeliveryState.HELD, DeliveryState.OPEN)


def end_pauses(database: Database, now: datetime) -> None:
    """Resumes what was paused until a day that has come."""
    with database.read() as session:
        if not session.connection().execute(_ENDED, {"now": now}).first():
            return
    with database.write(durable=False) as session:
        for row in session.exec(select(Subscription).where(col(Subscription.paused_until) <= now)).all():
            assert row.paused_until
            # As of just before that day began, so that it has its post however late this runs.
            resume(session, row, row.paused_until - timedelta(seconds=1))
        for follow in session.exec(select(Follow).where(col(Follow.paused_until) <= now)).all():
            resume_alerts(session, follow.place)


def pause_for_fault(session: Session, channel: Channel, cause: Pause, problem: str) -> None:
    """Everything in the channel or, if that is the cause, in its workspace."""
    where = {"platform": channel.platform, "workspace": channel.workspace}
    if cause == Pause.CHANNEL:
        where["channel"] = channel.id
    for table in (Subscription, Follow):
        running = update(table).filter_by(**where, paused_by=None)
        session.connection().execute(running.values(paused_by=cause, problem=problem))
    session.connection().execute(
        update(Delivery).filter_by(**where, state=DeliveryState.OPEN).values(state=DeliveryState.HELD)
    )


def retry_workspaces(database: Database, now: datetime, heard_from: Channel | None = None) -> None:
    """Undoes pauses for a bad token or a removed app: all of them, or those of one workspace."""
    where: dict[str, str] = {"paused_by": Pause.WORKSPACE}
    if heard_from:
        where |= {"platform": heard_from.platform, "workspace": heard_from.workspace}
    with database.read() as session:
        stopped = {row.place for row in session.exec(select(Subscription).filter_by(**where))}
        stopped |= {row.place for row in session.exec(select(Follow).filter_by(**where))}
    for channel in stopped:
        with database.write(durable=False) as session:
            for row in rows_in(session, Subscription, channel, Subscription.paused_by == Pause.WORKSPACE):
                resume(session, row, now)
            if rows_in(session, Follow, channel, Follow.paused_by == Pause.WORKSPACE):
                resume_alerts(session, channel)


def _move(session: Session, channel: Channel, number: int, old: DeliveryState, new: DeliveryState) -> None:
    update_in(session, Delivery, channel, col(Delivery.number) == number, Delivery.state == old, state=new)
