"""Checks before a channel's posts are changed: who may, whether the bot can post, and which one is meant."""

from collections.abc import Sequence
from typing import TypeVar

from bot.chat.daily.wording import describe
from bot.chat.request import Request
from bot.errors import PaperbotError
from bot.intents.schedule import EXAMPLE
from bot.intents.time_zones import zone_named
from bot.papers.terms import terms
from bot.store.tables.posts_and_lists import Follow, Subscription

Row = TypeVar("Row", Subscription, Follow)


def may_manage(request: Request) -> bool:
    return request.channel.direct or request.lookups.may_manage_channel()


def require_manager(request: Request) -> None:
    if not may_manage(request):
        raise PaperbotError(
            "Changing this channel's posts needs the Manage Channels permission. "
            "In a DM with me you can have your own."
        )


def require_posting(request: Request) -> None:
    if problem := request.lookups.posting_problem():
        raise PaperbotError(f"I cannot post here, so nothing was changed: {problem.rstrip('.')}.")


def own_zone(request: Request) -> str | None:
    """That of the person who asks, where the platform tells."""
    return zone_named(request.lookups.timezone() or "")


def on_topics(rows: Sequence[Row], topics: str) -> list[Row]:
    """Those that have these very topics, or else all these words. No topics mean all rows."""
    same = [row for row in rows if topics and row.topics.lower() == topics.lower()]
    return same or [row for row in rows if set(terms(topics)) <= set(terms(row.topics))]


def numbered(subscriptions: Sequence[Subscription], number: int | None, example: str) -> Subscription:
    """The one with this number, or the only one. `example` has {} for a number."""
    if not subscriptions:
        raise PaperbotError(f"There is no subscription here. Try {EXAMPLE}")
    meant = [row for row in subscriptions if number in (None, row.number)]
    if len(meant) == 1:
        return meant[0]
    listed = "\n".join(f"{row.number}. {describe(row)}" for row in subscriptions)
    problem = "Which one?" if meant else f"There is no subscription {number} here."
    raise PaperbotError(f"{problem} Try /daily {example.format(subscriptions[-1].number)}\n{listed}")
