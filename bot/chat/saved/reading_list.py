"""The reading list in chat: saving, listing, removing, exporting and recommending."""

from collections.abc import Sequence
from dataclasses import replace

from bot.chat.button_ids import button
from bot.chat.cards import count, open_menu
from bot.chat.clarification import confirm
from bot.chat.exports import export_reply
from bot.chat.paging import PAGE
from bot.chat.paper_references import ids_at, papers_of
from bot.chat.reply import Block, Buttons, File, Menu, Placement, Reply, bold, note, paragraph
from bot.chat.request import Request
from bot.chat.saved.list_page import EMPTY_LIST, list_page, recommendation_lines
from bot.errors import PaperbotError
from bot.intents.actions import Calendar, ExportSaved, RecommendFromSaved, Save, ShowSaved, Unsave
from bot.intents.conversation import Conversation, Stage
from bot.intents.intent import ById, Named, PaperRef, Pointer, Pointing
from bot.papers.record import Paper
from bot.tools.actor import Actor
from bot.tools.reading_list import (
    SavedEntry,
    calendar_of,
    papers_in,
    save_papers,
    saved_entries,
    unsave_papers,
)
from bot.tools.recommendations import like_saved_papers

_MOST_REMOVED_UNASKED = 3
_OPEN_LIST = Buttons((button("Reading list", "saved", 0),))


def save(actor: Actor, request: Request, intent: Save) -> Reply:
    papers = papers_of(actor, request.conversation, intent.papers)
    ids = [paper.id for paper in papers]
    new_ids = [paper.id for paper in save_papers(actor, ids).saved]
    blocks: list[Block] = []
    for paper in papers:
        if paper.id in new_ids:
            blocks.append(paragraph("Saved ", bold(paper.label)))
        else:
            blocks.append(paragraph("You have saved this already: ", bold(paper.label)))
    conversation = request.conversation.about_several(ids, Stage.PAPER)
    reply = Reply((*blocks, _OPEN_LIST), placement=Placement.PRIVATE, conversation=conversation)
    if not new_ids:
        return reply
    return replace(reply, undo=(Unsave(tuple(map(ById, new_ids)), confirmed=True),))


def show(actor: Actor, request: Request, intent: ShowSaved) -> Reply:
    return list_page(actor, request, intent.start)


def unsave(actor: Actor, request: Request, intent: Unsave) -> Reply:
    entries = saved_entries(actor)
    if not intent.papers:
        raise PaperbotError(f"Which paper? Your list has {len(entries):,}. Try /saved remove 1")
    ids = []
    for ref in intent.papers:
        ids += _ids_of(actor, request.conversation, ref, entries)
    ids = list(dict.fromkeys(ids))
    if len(ids) > _MOST_REMOVED_UNASKED and intent.start is None and not intent.confirmed:
        action = Unsave(tuple(map(ById, ids)), confirmed=True)
        question = f"Remove {count(len(ids))} from your reading list?"
        return confirm(actor, request, question, f"It has {len(entries):,}.", "Remove them", action)

    removed = unsave_papers(actor, ids).removed
    news = _removal_news(removed)
    if intent.start is None:
        reply = Reply((paragraph(news), _OPEN_LIST), placement=Placement.PRIVATE)
    else:
        reply = list_page(actor, request, intent.start, news)
    restorable = [ById(entry.id) for entry in reversed(removed) if entry.paper]
    if not restorable:
        return reply
    return replace(reply, undo=(Save(tuple(restorable)),))


def export(actor: Actor, _request: Request, intent: ExportSaved) -> Reply:
    return export_reply(_saved_papers(actor), intent.format, "reading-list")


def calendar(actor: Actor, _request: Request, _intent: Calendar) -> Reply:
    result = calendar_of(actor, _saved_papers(actor))
    summary = f"{count(result.sessions, 'session')} with {count(result.papers, 'saved paper')}"
    blocks = [paragraph(f"A calendar of {summary}.")]
    if result.papers_without_time:
        blocks.append(note(f"Left out, as their time is unknown: {count(result.papers_without_time)}."))
    file = File("reading-list.ics", result.ics, "text/calendar", summary)
    return Reply(tuple(blocks), (file,), Placement.PRIVATE)


def recommendations(actor: Actor, request: Request, _intent: RecommendFromSaved) -> Reply:
    recommended = like_saved_papers(actor, _saved_papers(actor), PAGE)
    if not recommended:
        raise PaperbotError("I find no more papers like those you saved.")
    papers = [recommendation.paper for recommendation in recommended]
    saves = [button(f"{number}. {paper.label}", "save", paper.id) for number, paper in enumerate(papers, 1)]
    blocks = (*recommendation_lines(recommended, 1), open_menu(papers), Menu("Save a paper", tuple(saves)))
    conversation = request.conversation.listing(Stage.LIST, [paper.id for paper in papers], None)
    return Reply(blocks, placement=Placement.PRIVATE, conversation=conversation)


def _removal_news(removed: Sequence[SavedEntry]) -> str:
    if not removed:
        return "That paper is not on your list."
    if len(removed) > PAGE:
        return f"Removed {count(len(removed))}."
    titles = ", ".join(f"“{entry.label}”" for entry in removed)
    return f"Removed {titles}."


def _ids_of(
    actor: Actor, conversation: Conversation, ref: PaperRef, entries: Sequence[SavedEntry]
) -> list[str]:
    """Looks on the list first, as that may hold papers that the library no longer has."""
    if isinstance(ref, ById):
        return [ref.id]
    if isinstance(ref, Named):
        ids = _with_title(entries, ref.query.text)
    else:
        ids = _pointed_at(conversation, ref, [entry.id for entry in entries])
    if ids is not None:
        return ids
    return [paper.id for paper in papers_of(actor, conversation, [ref])]


def _with_title(entries: Sequence[SavedEntry], words: str) -> list[str] | None:
    ids = [entry.id for entry in entries if words.lower() in entry.label.lower()]
    if len(ids) > 1:
        raise PaperbotError(f"Which paper? {len(ids)} on your list fit that. Try /saved remove 1")
    return ids or None


def _pointed_at(conversation: Conversation, pointer: Pointer, saved_ids: list[str]) -> list[str] | None:
    """None if it points at something else than the list."""
    if pointer.at is Pointing.OWN_LIST:
        return ids_at(pointer.places, saved_ids, "your list has")
    if isinstance(conversation.source, ShowSaved) and pointer.places:
        counts_from_end = min(pointer.places) < 0
        if counts_from_end:
            return ids_at(pointer.places, saved_ids, "your list has")
        # Numbers mean the list as it was shown, even after one of them has gone.
        return ids_at(pointer.places, conversation.papers, "your list has")
    if pointer.at is Pointing.ALL and set(conversation.selected).isdisjoint(saved_ids):
        return saved_ids
    if pointer.places == (-1,) and saved_ids:
        latest_saved = saved_ids[0]
        return [latest_saved]
    return None


def _saved_papers(actor: Actor) -> list[Paper]:
    entries = saved_entries(actor)
    if not entries:
        raise PaperbotError(EMPTY_LIST)
    papers = papers_in(entries)
    if not papers:
        raise PaperbotError("None of your saved papers is in the library any more.")
    return papers
