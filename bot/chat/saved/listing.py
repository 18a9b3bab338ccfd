"""The reading list in chat: saving, listing, removing, exporting and recommending."""

from collections.abc import Sequence
from dataclasses import replace

from bot.chat.button_ids import button
from bot.chat.cards import count, line, open_menu
from bot.chat.clarification import confirm
from bot.chat.context import Context
from bot.chat.exports import export_menu, export_reply
from bot.chat.paging import PAGE, page_start, turned
from bot.chat.paper_references import ids_at, papers_of
from bot.chat.reply import (
    Block,
    Buttons,
    File,
    Menu,
    Placement,
    Reply,
    bold,
    code,
    note,
    paragraph,
)
from bot.chat.request import Request
from bot.errors import PaperbotError
from bot.intents.actions import Calendar, ExportSaved, RecommendFromSaved, Save, ShowSaved, Unsave
from bot.intents.conversation import Stage
from bot.intents.intent import ById, Named, PaperRef, Pointing
from bot.lists import saved
from bot.lists.calendar import by_session, calendar_file
from bot.lists.saved import Recommendation, Saved, reading_list, recommend
from bot.papers.record import Paper

_EMPTY = "Your reading list is empty. Choose Save on any paper, or say “save that”."
_RECOMMENDED_BELOW = 3
_REMOVED_UNASKED = 3


def save(context: Context, request: Request, wanted: Save) -> Reply:
    snapshot, now = context.library.snapshot(), context.clock()
    papers = papers_of(snapshot, request.conversation, wanted.papers)
    with context.database.write() as session:
        new = [p for p in papers if saved.save(session, snapshot, request.person, request.channel, p, now)]
    lines = [
        paragraph("Saved " if paper in new else "You have saved this already: ", bold(paper.label))
        for paper in papers
    ]
    conversation = request.conversation.about_several((paper.id for paper in papers), Stage.PAPER)
    undo = (Unsave(tuple(ById(paper.id) for paper in new), confirmed=True),) if new else ()
    blocks: tuple[Block, ...] = (*lines, Buttons((button("Reading list", "saved", 0),)))
    return Reply(blocks, placement=Placement.PRIVATE, conversation=conversation, undo=undo)


def show(context: Context, request: Request, wanted: ShowSaved) -> Reply:
    return _page(context, request, wanted.start)


def unsave(context: Context, request: Request, wanted: Unsave) -> Reply:
    entries = _entries(context, request)
    if not wanted.papers:
        raise PaperbotError(f"Which paper? Your list has {len(entries):,}. Try /saved remove 1")
    ids = list(dict.fromkeys(i for ref in wanted.papers for i in _meant(context, request, ref, entries)))
    if len(ids) > _REMOVED_UNASKED and wanted.start is None and not wanted.confirmed:
        action = Unsave(tuple(map(ById, ids)), confirmed=True)
        question = f"Remove {count(len(ids))} from your reading list?"
        return confirm(context, request, question, f"It has {len(entries):,}.", "Remove them", action)
    with context.database.write() as session:
        labels = {i: saved.unsave(session, context.library.snapshot(), request.person, i) for i in ids}
    removed = [f"“{label}”" for label in labels.values() if label]
    news = f"Removed {', '.join(removed) if len(removed) <= PAGE else count(len(removed))}."
    news = news if removed else "That paper is not on your list."
    kept = context.library.papers([paper_id for paper_id, label in labels.items() if label])
    undo = (Save(tuple(ById(paper_id) for paper_id in reversed(kept))),) if kept else ()
    if wanted.start is not None:
        return replace(_page(context, request, wanted.start, news), undo=undo)
    return Reply(
        (paragraph(news), Buttons((button("Reading list", "saved", 0),))),
        placement=Placement.PRIVATE,
        undo=undo,
    )


def export(context: Context, request: Request, wanted: ExportSaved) -> Reply:
    return export_reply(_papers(context, request), wanted.format, "reading-list")


def calendar(context: Context, request: Request, _wanted: Calendar) -> Reply:
    papers = _papers(context, request)
    sessions = by_session(papers)
    if not sessions:
        raise PaperbotError(
            "None of your saved papers has a known session time, so there is nothing for a calendar."
        )
    timed = sum(map(len, sessions.values()))
    summary = f"{count(len(sessions), 'session')} with {count(timed, 'saved paper')}"
    untimed = len(papers) - timed
    left_out = [note(f"Left out, as their time is unknown: {count(untimed)}.")] if untimed else []
    file = File("reading-list.ics", calendar_file(sessions, context.clock()), "text/calendar", summary)
    return Reply((paragraph(f"A calendar of {summary}."), *left_out), (file,), Placement.PRIVATE)


def recommendations(context: Context, request: Request, _wanted: RecommendFromSaved) -> Reply:
    found = recommend(context.library.snapshot(), _papers(context, request), PAGE)
    if not found:
        raise PaperbotError("I find no more papers like those you saved.")
    papers = [one.paper for one in found]
    saves = (button(f"{n}. {paper.label}", "save", paper.id) for n, paper in enumerate(papers, 1))
    blocks = (*_recommended(found, 1), open_menu(papers), Menu("Save a paper", tuple(saves)))
    conversation = request.conversation.listing(Stage.LIST, (paper.id for paper in papers), None)
    return Reply(blocks, placement=Placement.PRIVATE, conversation=conversation)


def _meant(context: Context, request: Request, ref: PaperRef, entries: Sequence[Saved]) -> list[str]:
    own, conversation = [entry.id for entry in entries], request.conversation
    if isinstance(ref, ById):
        return [ref.id]
    if isinstance(ref, Named):
        titled = [entry.id for entry in entries if ref.query.text.lower() in entry.label.lower()]
        if len(titled) > 1:
            raise PaperbotError(f"Which paper? {len(titled)} on your list fit that. Try /saved remove 1")
        if titled:
            return titled
    elif ref.at is Pointing.OWN_LIST or (isinstance(conversation.source, ShowSaved) and ref.places):
        # Numbers mean the list as it was shown, even after one of them has gone.
        shown = own if ref.at is Pointing.OWN_LIST or min(ref.places) < 0 else conversation.papers
        return ids_at(ref.places, shown, "your list has")
    elif ref.at is Pointing.ALL and not set(conversation.selected) & set(own):
        return own
    elif ref.places == (-1,) and own:
        return own[:1]
    return [paper.id for paper in papers_of(context.library.snapshot(), conversation, [ref])]


def _page(context: Context, request: Request, start: int, *news: str) -> Reply:
    entries = _entries(context, request)
    blocks: list[Block] = [paragraph(words) for words in news]
    if not entries:
        return turned(request, Reply((*blocks, paragraph(_EMPTY))))
    first = page_start(start, len(entries))
    shown = list(enumerate(entries[first : first + PAGE], first + 1))
    papers = [entry.paper for entry in entries if entry.paper]
    blocks.append(paragraph(bold("Your reading list"), f" · {count(len(entries))}"))
    for number, entry in shown:
        gone = paragraph(f"{number}. {entry.label} · no longer in the library")
        blocks.append(line(number, entry.paper) if entry.paper else gone)
    found = [] if first else recommend(context.library.snapshot(), papers, _RECOMMENDED_BELOW)
    # Numbered after the whole list, so that no number means two papers.
    blocks += _recommended(found, len(entries) + 1)
    numbered = [(number, entry.paper) for number, entry in shown if entry.paper]
    numbered += enumerate((one.paper for one in found), len(entries) + 1)
    if numbered:
        choices = (open_menu([paper], number).choices[0] for number, paper in numbered)
        blocks += [Menu("Open a paper", tuple(choices)), export_menu("savedexport")]
    removals = (button(f"{n}. {entry.label}", "savedremove", entry.id, first) for n, entry in shown)
    blocks.append(Menu("Remove a paper", tuple(removals)))
    offers = [
        (first > 0, button("Back", "saved", max(first - PAGE, 0))),
        (first + PAGE < len(entries), button("More", "saved", first + PAGE)),
        (bool(papers), button("Recommendations", "savedrecommend")),
        (bool(by_session(papers)), button("Calendar", "savedcalendar")),
    ]
    if buttons := tuple(offer for applies, offer in offers if applies):
        blocks.append(Buttons(buttons))
    blocks.append(note(code("/saved data"), " shows all that I keep about you."))
    ids = [entry.id for entry in entries[: first + PAGE]]
    has_more = len(ids) < len(entries)
    ids += [] if has_more else [one.paper.id for one in found]
    following = ShowSaved(first + PAGE) if has_more else None
    selected = tuple(entry.id for _, entry in shown)
    conversation = request.conversation.listing(
        Stage.SAVED, ids, ShowSaved(), next_page=following, selected=selected
    )
    return turned(request, Reply(tuple(blocks), conversation=conversation))


def _recommended(found: Sequence[Recommendation], first_number: int) -> list[Block]:
    lines = [
        line(n, one.paper, f"Because you saved “{one.because.label}”")
        for n, one in enumerate(found, first_number)
    ]
    return [paragraph(bold("You may also like")), *lines] if found else []


def _entries(context: Context, request: Request) -> list[Saved]:
    with context.database.read() as session:
        return reading_list(session, context.library, request.person)


def _papers(context: Context, request: Request) -> list[Paper]:
    entries = _entries(context, request)
    if papers := [entry.paper for entry in entries if entry.paper]:
        return papers
    raise PaperbotError("None of your saved papers is in the library any more." if entries else _EMPTY)
