"""Search results as a reply: the best as a card, the next as lines, then further pages."""

from collections.abc import Sequence
from dataclasses import replace

from bot.answers.answer import count
from bot.chat import cards
from bot.chat.button_ids import button, parse_button_id
from bot.chat.exports import export_menu, export_reply
from bot.chat.paging import in_place
from bot.chat.paper_references import absence
from bot.chat.reply import Block, Buttons, Reply, note, paragraph, say, text
from bot.chat.request import Request
from bot.chat.store import conversation_store
from bot.intents.conversation import Conversation, Stage
from bot.intents.intent import Find, UnsupportedFilters
from bot.papers.record import Paper
from bot.search.filters import Filters
from bot.search.query import Order
from bot.tools.actor import Actor
from bot.tools.filter_support import supported_query
from bot.tools.library import coverage_of
from bot.tools.search import SearchResults, all_matches, search_papers

PAGE = 5

_NEAREST = 3
# On a longer page, papers are listed without their sentences.
_MOST_QUOTED = 6


def find_papers(actor: Actor, request: Request, intent: Find) -> Reply:
    checked = supported_query(actor, intent.query)
    query = checked.query
    warnings = [*checked.warnings, *unsupported_notes(intent.unsupported)]
    if query != intent.query and not query.topic and not query.filters.authors:
        return say(" ".join(warnings))
    if not (query.topic or query.filters or query.references or query.order):
        if warnings and not intent.unsupported.citations:
            return say(" ".join(warnings))
        if not warnings and not intent.count:
            return nothing(
                actor, request, None, "Papers on what? Give me a topic, an author or a conference."
            )
        query = replace(query, order=Order.BEST)
    # The conversation numbers all the papers up to this page.
    limit = intent.start + (intent.count or PAGE)
    results = search_papers(actor, query, limit, exclude_ids=intent.besides)
    return found(actor, request, intent, results, warnings)


def unsupported_notes(unsupported: UnsupportedFilters) -> list[str]:
    notes = []
    if unsupported.citations:
        notes.append("I don't have citation counts or other measures of popularity, so I can't go by them.")
    if unsupported.affiliation:
        notes.append(
            f"I don't have affiliations, so I can't tell which papers are from {unsupported.affiliation}. "
            "An author's name works."
        )
    return notes


def found(
    actor: Actor, request: Request, intent: Find, results: SearchResults, warnings: Sequence[str] = ()
) -> Reply:
    blocks: list[Block] = [paragraph(warning) for warning in warnings]
    if not results.confident:
        reply = nothing(actor, request, results, "Nothing in this library really matches that.", intent)
        verdict, *rest = reply.blocks
        return replace(reply, blocks=(verdict, *blocks, *rest))
    papers = results.found[: results.total]
    # The list may have shrunk since the button was made.
    start = intent.start if intent.start < len(papers) else 0
    end = min(start + (intent.count or PAGE), len(papers))
    blocks += _page(actor, request, intent, results, range(start, end))
    conversation = listed(request, intent, results, papers[:end])
    if start:
        conversation = replace(conversation, selected=conversation.papers[start:], focus=papers[start].id)
    reply = Reply(tuple(blocks), conversation=conversation)
    action, _ = parse_button_id(request.button) or ("", [])
    return in_place(request, reply) if action == "page" else reply


def nothing(
    actor: Actor,
    request: Request,
    results: SearchResults | None,
    message: str,
    source: Find | None = None,
) -> Reply:
    """Says so, offers what is near, and says what the library covers."""
    coverage = note(coverage_of(actor))
    if results is None:
        return Reply((paragraph(message), coverage))
    query = results.query
    near = results.found[:_NEAREST]
    if query.references and not query.topic:
        message = absence(query)
    elif query.filters and not near:
        message = _none_passes(results, source)
    blocks: list[Block] = [paragraph(message)]
    if near:
        blocks += [*understood(results), *cards.near_lines(near)]
    blocks.append(coverage)
    if query.filters and query.topic:
        key = conversation_store.keep(actor, request, [Find(replace(query, filters=Filters()))])
        blocks.append(Buttons((button("Search without the filters", "try", key),)))
    ids = [paper.id for paper in near]
    conversation = request.conversation.listing(Stage.LIST, ids, source or Find(query))
    return Reply(tuple(blocks), conversation=replace(conversation, focus=None))


def understood(results: SearchResults) -> list[Block]:
    """The filters and the order that the search went by."""
    filters, order = results.query.filters, results.query.order
    if results.is_whole_set:
        filters = replace(filters, authors=(*filters.authors, *results.authors))
    parts = [filters.describe()] if filters else []
    if order:
        parts.append(order.value)
    if results.authors and not results.is_whole_set:
        # A surname that stands among the topic's words is favoured, not required.
        parts.append(f"favouring papers by {' and '.join(results.authors)}")
    if not parts:
        return []
    described = " · ".join(parts)
    if results.is_whole_set:
        described = f"{count(results.total)} in this library: {described}"
    if results.unloaded_venues:
        described += f". {results.unloaded_venues}"
    return [note(described)]


def listed(request: Request, source: Find, results: SearchResults, shown: Sequence[Paper]) -> Conversation:
    """The conversation once these of the results are on screen."""
    ids = [paper.id for paper in shown]
    people = [*results.query.filters.authors, *results.authors]
    stage = Stage.LIST
    if people and not results.query.topic:
        stage = Stage.PERSON
    elif results.is_named or results.query.described or len(ids) == 1:
        stage = Stage.PAPER
    next_page = replace(source, start=len(ids)) if len(ids) < results.total else None
    person = people[0] if people else ""
    return request.conversation.listing(stage, ids, source, next_page=next_page, person=person)


def export(actor: Actor, intent: Find, kind: str) -> Reply:
    return export_reply(all_matches(actor, intent.query, intent.besides), kind)


def _page(actor: Actor, request: Request, intent: Find, results: SearchResults, places: range) -> list[Block]:
    size = intent.count or PAGE
    blocks: list[Block]
    if places.start:
        blocks = [note(_page_heading(results, places))]
        line_places = places
    else:
        best = results.papers[0]
        blocks = [*understood(results), cards.card(best.paper, text(best.quote or ""))]
        blocks.append(cards.card_buttons(best.paper))
        line_places = places[1:]
    for place in line_places:
        hit = results.papers[place]
        blocks.append(cards.line(place + 1, hit.paper, hit.quote if size <= _MOST_QUOTED else None))
    if intent.count and len(places) < intent.count:
        blocks.append(note(f"I find only {count(results.total)} that really fit."))
    if not line_places:
        return blocks
    key = conversation_store.keep(actor, request, [replace(intent, start=0)])
    blocks.append(cards.open_menu(results.found[line_places.start : places.stop], line_places.start + 1))
    steps = []
    if places.start:
        steps.append(button("Back", "page", key, max(places.start - size, 0)))
    if places.stop < results.total:
        steps.append(button("More", "page", key, places.stop))
    if steps:
        blocks.append(Buttons(tuple(steps)))
    return [*blocks, export_menu("export", key)]


def _page_heading(results: SearchResults, places: range) -> str:
    heading = f"{places.start + 1}–{places.stop}"
    if results.is_whole_set:
        heading += f" of {results.total:,}"
    if described := " · ".join(filter(None, [results.query.topic, results.filters])):
        heading += f" for “{described}”"
    return heading


def _none_passes(results: SearchResults, source: Find | None) -> str:
    message = f"No paper in this library passes these filters: {results.filters}."
    if source and source.besides:
        message = f"This library has no other paper {results.filters}."
    if results.unloaded_venues:
        return f"{results.unloaded_venues} {message}"
    return message
