"""Which of a channel's subscriptions or alerts a number or some words mean."""

from collections.abc import Sequence
from typing import TypeVar

from bot.chat.daily.wording import numbered_lines
from bot.errors import PaperbotError
from bot.intents.schedule import EXAMPLE
from bot.papers.terms import terms
from bot.tools.subscription_status import AlertInfo, SubscriptionInfo

Info = TypeVar("Info", SubscriptionInfo, AlertInfo)


def on_topics(candidates: Sequence[Info], words: str) -> list[Info]:
    """Those that have these very topics, or else all these words. No words mean all of them."""
    exact = []
    loose = []
    for candidate in candidates:
        description = candidate.topics.describe()
        if words and words.lower() in (candidate.label.lower(), description.lower()):
            exact.append(candidate)
        if set(terms(words)) <= set(terms(f"{candidate.label} {description}")):
            loose.append(candidate)
    return exact or loose


def numbered(subscriptions: Sequence[SubscriptionInfo], number: int | None, example: str) -> SubscriptionInfo:
    """The one with this number, or the only one. `example` has {} for a number."""
    if not subscriptions:
        raise PaperbotError(f"There is no subscription here. Try {EXAMPLE}")
    if number is None and len(subscriptions) == 1:
        return subscriptions[0]
    for subscription in subscriptions:
        if subscription.number == number:
            return subscription
    problem = f"There is no subscription {number} here."
    if number is None:
        problem = "Which one?"
    command = example.format(subscriptions[-1].number)
    raise PaperbotError(f"{problem} Try /daily {command}\n{numbered_lines(subscriptions)}")
