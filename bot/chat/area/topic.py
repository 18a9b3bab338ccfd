"""One topic: its first page with themes, people and conferences, then the rest of its papers."""

from collections.abc import Sequence
from dataclasses import replace

from bot.answers.answer import Answer, AnswerKind, Citation, count, coverage
from bot.answers.overviews import LineOfWork, lines_of_work
from bot.answers.written_answers import Genre
from bot.chat import cards
from bot.chat.area.conference_shares import describe_shares, share_chart
from bot.chat.area.library_map import show_map
from bot.chat.area.outline import OUTLINE_FORMATS, outline_reply
from bot.chat.area.selection import query_of, rows_of, title_of
from bot.chat.button_ids import button
from bot.chat.constraints import supported
from bot.chat.context import Context
from bot.chat.exports import export_menu, export_reply
from bot.chat.paging import PAGE, in_place
from bot.chat.reply import Block, Button, Buttons, Menu, Reply, Span, bold, note, paragraph
from bot.chat.request import Request
from bot.chat.store import conversation_store
from bot.intents.conversation import Conversation, Stage
from bot.intents.intent import Find, Overview
from bot.papers.normalization import words
from bot.papers.record import Paper
from bot.search.areas.topic_summary import active_authors, reading_order, shares
from bot.search.filters import Filters
from bot.search.index.keywords import Rows
from bot.search.snapshot import IndexSnapshot
from bot.search.snippets import takeaway

_STARTERS = 5
_AUTHORS = 5
_FILE_NAME_CHARACTERS = 40


def overview(context: Context, request: Request, wanted: Overview) -> Reply:
    query, unmet = supported(wanted.query, context.library.snapshot().catalogue)
    wanted = replace(wanted, query=query)
    if wanted.start is not None:
        return in_place(request, _page(context, request, replace(wanted, start=None), wanted.start))
    is_narrowed = query.topic or query.references or wanted.theme or wanted.author
    reply = (_first_page if is_narrowed else show_map)(context, request, wanted)
    return replace(reply, blocks=(*map(paragraph, unmet), *reply.blocks))


def export(context: Context, wanted: Overview, kind: str) -> Reply:
    snapshot = context.library.snapshot()
    name = "-".join(filter(str.isascii, words(title_of(wanted))))[:_FILE_NAME_CHARACTERS].strip("-")
    rows = rows_of(snapshot, wanted)
    if kind in OUTLINE_FORMATS:
        return outline_reply(
            title_of(wanted),
            lines_of_work(snapshot, wanted.query.topic, rows, whole=True),
            kind,
            name or "papers",
        )
    return export_reply(snapshot.papers(rows), kind, name or "papers")


def _first_page(context: Context, request: Request, wanted: Overview, *, chart: bool = True) -> Reply:
    snapshot = context.library.snapshot()
    rows, query, title = rows_of(snapshot, wanted), wanted.query, title_of(wanted)
    if not len(rows):
        return _nothing(context, request, snapshot, wanted)
    first = reading_order(snapshot.catalogue, rows, _STARTERS)[:_STARTERS]
    papers, has_more = snapshot.papers(first), len(rows) > _STARTERS
    lines = [] if wanted.theme or wanted.author else lines_of_work(snapshot, query.topic, rows)
    blocks: list[Block] = [paragraph(bold(title), f": {count(len(rows))}")]
    blocks += _written(context, request, lines, papers) if wanted.written else []
    for line in lines:
        titles = (part for paper in line.papers for part in ("\n• ", Span(paper.label, url=paper.url)))
        blocks.append(paragraph(bold(line.name), f" ({line.size:,})", *titles))
    blocks += [note("Where to start: awards, orals and the most central")] if has_more else []
    blocks += [
        cards.line(number, paper, None if lines else takeaway(paper))
        for number, paper in enumerate(papers, 1)
    ]
    narrower: dict[str, list[tuple[str, int]]] = {
        "theme": [(line.name, line.size) for line in lines],
        "author": [],
    }
    by_collection = []
    if not wanted.theme and not wanted.author:
        narrower["author"] = active_authors(snapshot, rows, _AUTHORS)
        blocks += _listed("Most active", narrower["author"])
        if query.topic:
            by_collection = shares(snapshot.catalogue, rows, query.filters.mask(snapshot.catalogue))
            blocks += describe_shares(by_collection, filtered=bool(query.filters))
    offered = [(field, name, size) for field, entries in narrower.items() for name, size in entries]
    key = conversation_store.keep(
        context, request, [wanted], choices=[{field: name} for field, name, _ in offered]
    )
    choices = [button(f"{name} ({size:,})", "areapick", key, n) for n, (_, name, size) in enumerate(offered)]
    steps = [button("More", "areapage", key, _STARTERS)] if has_more else []
    blocks += [
        *([cards.open_menu(papers)] if papers else []),
        *([Menu("Narrow down", tuple(choices))] if choices else []),
        Buttons((*steps, button("All areas", "areas"), button("Share", "areashare", key))),
        export_menu("areaexport", key, more=OUTLINE_FORMATS),
    ]
    files = share_chart(title, by_collection) if chart else ()
    return Reply(
        tuple(blocks), files, conversation=_conversation(request, snapshot, wanted, first, len(rows))
    )


def _page(context: Context, request: Request, wanted: Overview, start: int) -> Reply:
    snapshot = context.library.snapshot()
    rows = reading_order(snapshot.catalogue, rows_of(snapshot, wanted), _STARTERS)
    # The topic may have shrunk since the button was made.
    if not _STARTERS <= start < len(rows):
        return _first_page(context, request, wanted, chart=False)
    end, key = min(start + PAGE, len(rows)), conversation_store.keep(context, request, [wanted])
    papers = snapshot.papers(rows[start:end])
    steps = [button("Back", "areapage", key, max(start - PAGE, 0))]
    steps += [button("More", "areapage", key, end)] if end < len(rows) else []
    blocks: list[Block] = [
        paragraph(bold(title_of(wanted)), f": {start + 1:,}–{end:,} of {len(rows):,}"),
        *(cards.line(number, paper) for number, paper in enumerate(papers, start + 1)),
        *([cards.open_menu(papers, start + 1)] if papers else []),
        Buttons(tuple(steps)),
        export_menu("areaexport", key),
    ]
    return Reply(tuple(blocks), conversation=_conversation(request, snapshot, wanted, rows[:end], len(rows)))


def _written(
    context: Context, request: Request, lines: Sequence[LineOfWork], starters: Sequence[Paper]
) -> list[Block]:
    papers = [line.papers[0] for line in lines] or starters
    survey = Answer(AnswerKind.SURVEY, "", tuple(Citation(paper, takeaway(paper)) for paper in papers))
    answer = context.answerer.with_writing(survey, request.text, Genre.RELATED_WORK)
    if not answer.written:
        return [
            paragraph(
                *answer.caveats, " The Export menu has this outline as Markdown or LaTeX, with its BibTeX."
            )
        ]
    cited = "".join(f"\n[{number}] {paper.label}" for number, paper in enumerate(papers, 1))
    return [paragraph(answer.written), note(f"Written by a language model from these papers:{cited}")]


def _listed(heading: str, entries: Sequence[tuple[str, int]]) -> list[Block]:
    listed = " · ".join(f"{name} ({size:,})" for name, size in entries)
    return [paragraph(bold(f"{heading}: "), listed)] if entries else []


def _conversation(
    request: Request, snapshot: IndexSnapshot, wanted: Overview, shown: Rows, total: int
) -> Conversation:
    ids = (snapshot.catalogue.ids[row] for row in shown.tolist())
    following = replace(wanted, start=len(shown)) if len(shown) < total else None
    return request.conversation.listing(Stage.OVERVIEW, ids, Overview(query_of(wanted)), next_page=following)


def _nothing(context: Context, request: Request, snapshot: IndexSnapshot, wanted: Overview) -> Reply:
    message, unfiltered = (
        f"No paper in this library is on “{title_of(wanted)}”.",
        Overview(replace(wanted.query, filters=Filters())),
    )
    offers: list[Button] = []
    if wanted.query.topic and (elsewhere := len(rows_of(snapshot, unfiltered))):
        message += f" Without the filters, it has {count(elsewhere)}."
        offers.append(
            button(
                "Without the filters", "areapage", conversation_store.keep(context, request, [unfiltered]), 0
            )
        )
    elif wanted.query.topic:
        offers.append(
            button(
                "Search for the nearest",
                "try",
                conversation_store.keep(context, request, [Find(unfiltered.query)]),
            )
        )
    offers.append(button("All areas", "areas"))
    return Reply((paragraph(message), note(coverage(snapshot.catalogue)), Buttons(tuple(offers))))
