"""Subscriptions, days and times in words."""

from datetime import date, datetime

from bot.chat.cards import count
from bot.intents.schedule import DAY_GROUPS, DAY_NAMES
from bot.intents.time_zones import zone_label
from bot.store.tables.posts_and_lists import Subscription
from bot.subscriptions.schedule import EVERY_DAY, Schedule


def describe(subscription: Subscription) -> str:
    """As in "1 paper at 09:00 Europe/Berlin on weekdays, on diffusion"."""
    when = f"at {subscription.time} {zone_label(subscription.zone)} {_days(subscription.days)}"
    return f"{count(subscription.count)} {when}, {_source(subscription)}"


def day_label(day: date) -> str:
    return f"{day:%a} {day.day} {day:%b}"


def next_post(subscription: Subscription, now: datetime) -> str:
    """As in "tomorrow at 09:00 (Europe/Berlin)"."""
    schedule = Schedule.of(subscription)
    local = subscription.next_at.astimezone(schedule.zone)
    away = (local.date() - schedule.day_of(now)).days
    day = {0: "today", 1: "tomorrow"}.get(away, f"on {day_label(local.date())}")
    return f"{day} at {local:%H:%M} ({zone_label(subscription.zone)})"


def supply(subscription: Subscription, papers: int) -> str:
    """How long that many papers will last."""
    if not papers:
        return "No paper that fits is left"
    posts = -(-papers // subscription.count)
    days = round(posts * 7 / len(subscription.days))
    about = "" if subscription.days == EVERY_DAY else "about "
    return f"{count(papers)} {'fits' if papers == 1 else 'fit'}, enough for {about}{count(days, 'day')}"


def sentence(words: str) -> str:
    return f"{words[:1].upper()}{words[1:].rstrip('.')}."


def _days(days: str) -> str:
    if days == EVERY_DAY:
        return "every day"
    if len(days) == 1:
        return f"every {DAY_NAMES[int(days)].capitalize()}"
    names = {group: name for name, group in DAY_GROUPS.items()}
    return "on " + names.get(days, ", ".join(DAY_NAMES[int(day)][:3].capitalize() for day in days))


def _source(subscription: Subscription) -> str:
    if subscription.from_queue:
        return "from the top of the reading queue"
    if not subscription.topics:
        return "from the whole library"
    return f"{'on or near' if subscription.widened else 'on'} “{subscription.topics}”"
