"""What a channel is subscribed to, how its posts went, and which papers it has had."""

from datetime import datetime
from zoneinfo import ZoneInfo

from bot.chat.button_ids import button
from bot.chat.cards import line, open_menu
from bot.chat.context import Context
from bot.chat.daily.subscribing import outlook
from bot.chat.daily.wording import day_label, describe, next_post, sentence
from bot.chat.paging import PAGE, page_start, turned
from bot.chat.reply import Block, Buttons, Reply, bold, code, note, paragraph, say
from bot.chat.request import Request
from bot.intents.actions import History, Status
from bot.intents.conversation import Stage
from bot.intents.schedule import EXAMPLE
from bot.lists.votes import Tally, tallies
from bot.papers.record import Paper
from bot.store.deliveries import deliveries_by_id
from bot.store.picks import history_of
from bot.store.tables.posts_and_lists import (
    Delivery,
    DeliveryState,
    DuplicateCheck,
    Follow,
    NoSubscription,
    Pause,
    Subscription,
)
from bot.subscriptions.alerts import follows_in
from bot.subscriptions.subscriptions import last_deliveries, subscriptions_in

_OUTCOMES = {
    DeliveryState.SENT: "posted",
    DeliveryState.HELD: "held up by the pause",
    DeliveryState.UNCONFIRMED: "unconfirmed: it may have gone out, so I did not send it again",
    DeliveryState.MISSED: "missed",
    DeliveryState.REFUSED: "refused",
    DeliveryState.SKIPPED: "nothing to post",
}
# An unconfirmed post stays in the status for this many posts.
_RECENT = 7


def status(context: Context, request: Request, _wanted: Status) -> Reply:
    channel, snapshot, now = request.channel, context.library.snapshot(), context.clock()
    blocks: list[Block] = []
    with context.database.read() as session:
        for row in subscriptions_in(session, channel):
            recent = last_deliveries(session, channel, Delivery.number == row.number, limit=_RECENT)
            state = _pause(row) or f"Next post: {next_post(row, now)}."
            lines = [
                f"{describe(row)}.",
                f"{state} {outlook(session, snapshot, row, now)}.",
                *_lately(recent, now),
            ]
            blocks.append(paragraph(bold(f"{row.number}. "), "\n".join(lines)))
        if follows := follows_in(session, channel):
            lines = [f"{number}. {row.topics}" for number, row in enumerate(follows, 1)]
            lines += {pause: None for row in follows if (pause := _pause(row))}
            lines += _lately(
                last_deliveries(session, channel, Delivery.number == NoSubscription.ALERT, limit=_RECENT), now
            )
            blocks.append(paragraph(bold("Alerts for new papers\n"), "\n".join(lines)))
    if not blocks:
        return say("There is no subscription here. Try ", code(EXAMPLE))
    return Reply(tuple(blocks), conversation=request.conversation.then(Stage.SUBSCRIPTION))


def history(context: Context, request: Request, wanted: History) -> Reply:
    channel, snapshot = request.channel, context.library.snapshot()
    with context.database.read() as session:
        every = history_of(session, channel)
        first = page_start(wanted.start, len(every))
        picks = every[first : first + PAGE]
        deliveries = deliveries_by_id(session, channel, [pick.post for pick in picks])
        votes = tallies(session, snapshot, channel, (pick.paper_id for pick in picks))
    if not picks:
        return say("This channel has had no spotlight yet. ", code("/daily"), " shows today's.")
    papers = context.library.papers([pick.paper_id for pick in picks])
    blocks: list[Block] = [paragraph(bold("Spotlights in this channel"))]
    shown: dict[int, Paper] = {}
    for pick in picks:
        delivery = deliveries.get(pick.post)
        facts = [day_label(pick.day), _outcome(delivery, context.clock()) if delivery else "shown on request"]
        if paper := papers.get(pick.paper_id):
            if (tally := votes[pick.paper_id]) != Tally():
                facts.append(f"👍 {tally.up} 👎 {tally.down}")
            shown[len(shown) + first + 1] = paper
            blocks.append(line(len(shown) + first, paper, " · ".join(facts)))
        else:
            blocks.append(note(f"{pick.label} · {' · '.join(facts)} · no longer in the library"))
    if shown:
        blocks.append(open_menu(list(shown.values()), first + 1))
    if first + PAGE < len(every):
        blocks.append(Buttons((button("Earlier", "dailyhistory", first + PAGE),)))
    following = History(first + PAGE) if first + PAGE < len(every) else None
    ids = [*(pick.paper_id for pick in every[:first]), *(paper.id for paper in shown.values())]
    conversation = request.conversation.listing(Stage.LIST, ids, None, next_page=following)
    return turned(request, Reply(tuple(blocks), conversation=conversation))


def _pause(row: Subscription | Follow) -> str | None:
    if row.paused_by == Pause.PERSON:
        zone = ZoneInfo(row.zone if isinstance(row, Subscription) else "UTC")
        end = day_label(row.paused_until.astimezone(zone)) if row.paused_until else "/daily resume"
        return f"Paused until {end}."
    return (
        f"Paused, as {(row.problem or '').rstrip('.')}. Once that is mended: /daily resume."
        if row.paused_by
        else None
    )


def _lately(recent: list[Delivery], now: datetime) -> list[str]:
    """The last delivery, and any before it that are unconfirmed."""
    told = recent[:1] + [delivery for delivery in recent[1:] if delivery.state == DeliveryState.UNCONFIRMED]
    return [
        sentence(f"{day_label(row.day)}: {_outcome(row, now)}" + (f" ({row.problem})" if row.problem else ""))
        for row in told
    ]


def _outcome(delivery: Delivery, now: datetime) -> str:
    if delivery.state in (DeliveryState.OPEN, DeliveryState.HELD) and delivery.expires_at <= now:
        return _OUTCOMES[
            DeliveryState.UNCONFIRMED if delivery.doubt == DuplicateCheck.REQUIRED else DeliveryState.MISSED
        ]
    if delivery.state == DeliveryState.OPEN:
        return "checking whether it went out" if delivery.doubt == DuplicateCheck.REQUIRED else "on its way"
    return _OUTCOMES[DeliveryState(delivery.state)]
