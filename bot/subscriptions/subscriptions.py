"""A channel's numbered subscriptions: making, changing and ending them."""

from datetime import date, datetime
from typing import Any

from sqlmodel import Session, col

from bot.errors import PaperbotError
from bot.search.query import Topics
from bot.store.channels import add_if_new, delete_in, key_of, rows_in, update_in
from bot.store.deliveries import IS_WAITING
from bot.store.scope import Channel
from bot.store.tables.posts_and_lists import (
    Delivery,
    DeliveryState,
    DuplicateCheck,
    NoSubscription,
    Subscription,
)
from bot.subscriptions.schedule import Schedule
from bot.subscriptions.topics import topic_columns

MOST_SUBSCRIPTIONS = 10
MOST_PAPERS = 5


def subscriptions_in(session: Session, channel: Channel) -> list[Subscription]:
    return rows_in(session, Subscription, channel, order=(Subscription.number,))


def subscription_in(session: Session, channel: Channel, number: int) -> Subscription | None:
    return session.get(Subscription, key_of(channel) | {"number": number})


def subscribe(session: Session, channel: Channel, now: datetime, **settings: Any) -> Subscription:
    """It takes the lowest free number. Without topics, it draws on the whole library."""
    settings = topic_columns(Topics()) | settings
    taken = {subscription.number for subscription in subscriptions_in(session, channel)}
    for number in sorted(set(range(1, MOST_SUBSCRIPTIONS + 1)) - taken):
        new = Subscription(**key_of(channel), direct=channel.direct, number=number, next_at=now, **settings)
        # It may be one that just ended, under whatever number: a post of that one is today's post.
        new.next_at = _next_post(
            session, new, now, col(Delivery.number).not_in([NoSubscription.ALERT, *taken])
        )
        if add_if_new(session, new):
            return new
    raise PaperbotError(f"A channel can have {MOST_SUBSCRIPTIONS} subscriptions. End or change one of them.")


def change(session: Session, subscription: Subscription, now: datetime, **settings: Any) -> None:
    """`subscription` must belong to `session`."""
    before = Schedule.of(subscription)
    if settings.get("criteria", subscription.criteria) != subscription.criteria:
        settings |= {"widened": False, "ran_out_in": None}
    subscription.sqlmodel_update(settings)
    if Schedule.of(subscription) != before:
        reschedule(session, subscription, now)


def reschedule(session: Session, subscription: Subscription, now: datetime) -> None:
    subscription.next_at = _next_post(session, subscription, now, Delivery.number == subscription.number)


def unsubscribe(session: Session, channel: Channel, number: int) -> None:
    """History and votes stay."""
    delete_in(session, Subscription, channel, Subscription.number == number)
    call_off(session, channel, number)


def call_off(session: Session, channel: Channel, number: int) -> None:
    """Ends the deliveries that are waiting. One that may be in the channel stays on record."""
    waiting = (Delivery.number == number, IS_WAITING)
    delete_in(session, Delivery, channel, *waiting, Delivery.doubt != DuplicateCheck.REQUIRED)
    update_in(session, Delivery, channel, *waiting, state=DeliveryState.UNCONFIRMED)


def last_deliveries(session: Session, channel: Channel, *conditions: Any, limit: int = 1) -> list[Delivery]:
    return rows_in(session, Delivery, channel, *conditions, order=(col(Delivery.due_at).desc(),), limit=limit)


def _next_post(session: Session, subscription: Subscription, now: datetime, is_its_post: Any) -> datetime:
    """Never on a day that has had its post, by the old zone's calendar or the new one's."""
    schedule = Schedule.of(subscription)
    recent = last_deliveries(session, subscription.place, is_its_post, limit=MOST_SUBSCRIPTIONS)
    last_day = date.min
    for delivery in recent:
        last_day = max(last_day, delivery.day, schedule.day_of(delivery.due_at))
    return schedule.next_after(now, last_day)
