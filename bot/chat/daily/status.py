"""What a channel is subscribed to, how its posts went, and which papers it has had."""

from datetime import datetime

from bot.chat.button_ids import button
from bot.chat.cards import line, open_menu
from bot.chat.daily.wording import day_label, describe, next_post, supply
from bot.chat.paging import PAGE, page_start, turned
from bot.chat.reply import Block, Buttons, Reply, bold, code, note, paragraph, say
from bot.chat.request import Request
from bot.intents.actions import History, Status
from bot.intents.conversation import Stage
from bot.intents.schedule import EXAMPLE
from bot.papers.record import Paper
from bot.tools.actor import Actor
from bot.tools.spotlights import PastPick, past_pick_ids, past_picks
from bot.tools.subscription_status import (
    ChannelStatus,
    PauseInfo,
    PostOutcome,
    PostReport,
    SubscriptionStatus,
    list_subscriptions,
)

_OUTCOMES = {
    PostOutcome.POSTED: "posted",
    PostOutcome.ON_ITS_WAY: "on its way",
    PostOutcome.CHECKING: "checking whether it went out",
    PostOutcome.HELD: "held up by the pause",
    PostOutcome.UNCONFIRMED: "unconfirmed: it may have gone out, so I did not send it again",
    PostOutcome.MISSED: "missed",
    PostOutcome.REFUSED: "refused",
    PostOutcome.NOTHING_TO_POST: "nothing to post",
}


def status(actor: Actor, request: Request, _intent: Status) -> Reply:
    channel = list_subscriptions(actor)
    blocks = [_subscription(entry, actor.now) for entry in channel.subscriptions]
    if channel.alerts:
        blocks.append(_alerts(channel))
    if not blocks:
        return say("There is no subscription here. Try ", code(EXAMPLE))
    return Reply(tuple(blocks), conversation=request.conversation.then(Stage.SUBSCRIPTION))


def history(actor: Actor, request: Request, intent: History) -> Reply:
    all_ids = past_pick_ids(actor)
    start = page_start(intent.start, len(all_ids))
    end = start + PAGE
    picks = past_picks(actor, start, PAGE)
    if not picks:
        return say("This channel has had no spotlight yet. ", code("/daily"), " shows today's.")
    blocks: list[Block] = [paragraph(bold("Spotlights in this channel"))]
    shown: list[Paper] = []
    for pick in picks:
        if pick.paper:
            shown.append(pick.paper)
            blocks.append(line(start + len(shown), pick.paper, _facts(pick)))
        else:
            blocks.append(note(f"{pick.label} · {_facts(pick)} · no longer in the library"))
    if shown:
        blocks.append(open_menu(shown, start + 1))
    next_page = None
    if end < len(all_ids):
        blocks.append(Buttons((button("Earlier", "dailyhistory", end),)))
        next_page = History(end)
    ids = all_ids[:start] + [paper.id for paper in shown]
    conversation = request.conversation.listing(Stage.LIST, ids, None, next_page=next_page)
    return turned(request, Reply(tuple(blocks), conversation=conversation))


def _subscription(status: SubscriptionStatus, now: datetime) -> Block:
    subscription = status.subscription
    if subscription.pause:
        state = _pause(subscription.pause)
    else:
        state = f"Next post: {next_post(subscription, now)}."
    lines = [f"{describe(subscription)}.", f"{state} {supply(status)}."]
    lines += map(_report, status.recent_posts)
    return paragraph(bold(f"{subscription.number}. "), "\n".join(lines))


def _alerts(channel: ChannelStatus) -> Block:
    lines = [f"{number}. {alert.label}" for number, alert in enumerate(channel.alerts, 1)]
    for alert in channel.alerts:
        if alert.pause and _pause(alert.pause) not in lines:
            lines.append(_pause(alert.pause))
    lines += map(_report, channel.recent_alerts)
    return paragraph(bold("Alerts for new papers\n"), "\n".join(lines))


def _pause(pause: PauseInfo) -> str:
    if not pause.by_person:
        problem = (pause.problem or "").rstrip(".")
        return f"Paused, as {problem}. Once that is mended: /daily resume."
    if pause.until:
        return f"Paused until {day_label(pause.until)}."
    return "Paused until /daily resume."


def _report(post: PostReport) -> str:
    words = f"{day_label(post.day)}: {_OUTCOMES[post.outcome]}"
    if post.problem:
        words += f" ({post.problem})"
    return f"{words}."


def _facts(pick: PastPick) -> str:
    facts = [day_label(pick.day)]
    if pick.outcome:
        facts.append(_OUTCOMES[pick.outcome])
    else:
        facts.append("shown on request")
    if pick.paper and (pick.votes.up or pick.votes.down):
        facts.append(f"👍 {pick.votes.up} 👎 {pick.votes.down}")
    return " · ".join(facts)
