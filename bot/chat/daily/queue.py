"""The reading group's queue in chat."""

from collections.abc import Sequence
from dataclasses import replace

from bot.chat.button_ids import button
from bot.chat.cards import count, line, open_menu
from bot.chat.clarification import confirm
from bot.chat.daily.wording import day_label
from bot.chat.paging import PAGE, page_start, turned
from bot.chat.paper_references import papers_of
from bot.chat.reply import Block, Button, Buttons, Menu, Reply, bold, code, note, paragraph
from bot.chat.request import Request
from bot.errors import PaperbotError
from bot.intents.actions import DropFromQueue, MarkDiscussed, Nominate, QueueVote, ShowDiscussed, ShowQueue
from bot.intents.conversation import Stage
from bot.intents.intent import ById, Intent, PaperRef, Pointer, Pointing
from bot.papers.record import Paper
from bot.tools.actor import Actor
from bot.tools.queue import (
    QueueAction,
    QueuedPaper,
    nominate_papers,
    update_queue,
    votes_lost_by_dropping,
    whole_queue,
)


def show(actor: Actor, request: Request, intent: ShowQueue) -> Reply:
    return turned(request, _page(actor, request, intent.start))


def nominate(actor: Actor, request: Request, intent: Nominate) -> Reply:
    papers = _papers(actor, request, intent.papers)
    update = nominate_papers(actor, [paper.id for paper in papers])
    undo: list[Intent] = []
    for paper in papers:
        before = update.before.get(paper.id)
        if before is None or before.discussed_on:
            undo.append(DropFromQueue((ById(paper.id),)))
        elif not before.has_your_vote:
            undo.append(QueueVote(ById(paper.id), is_for=False))
    news = [f"“{paper.label}” is in the queue, with your vote." for paper in papers]
    return _done(actor, request, papers, intent.start, news, undo)


def vote(actor: Actor, request: Request, intent: QueueVote) -> Reply:
    paper = _papers(actor, request, [intent.paper])[0]
    if intent.is_for:
        update = update_queue(actor, [paper.id], QueueAction.VOTE)
        news = f"“{paper.label}” has your vote in the queue."
    else:
        update = update_queue(actor, [paper.id], QueueAction.TAKE_BACK_VOTE)
        news = f"“{paper.label}” no longer has your vote in the queue."
    if intent.start is not None:
        return show(actor, request, ShowQueue(intent.start))
    undo = QueueVote(ById(paper.id), update.before[paper.id].has_your_vote)
    return _done(actor, request, [paper], None, [news], [undo])


def drop(actor: Actor, request: Request, intent: DropFromQueue) -> Reply:
    """Other people's votes cannot be brought back, so plain words that would delete some are confirmed."""
    papers = _papers(actor, request, intent.papers)
    ids = [paper.id for paper in papers]
    refs = tuple(map(ById, ids))
    lost_votes = votes_lost_by_dropping(actor, ids)
    if lost_votes and intent.start is None and not intent.confirmed:
        titles = ", ".join(f"“{paper.label}”" for paper in papers)
        question = f"Drop {titles} from the queue?"
        detail = f"That deletes {count(lost_votes, 'vote')} of others."
        return confirm(actor, request, question, detail, "Drop", DropFromQueue(refs, confirmed=True))
    update_queue(actor, ids, QueueAction.DROP)
    news = [f"Dropped “{paper.label}” from the queue." for paper in papers]
    undo = []
    if not lost_votes:
        undo.append(Nominate(refs))
    return _done(actor, request, papers, intent.start, news, undo)


def mark_discussed(actor: Actor, request: Request, intent: MarkDiscussed) -> Reply:
    paper = _papers(actor, request, [intent.paper])[0]
    if intent.is_discussed:
        update = update_queue(actor, [paper.id], QueueAction.MARK_DISCUSSED)
        news = f"Marked “{paper.label}” as discussed."
    else:
        update = update_queue(actor, [paper.id], QueueAction.MARK_NOT_DISCUSSED)
        news = f"Marked “{paper.label}” as not discussed."
    undo: list[Intent] = [MarkDiscussed(ById(paper.id), not intent.is_discussed)]
    if paper.id not in update.before:
        undo.append(DropFromQueue((ById(paper.id),)))
    reply = _done(actor, request, [paper], intent.start, [news], undo)
    if intent.start is None:
        return reply
    return turned(request, reply)


def discussed(actor: Actor, request: Request, intent: ShowDiscussed) -> Reply:
    entries = whole_queue(actor, discussed=True)
    if not entries:
        raise PaperbotError(
            "No paper is marked as discussed here. /daily discussed 1 marks the queue's first."
        )
    start = page_start(intent.start, len(entries))
    end = start + PAGE
    blocks: list[Block] = [paragraph(bold("Discussed here"), f" · {count(len(entries))}")]
    for number, entry in enumerate(entries[start:end], start + 1):
        assert entry.discussed_on
        blocks.append(line(number, entry.paper, day_label(entry.discussed_on)))
    blocks.append(open_menu([entry.paper for entry in entries[start:end]], start + 1))
    next_page = None
    if end < len(entries):
        blocks.append(Buttons((button("Earlier", "queuediscussed", end),)))
        next_page = ShowDiscussed(end)
    ids = [entry.paper.id for entry in entries[:end]]
    conversation = request.conversation.listing(Stage.LIST, ids, None, next_page=next_page)
    return turned(request, Reply(tuple(blocks), conversation=conversation))


def _done(
    actor: Actor,
    request: Request,
    papers: Sequence[Paper],
    start: int | None,
    news: Sequence[str],
    undo: Sequence[Intent],
) -> Reply:
    """Above a page of the queue, or alone."""
    if start is not None:
        return replace(_page(actor, request, start, *news), undo=tuple(undo))
    conversation = request.conversation.about_several((paper.id for paper in papers), Stage.QUEUE)
    blocks: tuple[Block, ...] = (*map(paragraph, news), Buttons((button("Reading queue", "queue", 0),)))
    return Reply(blocks, conversation=conversation, undo=tuple(undo))


def _page(actor: Actor, request: Request, start: int, *news: str) -> Reply:
    entries = whole_queue(actor)
    blocks: list[Block] = list(map(paragraph, news))
    if not entries:
        how = ("Nominate a paper from its Abstract, or with ", code("/daily nominate"), " and its title.")
        return Reply((*blocks, paragraph("The reading queue is empty. ", *how)))
    start = page_start(start, len(entries))
    end = start + PAGE
    shown = entries[start:end]
    blocks.append(paragraph(bold("Reading queue"), f" · {count(len(entries))}"))
    for number, entry in enumerate(shown, start + 1):
        blocks.append(line(number, entry.paper, _votes(entry)))
    blocks.append(open_menu([entry.paper for entry in shown], start + 1))
    blocks += _menus(shown, start)
    next_page = None
    if end < len(entries):
        blocks.append(Buttons((button("More", "queue", end),)))
        next_page = ShowQueue(end)
    blocks.append(note("To post the top one each week: ", code("/daily subscribe 10:00 monday queue")))
    ids = [entry.paper.id for entry in entries[:end]]
    conversation = request.conversation.listing(Stage.QUEUE, ids, ShowQueue(), next_page=next_page)
    return Reply(tuple(blocks), conversation=conversation)


def _votes(entry: QueuedPaper) -> str:
    words = count(entry.votes, "vote")
    if entry.has_your_vote:
        words += ", yours included"
    if entry.posted:
        words += " · posted"
    return words


def _menus(shown: Sequence[QueuedPaper], start: int) -> list[Menu]:
    choices: dict[str, list[Button]] = {"Vote for": [], "Take back a vote": [], "Mark as discussed": []}
    for number, entry in enumerate(shown, start + 1):
        name = f"{number}. {entry.paper.label}"
        if entry.has_your_vote:
            choices["Take back a vote"].append(button(name, "queuevote", entry.paper.id, 0, start))
        else:
            choices["Vote for"].append(button(name, "queuevote", entry.paper.id, 1, start))
        choices["Mark as discussed"].append(button(name, "queuedone", entry.paper.id))
    return [Menu(placeholder, tuple(buttons)) for placeholder, buttons in choices.items() if buttons]


def _papers(actor: Actor, request: Request, refs: Sequence[PaperRef]) -> list[Paper]:
    """A command's numbers are places in the queue."""
    first = refs[0]
    if not (isinstance(first, Pointer) and first.at is Pointing.OWN_LIST):
        return papers_of(actor, request.conversation, refs)
    entries = whole_queue(actor)
    papers = []
    for number in first.places:
        if not 1 <= number <= len(entries):
            raise PaperbotError(f"The queue has no number {number}. /daily queue shows it.")
        papers.append(entries[number - 1].paper)
    return papers
