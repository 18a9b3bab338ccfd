"""One paper: its card, its abstract, and papers like it."""

from collections.abc import Sequence
from dataclasses import replace

from bot.answers.metadata_answers import describe_session
from bot.chat import cards
from bot.chat.button_ids import button
from bot.chat.constraints import supported
from bot.chat.context import Context
from bot.chat.exports import export_menu
from bot.chat.paper import search_results
from bot.chat.paper_references import absence, on_screen, paper_of, papers_of
from bot.chat.reply import Block, Buttons, Reply, Span, bold, note, paragraph, say
from bot.chat.request import Request
from bot.chat.store import conversation_store
from bot.intents.conversation import Conversation, Stage
from bot.intents.intent import Abstract, ById, Find, Named, Show, Similar
from bot.papers.links import find_references
from bot.papers.merging import is_whole
from bot.papers.record import Paper
from bot.search.filters import Filters
from bot.search.name_lookup import identify
from bot.search.query import Query
from bot.search.similar_papers import similar_rows
from bot.search.snippets import takeaway
from bot.tools.refusals import NotInLibrary

_MOST_SIMILAR = 25
_LONGEST_NAME = 3


def show(context: Context, request: Request, wanted: Show) -> Reply:
    snapshot, first = context.library.snapshot(), wanted.papers[0]
    ref = first if isinstance(first, Named) and first.query.described else None
    if ref and not on_screen(snapshot, request.conversation, ref.query):
        return _described(context, request, ref)
    papers = papers_of(snapshot, request.conversation, wanted.papers)
    conversation = request.conversation.about_several((paper.id for paper in papers), Stage.PAPER)
    if isinstance(first, Named) and len(papers) == 1 and len(first.query.topic.split()) > _LONGEST_NAME:
        # Words of a title may have been meant as a topic, which "more" then goes on with.
        search = Find(first.query, besides=(papers[0].id,))
        conversation = replace(conversation, source=Find(first.query), next_page=search)
    if len(papers) > cards.MOST_CARDS:
        lines = (cards.line(number, paper, takeaway(paper)) for number, paper in enumerate(papers, 1))
        conversation = request.conversation.listing(Stage.LIST, (paper.id for paper in papers), None)
        return Reply((*lines, cards.open_menu(papers)), conversation=conversation)
    return Reply(_cards(papers), conversation=conversation)


def abstract(context: Context, request: Request, wanted: Abstract) -> Reply:
    paper = paper_of(context.library.snapshot(), request.conversation, wanted.paper)
    blocks: list[Block] = [
        cards.card(paper, ()),
        paragraph(paper.abstract or "This paper came without an abstract."),
    ]
    if paper.abstract and not is_whole(paper.abstract):
        blocks.append(note("The source seems to have cut this abstract short."))
    if (everyone := ", ".join(paper.authors)) != cards.authors(paper):
        blocks.append(paragraph(bold("Authors: "), everyone))
    if paper.session:
        blocks.append(note(describe_session(paper.session)))
    labels = ("BibTeX", "Similar", "Ask", "Save", "Nominate")
    blocks.append(Buttons(tuple(button(label, label.lower(), paper.id) for label in labels)))
    snapshot, more = context.library.snapshot(), [button("Summary", "summary", paper.id)]
    if paper.id in snapshot.added or paper.id in snapshot.added_aliases.values():
        more.append(button("Delete from the library", "removepaper", paper.id))
    blocks.append(Buttons(tuple(more)))
    return Reply(tuple(blocks), conversation=request.conversation.about(paper.id))


def similar(context: Context, request: Request, wanted: Similar) -> Reply:
    snapshot = context.library.snapshot()
    paper = paper_of(snapshot, request.conversation, wanted.paper)
    query, unmet = supported(Query("", "", wanted.filters), snapshot.catalogue)
    end, scope = wanted.start + (wanted.count or search_results.PAGE), query.filters.describe()
    rows = similar_rows(snapshot, paper, _MOST_SIMILAR, query.filters.mask(snapshot.catalogue))
    papers = snapshot.papers(rows[:end])
    if not (page := papers[wanted.start :]):
        reply = say("This library has no other paper like it", f" ({scope})." if scope else ".")
        return replace(reply, conversation=request.conversation.about(paper.id))
    heading = ("Similar to ", Span(paper.label, bold=True, url=paper.url), f" · {scope}" if scope else "")
    blocks = (
        *map(paragraph, unmet),
        paragraph(*heading),
        *(cards.line(number, other, takeaway(other)) for number, other in enumerate(page, wanted.start + 1)),
        *list_controls(context, request, page, wanted.start + 1),
    )
    source = replace(wanted, paper=ById(paper.id))
    following = replace(source, start=end) if end < len(rows) else None
    conversation = request.conversation.listing(
        Stage.LIST, (p.id for p in papers), source, next_page=following
    )
    return Reply(blocks, conversation=replace(conversation, focus=paper.id))


def list_controls(context: Context, request: Request, papers: Sequence[Paper], first: int = 1) -> list[Block]:
    key = conversation_store.keep(context, request, [], papers=[paper.id for paper in papers])
    return [cards.open_menu(papers, first), export_menu("exportlist", key)]


def preview_links(context: Context, request: Request) -> Reply | None:
    """Cards for the library's papers that a message links to."""
    snapshot = context.library.snapshot()
    rows = [
        row for link in find_references(request.text) for row in snapshot.catalogue.names.by_reference(link)
    ]
    papers = snapshot.papers(list(dict.fromkeys(rows))[: cards.MOST_CARDS])
    if not papers:
        return None
    return Reply(
        _cards(papers), conversation=Conversation().listing(Stage.PAPER, (p.id for p in papers), None)
    )


def _cards(papers: Sequence[Paper]) -> tuple[Block, ...]:
    return tuple(block for paper in papers for block in (cards.card(paper), cards.card_buttons(paper)))


def _described(context: Context, request: Request, ref: Named) -> Reply:
    """With the runners-up, as a memory may fit several. A remembered venue or year may be wrong."""
    snapshot = context.library.snapshot()
    query, unmet = supported(ref.query, snapshot.catalogue)
    results, anytime = identify(snapshot, query, ref.called), Filters(authors=query.filters.authors)
    if not results.confident and query.filters != anytime:
        anywhere = identify(snapshot, replace(query, filters=anytime), ref.called)
        if anywhere.confident:
            unmet, results = [f"Nothing matches within {query.filters.describe()}, but this does:"], anywhere
    if not results.confident:
        raise NotInLibrary(absence(query), results.papers[: cards.MOST_CARDS])
    return search_results.found(context, request, Find(results.query), results, unmet)
