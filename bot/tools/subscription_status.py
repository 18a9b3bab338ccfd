"""A channel's subscriptions and alerts as plain data: settings, pauses, and how their posts went."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from enum import StrEnum
from typing import Annotated, Literal, get_args
from zoneinfo import ZoneInfo

from sqlmodel import Session

from bot.lists.queue import queue_of
from bot.search.query import Topics
from bot.search.snapshot import IndexSnapshot
from bot.store.scope import Channel
from bot.store.tables.posts_and_lists import (
    Delivery,
    DeliveryState,
    DuplicateCheck,
    Follow,
    NoSubscription,
    Pause,
    Subscription,
)
from bot.subscriptions.alerts import follows_in
from bot.subscriptions.schedule import Schedule
from bot.subscriptions.spotlight import papers_left
from bot.subscriptions.subscriptions import last_deliveries, subscriptions_in
from bot.subscriptions.topics import rows_by_topic, topics_in
from bot.tools.actor import Actor
from bot.tools.channel_access import enter_channel
from bot.tools.registry import CHAT_ONLY, Effect, tool
from bot.tools.visibility import snapshot_of

Weekday = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
WEEKDAYS: tuple[Weekday, ...] = get_args(Weekday)

# An unconfirmed post stays in the status for this many posts.
_RECENT_POSTS = 7


class PostOutcome(StrEnum):
    POSTED = "posted"
    ON_ITS_WAY = "on_its_way"
    # The bot is looking for it in the channel's history.
    CHECKING = "checking"
    HELD = "held_by_pause"
    # It may have gone out, so it was not sent again.
    UNCONFIRMED = "unconfirmed"
    MISSED = "missed"
    REFUSED = "refused"
    NOTHING_TO_POST = "nothing_to_post"


_OUTCOMES = {
    DeliveryState.SENT: PostOutcome.POSTED,
    DeliveryState.OPEN: PostOutcome.ON_ITS_WAY,
    DeliveryState.HELD: PostOutcome.HELD,
    DeliveryState.UNCONFIRMED: PostOutcome.UNCONFIRMED,
    DeliveryState.MISSED: PostOutcome.MISSED,
    DeliveryState.REFUSED: PostOutcome.REFUSED,
    DeliveryState.SKIPPED: PostOutcome.NOTHING_TO_POST,
}


@dataclass(frozen=True)
class PauseInfo:
    by_person: Annotated[bool, "False if the bot paused because it could not post."]
    until: Annotated[date | None, "The day on which posts go on. Without one, when someone resumes."]
    problem: str | None


@dataclass(frozen=True)
class SubscriptionInfo:
    number: int
    time: str
    zone: str
    days: tuple[Weekday, ...]
    count: Annotated[int, "Papers in each post."]
    label: Annotated[str, "Its topics and filters in words. Empty for the whole library."]
    topics: Annotated[Topics, CHAT_ONLY]
    from_queue: Annotated[bool, "It posts the top of the reading queue."]
    widened: Annotated[bool, "Papers near its topics will do too."]
    next_post: Annotated[datetime | None, "None while it is paused until someone resumes it."]
    pause: PauseInfo | None


@dataclass(frozen=True)
class AlertInfo:
    label: Annotated[str, "The topics or authors that it follows, in words."]
    topics: Annotated[Topics, CHAT_ONLY]
    pause: PauseInfo | None


@dataclass(frozen=True)
class PostReport:
    day: date
    outcome: PostOutcome
    problem: str | None


@dataclass(frozen=True)
class SubscriptionStatus:
    subscription: SubscriptionInfo
    papers_left: Annotated[int, "Papers that fit, or wait in the queue, and that were not posted yet."]
    is_posting_now: Annotated[bool, "Today's post is due, and on its way."]
    recent_posts: Annotated[tuple[PostReport, ...], "The last, and any before it that are unconfirmed."]


@dataclass(frozen=True)
class ChannelStatus:
    subscriptions: tuple[SubscriptionStatus, ...]
    alerts: tuple[AlertInfo, ...]
    recent_alerts: tuple[PostReport, ...]


@tool(Effect.READS)
def list_subscriptions(actor: Actor) -> ChannelStatus:
    """List this channel's scheduled posts (subscriptions) and its alerts for new papers.

    Each subscription has its number, schedule, topics, next post, pause, and how many papers it has left.
    Call it to learn the number or label that changing, pausing or ending one needs.
    """
    actor = enter_channel(actor)
    snapshot = snapshot_of(actor)
    with actor.backend.database.read() as session:
        rows = subscriptions_in(session, actor.channel)
        return ChannelStatus(
            subscriptions=tuple(status_of(session, snapshot, row, actor.now) for row in rows),
            alerts=tuple(map(alert_info, follows_in(session, actor.channel))),
            recent_alerts=_recent_posts(session, actor.channel, NoSubscription.ALERT, actor.now),
        )


def current_subscriptions(actor: Actor) -> list[SubscriptionInfo]:
    with actor.backend.database.read() as session:
        return list(map(subscription_info, subscriptions_in(session, actor.channel)))


def current_alerts(actor: Actor) -> list[AlertInfo]:
    with actor.backend.database.read() as session:
        return list(map(alert_info, follows_in(session, actor.channel)))


def subscription_info(row: Subscription) -> SubscriptionInfo:
    return SubscriptionInfo(
        number=row.number,
        time=row.time,
        zone=row.zone,
        days=weekdays_of(row.days),
        count=row.count,
        label=row.topics,
        topics=topics_in(row),
        from_queue=row.from_queue,
        widened=row.widened,
        next_post=_next_post(row),
        pause=_pause_info(row, row.zone),
    )


def alert_info(row: Follow) -> AlertInfo:
    return AlertInfo(row.topics, topics_in(row), _pause_info(row, "UTC"))


def weekdays_of(digits: str) -> tuple[Weekday, ...]:
    """0 is Monday."""
    return tuple(WEEKDAYS[int(digit)] for digit in digits)


def digits_of(days: Iterable[Weekday]) -> str:
    digits = {str(WEEKDAYS.index(day)) for day in days}
    return "".join(sorted(digits))


def status_of(
    session: Session, snapshot: IndexSnapshot, row: Subscription, now: datetime
) -> SubscriptionStatus:
    if row.from_queue:
        left = sum(not entry.posted for entry in queue_of(session, snapshot, row.place))
    else:
        topics = rows_by_topic(snapshot, topics_in(row), widened=row.widened)
        left = papers_left(session, snapshot, row.place, topics, now)
    is_due = (Delivery.number == row.number, Delivery.state == DeliveryState.OPEN, Delivery.expires_at > now)
    return SubscriptionStatus(
        subscription=subscription_info(row),
        papers_left=left,
        is_posting_now=bool(last_deliveries(session, row.place, *is_due)),
        recent_posts=_recent_posts(session, row.place, row.number, now),
    )


def outcome_of(delivery: Delivery, now: datetime) -> PostOutcome:
    may_be_posted = delivery.doubt == DuplicateCheck.REQUIRED
    is_waiting = delivery.state in (DeliveryState.OPEN, DeliveryState.HELD)
    if is_waiting and delivery.expires_at <= now:
        if may_be_posted:
            return PostOutcome.UNCONFIRMED
        return PostOutcome.MISSED
    if delivery.state == DeliveryState.OPEN and may_be_posted:
        return PostOutcome.CHECKING
    return _OUTCOMES[DeliveryState(delivery.state)]


def _recent_posts(session: Session, channel: Channel, number: int, now: datetime) -> tuple[PostReport, ...]:
    reports: list[PostReport] = []
    for delivery in last_deliveries(session, channel, Delivery.number == number, limit=_RECENT_POSTS):
        if not reports or delivery.state == DeliveryState.UNCONFIRMED:
            reports.append(PostReport(delivery.day, outcome_of(delivery, now), delivery.problem))
    return tuple(reports)


def _next_post(row: Subscription) -> datetime | None:
    moment = row.next_at
    if row.paused_by and not row.paused_until:
        return None
    if row.paused_by and row.paused_until and moment < row.paused_until:
        moment = Schedule.of(row).next_after(row.paused_until - timedelta(seconds=1))
    return moment.astimezone(ZoneInfo(row.zone))


def _pause_info(row: Subscription | Follow, zone: str) -> PauseInfo | None:
    if not row.paused_by:
        return None
    until = None
    if row.paused_until:
        until = row.paused_until.astimezone(ZoneInfo(zone)).date()
    return PauseInfo(row.paused_by == Pause.PERSON, until, row.problem)
