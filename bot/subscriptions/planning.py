"""Turns subscriptions whose time has come into deliveries."""

import json
from datetime import datetime, timedelta
from typing import Any

from bot.papers.identity import digest
from bot.store import deliveries
from bot.store.channels import key_of
from bot.store.database import Database
from bot.store.scope import Channel
from bot.store.tables.posts_and_lists import DuplicateCheck, Subscription
from bot.subscriptions.pausing import end_pauses
from bot.subscriptions.schedule import Schedule

_BATCH = 200
_ID_CHARACTERS = 20
# Any later, and nobody was running, or the database is not the one that was.
_ON_TIME = timedelta(minutes=2)
# A post that is due just before midnight gets this long for its retries.
_LEAST_TIME = timedelta(minutes=15)
_POSTS_CHECKED = 5
_LONGEST_CHECK = timedelta(days=90)


def post_id(channel: Channel, *which: Any) -> str:
    """The same in every process and after any restore, so that history can be searched for it."""
    return digest(json.dumps([*key_of(channel).values(), *which], default=str), _ID_CHARACTERS)


def plan(database: Database, now: datetime) -> None:
    """Only today's post is opened: days that passed meanwhile leave no backlog."""
    end_pauses(database, now)
    with database.read() as session:
        more = deliveries.any_subscription_due(session, now)
    while more:
        with database.write(durable=False) as session:
            due = deliveries.lock_due_subscriptions(session, now, _BATCH)
            posts = []
            changes = []
            for subscription in due:
                delivery = _todays_delivery(subscription, now)
                if delivery:
                    posts.append(delivery)
                changes.append((subscription, _moved_on(subscription, now)))
            deliveries.open_deliveries(session, posts)
            deliveries.move_on(session, changes)
        more = len(due) == _BATCH


def gap(subscription: Subscription, since: datetime, now: datetime) -> dict[str, datetime]:
    """The values that mark posts since then as possibly unrecorded. A longer gap is checked for longer."""
    if subscription.gap_from and has_gap(subscription, now):
        since = min(since, subscription.gap_from)
    checked_for = 2 * (now - since) + timedelta(weeks=_POSTS_CHECKED) / len(subscription.days)
    return {"gap_from": since, "gap_checked_until": now + min(checked_for, _LONGEST_CHECK)}


def has_gap(subscription: Subscription, now: datetime) -> bool:
    return subscription.gap_checked_until is not None and now < subscription.gap_checked_until


def _moved_on(subscription: Subscription, now: datetime) -> dict[str, Any]:
    """The subscription's new values."""
    schedule = Schedule.of(subscription)
    today = schedule.day_of(now)
    values = {
        "next_at": schedule.next_after(now),
        "gap_from": subscription.gap_from,
        "gap_checked_until": subscription.gap_checked_until,
    }
    if schedule.day_of(subscription.next_at) < today:
        values |= gap(subscription, subscription.next_at, now)
    return values


def _todays_delivery(subscription: Subscription, now: datetime) -> dict[str, Any] | None:
    schedule = Schedule.of(subscription)
    day = schedule.day_of(now)
    due_at = schedule.moment_on(day)
    if not schedule.posts_on(day) or due_at > now:
        return None
    check = DuplicateCheck.NONE
    if now - due_at > _ON_TIME or has_gap(subscription, now):
        check = DuplicateCheck.BEST_EFFORT
    channel = Channel(subscription.platform, subscription.workspace, subscription.channel)
    return key_of(channel) | {
        "direct": subscription.direct,
        "id": post_id(channel, subscription.number, day),
        "number": subscription.number,
        "day": day,
        "due_at": due_at,
        "next_try_at": due_at,
        "expires_at": max(schedule.end_of(day), due_at + _LEAST_TIME),
        "look_from": schedule.start_of(day),
        "doubt": check,
    }
