"""Making, changing and ending a channel's scheduled posts."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from datetime import time as time_of_day
from typing import Annotated, Any
from zoneinfo import ZoneInfo

from annotated_types import Ge, Le
from sqlmodel import Session

from bot.search.query import Topics
from bot.search.snapshot import IndexSnapshot
from bot.store.tables.posts_and_lists import Delivery, DeliveryState, DuplicateCheck, Subscription
from bot.subscriptions import pausing, subscriptions
from bot.subscriptions.schedule import EVERY_DAY, Schedule
from bot.subscriptions.spotlight import Slot, forget_picks
from bot.subscriptions.subscriptions import MOST_PAPERS, last_deliveries, subscriptions_in
from bot.subscriptions.topics import rows_by_topic, topic_columns, topics_in
from bot.tools.actor import Actor
from bot.tools.channel_access import enter_channel, require_manager, require_posting
from bot.tools.refusals import InvalidArgument, NotFound
from bot.tools.registry import CHAT_ONLY, Effect, tool
from bot.tools.subscription_checks import (
    checked_count,
    checked_days,
    checked_time,
    checked_topics,
    checked_zone,
    numbered_rows,
    zone_of_person,
)
from bot.tools.subscription_status import (
    AlertInfo,
    SubscriptionInfo,
    SubscriptionStatus,
    Weekday,
    current_alerts,
    current_subscriptions,
    digits_of,
    status_of,
    subscription_info,
)
from bot.tools.visibility import snapshot_of

_USUAL_TIME = "09:00"


class NoPaperFits(InvalidArgument):
    def __init__(self, topics: Topics) -> None:
        super().__init__(
            f"No paper in the library fits “{topics.label}”, so nothing was changed. "
            "Choose broader topics, or follow these to hear when such papers come."
        )
        self.topics = topics


class NoDayLeft(InvalidArgument):
    def __init__(self) -> None:
        super().__init__("That leaves no day to post on, so nothing was changed.")


class SubscriptionChanged(NotFound):
    def __init__(self) -> None:
        super().__init__("That subscription has changed since.")


@dataclass(frozen=True)
class Subscribed:
    current: SubscriptionStatus
    before: Annotated[SubscriptionInfo | None, "What it was, unless it is new."]
    empty_topics: Annotated[tuple[str, ...], "Those of several topics that no paper fits yet."]
    subscriptions_here: int
    is_zone_guessed: Annotated[bool, "No time zone was given or known, so it is UTC."] = False


@dataclass(frozen=True)
class Unsubscribed:
    ended: tuple[SubscriptionInfo, ...]
    remaining: tuple[SubscriptionInfo, ...]
    alerts: Annotated[tuple[AlertInfo, ...], "These go on."]


@dataclass(frozen=True)
class _Timing:
    """None for what stays as it is."""

    time: str | None
    zone: str | None
    days: str | None
    days_off: str
    weekly: bool


@tool(Effect.DESTROYS)
def subscribe(
    actor: Actor,
    *,
    topics: Annotated[Topics | None, "Which papers. A new one draws on the whole library."] = None,
    from_queue: Annotated[bool, "Post the top of the reading queue in place of topics."] = False,
    time: Annotated[str | None, "HH:MM on the 24-hour clock. A new one has 09:00."] = None,
    zone: Annotated[str | None, "An IANA time zone, such as Europe/Berlin."] = None,
    days: Annotated[Sequence[Weekday] | None, "A new one posts every day, or weekly from the queue."] = None,
    count: Annotated[int | None, "Papers in each post.", Ge(1), Le(MOST_PAPERS)] = None,
    number: Annotated[int | None, "The subscription to change. Leave it out for a new one."] = None,
    days_off: Annotated[Sequence[Weekday], CHAT_ONLY] = (),
    weekly: Annotated[bool, CHAT_ONLY] = False,
) -> Subscribed:
    """Schedule posts of papers in this channel, or change the subscription with a given number.

    A change keeps what is left out, and ends a pause. It needs the right to manage the channel, which
    everyone has in their own DM. To hear only of newly loaded papers, use follow. It returns the
    subscription with its next post and how many papers fit.
    """
    actor = enter_channel(actor)
    require_manager(actor)
    snapshot = snapshot_of(actor)
    if time is not None:
        time = checked_time(time)
    if zone is not None:
        zone = checked_zone(zone)
    digits = None
    if days is not None:
        digits = checked_days(days)
    # A reading group meets once a week.
    weekly = weekly or (from_queue and number is None)
    timing = _Timing(time, zone, digits, digits_of(days_off), weekly)
    content = _source_columns(actor, snapshot, topics, from_queue)
    if count is not None:
        content["count"] = checked_count(count)
    require_posting(actor)
    if number is None:
        return _create(actor, snapshot, timing, content)
    return _change(actor, snapshot, number, timing, content)


@tool(Effect.DESTROYS)
def unsubscribe(
    actor: Actor, numbers: Annotated[Sequence[int], "The subscriptions' numbers, from list_subscriptions."]
) -> Unsubscribed:
    """End scheduled posts in this channel. History and votes are kept, and alerts go on until unfollow.

    It needs the right to manage the channel. For a break, use pause_posts. It returns what ended and what
    remains.
    """
    actor = enter_channel(actor)
    require_manager(actor)
    if not numbers:
        raise InvalidArgument("Give the number of at least one subscription.")
    with actor.backend.database.write() as session:
        ended = tuple(map(subscription_info, numbered_rows(session, actor.channel, numbers)))
        for subscription in ended:
            subscriptions.unsubscribe(session, actor.channel, subscription.number)
    return Unsubscribed(ended, tuple(current_subscriptions(actor)), tuple(current_alerts(actor)))


def widen(actor: Actor, delivery_id: str, *, to_nearby: bool) -> Subscribed:
    """To nearby papers or the whole library, for the subscription whose papers ran out in that post."""
    actor = enter_channel(actor)
    require_manager(actor)
    with actor.backend.database.write() as session:
        # Not by its number, which may have gone to another subscription since.
        found = [row for row in subscriptions_in(session, actor.channel) if row.ran_out_in == delivery_id]
        if not found:
            raise SubscriptionChanged
        row = found[0]
        before = subscription_info(row)
        row.widened = to_nearby
        row.ran_out_in = None
        if not to_nearby:
            row.sqlmodel_update(topic_columns(Topics()))
    return _result(actor, snapshot_of(actor), row, before)


def _source_columns(
    actor: Actor, snapshot: IndexSnapshot, topics: Topics | None, from_queue: bool
) -> dict[str, Any]:
    """Where its papers come from; nothing if that stays as it is."""
    if from_queue:
        if topics and topics.label:
            raise InvalidArgument("The queue takes no topics. Give one or the other.")
        return topic_columns(Topics()) | {"from_queue": True}
    if topics is None:
        return {}
    topics = checked_topics(actor, topics)
    is_own_library = len(snapshot.catalogue) and not snapshot.is_sample
    if is_own_library and not any(len(topic.rows) for topic in rows_by_topic(snapshot, topics)):
        raise NoPaperFits(topics)
    return topic_columns(topics) | {"from_queue": False}


def _create(actor: Actor, snapshot: IndexSnapshot, timing: _Timing, content: dict[str, Any]) -> Subscribed:
    zone = timing.zone or _usual_zone(actor)
    settings = _timing_columns(timing, _USUAL_TIME, zone or "UTC", EVERY_DAY, actor.now)
    with actor.backend.database.write() as session:
        row = subscriptions.subscribe(session, actor.channel, actor.now, **settings, **content)
        _forget_unposted_picks(session, row, actor.now)
    return _result(actor, snapshot, row, None, is_zone_guessed=zone is None)


def _change(
    actor: Actor, snapshot: IndexSnapshot, number: int, timing: _Timing, content: dict[str, Any]
) -> Subscribed:
    with actor.backend.database.write() as session:
        (row,) = numbered_rows(session, actor.channel, [number])
        before = subscription_info(row)
        changes_picks = any(getattr(row, column) != value for column, value in content.items())
        settings = _timing_columns(timing, row.time, row.zone, row.days, actor.now)
        subscriptions.change(session, row, actor.now, **settings, **content)
        pausing.resume(session, row, actor.now)
        if changes_picks:
            _forget_unposted_picks(session, row, actor.now)
    return _result(actor, snapshot, row, before)


def _usual_zone(actor: Actor) -> str | None:
    others = current_subscriptions(actor)
    if others:
        return others[0].zone
    return zone_of_person(actor)


def _timing_columns(timing: _Timing, time: str, zone: str, days: str, now: datetime) -> dict[str, Any]:
    """`time`, `zone` and `days` hold where the timing is silent."""
    time = timing.time or time
    zone = timing.zone or zone
    new_days = "".join(day for day in timing.days or days if day not in timing.days_off)
    if not new_days:
        raise NoDayLeft
    if timing.weekly and not timing.days and len(days) > 1:
        # Weekly from the very next post.
        schedule = Schedule(ZoneInfo(zone), time_of_day.fromisoformat(time))
        new_days = str(schedule.day_of(schedule.next_after(now)).weekday())
    return {"time": time, "zone": zone, "days": new_days}


def _forget_unposted_picks(session: Session, row: Subscription, now: datetime) -> None:
    """Someone may have asked for today's picks before the topics or the count changed."""
    slot = Slot.of(row, Schedule.of(row).day_of(now))
    for delivery in last_deliveries(session, slot.channel, Delivery.id == slot.post):
        if delivery.state == DeliveryState.SENT or delivery.doubt == DuplicateCheck.REQUIRED:
            return
    forget_picks(session, slot)


def _result(
    actor: Actor,
    snapshot: IndexSnapshot,
    row: Subscription,
    before: SubscriptionInfo | None,
    *,
    is_zone_guessed: bool = False,
) -> Subscribed:
    with actor.backend.database.read() as session:
        status = status_of(session, snapshot, row, actor.now)
        total = len(subscriptions_in(session, actor.channel))
    topics = rows_by_topic(snapshot, topics_in(row))
    empty_topics = []
    if len(topics) > 1:
        empty_topics = [topic.name for topic in topics if not len(topic.rows)]
    return Subscribed(status, before, tuple(empty_topics), total, is_zone_guessed)
