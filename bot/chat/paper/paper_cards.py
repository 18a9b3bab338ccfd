"""One paper: its card, its abstract, and papers like it."""

from collections.abc import Sequence
from dataclasses import replace

from bot.answers.metadata_answers import describe_session
from bot.chat import cards
from bot.chat.button_ids import button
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
from bot.tools.actor import Actor
from bot.tools.filter_support import supported_query
from bot.tools.paper_names import identify_paper
from bot.tools.papers import linked_papers, was_added_in_chat
from bot.tools.refusals import NotInLibrary
from bot.tools.search import search_papers

_LONGEST_NAME = 3


def show(actor: Actor, request: Request, intent: Show) -> Reply:
    first = intent.papers[0]
    if (
        isinstance(first, Named)
        and first.query.described
        and not on_screen(actor, request.conversation, first.query)
    ):
        return _described(actor, request, first)
    papers = papers_of(actor, request.conversation, intent.papers)
    ids = [paper.id for paper in papers]
    if len(papers) > cards.MOST_CARDS:
        blocks = (*cards.lines(papers, with_takeaways=True), cards.open_menu(papers))
        return Reply(blocks, conversation=request.conversation.listing(Stage.LIST, ids, None))
    conversation = request.conversation.about_several(ids, Stage.PAPER)
    if isinstance(first, Named) and len(papers) == 1 and len(first.query.topic.split()) > _LONGEST_NAME:
        # Words of a title may have been meant as a topic, which "more" then goes on with.
        others = Find(first.query, besides=tuple(ids))
        conversation = replace(conversation, source=Find(first.query), next_page=others)
    return Reply(_cards(papers), conversation=conversation)


def abstract(actor: Actor, request: Request, intent: Abstract) -> Reply:
    paper = paper_of(actor, request.conversation, intent.paper)
    blocks: list[Block] = [
        cards.card(paper, ()),
        paragraph(paper.abstract or "This paper came without an abstract."),
    ]
    if paper.abstract and not is_whole(paper.abstract):
        blocks.append(note("The source seems to have cut this abstract short."))
    all_authors = ", ".join(paper.authors)
    if all_authors != cards.authors(paper):
        blocks.append(paragraph(bold("Authors: "), all_authors))
    if paper.session:
        blocks.append(note(describe_session(paper.session)))
    labels = ("BibTeX", "Similar", "Ask", "Save", "Nominate")
    blocks.append(Buttons(tuple(button(label, label.lower(), paper.id) for label in labels)))
    second_row = [button("Summary", "summary", paper.id)]
    if was_added_in_chat(actor, paper.id):
        second_row.append(button("Delete from the library", "removepaper", paper.id))
    blocks.append(Buttons(tuple(second_row)))
    return Reply(tuple(blocks), conversation=request.conversation.about(paper.id))


def similar(actor: Actor, request: Request, intent: Similar) -> Reply:
    paper = paper_of(actor, request.conversation, intent.paper)
    end = intent.start + (intent.count or search_results.PAGE)
    results = search_papers(actor, limit=end, filters=intent.filters, like_id=paper.id)
    page = results.found[intent.start :]
    if not page:
        scope = f" ({results.filters})" if results.filters else ""
        reply = say(f"This library has no other paper like it{scope}.")
        return replace(reply, conversation=request.conversation.about(paper.id))
    scope = f" · {results.filters}" if results.filters else ""
    blocks = (
        *map(paragraph, results.warnings),
        paragraph("Similar to ", Span(paper.label, bold=True, url=paper.url), scope),
        *cards.lines(page, intent.start + 1, with_takeaways=True),
        *list_controls(actor, request, page, intent.start + 1),
    )
    source = replace(intent, paper=ById(paper.id))
    next_page = replace(source, start=end) if end < results.total else None
    ids = [other.id for other in results.found]
    conversation = request.conversation.listing(Stage.LIST, ids, source, next_page=next_page)
    return Reply(blocks, conversation=replace(conversation, focus=paper.id))


def list_controls(actor: Actor, request: Request, papers: Sequence[Paper], first: int = 1) -> list[Block]:
    key = conversation_store.keep(actor, request, [], papers=[paper.id for paper in papers])
    return [cards.open_menu(papers, first), export_menu("exportlist", key)]


def preview_links(actor: Actor, request: Request) -> Reply | None:
    """Cards for the library's papers that a message links to."""
    by_id = {}
    for linked in linked_papers(actor, find_references(request.text)).values():
        by_id.update({paper.id: paper for paper in linked})
    papers = list(by_id.values())[: cards.MOST_CARDS]
    if not papers:
        return None
    conversation = Conversation().listing(Stage.PAPER, [paper.id for paper in papers], None)
    return Reply(_cards(papers), conversation=conversation)


def _cards(papers: Sequence[Paper]) -> tuple[Block, ...]:
    blocks: list[Block] = []
    for paper in papers:
        blocks += [cards.card(paper), cards.card_buttons(paper)]
    return tuple(blocks)


def _described(actor: Actor, request: Request, ref: Named) -> Reply:
    """With the runners-up, as a memory may fit several. A remembered venue or year may be wrong."""
    checked = supported_query(actor, ref.query)
    query, warnings = checked.query, checked.warnings
    results = identify_paper(actor, query, ref.called)
    authors_only = Filters(authors=query.filters.authors)
    if not results.confident and query.filters != authors_only:
        anywhere = identify_paper(actor, replace(query, filters=authors_only), ref.called)
        if anywhere.confident:
            results = anywhere
            warnings = (f"Nothing matches within {query.filters.describe()}, but this does:",)
    if not results.confident:
        raise NotInLibrary(absence(query), results.found[: cards.MOST_CARDS])
    return search_results.found(actor, request, Find(results.query), results, warnings)
