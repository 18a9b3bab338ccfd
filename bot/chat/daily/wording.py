"""Subscriptions, days and times in words."""

import math
from collections.abc import Iterable, Sequence
from datetime import date, datetime

from bot.chat.cards import count
from bot.intents.schedule import DAY_GROUPS
from bot.intents.time_zones import zone_label
from bot.tools.subscription_status import WEEKDAYS, SubscriptionInfo, SubscriptionStatus, Weekday, digits_of


def describe(subscription: SubscriptionInfo) -> str:
    """As in "1 paper at 09:00 Europe/Berlin on weekdays, on diffusion"."""
    when = f"at {subscription.time} {zone_label(subscription.zone)} {_days(subscription.days)}"
    return f"{count(subscription.count)} {when}, {_source(subscription)}"


def numbered_lines(subscriptions: Iterable[SubscriptionInfo]) -> str:
    return "\n".join(f"{subscription.number}. {describe(subscription)}" for subscription in subscriptions)


def day_label(day: date) -> str:
    return f"{day:%a} {day.day} {day:%b}"


def next_post(subscription: SubscriptionInfo, now: datetime) -> str:
    """As in "tomorrow at 09:00 (Europe/Berlin)"."""
    moment = subscription.next_post
    if moment is None:
        return "once it is resumed"
    days_away = (moment.date() - now.astimezone(moment.tzinfo).date()).days
    if days_away == 0:
        day = "today"
    elif days_away == 1:
        day = "tomorrow"
    else:
        day = f"on {day_label(moment)}"
    return f"{day} at {moment:%H:%M} ({zone_label(subscription.zone)})"


def whats_coming(status: SubscriptionStatus, now: datetime, ordinal: str = "next") -> str:
    when = next_post(status.subscription, now)
    if status.is_posting_now:
        return f"Today's post is on its way, and the next comes {when}."
    return f"The {ordinal} post comes {when}."


def supply(status: SubscriptionStatus) -> str:
    """What it has left to post, and how long that will last."""
    subscription = status.subscription
    papers = status.papers_left
    if subscription.from_queue:
        return f"Waiting in the queue: {papers}"
    if not papers:
        return "No paper that fits is left"
    posts = math.ceil(papers / subscription.count)
    duration = count(round(posts * len(WEEKDAYS) / len(subscription.days)), "day")
    if subscription.days != WEEKDAYS:
        duration = f"about {duration}"
    if papers == 1:
        return f"1 paper fits, enough for {duration}"
    return f"{count(papers)} fit, enough for {duration}"


def _days(days: Sequence[Weekday]) -> str:
    if len(days) == len(WEEKDAYS):
        return "every day"
    if len(days) == 1:
        return f"every {days[0].capitalize()}"
    for name, digits in DAY_GROUPS.items():
        if digits == digits_of(days):
            return f"on {name}"
    return "on " + ", ".join(day[:3].capitalize() for day in days)


def _source(subscription: SubscriptionInfo) -> str:
    if subscription.from_queue:
        return "from the top of the reading queue"
    if not subscription.label:
        return "from the whole library"
    if subscription.widened:
        return f"on or near “{subscription.label}”"
    return f"on “{subscription.label}”"
