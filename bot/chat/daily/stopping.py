"""Pausing, resuming and ending subscriptions and alerts from chat."""

from collections.abc import Sequence
from datetime import date

from bot.chat.clarification import choose, confirm
from bot.chat.daily.following import EXAMPLES
from bot.chat.daily.selection import numbered, on_topics
from bot.chat.daily.subscribing import restoring
from bot.chat.daily.wording import describe, numbered_lines, whats_coming
from bot.chat.reply import Block, Reply, bold, code, note, paragraph, say
from bot.chat.request import Kind, Request
from bot.errors import PaperbotError
from bot.intents.actions import (
    FollowTopics,
    Mode,
    PausePosts,
    ResumePosts,
    StopAll,
    Unfollow,
    Unsubscribe,
    Which,
)
from bot.intents.conversation import Stage
from bot.intents.intent import Intent
from bot.tools import alerts as alert_tools
from bot.tools import subscriptions as subscription_tools
from bot.tools.actor import Actor
from bot.tools.channel_access import require_manager
from bot.tools.pausing import pause_posts, resume_posts
from bot.tools.subscription_status import AlertInfo, SubscriptionInfo, current_alerts, current_subscriptions


def pause(actor: Actor, request: Request, intent: PausePosts) -> Reply:
    """Without a number or a topic, everything here, alerts included."""
    numbers, with_alerts = _select(actor, intent.which, "pause")
    change = pause_posts(actor, numbers, with_alerts, intent.until)
    paused = list(map(describe, change.before))
    if change.alerts_were_meant:
        paused.append("alerts")
    heading = "Paused: "
    if intent.until:
        heading = f"Paused until {intent.until:%A} {intent.until.day} {intent.until:%B %Y}: "
    blocks = [paragraph(bold(heading), "; ".join(paused), ". To go on: ", code("/daily resume"))]
    if intent.unread_end:
        blocks.append(note(f"I can't make a date of “{intent.unread_end}”, so this lasts until you resume."))
    were_running = [subscription for subscription in change.before if not subscription.pause]
    if len(were_running) == len(change.before):
        undo = [ResumePosts(intent.which)]
    else:
        undo = [ResumePosts(Which(subscription.number)) for subscription in were_running]
    conversation = request.conversation.then(Stage.SUBSCRIPTION)
    return Reply(tuple(blocks), conversation=conversation, undo=tuple(undo))


def resume(actor: Actor, request: Request, intent: ResumePosts) -> Reply:
    numbers, with_alerts = _select(actor, intent.which, "resume")
    change = resume_posts(actor, numbers, with_alerts)
    pause_ends = {}
    for subscription in change.before:
        if subscription.pause:
            pause_ends[subscription.number] = subscription.pause.until
    blocks = []
    for status in change.subscriptions:
        heading = "Running already: "
        if status.subscription.number in pause_ends:
            heading = "Resumed: "
        coming = whats_coming(status, actor.now)
        blocks.append(paragraph(bold(heading), f"{describe(status.subscription)}.\n{coming}"))
    if change.alerts_were_meant:
        blocks.append(paragraph("Alerts are on."))
    undo = _pausing_again(intent.which, pause_ends, were_all_paused=len(pause_ends) == len(change.before))
    return Reply(tuple(blocks), conversation=request.conversation.then(Stage.SUBSCRIPTION), undo=undo)


def unsubscribe(actor: Actor, request: Request, intent: Unsubscribe) -> Reply:
    subscriptions, alerts = _changeable(actor)
    which = intent.which
    is_plain_words = request.kind is not Kind.COMMAND or request.command == "paper"
    names_nothing = which == Which()
    matching = on_topics(subscriptions, which.topics)
    has_just_followed = request.conversation.stage is Stage.FOLLOW and names_nothing
    # People don't tell alerts from posts.
    if is_plain_words and alerts and which.number is None and (has_just_followed or not matching):
        return unfollow(actor, request, Unfollow(which))
    if which.everything and subscriptions:
        return _end(actor, request, subscriptions, [])
    if which.number is not None:
        matching = _with_number(matching, which.number)
    if names_nothing and is_plain_words:
        matching = _with_number(subscriptions, request.conversation.subscription) or matching
    if len(matching) > 1 and is_plain_words:
        return _ask_which(actor, request, matching)
    if which.topics and subscriptions and not matching:
        raise _none_on(which.topics)
    if len(matching) != 1:
        matching = [numbered(subscriptions, which.number, "unsubscribe {}, or /daily unsubscribe all")]
    return _end(actor, request, matching, [])


def unfollow(actor: Actor, request: Request, intent: Unfollow) -> Reply:
    subscriptions, alerts = _changeable(actor)
    which = intent.which
    matching = on_topics(alerts, which.topics)
    posts = on_topics(subscriptions, which.topics)
    if not matching and request.kind is Kind.MESSAGE and len(posts) == 1:
        return _end(actor, request, posts, [])
    if not alerts:
        raise PaperbotError(f"This channel follows nothing. Try {EXAMPLES}")
    if which.number is not None:
        matching = alerts[which.number - 1 : which.number]
    elif which == Which():
        matching = [alert for alert in alerts if alert.label == request.conversation.follow] or matching
    if len(matching) != 1 and not which.everything:
        listed = "\n".join(f"{number}. {alert.label}" for number, alert in enumerate(alerts, 1))
        raise PaperbotError(f"Which one? Try /daily unfollow 1, or /daily unfollow all\n{listed}")
    return _end(actor, request, [], matching)


def stop_all(actor: Actor, request: Request, intent: StopAll) -> Reply:
    subscriptions, alerts = _changeable(actor)
    if not subscriptions and not alerts:
        return say("There are no subscriptions or alerts here, so there is nothing to stop.")
    if intent.confirmed or len(subscriptions) + len(alerts) == 1:
        return _end(actor, request, subscriptions, alerts)
    listed = list(map(describe, subscriptions))
    listed += [f"alerts for {alert.label}" for alert in alerts]
    question = "Unsubscribe from all of this, and stop all alerts?"
    return confirm(actor, request, question, "; ".join(listed), "Stop everything", StopAll(confirmed=True))


def _end(
    actor: Actor, request: Request, subscriptions: Sequence[SubscriptionInfo], alerts: Sequence[AlertInfo]
) -> Reply:
    labels = [alert.label for alert in alerts]
    if alerts:
        alert_tools.unfollow(actor, labels)
    blocks: list[Block] = []
    undo: list[Intent] = []
    stage = Stage.FOLLOW
    if subscriptions:
        result = subscription_tools.unsubscribe(actor, [ended.number for ended in subscriptions])
        blocks.append(_unsubscribed(result))
        undo += [restoring(ended, Mode.ADD) for ended in result.ended]
        stage = Stage.SUBSCRIPTION
    if alerts:
        hint = (". See the rest with ", code("/daily status"))
        blocks.append(paragraph(bold("No longer following: "), "; ".join(labels), *hint))
        undo.append(FollowTopics(tuple(alert.topics for alert in alerts)))
    conversation = request.conversation.then(stage, subscription=None)
    return Reply(tuple(blocks), conversation=conversation, undo=tuple(undo))


def _unsubscribed(result: subscription_tools.Unsubscribed) -> Block:
    ended = "; ".join(map(describe, result.ended))
    parts = (bold("Unsubscribed: "), ended, ". Posts stopped; history and votes are kept.")
    if result.alerts:
        return paragraph(*parts, " Alerts go on until ", code("/daily unfollow"), ".")
    return paragraph(*parts)


def _ask_which(actor: Actor, request: Request, subscriptions: Sequence[SubscriptionInfo]) -> Reply:
    choices: list[tuple[str, Intent]] = []
    for subscription in subscriptions:
        label = f"{subscription.number}. {subscription.label or subscription.time}"
        choices.append((label, Unsubscribe(Which(subscription.number))))
    choices.append(("All", StopAll()))
    return choose(actor, request, f"Which one should I stop?\n{numbered_lines(subscriptions)}", choices)


def _pausing_again(
    which: Which, pause_ends: dict[int, date | None], *, were_all_paused: bool
) -> tuple[PausePosts, ...]:
    days = set(pause_ends.values()) or {None}
    if were_all_paused and len(days) == 1:
        return (PausePosts(which, days.pop()),)
    return tuple(PausePosts(Which(number), until) for number, until in pause_ends.items())


def _changeable(actor: Actor) -> tuple[list[SubscriptionInfo], list[AlertInfo]]:
    """Someone who may not change them is not asked which one they mean."""
    require_manager(actor)
    return current_subscriptions(actor), current_alerts(actor)


def _select(actor: Actor, which: Which, command: str) -> tuple[list[int], bool]:
    """The numbers of the subscriptions to pause or resume, and whether alerts are meant too."""
    subscriptions, alerts = _changeable(actor)
    if which.number is not None or not (subscriptions or alerts):
        return [numbered(subscriptions, which.number, f"{command} {{}}").number], False
    numbers = [subscription.number for subscription in on_topics(subscriptions, which.topics)]
    with_alerts = bool(on_topics(alerts, which.topics))
    if not numbers and not with_alerts:
        raise _none_on(which.topics)
    return numbers, with_alerts


def _with_number(subscriptions: Sequence[SubscriptionInfo], number: int | None) -> list[SubscriptionInfo]:
    return [subscription for subscription in subscriptions if subscription.number == number]


def _none_on(topics: str) -> PaperbotError:
    return PaperbotError(f"There is no subscription on “{topics}” here. /daily status lists them.")
