"""How a topic's share changed, and what rose and fell between two conferences."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from bot.papers.record import Paper
from bot.search.areas.area_map import library_areas
from bot.search.areas.membership import topic_rows
from bot.search.areas.themes import themes
from bot.search.areas.topic_summary import reading_order, shares
from bot.search.areas.trends import (
    BEYOND_CHANCE,
    BEYOND_CHANCE_OF_MANY,
    ShareChange,
    changes_by_venue,
    is_complete,
)
from bot.search.filters import Filters
from bot.search.index.catalogue import Catalogue
from bot.search.index.keywords import Rows
from bot.search.query import Query
from bot.search.snapshot import IndexSnapshot
from bot.tools.actor import Actor
from bot.tools.counts import NamedCount, TopicShare, topic_share_of, topic_shares
from bot.tools.filter_support import ALL_PAPERS, NO_FILTERS, supported, unloaded_venues
from bot.tools.registry import CHAT_ONLY, SHORT_ABSTRACTS, Effect, tool
from bot.tools.visibility import snapshot_of

NEEDS_TWO_YEARS = "A trend takes two complete years of one conference, and I don't have them for that."

_MOVERS = 5
_EXAMPLES = 3
_THEMES = 4


@dataclass(frozen=True)
class ShareTrend:
    name: Annotated[str, "The area; empty for the topic that was asked about."]
    before: TopicShare
    after: TopicShare
    points: Annotated[float, "The change of the fraction: above 0 it rose, and below 0 it fell."]
    is_beyond_chance: bool


@dataclass(frozen=True)
class VenueThemes:
    venue: str
    themes: tuple[NamedCount, ...]


@dataclass(frozen=True)
class Trends:
    trends: Annotated[
        tuple[ShareTrend, ...], "For a topic, one for each venue. Else what rose, then what fell."
    ]
    conferences: Annotated[tuple[TopicShare, ...], "The topic's share of each."] = ()
    compared: Annotated[tuple[NamedCount, ...], "Without a topic: the two conferences, and their sizes."] = ()
    total: Annotated[int | None, "With a topic: how many papers are on it."] = None
    papers: Annotated[tuple[Paper, ...], "Some of the topic's latest.", SHORT_ABSTRACTS] = ()
    themes_by_venue: tuple[VenueThemes, ...] = ()
    warnings: tuple[str, ...] = ()
    # The two conferences are years of one venue.
    is_series: Annotated[bool, CHAT_ONLY] = True
    # As it was run.
    query: Annotated[Query, CHAT_ONLY] = ALL_PAPERS


@tool(Effect.READS)
def find_trends(
    actor: Actor,
    query: Annotated[Query, "A topic. Empty for the areas that rose and fell most."] = ALL_PAPERS,
    filters: Filters = NO_FILTERS,
) -> Trends:
    """Say how a topic's share of a conference changed between years, or which areas rose and fell.

    Only whole conferences are compared. With two venues as filters and no topic, it compares those two.
    """
    snapshot = snapshot_of(actor)
    checked = supported(query, snapshot.catalogue, filters)
    warnings = list(checked.warnings)
    if unloaded := unloaded_venues(checked.query.filters, snapshot.catalogue):
        warnings.append(unloaded)
    query = replace(checked.query, filters=_for_both_ends(checked.query.filters))
    if query.topic:
        found = _of_topic(snapshot, query)
    else:
        found = _of_conferences(snapshot, query.filters)
    return replace(found, warnings=(*warnings, *found.warnings), query=query)


def trends_by_venue(catalogue: Catalogue, rows: Rows, filters: Filters) -> tuple[ShareTrend, ...]:
    """From each venue's first complete year to its last."""
    changes = changes_by_venue("", shares(catalogue, rows, filters.mask(catalogue)))
    return tuple(_trend_of(change, BEYOND_CHANCE) for change in changes)


def _for_both_ends(filters: Filters) -> Filters:
    """In "ICLR 2021 to 2024" the venue holds for both years, and "since 2021" has no second one."""
    venues = dict.fromkeys(venue for venue, _ in filters.venues)
    if len(venues) > 1:
        return filters
    years = [year for _, year in filters.venues if year]
    for span in filters.years:
        years += span
    filters = replace(filters, venues=tuple((venue, None) for venue in venues), years=())
    if len(set(years)) < 2:
        return filters
    return replace(filters, years=((min(years), max(years)),))


def _of_topic(snapshot: IndexSnapshot, query: Query) -> Trends:
    catalogue = snapshot.catalogue
    rows = topic_rows(snapshot, query)
    if not len(rows):
        return Trends((), total=0)
    years = catalogue.facts["year"][rows]
    latest = reading_order(catalogue, rows[years == years.max()], _EXAMPLES)[:_EXAMPLES]
    return Trends(
        trends=trends_by_venue(catalogue, rows, query.filters),
        conferences=topic_shares(catalogue, rows, query.filters),
        total=len(rows),
        papers=tuple(snapshot.papers(latest)),
        themes_by_venue=_themes_by_venue(snapshot, query),
    )


def _themes_by_venue(snapshot: IndexSnapshot, query: Query) -> tuple[VenueThemes, ...]:
    if len(query.filters.venues) < 2:
        return ()
    found = []
    for venue, _ in query.filters.venues:
        rows = topic_rows(snapshot, replace(query, filters=Filters(venues=((venue, None),))))
        its_themes = themes(snapshot, query.topic, rows, _THEMES)
        if its_themes:
            found.append(
                VenueThemes(venue, tuple(NamedCount(each.name, len(each.rows)) for each in its_themes))
            )
    return tuple(found)


def _of_conferences(snapshot: IndexSnapshot, filters: Filters) -> Trends:
    catalogue = snapshot.catalogue
    allowed = filters.mask(catalogue)
    loaded = shares(catalogue, np.zeros(0, dtype=np.int32), allowed)
    series = changes_by_venue("", loaded)
    complete = [share for share in loaded if is_complete(share.collection)]
    if series:
        first, last = series[0].before, series[0].after
    elif len(filters.venues) > 1 and len(complete) > 1:
        first, last = complete[:2]
    else:
        return Trends((), warnings=(NEEDS_TWO_YEARS,))
    trends = []
    for area in library_areas(snapshot):
        rows = area.rows if allowed is None else area.rows[allowed[area.rows]]
        by_collection = {share.collection: share for share in shares(catalogue, rows, allowed)}
        change = ShareChange(area.name, by_collection[first.collection], by_collection[last.collection])
        trends.append(_trend_of(change, BEYOND_CHANCE_OF_MANY))
    real = sorted((trend for trend in trends if trend.is_beyond_chance), key=lambda trend: -trend.points)
    rose = [trend for trend in real if trend.points > 0][:_MOVERS]
    fell = [trend for trend in reversed(real) if trend.points < 0][:_MOVERS]
    compared = (
        NamedCount(first.collection.name, first.loaded),
        NamedCount(last.collection.name, last.loaded),
    )
    return Trends((*rose, *fell), compared=compared, is_series=bool(series))


def _trend_of(change: ShareChange, least_z_score: float) -> ShareTrend:
    is_beyond_chance = abs(change.z_score) >= least_z_score
    before = topic_share_of(change.before)
    after = topic_share_of(change.after)
    return ShareTrend(change.name, before, after, after.fraction - before.fraction, is_beyond_chance)
