"""How a topic's share changed, and what rose and fell between two conferences."""

from dataclasses import replace

import numpy as np

from bot.answers.answer import count, coverage
from bot.chat import cards
from bot.chat.area.chart import Bar, bar_chart
from bot.chat.area.conference_shares import describe_shares, share_chart
from bot.chat.button_ids import button
from bot.chat.constraints import supported, unloaded_venues
from bot.chat.context import Context
from bot.chat.reply import Block, Buttons, Reply, bold, note, paragraph
from bot.chat.request import Request
from bot.chat.store import conversation_store
from bot.intents.conversation import Stage
from bot.intents.intent import Overview, Trend
from bot.search.areas.area_map import library_areas
from bot.search.areas.membership import topic_rows
from bot.search.areas.themes import themes
from bot.search.areas.topic_summary import ConferenceShare, reading_order, shares
from bot.search.areas.trends import BEYOND_CHANCE_OF_MANY, ShareChange, changes_by_venue, is_complete
from bot.search.filters import Filters
from bot.search.index.keywords import Rows
from bot.search.query import Query
from bot.search.snapshot import IndexSnapshot

_MOVERS = 5
_EXAMPLES = 3
_THEMES = 4


def trend(context: Context, request: Request, wanted: Trend) -> Reply:
    snapshot = context.library.snapshot()
    query, unmet = supported(wanted.query, snapshot.catalogue)
    missing = unloaded_venues(query.filters, snapshot.catalogue)
    query = replace(query, filters=_for_both_ends(query.filters))
    reply = _of_topic(context, request, query) if query.topic else _of_conferences(snapshot, query.filters)
    return replace(reply, blocks=(*map(paragraph, filter(None, [*unmet, missing])), *reply.blocks))


def _for_both_ends(filters: Filters) -> Filters:
    """In "ICLR 2021 to 2024" the venue holds for both years, and "since 2021" has no second one."""
    years = (*filters.years, *((year, year) for _, year in filters.venues if year))
    if len({venue for venue, _ in filters.venues}) > 1:
        return filters
    first, last = min((first for first, _ in years), default=0), max((last for _, last in years), default=0)
    venues = tuple((venue, None) for venue, _ in filters.venues[:1])
    return replace(filters, venues=venues, years=((first, last),) if first < last else ())


def _of_topic(context: Context, request: Request, query: Query) -> Reply:
    snapshot = context.library.snapshot()
    catalogue, rows = snapshot.catalogue, topic_rows(snapshot, query)
    if not len(rows):
        return Reply(
            (paragraph(f"No paper in this library is on “{query.topic}”."), note(coverage(catalogue)))
        )
    by_collection = shares(catalogue, rows, query.filters.mask(catalogue))
    described = describe_shares(by_collection, filtered=False)
    blocks: list[Block] = [paragraph(bold(query.topic), f": {count(len(rows))}"), *reversed(described)]
    for venue, _ in query.filters.venues if query.filters.venues[1:] else ():
        own = topic_rows(snapshot, replace(query, filters=Filters(venues=((venue, None),))))
        if names := " · ".join(
            f"{theme.name} ({len(theme.rows)})" for theme in themes(snapshot, query.topic, own, _THEMES)
        ):
            blocks.append(paragraph(bold(f"Themes at {venue}: "), names))
    years = catalogue.facts["year"][rows]
    papers = snapshot.papers(reading_order(catalogue, rows[years == years.max()], _EXAMPLES)[:_EXAMPLES])
    whole = button("Overview", "try", conversation_store.keep(context, request, [Overview(query)]))
    blocks += [note("Among the latest:"), *(cards.line(n, paper) for n, paper in enumerate(papers, 1))]
    blocks += [cards.open_menu(papers), Buttons((whole,))]
    conversation = request.conversation.listing(
        Stage.OVERVIEW, (paper.id for paper in papers), Overview(query)
    )
    return Reply(tuple(blocks), share_chart(query.topic, by_collection), conversation=conversation)


def _of_conferences(snapshot: IndexSnapshot, filters: Filters) -> Reply:
    catalogue = snapshot.catalogue
    allowed = filters.mask(catalogue)
    loaded = shares(catalogue, np.zeros(0, dtype=np.int32), allowed)
    series = changes_by_venue("", loaded)
    ends = (
        [series[0].before, series[0].after]
        if series
        else [s for s in loaded if is_complete(s.collection)][:2]
    )
    if len(ends) < 2 or not (series or filters.venues[1:]):
        refusal = "A trend takes two complete years of one conference, and I don't have them for that."
        return Reply((paragraph(refusal), note(coverage(catalogue))))

    def change(name: str, rows: Rows) -> ShareChange:
        own: dict[object, ConferenceShare] = {
            share.collection: share for share in shares(catalogue, rows, allowed)
        }
        return ShareChange(name, *(own[end.collection] for end in ends))

    changes = (
        change(area.name, area.rows if allowed is None else area.rows[allowed[area.rows]])
        for area in library_areas(snapshot)
    )
    real = sorted(
        (each for each in changes if abs(each.z_score) >= BEYOND_CHANCE_OF_MANY),
        key=lambda each: -each.points,
    )
    rose, fell = (
        [each for each in real if each.points > 0][:_MOVERS],
        [each for each in reversed(real) if each.points < 0][:_MOVERS],
    )
    first, last = (end.collection.name for end in ends)
    title = f"{first} to {last}" if series else f"{first} and {last}"
    blocks: list[Block] = [paragraph(bold(title), f": {ends[0].loaded:,} and {count(ends[1].loaded)}")]
    for heading, movers in (
        ("Rose" if series else f"More at {last}", rose),
        ("Fell" if series else f"More at {first}", fell),
    ):
        lines = (f"\n{each.name}: {_figures(each)}" for each in movers)
        blocks.append(
            paragraph(bold(heading), *lines)
            if movers
            else paragraph(bold(heading), "\nNothing beyond chance.")
        )
    blocks.append(note("Shares of each conference. Changes that could be chance are left out."))
    bars = [Bar(each.name, abs(each.points), _figures(each), pale=each.points < 0) for each in (*rose, *fell)]
    footnote = f"Dark: more at {last}. Pale: less."
    return Reply(
        tuple(blocks), (replace(bar_chart("trend", title, bars, footnote), as_text=""),) if bars else ()
    )


def _figures(change: ShareChange) -> str:
    return f"{change.before.fraction:.1%} → {change.after.fraction:.1%}"
