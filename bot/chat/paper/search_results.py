"""Search results as a reply: the best as a card, the next as lines, then further pages."""

from collections.abc import Sequence
from dataclasses import replace

from bot.answers.answer import count, coverage
from bot.chat import cards
from bot.chat.button_ids import button
from bot.chat.constraints import supported, unloaded_venues
from bot.chat.context import Context
from bot.chat.exports import export_menu, export_reply
from bot.chat.paging import in_place
from bot.chat.paper_references import absence
from bot.chat.reply import Block, Buttons, Reply, note, paragraph, say, text
from bot.chat.request import Request
from bot.chat.store import conversation_store
from bot.intents.conversation import Conversation, Stage
from bot.intents.intent import Find
from bot.search.filters import Filters
from bot.search.paper_search import LONGEST_RANKING, Results, find
from bot.search.query import Order

PAGE = 5

_NEAREST = 3
# On a longer page, papers are listed without their sentences.
_MOST_QUOTED = 6


def find_papers(context: Context, request: Request, wanted: Find) -> Reply:
    snapshot = context.library.snapshot()
    query, unmet = supported(wanted.query, snapshot.catalogue, wanted.unsupported)
    if query != wanted.query and not query.topic and not query.filters.authors:
        return say(" ".join(unmet))
    if not (query.topic or query.filters or query.references or query.order):
        if unmet and not wanted.unsupported.citations:
            return say(" ".join(unmet))
        if not unmet and not wanted.count:
            return nothing(
                context, request, None, "Papers on what? Give me a topic, an author or a conference."
            )
        query = replace(query, order=Order.BEST)
    results = find(snapshot, query, wanted.start + (wanted.count or PAGE), wanted.besides)
    return found(context, request, wanted, results, unmet)


def found(
    context: Context, request: Request, wanted: Find, results: Results, unmet: Sequence[str] = ()
) -> Reply:
    caveats = [paragraph(sentence) for sentence in unmet]
    if not results.confident:
        reply = nothing(context, request, results, "Nothing in this library really matches that.", wanted)
        return replace(reply, blocks=(*reply.blocks[:1], *caveats, *reply.blocks[1:]))
    papers = results.papers[: results.length]
    # The list may have shrunk since the button was made.
    start = wanted.start if wanted.start < len(papers) else 0
    size = wanted.count or PAGE
    page = list(enumerate(papers[start : start + size], start + 1))
    end, blocks = page[-1][0], list[Block](caveats)
    if start:
        of_total = f" of {results.total:,}" if results.total else ""
        described = " · ".join(filter(None, [results.query.topic, results.query.filters.describe()]))
        blocks.append(note(f"{start + 1}–{end}{of_total}" + (f" for “{described}”" if described else "")))
    else:
        (_, best), *page = page
        quote = text(results.sentence(best) or "")
        blocks += [*understood(context, results), cards.card(best, quote), cards.card_buttons(best)]
    blocks += [
        cards.line(n, paper, results.sentence(paper) if size <= _MOST_QUOTED else None) for n, paper in page
    ]
    if wanted.count and end - start < wanted.count:
        blocks.append(note(f"I find only {count(results.length)} that really fit."))
    if page:
        key = conversation_store.keep(context, request, [replace(wanted, start=0)])
        steps = [button("Back", "page", key, max(start - size, 0))] if start else []
        steps += [button("More", "page", key, end)] if end < results.length else []
        blocks.append(cards.open_menu([paper for _, paper in page], page[0][0]))
        blocks += [*([Buttons(tuple(steps))] if steps else []), export_menu("export", key)]
    conversation = listed(request, wanted, replace(results, papers=papers[:end]))
    if start:
        conversation = replace(conversation, selected=conversation.papers[start:], focus=papers[start].id)
    reply = Reply(tuple(blocks), conversation=conversation)
    return in_place(request, reply) if request.button.split(":")[1:2] == ["page"] else reply


def nothing(
    context: Context, request: Request, results: Results | None, message: str, source: Find | None = None
) -> Reply:
    """Says so, offers what is near, and says what the library covers."""
    catalogue = context.library.snapshot().catalogue
    if results is None:
        return Reply((paragraph(message), note(coverage(catalogue))))
    query, near = results.query, results.papers[:_NEAREST]
    if query.references and not query.topic:
        message = absence(query)
    elif query.filters and not near:
        message = f"No paper in this library passes these filters: {query.filters.describe()}."
        if source and source.besides:
            message = f"This library has no other paper {query.filters.describe()}."
        message = " ".join(filter(None, [unloaded_venues(query.filters, catalogue), message]))
    blocks: list[Block] = [paragraph(message), *(understood(context, results) if near else ())]
    blocks += [*cards.near_lines(near), note(coverage(catalogue))]
    if query.filters and query.topic:
        key = conversation_store.keep(context, request, [Find(replace(query, filters=Filters()))])
        blocks.append(Buttons((button("Search without the filters", "try", key),)))
    conversation = request.conversation.listing(
        Stage.LIST, (paper.id for paper in near), source or Find(query)
    )
    return Reply(tuple(blocks), conversation=replace(conversation, focus=None))


def understood(context: Context, results: Results) -> list[Block]:
    filters, order = results.query.filters, results.query.order
    parts = [order.value if order else ""]
    if results.total is not None:
        filters = replace(filters, authors=(*filters.authors, *results.authors))
    elif results.authors:
        # A surname that stands among the topic's words is favoured, not required.
        parts.append(f"favouring papers by {' and '.join(results.authors)}")
    described = " · ".join(filter(None, [filters.describe(), *parts]))
    if not described:
        return []
    counted = described if results.total is None else f"{count(results.total)} in this library: {described}"
    missing = unloaded_venues(filters, context.library.snapshot().catalogue)
    return [note(f"{counted}. {missing}" if missing else counted)]


def listed(request: Request, source: Find, results: Results) -> Conversation:
    """The conversation once these results are on screen."""
    ids, people = [paper.id for paper in results.papers], (*results.query.filters.authors, *results.authors)
    stage = Stage.PAPER if results.named or results.query.described or len(ids) == 1 else Stage.LIST
    return request.conversation.listing(
        Stage.PERSON if people and not results.query.topic else stage,
        ids,
        source,
        next_page=replace(source, start=len(ids)) if len(ids) < results.length else None,
        person=people[0] if people else "",
    )


def export(context: Context, wanted: Find, kind: str) -> Reply:
    snapshot = context.library.snapshot()
    query, _ = supported(wanted.query, snapshot.catalogue)
    results = find(snapshot, query, LONGEST_RANKING, wanted.besides)
    if results.length > LONGEST_RANKING:
        results = find(snapshot, query, results.length, wanted.besides)
    return export_reply(results.papers[: results.length], kind)
