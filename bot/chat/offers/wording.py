"""Says what has changed since an action was offered."""

from collections.abc import Sequence

from bot.chat.cards import count
from bot.chat.daily.wording import day_label, describe
from bot.chat.reply import Block, bold, paragraph
from bot.tools.actor import Actor
from bot.tools.offer_state import KINDS_BY_PAPER, StateChange, StateKind, visible_title
from bot.tools.queue import QueuedPaper
from bot.tools.subscription_status import PauseInfo
from bot.tools.workspace_settings import WorkspaceSettings

_MOST_LISTED = 8
_RATINGS = {1: "has your 👍", -1: "has your 👎", None: "has no vote of yours"}
_OWN_DATA = {
    "saved": "saved papers",
    "interests": "interests",
    "votes": "votes",
    "added": "added papers",
    "subscriptions": "DM subscriptions",
    "follows": "DM alerts",
    "nominations": "DM queue items",
}


def what_changed(actor: Actor, changes: Sequence[StateChange]) -> tuple[Block, ...]:
    """A paper is named only if the actor sees it, so that no title reaches those who may not see it."""
    lines = [_line(actor, change) for change in changes[:_MOST_LISTED]]
    if len(changes) > _MOST_LISTED:
        lines.append(f"There are {len(changes)} changes in all.")
    return (
        paragraph(bold("Things have changed since I offered that, so I changed nothing.")),
        paragraph("\n".join(lines)),
        paragraph("If you still want it, ask me again."),
    )


def _line(actor: Actor, change: StateChange) -> str:
    if change.kind in KINDS_BY_PAPER:
        title = visible_title(actor, change.name)
        if title is None:
            return f"A paper {_of_paper(change)}."
        return f"“{title}” {_of_paper(change)}."
    match change.kind:
        case StateKind.SUBSCRIPTIONS:
            return _subscription(change)
        case StateKind.FOLLOWS if change.value is None:
            return f"“{change.name}” is no longer followed."
        case StateKind.FOLLOWS:
            return f"“{change.value.label}” is followed{_pause(change.value.pause)}."
        case StateKind.INTERESTS if change.value is None:
            return f"“{change.name}” is not among your interests."
        case StateKind.INTERESTS:
            return f"“{change.value}” is among your interests."
        case StateKind.SETTINGS:
            return _setting(change.name, change.value)
    return f"Your {_OWN_DATA[change.name]} have changed: you have {change.value:,} now."


def _subscription(change: StateChange) -> str:
    subscription = change.value
    if subscription is None:
        return f"Subscription {change.name} has ended."
    description = f"{describe(subscription)}{_pause(subscription.pause)}"
    if change.is_new:
        return f"Subscription {change.name} is new: {description}."
    return f"Subscription {change.name} is now {description}."


def _pause(pause: PauseInfo | None) -> str:
    if pause is None or not pause.by_person:
        return ""
    if pause.until is None:
        return ", and paused"
    return f", and paused until {day_label(pause.until)}"


def _of_paper(change: StateChange) -> str:
    match change.kind:
        case StateKind.SAVED if change.value is None:
            return "is not on your reading list"
        case StateKind.SAVED:
            return "is on your reading list"
        case StateKind.RATINGS:
            return _RATINGS[change.value]
        case StateKind.ADDED_PAPERS if change.value is None:
            return "has been removed"
        case StateKind.ADDED_PAPERS:
            return "has other files or links than it had"
    return _in_queue(change.value)


def _in_queue(entry: QueuedPaper | None) -> str:
    if entry is None:
        return "is not in the queue"
    if entry.discussed_on:
        return "is marked as discussed"
    return f"is in the queue, with {count(entry.votes, 'vote')} now"


def _setting(name: str, settings: WorkspaceSettings) -> str:
    match name:
        case "channels" if settings.channels:
            return f"I answer in {count(len(settings.channels), 'chosen channel')}."
        case "channels":
            return "I answer in all channels."
        case "private_only" if settings.private_only:
            return "Replies are private only."
        case "private_only":
            return "Mentions and shares are public."
    if settings.cooldown_seconds:
        return f"The cooldown is {count(settings.cooldown_seconds, 'second')}."
    return "The cooldown is off."
