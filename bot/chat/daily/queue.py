"""The reading group's queue in chat."""

from collections.abc import Sequence
from dataclasses import replace

from bot.chat.button_ids import button
from bot.chat.cards import count, line, open_menu
from bot.chat.clarification import confirm
from bot.chat.context import Context
from bot.chat.daily.access import may_manage
from bot.chat.daily.wording import day_label
from bot.chat.paging import PAGE, page_start, turned
from bot.chat.paper_references import papers_of
from bot.chat.reply import Block, Button, Buttons, Menu, Reply, bold, code, note, paragraph
from bot.chat.request import Request
from bot.errors import PaperbotError
from bot.intents.actions import DropFromQueue, MarkDiscussed, Nominate, QueueVote, ShowDiscussed, ShowQueue
from bot.intents.conversation import Stage
from bot.intents.intent import ById, Intent, PaperRef, Pointer, Pointing
from bot.lists import queue
from bot.lists.queue import QueueEntry, discussed_in, queue_of
from bot.lists.votes import cast
from bot.papers.record import Paper


def show(context: Context, request: Request, wanted: ShowQueue) -> Reply:
    return turned(request, _page(context, request, wanted.start))


def nominate(context: Context, request: Request, wanted: Nominate) -> Reply:
    snapshot, papers = context.library.snapshot(), _meant(context, request, wanted.papers)
    voters = {entry.paper.id: entry.voters for entry in _queue(context, request)}
    with context.database.write() as session:
        for paper in papers:
            queue.nominate(session, snapshot, request.channel, request.person, paper, context.clock())
    undo = [
        QueueVote(ById(paper.id), is_for=False) if paper.id in voters else DropFromQueue((ById(paper.id),))
        for paper in papers
        if request.person.id not in voters.get(paper.id, ())
    ]
    news = [f"“{paper.label}” is in the queue, with your vote." for paper in papers]
    return _done(context, request, papers, wanted.start, news, undo)


def vote(context: Context, request: Request, wanted: QueueVote) -> Reply:
    snapshot, (paper, *_) = context.library.snapshot(), _meant(context, request, [wanted.paper])
    had_voted = request.person.id in _entry(context, request, paper).voters
    with context.database.write(durable=False) as session:
        cast(
            session,
            snapshot,
            request.channel,
            "queue",
            request.person,
            paper.id,
            int(wanted.is_for),
            context.clock(),
        )
    if wanted.start is not None:
        return show(context, request, ShowQueue(wanted.start))
    news = f"“{paper.label}” {'has' if wanted.is_for else 'no longer has'} your vote in the queue."
    return _done(context, request, [paper], None, [news], [QueueVote(ById(paper.id), had_voted)])


def drop(context: Context, request: Request, wanted: DropFromQueue) -> Reply:
    """Whoever is a paper's only voter may drop it; otherwise it takes a manager, and cannot be undone."""
    snapshot, papers = context.library.snapshot(), _meant(context, request, wanted.papers)
    refs = tuple(ById(paper.id) for paper in papers)
    others = [
        voter for paper in papers for voter in _entry(context, request, paper).voters - {request.person.id}
    ]
    if others:
        _require_right_over_others(request)
    if others and wanted.start is None and not wanted.confirmed:
        question = f"Drop {', '.join(f'“{paper.label}”' for paper in papers)} from the queue?"
        detail = f"That deletes {count(len(others), 'vote')} of others."
        return confirm(context, request, question, detail, "Drop", DropFromQueue(refs, confirmed=True))
    with context.database.write() as session:
        for paper in papers:
            queue.drop(session, snapshot, request.channel, paper.id)
    news = [f"Dropped “{paper.label}” from the queue." for paper in papers]
    return _done(context, request, papers, wanted.start, news, [] if others else [Nominate(refs)])


def mark_discussed(context: Context, request: Request, wanted: MarkDiscussed) -> Reply:
    """It takes a paper off the queue, so it needs the same right as dropping it."""
    snapshot, (paper, *_) = context.library.snapshot(), _meant(context, request, [wanted.paper])
    with context.database.read() as session:
        entry = queue.entry_of(session, snapshot, request.channel, paper.id)
    if entry and entry.discussed_at and wanted.is_discussed:
        raise PaperbotError(f"“{paper.label}” is marked as discussed already.")
    if entry and entry.voters - {request.person.id}:
        _require_right_over_others(request)
    undo: list[Intent] = [MarkDiscussed(ById(paper.id), not wanted.is_discussed)]
    if entry is None:
        undo.append(DropFromQueue((ById(paper.id),)))
    with context.database.write() as session:
        if wanted.is_discussed:
            queue.mark_discussed(session, snapshot, request.channel, paper, context.clock())
        else:
            queue.reopen(session, snapshot, request.channel, paper.id)
    news = f"Marked “{paper.label}” as {'discussed' if wanted.is_discussed else 'not discussed'}."
    reply = _done(context, request, [paper], wanted.start, [news], undo)
    return reply if wanted.start is None else turned(request, reply)


def discussed(context: Context, request: Request, wanted: ShowDiscussed) -> Reply:
    with context.database.read() as session:
        entries = discussed_in(session, context.library.snapshot(), request.channel)
    if not entries:
        raise PaperbotError(
            "No paper is marked as discussed here. /daily discussed 1 marks the queue's first."
        )
    first = page_start(wanted.start, len(entries))
    papers = [entry.paper for entry in entries[first : first + PAGE]]
    blocks: list[Block] = [paragraph(bold("Discussed here"), f" · {count(len(entries))}")]
    for number, entry in enumerate(entries[first : first + PAGE], first + 1):
        blocks.append(
            line(number, entry.paper, day_label(entry.discussed_at) if entry.discussed_at else None)
        )
    blocks.append(open_menu(papers, first + 1))
    if first + PAGE < len(entries):
        blocks.append(Buttons((button("Earlier", "queuediscussed", first + PAGE),)))
    following = ShowDiscussed(first + PAGE) if first + PAGE < len(entries) else None
    ids = (entry.paper.id for entry in entries[: first + PAGE])
    conversation = request.conversation.listing(Stage.LIST, ids, None, next_page=following)
    return turned(request, Reply(tuple(blocks), conversation=conversation))


def _require_right_over_others(request: Request) -> None:
    if not may_manage(request):
        raise PaperbotError(
            "Others have voted for that, so moving it off or onto the queue needs the Manage Channels "
            "permission."
        )


def _done(
    context: Context,
    request: Request,
    papers: Sequence[Paper],
    start: int | None,
    news: Sequence[str],
    undo: Sequence[Intent],
) -> Reply:
    """Above a page of the queue, or alone."""
    if start is not None:
        return replace(_page(context, request, start, *news), undo=tuple(undo))
    conversation = request.conversation.about_several((paper.id for paper in papers), Stage.QUEUE)
    blocks: tuple[Block, ...] = (*map(paragraph, news), Buttons((button("Reading queue", "queue", 0),)))
    return Reply(blocks, conversation=conversation, undo=tuple(undo))


def _page(context: Context, request: Request, start: int, *news: str) -> Reply:
    entries = _queue(context, request)
    blocks: list[Block] = [paragraph(words) for words in news]
    if not entries:
        how = ("Nominate a paper from its Abstract, or with ", code("/daily nominate"), " and its title.")
        return Reply((*blocks, paragraph("The reading queue is empty. ", *how)))
    first = page_start(start, len(entries))
    shown = list(enumerate(entries[first : first + PAGE], first + 1))
    papers = [entry.paper for _, entry in shown]
    blocks.append(paragraph(bold("Reading queue"), f" · {count(len(entries))}"))
    for number, entry in shown:
        yours = ", yours included" if request.person.id in entry.voters else ""
        posted = " · posted" if entry.posted else ""
        blocks.append(line(number, entry.paper, count(len(entry.voters), "vote") + yours + posted))
    blocks += [open_menu(papers, first + 1), *_menus(shown, request.person.id, first)]
    if first + PAGE < len(entries):
        blocks.append(Buttons((button("More", "queue", first + PAGE),)))
    blocks.append(note("To post the top one each week: ", code("/daily subscribe 10:00 monday queue")))
    following = ShowQueue(first + PAGE) if first + PAGE < len(entries) else None
    ids = (entry.paper.id for entry in entries[: first + PAGE])
    conversation = request.conversation.listing(Stage.QUEUE, ids, ShowQueue(), next_page=following)
    return Reply(tuple(blocks), conversation=conversation)


def _menus(shown: Sequence[tuple[int, QueueEntry]], person_id: str, first: int) -> list[Menu]:
    choices: dict[str, list[Button]] = {"Vote for": [], "Take back a vote": [], "Mark as discussed": []}
    for number, entry in shown:
        voted, name = person_id in entry.voters, f"{number}. {entry.paper.label}"
        vote = button(name, "queuevote", entry.paper.id, int(not voted), first)
        choices["Take back a vote" if voted else "Vote for"].append(vote)
        choices["Mark as discussed"].append(button(name, "queuedone", entry.paper.id))
    return [Menu(placeholder, tuple(own)) for placeholder, own in choices.items() if own]


def _queue(context: Context, request: Request) -> list[QueueEntry]:
    with context.database.read() as session:
        return queue_of(session, context.library.snapshot(), request.channel)


def _entry(context: Context, request: Request, paper: Paper) -> QueueEntry:
    for entry in _queue(context, request):
        if entry.paper.id == paper.id:
            return entry
    raise PaperbotError(f"“{paper.label}” is not in this channel's queue.")


def _meant(context: Context, request: Request, refs: Sequence[PaperRef]) -> list[Paper]:
    if not (isinstance(first := refs[0], Pointer) and first.at is Pointing.OWN_LIST):
        return papers_of(context.library.snapshot(), request.conversation, refs)
    entries = _queue(context, request)
    for number in first.places:
        if not 1 <= number <= len(entries):
            raise PaperbotError(f"The queue has no number {number}. /daily queue shows it.")
    return [entries[number - 1].paper for number in first.places]
