"""Pausing and resuming a channel's scheduled posts and alerts."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Annotated
from zoneinfo import ZoneInfo

from sqlmodel import Session

from bot.store.scope import Channel
from bot.store.tables.posts_and_lists import Subscription
from bot.subscriptions import pausing
from bot.subscriptions.alerts import follows_in
from bot.subscriptions.planning import plan
from bot.subscriptions.schedule import Schedule
from bot.subscriptions.subscriptions import subscriptions_in
from bot.tools.actor import Actor
from bot.tools.channel_access import enter_channel, require_manager, require_posting
from bot.tools.refusals import InvalidArgument, NotFound
from bot.tools.registry import CHAT_ONLY, Effect, tool
from bot.tools.subscription_checks import numbered_rows
from bot.tools.subscription_status import (
    AlertInfo,
    SubscriptionInfo,
    SubscriptionStatus,
    current_alerts,
    status_of,
    subscription_info,
)
from bot.tools.visibility import snapshot_of

_LONGEST_PAUSE_YEARS = 10

Numbers = Annotated[Sequence[int] | None, "Subscriptions' numbers: all if left out, and none if empty."]
WithAlerts = Annotated[bool | None, "Whether alerts are meant too. They are if numbers is left out."]


@dataclass(frozen=True)
class PauseChange:
    subscriptions: Annotated[tuple[SubscriptionStatus, ...], "Those that were meant, as they are now."]
    alerts: Annotated[tuple[AlertInfo, ...], "All of the channel's, as they are now."]
    alerts_were_meant: Annotated[bool, CHAT_ONLY]
    before: Annotated[tuple[SubscriptionInfo, ...], CHAT_ONLY]


@tool(Effect.SETS)
def pause_posts(
    actor: Actor,
    numbers: Numbers = None,
    alerts: WithAlerts = None,
    until: Annotated[date | None, "The day on which posts go on by themselves."] = None,
) -> PauseChange:
    """Pause this channel's scheduled posts and alerts, until a day or until resume_posts.

    Without arguments it pauses everything here. It needs the right to manage the channel.
    """
    actor = enter_channel(actor)
    require_manager(actor)
    # In some zones it is still yesterday.
    if until and until < (actor.now - timedelta(days=1)).date():
        raise InvalidArgument(
            f"{until} has passed, as today is {actor.now.date()}. Give a later day, or none."
        )
    if until and until.year > actor.now.year + _LONGEST_PAUSE_YEARS:
        raise InvalidArgument(f"{until} is too far off. To pause until someone resumes, give no day.")
    with actor.backend.database.write() as session:
        rows, with_alerts = _select(session, actor.channel, numbers, alerts)
        before = tuple(map(subscription_info, rows))
        for row in rows:
            pausing.pause(session, row, _start_of(until, row.zone))
        if with_alerts:
            pausing.pause_alerts(session, actor.channel, _start_of(until, "UTC"))
    return _result(actor, before, with_alerts)


@tool(Effect.SETS)
def resume_posts(actor: Actor, numbers: Numbers = None, alerts: WithAlerts = None) -> PauseChange:
    """Resume this channel's paused posts and alerts. Days that were missed are not made up for.

    Without arguments it resumes everything here. It needs the right to manage the channel.
    """
    actor = enter_channel(actor)
    require_manager(actor)
    require_posting(actor)
    with actor.backend.database.write() as session:
        rows, with_alerts = _select(session, actor.channel, numbers, alerts)
        before = tuple(map(subscription_info, rows))
        for row in rows:
            pausing.resume(session, row, actor.now)
        if with_alerts:
            pausing.resume_alerts(session, actor.channel)
    # Days may have passed, and the result should name the true next post.
    plan(actor.backend.database, actor.now)
    return _result(actor, before, with_alerts)


def _select(
    session: Session, channel: Channel, numbers: Sequence[int] | None, alerts: bool | None
) -> tuple[list[Subscription], bool]:
    """The subscriptions that are meant, and whether any alerts are."""
    if alerts is None:
        alerts = numbers is None
    if numbers is None:
        rows = subscriptions_in(session, channel)
    else:
        rows = numbered_rows(session, channel, numbers)
    with_alerts = alerts and bool(follows_in(session, channel))
    if not rows and not with_alerts:
        raise NotFound("There is no such subscription or alert here, so nothing was changed.")
    return rows, with_alerts


def _result(actor: Actor, before: tuple[SubscriptionInfo, ...], with_alerts: bool) -> PauseChange:
    snapshot = snapshot_of(actor)
    numbers = {subscription.number for subscription in before}
    statuses = []
    with actor.backend.database.read() as session:
        for row in subscriptions_in(session, actor.channel):
            if row.number in numbers:
                statuses.append(status_of(session, snapshot, row, actor.now))
    return PauseChange(tuple(statuses), tuple(current_alerts(actor)), with_alerts, before)


def _start_of(day: date | None, zone: str) -> datetime | None:
    if day is None:
        return None
    return Schedule(ZoneInfo(zone)).start_of(day)
