"""Lays out one page of a person's reading list."""

from collections.abc import Sequence

from bot.chat.button_ids import button
from bot.chat.cards import count, line
from bot.chat.exports import export_menu
from bot.chat.paging import PAGE, page_start, turned
from bot.chat.reply import Block, Buttons, Menu, Reply, bold, code, note, paragraph
from bot.chat.request import Request
from bot.intents.actions import ShowSaved
from bot.intents.conversation import Conversation, Stage
from bot.papers.record import Paper
from bot.tools.actor import Actor
from bot.tools.reading_list import SavedEntry, has_session_times, papers_in, saved_entries
from bot.tools.recommendations import Recommendation, like_saved_papers

EMPTY_LIST = "Your reading list is empty. Choose Save on any paper, or say “save that”."
_RECOMMENDED_BELOW = 3


def list_page(actor: Actor, request: Request, start: int, news: str = "") -> Reply:
    """`news` goes above it."""
    entries = saved_entries(actor)
    blocks: list[Block] = []
    if news:
        blocks.append(paragraph(news))
    if not entries:
        return turned(request, Reply((*blocks, paragraph(EMPTY_LIST))))

    start = page_start(start, len(entries))
    page = entries[start : start + PAGE]
    papers = papers_in(entries)
    recommended: Sequence[Recommendation] = ()
    if start == 0:
        recommended = like_saved_papers(actor, papers, _RECOMMENDED_BELOW)

    blocks.append(paragraph(bold("Your reading list"), f" · {count(len(entries))}"))
    by_number = {}
    removals = []
    for number, entry in enumerate(page, start + 1):
        removals.append(button(f"{number}. {entry.label}", "savedremove", entry.id, start))
        if entry.paper:
            blocks.append(line(number, entry.paper))
            by_number[number] = entry.paper
        else:
            blocks.append(paragraph(f"{number}. {entry.label} · no longer in the library"))
    # Numbered after the whole list, so that no number means two papers.
    blocks += recommendation_lines(recommended, len(entries) + 1)
    for number, recommendation in enumerate(recommended, len(entries) + 1):
        by_number[number] = recommendation.paper

    if by_number:
        blocks += [_open_menu(by_number), export_menu("savedexport")]
    blocks.append(Menu("Remove a paper", tuple(removals)))
    controls = _controls(start, len(entries), papers)
    if controls.buttons:
        blocks.append(controls)
    blocks.append(note(code("/saved data"), " shows all that I keep about you."))
    conversation = _on_screen(request.conversation, entries, start, recommended)
    return turned(request, Reply(tuple(blocks), conversation=conversation))


def recommendation_lines(recommended: Sequence[Recommendation], first_number: int) -> list[Block]:
    if not recommended:
        return []
    blocks: list[Block] = [paragraph(bold("You may also like"))]
    for number, recommendation in enumerate(recommended, first_number):
        reason = f"Because you saved “{recommendation.because_saved}”"
        blocks.append(line(number, recommendation.paper, reason))
    return blocks


def _open_menu(by_number: dict[int, Paper]) -> Menu:
    choices = [button(f"{number}. {paper.label}", "card", paper.id) for number, paper in by_number.items()]
    return Menu("Open a paper", tuple(choices))


def _controls(start: int, total: int, papers: Sequence[Paper]) -> Buttons:
    buttons = []
    if start > 0:
        buttons.append(button("Back", "saved", start - PAGE))
    if start + PAGE < total:
        buttons.append(button("More", "saved", start + PAGE))
    if papers:
        buttons.append(button("Recommendations", "savedrecommend"))
    if has_session_times(papers):
        buttons.append(button("Calendar", "savedcalendar"))
    return Buttons(tuple(buttons))


def _on_screen(
    conversation: Conversation,
    entries: Sequence[SavedEntry],
    start: int,
    recommended: Sequence[Recommendation],
) -> Conversation:
    end = start + PAGE
    ids = [entry.id for entry in entries[:end]]
    selected = tuple(ids[start:])
    next_page = None
    if end < len(entries):
        next_page = ShowSaved(end)
    else:
        ids += [recommendation.paper.id for recommendation in recommended]
    return conversation.listing(Stage.SAVED, ids, ShowSaved(), next_page=next_page, selected=selected)
