"""The spotlight as a message, and the votes on it."""

from collections.abc import Sequence
from dataclasses import replace
from zoneinfo import ZoneInfo

from bot.answers.summaries import main_result
from bot.chat.button_ids import button
from bot.chat.cards import MOST_CARDS, card, line
from bot.chat.context import Context
from bot.chat.daily.access import own_zone
from bot.chat.daily.wording import day_label
from bot.chat.paper_references import paper_of
from bot.chat.reply import (
    Block,
    Button,
    Buttons,
    Placement,
    Reply,
    Span,
    Text,
    bold,
    note,
    paragraph,
    say,
    text,
)
from bot.chat.request import Kind, Request
from bot.errors import PaperbotError
from bot.intents.actions import RatePaper, Today
from bot.intents.conversation import Conversation, Stage
from bot.intents.intent import ById
from bot.lists.votes import Tally, cast, tallies, votes_in
from bot.papers.record import Paper
from bot.search.snippets import takeaway
from bot.store.picks import picks_of, picks_today
from bot.store.scope import Channel
from bot.store.tables.posts_and_lists import NoSubscription, Pick, Subscription
from bot.subscriptions.schedule import Schedule
from bot.subscriptions.spotlight import Slot, asked_for_today, picks_for, unscheduled
from bot.subscriptions.subscriptions import subscriptions_in
from bot.subscriptions.topics import can_widen

# Marks the post's id in a copy that someone asked for, which must not pass for the delivery in history.
_COPY = "copy"
# Of buttons, in one message. Each paper takes one.
_ROWS = 5


def today(context: Context, request: Request, _wanted: Today) -> Reply:
    for slot in _slots_today(context, request):
        if picks := picks_for(context.database, context.library, slot, context.clock()):
            mark, shareable = _COPY + slot.post, _is_private(request)
            return spotlight_post(context, request.channel, picks, mark, shareable=shareable)
    if len(context.library.snapshot().catalogue):
        raise PaperbotError(
            "This channel has had every paper in the library. Load more with paperbot ingest."
        )
    raise PaperbotError("The library is empty. Load papers with paperbot ingest.")


def spotlight_post(
    context: Context, channel: Channel, picks: Sequence[Pick], mark: str, *, shareable: bool = False
) -> Reply:
    """Every vote button carries `mark`, by which the post is found again."""
    snapshot = context.library.snapshot()
    papers = context.library.papers([i for pick in picks for i in (pick.paper_id, *pick.related)])
    shown = {paper.id: pick for pick in picks if (paper := papers.get(pick.paper_id))}
    if not shown:
        raise PaperbotError("That paper is no longer in the library.")
    with context.database.read() as session:
        votes = tallies(session, snapshot, channel, shown)
    title = "Up next for the reading group" if picks[0].once is None else "Today's spotlight"
    blocks: list[Block] = [paragraph(bold(title), f" · {day_label(picks[0].day)}")]
    for number, (paper_id, pick) in enumerate(shown.items(), 1):
        paper = papers[pick.paper_id]
        buttons = _buttons(paper, votes[paper_id], mark, pick, shareable)
        related = {papers[i].id: papers[i] for i in pick.related if i in papers and papers[i].id != paper_id}
        why = note(f"Why this one: {pick.reason}", *_related(list(related.values())))
        if len(shown) <= MOST_CARDS:
            blocks += [card(paper, _idea_and_result(paper)), Buttons(buttons), why]
        else:
            numbered = tuple(replace(own, label=f"{number} · {own.label}") for own in buttons)
            blocks += [line(number, paper, takeaway(paper)), Buttons(numbered), why]
    if len(shown) == 1:
        blocks.append(Buttons((button("Summary", "summary", *shown),)))
    elif len(shown) < _ROWS:
        summaries = (button(f"{n} · Summary", "summary", paper_id) for n, paper_id in enumerate(shown, 1))
        blocks.append(Buttons(tuple(summaries)))
    if snapshot.is_sample and snapshot.caveat and not mark.startswith(_COPY):
        blocks.append(note(snapshot.caveat))
    return Reply(tuple(blocks), conversation=Conversation().listing(Stage.PICK, shown, None))


def ran_out_post(context: Context, subscription: Subscription, delivery_id: str) -> Reply:
    number, offers = subscription.number, []
    if subscription.from_queue:
        words = "The reading queue is empty. Nominate a paper from its Abstract, or with /daily nominate."
    elif not subscription.topics:
        words = "I have no paper left that this channel hasn't had. Posts go on when more are loaded."
    else:
        words = (
            f"I have no paper left on “{subscription.topics}”. Shall I widen it? "
            "If not, posts go on when papers that fit are loaded."
        )
        if not subscription.widened and can_widen(context.library.snapshot(), subscription.topics):
            offers.append(button("Widen to nearby papers", "dailywiden", delivery_id, "near", primary=True))
        offers.append(button("Use the whole library", "dailywiden", delivery_id, "all"))
    status = button("Status", "dailystatus", delivery_id)
    return Reply(
        (paragraph(words), Buttons((*offers, status)), note(f"Subscription {number}. I say this only once."))
    )


def rate(context: Context, request: Request, wanted: RatePaper) -> Reply:
    snapshot, channel, mark = context.library.snapshot(), request.channel, wanted.post
    paper = paper_of(snapshot, request.conversation, wanted.paper)
    with context.database.write(durable=False) as session:
        before = (
            0
            if mark
            else votes_in(session, snapshot, channel, "post", [paper.id])[paper.id].get(request.person.id, 0)
        )
        cast(session, snapshot, channel, "post", request.person, paper.id, wanted.value, context.clock())
        picks = picks_of(session, channel, mark.removeprefix(_COPY))
        tally = tallies(session, snapshot, channel, [paper.id])[paper.id]
    if paper.id not in [found.id for found in context.library.papers([p.paper_id for p in picks]).values()]:
        # There is no post on record in this channel to draw again.
        noted = say(f"Noted. “{paper.label}” has 👍 {tally.up} and 👎 {tally.down} here.")
        return noted if mark else replace(noted, undo=(RatePaper(ById(paper.id), before),))
    redrawn = spotlight_post(context, channel, picks, mark, shareable=_is_private(request))
    return replace(redrawn, placement=Placement.REPLACE)


def _idea_and_result(paper: Paper) -> Text:
    result = main_result(paper)
    return text(takeaway(paper) or "", f"\n{result}" if result else "")


def _is_private(request: Request) -> bool:
    return not request.channel.direct and (request.kind is Kind.COMMAND or request.on_private_message)


def _slots_today(context: Context, request: Request) -> list[Slot]:
    """In order of preference: the scheduled picks, else one on the channel's topics, else any."""
    channel, now = request.channel, context.clock()
    with context.database.read() as session:
        subscriptions = subscriptions_in(session, channel)
        made = {pick.post: pick for pick in picks_today(session, channel, now) if pick.number > 0}
        asked = asked_for_today(session, channel, now)
    zone = ZoneInfo(subscriptions[0].zone if subscriptions else own_zone(request) or "UTC")
    day = asked.day if asked else Schedule(zone).day_of(now)
    # The day's first post, so that later ones don't change the answer.
    subscriptions.sort(key=lambda row: (row.from_queue, Schedule.of(row).moment_on(day)))
    slots = [(row, Slot.of(row, Schedule.of(row).day_of(now))) for row in subscriptions]
    scheduled = [slot for row, slot in slots if slot.post in made or _is_coming(row, slot)]
    # Those of a subscription that has ended or moved since.
    earlier = [Slot(channel, pick.number, pick.day, zone) for pick in made.values()]
    on_topics = [replace(unscheduled(slot), day=day) for row, slot in slots if not row.from_queue]
    return [*scheduled, *earlier, *on_topics, Slot(channel, NoSubscription.ON_REQUEST, day, zone)]


def _is_coming(subscription: Subscription, slot: Slot) -> bool:
    """The queue's top is settled only when its post is due."""
    is_today = Schedule.of(subscription).day_of(subscription.next_at) == slot.day
    return is_today and not subscription.paused_by and not subscription.from_queue


def _buttons(paper: Paper, tally: Tally, mark: str, pick: Pick, shareable: bool) -> tuple[Button, ...]:
    if pick.once is None:
        last = button("Discussed", "queuedone", paper.id)
    else:
        last = button("Share", "share", paper.id) if shareable else button("Ask", "ask", paper.id)
    return (
        button(f"👍 {tally.up}", "vote", mark, paper.id, "up"),
        button(f"👎 {tally.down}", "vote", mark, paper.id, "down"),
        button("Save", "save", paper.id),
        button("Abstract", "abstract", paper.id),
        last,
    )


def _related(papers: Sequence[Paper]) -> list[str | Span]:
    parts: list[str | Span] = []
    for paper in papers:
        parts += [" · " if parts else "\nRelated: ", Span(paper.label, italic=True, url=paper.url)]
    return parts
