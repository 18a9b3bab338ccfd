"""The spotlight as a message, and the votes on it."""

from collections.abc import Sequence
from dataclasses import replace

from bot.chat.button_ids import button
from bot.chat.cards import MOST_CARDS, card, line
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
from bot.papers.record import Paper
from bot.tools.actor import Actor
from bot.tools.spotlights import (
    NoPaperLeft,
    PickedPaper,
    Spotlight,
    rate_paper,
    spotlight_with,
    todays_papers,
)
from bot.tools.subscription_status import SubscriptionInfo

# Marks the post's id in a copy that someone asked for, which must not pass for the delivery in history.
_COPY = "copy"
# Of buttons, in one message. Each paper takes one.
_ROWS = 5


def today(actor: Actor, request: Request, _intent: Today) -> Reply:
    try:
        spotlight = todays_papers(actor)
    except NoPaperLeft as refusal:
        if refusal.is_library_empty:
            raise PaperbotError(f"{refusal} Load papers with paperbot ingest.") from refusal
        raise PaperbotError(f"{refusal} Load more with paperbot ingest.") from refusal
    return spotlight_post(spotlight, _COPY + spotlight.post_id, shareable=_is_private(request))


def spotlight_post(spotlight: Spotlight, mark: str, *, shareable: bool = False) -> Reply:
    """Every vote button carries `mark`, by which the post is found again."""
    title = "Today's spotlight"
    if spotlight.from_queue:
        title = "Up next for the reading group"
    blocks: list[Block] = [paragraph(bold(title), f" · {day_label(spotlight.day)}")]
    for number, pick in enumerate(spotlight.picks, 1):
        buttons = _buttons(pick, mark, spotlight.from_queue, shareable)
        if len(spotlight.picks) <= MOST_CARDS:
            blocks += [card(pick.paper, _idea_and_result(pick)), Buttons(buttons)]
        else:
            numbered = tuple(replace(plain, label=f"{number} · {plain.label}") for plain in buttons)
            blocks += [line(number, pick.paper, pick.takeaway), Buttons(numbered)]
        blocks.append(note(f"Why this one: {pick.reason}", *_related(pick.related)))
    ids = [pick.paper.id for pick in spotlight.picks]
    if len(ids) == 1:
        blocks.append(Buttons((button("Summary", "summary", ids[0]),)))
    elif len(ids) < _ROWS:
        summaries = (button(f"{n} · Summary", "summary", paper_id) for n, paper_id in enumerate(ids, 1))
        blocks.append(Buttons(tuple(summaries)))
    if spotlight.sample_caveat and not mark.startswith(_COPY):
        blocks.append(note(spotlight.sample_caveat))
    return Reply(tuple(blocks), conversation=Conversation().listing(Stage.PICK, ids, None))


def ran_out_post(subscription: SubscriptionInfo, delivery_id: str) -> Reply:
    buttons = []
    if subscription.from_queue:
        words = "The reading queue is empty. Nominate a paper from its Abstract, or with /daily nominate."
    elif not subscription.label:
        words = "I have no paper left that this channel hasn't had. Posts go on when more are loaded."
    else:
        words = (
            f"I have no paper left on “{subscription.label}”. Shall I widen it? "
            "If not, posts go on when papers that fit are loaded."
        )
        if not subscription.widened and (subscription.topics.names or subscription.topics.like):
            buttons.append(button("Widen to nearby papers", "dailywiden", delivery_id, "near", primary=True))
        buttons.append(button("Use the whole library", "dailywiden", delivery_id, "all"))
    buttons.append(button("Status", "dailystatus", delivery_id))
    footer = note(f"Subscription {subscription.number}. I say this only once.")
    return Reply((paragraph(words), Buttons(tuple(buttons)), footer))


def rate(actor: Actor, request: Request, intent: RatePaper) -> Reply:
    paper = paper_of(actor, request.conversation, intent.paper)
    rating = rate_paper(actor, paper.id, intent.value)
    noted = say(f"Noted. “{paper.label}” has 👍 {rating.votes.up} and 👎 {rating.votes.down} here.")
    if not intent.post:
        return replace(noted, undo=(RatePaper(ById(paper.id), rating.earlier_value),))
    spotlight = spotlight_with(actor, intent.post.removeprefix(_COPY), paper.id)
    if spotlight is None:
        return noted
    redrawn = spotlight_post(spotlight, intent.post, shareable=_is_private(request))
    return replace(redrawn, placement=Placement.REPLACE)


def _idea_and_result(pick: PickedPaper) -> Text:
    if pick.main_result:
        return text(pick.takeaway or "", f"\n{pick.main_result}")
    return text(pick.takeaway or "")


def _is_private(request: Request) -> bool:
    return not request.channel.direct and (request.kind is Kind.COMMAND or request.on_private_message)


def _buttons(pick: PickedPaper, mark: str, from_queue: bool, shareable: bool) -> tuple[Button, ...]:
    paper_id = pick.paper.id
    if from_queue:
        last = button("Discussed", "queuedone", paper_id)
    elif shareable:
        last = button("Share", "share", paper_id)
    else:
        last = button("Ask", "ask", paper_id)
    return (
        button(f"👍 {pick.votes.up}", "vote", mark, paper_id, "up"),
        button(f"👎 {pick.votes.down}", "vote", mark, paper_id, "down"),
        button("Save", "save", paper_id),
        button("Abstract", "abstract", paper_id),
        last,
    )


def _related(papers: Sequence[Paper]) -> list[str | Span]:
    parts: list[str | Span] = []
    separator = "\nRelated: "
    for paper in papers:
        parts += [separator, Span(paper.label, italic=True, url=paper.url)]
        separator = " · "
    return parts
