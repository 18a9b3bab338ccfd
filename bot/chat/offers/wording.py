"""Says what has changed since an action was offered."""

from collections.abc import Sequence
from zoneinfo import ZoneInfo

from bot.chat.cards import count
from bot.chat.daily.wording import day_label, describe
from bot.chat.offers.state import PAPER_AREAS, StateChange, StateKind
from bot.chat.reply import Block, bold, paragraph
from bot.lists.queue import QueueEntry
from bot.search.library import Papers
from bot.store.tables.chat import WorkspaceRules
from bot.store.tables.posts_and_lists import Follow, Pause, Subscription
from bot.tools.subscription_status import subscription_info

_MOST_TOLD = 8
_OWN_DATA = {
    "saved": "saved papers",
    "interests": "interests",
    "votes": "votes",
    "added": "added papers",
    "subscriptions": "DM subscriptions",
    "follows": "DM alerts",
    "nominations": "DM queue items",
}


def what_changed(changes: Sequence[StateChange], library: Papers) -> tuple[Block, ...]:
    """A paper is named only if `library` has it, so that no title reaches those who may not see it."""
    lines = [_line(change, library) for change in changes[:_MOST_TOLD]]
    if len(changes) > _MOST_TOLD:
        lines.append(f"There are {len(changes)} changes in all.")
    return (
        paragraph(bold("Things have changed since I offered that, so I changed nothing.")),
        paragraph("\n".join(lines)),
        paragraph("If you still want it, ask me again."),
    )


def _line(change: StateChange, library: Papers) -> str:
    if change.area in PAPER_AREAS:
        paper = library.paper(change.name)
        name = f"“{paper.label}”" if paper else "A paper"
        return f"{name} {_of_paper(change)}."
    match change.area:
        case StateKind.SUBSCRIPTIONS:
            return _subscription(change)
        case StateKind.FOLLOWS if change.value is None:
            return f"“{change.name}” is no longer followed."
        case StateKind.FOLLOWS:
            return f"“{change.value.topics}” is followed{_pause(change.value, 'UTC')}."
        case StateKind.INTERESTS if change.value is None:
            return f"“{change.name}” is not among your interests."
        case StateKind.INTERESTS:
            return f"“{change.value}” is among your interests."
        case StateKind.SETTINGS:
            return _setting(change.name, change.value)
    return f"Your {_OWN_DATA[change.name]} have changed: you have {change.value:,} now."


def _subscription(change: StateChange) -> str:
    row = change.value
    if row is None:
        return f"Subscription {change.name} has ended."
    verb = "is new:" if change.is_new else "is now"
    return f"Subscription {change.name} {verb} {describe(subscription_info(row))}{_pause(row, row.zone)}."


def _pause(row: Subscription | Follow, zone: str) -> str:
    if row.paused_by != Pause.PERSON:
        return ""
    if row.paused_until is None:
        return ", and paused"
    return f", and paused until {day_label(row.paused_until.astimezone(ZoneInfo(zone)))}"


def _of_paper(change: StateChange) -> str:
    match change.area:
        case StateKind.SAVED if change.value is None:
            return "is not on your reading list"
        case StateKind.SAVED:
            return "is on your reading list"
        case StateKind.RATINGS:
            return {1: "has your 👍", -1: "has your 👎", None: "has no vote of yours"}[change.value]
        case StateKind.ADDED_PAPERS if change.value is None:
            return "has been removed"
        case StateKind.ADDED_PAPERS:
            return "has other files or links than it had"
    return _in_queue(change.value)


def _in_queue(entry: QueueEntry | None) -> str:
    if entry is None:
        return "is not in the queue"
    if entry.discussed_at:
        return "is marked as discussed"
    return f"is in the queue, with {count(len(entry.voters), 'vote')} now"


def _setting(name: str, rules: WorkspaceRules) -> str:
    match name:
        case "channels" if rules.channels:
            return f"I answer in {count(len(rules.channels), 'chosen channel')}."
        case "channels":
            return "I answer in all channels."
        case "private_only" if rules.private_only:
            return "Replies are private only."
        case "private_only":
            return "Mentions and shares are public."
    if rules.cooldown_seconds:
        return f"The cooldown is {count(rules.cooldown_seconds, 'second')}."
    return "The cooldown is off."
