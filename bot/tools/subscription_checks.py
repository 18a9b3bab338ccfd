"""Checks the arguments of the tools for subscriptions and alerts. Each message says what would work."""

import re
from collections.abc import Sequence
from functools import cache
from zoneinfo import available_timezones

from rapidfuzz import process
from sqlmodel import Session

from bot.papers.terms import terms
from bot.search.query import Topics
from bot.store.scope import Channel
from bot.store.tables.posts_and_lists import Subscription
from bot.subscriptions.subscriptions import MOST_PAPERS, subscriptions_in
from bot.tools.actor import Actor
from bot.tools.refusals import InvalidArgument, NotFound
from bot.tools.subscription_status import (
    WEEKDAYS,
    Weekday,
    current_alerts,
    current_subscriptions,
    digits_of,
)
from bot.tools.visibility import papers_with_ids, snapshot_of

_MOST_TOPICS = 10
_MOST_CHARACTERS = 400


def checked_time(time: str) -> str:
    match = re.fullmatch(r"([01]?[0-9]|2[0-3]):([0-5][0-9])", time)
    if not match:
        raise InvalidArgument(
            f"“{time[:60]}” is no time of day. Give HH:MM on the 24-hour clock, as in 17:30."
        )
    return time.zfill(len("HH:MM"))


def checked_zone(zone: str) -> str:
    zones = _zones()
    if zone.lower() in zones:
        return zones[zone.lower()]
    nearest = process.extractOne(zone[:60].lower(), list(zones), score_cutoff=80)
    example = "Europe/Berlin"
    if nearest:
        example = zones[nearest[0]]
    raise InvalidArgument(f"I don't know the time zone “{zone[:60]}”. Give its IANA name, as in {example}.")


def checked_days(days: Sequence[Weekday]) -> str:
    """As digits, with 0 for Monday."""
    if not days or not set(days) <= set(WEEKDAYS):
        raise InvalidArgument(f"Give the days as a list of one or more of {', '.join(WEEKDAYS)}.")
    return digits_of(days)


def checked_count(count: int) -> int:
    if not 1 <= count <= MOST_PAPERS:
        raise InvalidArgument(f"A post holds 1 to {MOST_PAPERS} papers, and not {count}.")
    return count


def checked_topics(actor: Actor, topics: Topics) -> Topics:
    """A label that this channel has means the topics that it stands for."""
    for subscription in current_subscriptions(actor):
        if topics.caption and topics.caption == subscription.label:
            return subscription.topics
    for alert in current_alerts(actor):
        if topics.caption == alert.label:
            return alert.topics
    if topics.like is not None:
        # The label shows its title to everyone here.
        papers_with_ids(snapshot_of(actor), [topics.like])
        return topics
    if len(topics.label) > _MOST_CHARACTERS or len(topics.names) > _MOST_TOPICS:
        raise InvalidArgument(f"Give up to {_MOST_TOPICS} topics, in up to {_MOST_CHARACTERS} characters.")
    is_only_a_caption = topics.caption and not topics.names and not topics.filters
    if is_only_a_caption or not all(map(terms, topics.names)):
        raise InvalidArgument(
            f"I see no topic in “{topics.label}”. Try one such as diffusion, or venue:iclr."
        )
    return topics


def zone_of_person(actor: Actor) -> str | None:
    """Where the platform tells, and this machine knows the zone."""
    zone = actor.lookups.timezone() or ""
    return _zones().get(zone.lower())


def numbered_rows(session: Session, channel: Channel, numbers: Sequence[int]) -> list[Subscription]:
    rows = {row.number: row for row in subscriptions_in(session, channel)}
    for number in numbers:
        if number not in rows:
            existing = ", ".join(map(str, rows)) or "none"
            raise NotFound(f"There is no subscription {number} here. This channel has: {existing}.")
    return [rows[number] for number in sorted(set(numbers))]


@cache
def _zones() -> dict[str, str]:
    """By their lower case. Of names without a region, some are no zones at all."""
    zones = {"utc": "UTC", "etc/utc": "UTC"}
    for zone in sorted(available_timezones()):
        if "/" in zone:
            zones.setdefault(zone.lower(), zone)
    return zones
