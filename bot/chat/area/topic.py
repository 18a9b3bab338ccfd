"""One topic: its first page with themes, people and conferences, then the rest of its papers."""

from collections.abc import Sequence
from dataclasses import replace

from bot.answers.answer import Answer, AnswerKind, Citation, count
from bot.answers.written_answers import Genre
from bot.chat import cards
from bot.chat.area.conference_shares import describe_shares, share_chart
from bot.chat.area.library_map import show_map
from bot.chat.area.outline import OUTLINE_FORMATS, outline_reply
from bot.chat.button_ids import button
from bot.chat.exports import export_menu, export_reply
from bot.chat.paging import PAGE, in_place
from bot.chat.reply import Block, Button, Buttons, Menu, Paragraph, Reply, Span, bold, note, paragraph
from bot.chat.request import Request
from bot.chat.store import conversation_store
from bot.intents.conversation import Conversation, Stage
from bot.intents.intent import Find, Overview
from bot.papers.normalization import words
from bot.search.filters import Filters
from bot.search.query import Query
from bot.search.snippets import takeaway
from bot.tools.actor import Actor
from bot.tools.counts import count_papers
from bot.tools.filter_support import supported_query
from bot.tools.library import coverage_of
from bot.tools.reading import with_written_paragraph
from bot.tools.topics import (
    STARTERS,
    TopicOverview,
    TopicTheme,
    describe_topic,
    topic_outline,
    topic_page,
    topic_papers,
)

_TITLE_WORDS = 14
_FILE_NAME_CHARACTERS = 40


def overview(actor: Actor, request: Request, intent: Overview) -> Reply:
    checked = supported_query(actor, intent.query)
    query = checked.query
    intent = replace(intent, query=query)
    if intent.start is not None:
        return in_place(request, _page(actor, request, replace(intent, start=None), intent.start))
    if query.topic or query.references or intent.theme or intent.author:
        reply = _first_page(actor, request, intent)
    else:
        reply = show_map(actor, request, intent)
    return replace(reply, blocks=(*map(paragraph, checked.warnings), *reply.blocks))


def export(actor: Actor, intent: Overview, kind: str) -> Reply:
    title = _title(intent)
    name = "-".join(filter(str.isascii, words(title)))[:_FILE_NAME_CHARACTERS].strip("-") or "papers"
    if kind in OUTLINE_FORMATS:
        return outline_reply(title, topic_outline(actor, _query(intent), intent.theme), kind, name)
    return export_reply(topic_papers(actor, _query(intent), intent.theme), kind, name)


def _query(intent: Overview) -> Query:
    """With the author that it was narrowed down to."""
    if not intent.author:
        return intent.query
    filters = intent.query.filters
    return replace(intent.query, filters=replace(filters, authors=(*filters.authors, intent.author)))


def _title(intent: Overview) -> str:
    """As in "Diffusion models › Video · ICLR 2021"."""
    topic_words = intent.query.topic.split()
    name = " ".join(topic_words[:_TITLE_WORDS])
    if len(topic_words) > _TITLE_WORDS:
        name += "…"
    if not name and intent.query.references:
        name = "Linked papers"
    path = " › ".join(filter(None, [name, intent.theme, intent.author]))
    return " · ".join(filter(None, [path, intent.query.filters.describe()])) or "All papers"


def _first_page(actor: Actor, request: Request, intent: Overview, *, with_chart: bool = True) -> Reply:
    topic = describe_topic(actor, _query(intent), theme=intent.theme, with_details=not intent.author)
    if not topic.total:
        return _nothing(actor, request, intent)
    title = _title(intent)
    blocks: list[Block] = [paragraph(bold(title), f": {count(topic.total)}")]
    if intent.written:
        blocks += _written(actor, request, topic)
    blocks += map(_theme, topic.themes)
    if topic.total > STARTERS:
        blocks.append(note("Where to start: awards, orals and the most central"))
    blocks += cards.lines(topic.papers, with_takeaways=not topic.themes)
    if topic.authors:
        listed = " · ".join(f"{author.name} ({author.papers:,})" for author in topic.authors)
        blocks.append(paragraph(bold("Most active: "), listed))
    blocks += describe_shares(topic.conferences, topic.trends, filtered=bool(intent.query.filters))
    blocks += _controls(actor, request, intent, topic)
    files = share_chart(title, topic.conferences) if with_chart else ()
    ids = [paper.id for paper in topic.papers]
    return Reply(tuple(blocks), files, conversation=_conversation(request, intent, ids, topic.total))


def _theme(theme: TopicTheme) -> Paragraph:
    parts: list[str | Span] = [bold(theme.name), f" ({theme.size:,})"]
    for paper in theme.papers:
        parts += ["\n• ", Span(paper.label, url=paper.url)]
    return paragraph(*parts)


def _controls(actor: Actor, request: Request, intent: Overview, topic: TopicOverview) -> list[Block]:
    choices = [{"theme": theme.name} for theme in topic.themes]
    labels = [f"{theme.name} ({theme.size:,})" for theme in topic.themes]
    for author in topic.authors:
        choices.append({"author": author.name})
        labels.append(f"{author.name} ({author.papers:,})")
    key = conversation_store.keep(actor, request, [intent], choices=choices)
    blocks: list[Block] = []
    if topic.papers:
        blocks.append(cards.open_menu(topic.papers))
    if labels:
        narrower = [button(label, "areapick", key, place) for place, label in enumerate(labels)]
        blocks.append(Menu("Narrow down", tuple(narrower)))
    buttons = [button("All areas", "areas"), button("Share", "areashare", key)]
    if topic.total > STARTERS:
        buttons.insert(0, button("More", "areapage", key, STARTERS))
    return [*blocks, Buttons(tuple(buttons)), export_menu("areaexport", key, more=OUTLINE_FORMATS)]


def _page(actor: Actor, request: Request, intent: Overview, start: int) -> Reply:
    page = topic_page(actor, _query(intent), intent.theme, start, start + PAGE)
    # The topic may have shrunk since the button was made.
    if not STARTERS <= start < page.total:
        return _first_page(actor, request, intent, with_chart=False)
    end = len(page.ids)
    key = conversation_store.keep(actor, request, [intent])
    blocks: list[Block] = [paragraph(bold(_title(intent)), f": {start + 1:,}–{end:,} of {page.total:,}")]
    if page.papers:
        blocks += [*cards.lines(page.papers, start + 1), cards.open_menu(page.papers, start + 1)]
    steps = [button("Back", "areapage", key, max(start - PAGE, 0))]
    if end < page.total:
        steps.append(button("More", "areapage", key, end))
    blocks += [Buttons(tuple(steps)), export_menu("areaexport", key)]
    return Reply(tuple(blocks), conversation=_conversation(request, intent, page.ids, page.total))


def _written(actor: Actor, request: Request, topic: TopicOverview) -> list[Block]:
    papers = [theme.papers[0] for theme in topic.themes] or list(topic.papers)
    survey = Answer(AnswerKind.SURVEY, "", tuple(Citation(paper, takeaway(paper)) for paper in papers))
    answer = with_written_paragraph(actor, survey, request.text, Genre.RELATED_WORK)
    if not answer.written:
        instead = " The Export menu has this outline as Markdown or LaTeX, with its BibTeX."
        return [paragraph(*answer.caveats, instead)]
    cited = "".join(f"\n[{number}] {paper.label}" for number, paper in enumerate(papers, 1))
    return [paragraph(answer.written), note(f"Written by a language model from these papers:{cited}")]


def _conversation(request: Request, intent: Overview, ids: Sequence[str], total: int) -> Conversation:
    next_page = replace(intent, start=len(ids)) if len(ids) < total else None
    return request.conversation.listing(Stage.OVERVIEW, ids, Overview(_query(intent)), next_page=next_page)


def _nothing(actor: Actor, request: Request, intent: Overview) -> Reply:
    message = f"No paper in this library is on “{_title(intent)}”."
    buttons: list[Button] = []
    if intent.query.topic:
        unfiltered = replace(intent.query, filters=Filters())
        if elsewhere := count_papers(actor, unfiltered).count:
            message += f" Without the filters, it has {count(elsewhere)}."
            key = conversation_store.keep(actor, request, [Overview(unfiltered)])
            buttons.append(button("Without the filters", "areapage", key, 0))
        else:
            key = conversation_store.keep(actor, request, [Find(unfiltered)])
            buttons.append(button("Search for the nearest", "try", key))
    buttons.append(button("All areas", "areas"))
    return Reply((paragraph(message), note(coverage_of(actor)), Buttons(tuple(buttons))))
