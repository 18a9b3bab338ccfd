"""The map of the library's areas, and one topic with its themes, people and conferences."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from bot.answers.overviews import LineOfWork, lines_of_work
from bot.papers.record import Paper
from bot.search.areas.area_map import library_areas
from bot.search.areas.groups import MOST_GROUPS, library_groups
from bot.search.areas.membership import topic_rows
from bot.search.areas.themes import theme_rows
from bot.search.areas.topic_summary import active_authors, reading_order
from bot.search.filters import Filters
from bot.search.index.keywords import Rows
from bot.search.query import Query
from bot.search.snapshot import IndexSnapshot
from bot.tools.actor import Actor
from bot.tools.counts import NamedCount, TopicShare, topic_shares
from bot.tools.filter_support import NO_FILTERS, supported
from bot.tools.registry import CHAT_ONLY, Effect, tool
from bot.tools.trends import ShareTrend, trends_by_venue
from bot.tools.visibility import snapshot_of

MOST_FIELDS = MOST_GROUPS
STARTERS = 5
_AUTHORS = 5


@dataclass(frozen=True)
class ResearchField:
    name: str
    papers: int
    areas: Annotated[tuple[NamedCount, ...], "The largest first."]


@dataclass(frozen=True)
class LibraryMap:
    fields: Annotated[tuple[ResearchField, ...], "The largest first. A paper can be in several areas."]
    total: Annotated[int, "How many papers pass the filters."]
    placed: Annotated[int, "How many of those are in some area."]


@dataclass(frozen=True)
class TopicTheme:
    name: str
    size: int
    papers: Annotated[tuple[Paper, ...], "Those that show it best."]


@dataclass(frozen=True)
class TopicOverview:
    total: Annotated[int, "How many papers are on the topic. Near its edge, that is a judgement."]
    papers: Annotated[tuple[Paper, ...], "Where to start: awards, orals and the most central."]
    themes: tuple[TopicTheme, ...] = ()
    authors: Annotated[tuple[NamedCount, ...], "The most active."] = ()
    conferences: tuple[TopicShare, ...] = ()
    trends: tuple[ShareTrend, ...] = ()
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class TopicPage:
    total: int
    # Of all the papers up to the page's end.
    ids: tuple[str, ...]
    papers: tuple[Paper, ...]


@tool(Effect.READS)
def list_areas(actor: Actor, filters: Filters = NO_FILTERS) -> LibraryMap:
    """Map the library, or one conference in it: its fields, each with its areas and their sizes."""
    snapshot = snapshot_of(actor)
    allowed = filters.passing(snapshot.catalogue)
    placed = np.zeros_like(allowed)
    fields = []
    for group in library_groups(snapshot) if allowed.any() else ():
        areas = [NamedCount(area.name, int(allowed[area.rows].sum())) for area in group.areas]
        areas = sorted((area for area in areas if area.papers), key=lambda area: -area.papers)
        if areas:
            fields.append(ResearchField(group.name, int(allowed[group.rows].sum()), tuple(areas)))
            placed[group.rows] = True
    fields.sort(key=lambda field: -field.papers)
    return LibraryMap(tuple(fields), int(allowed.sum()), int((placed & allowed).sum()))


@tool(Effect.READS)
def describe_topic(
    actor: Actor,
    query: Annotated[Query, "A topic in the field's own words, such as 'KV-cache compression'."],
    filters: Filters = NO_FILTERS,
    theme: Annotated[str, "One of the topic's themes, to see only that."] = "",
    with_details: Annotated[bool, CHAT_ONLY] = True,
) -> TopicOverview:
    """Survey a topic: where to start, its themes, its most active authors, and its share of each conference.

    Themes come from phrases that papers share, so a small topic may have none.
    """
    snapshot = snapshot_of(actor)
    catalogue = snapshot.catalogue
    checked = supported(query, catalogue, filters)
    query = checked.query
    rows = _members(snapshot, query, theme)
    if not len(rows):
        return TopicOverview(0, (), warnings=checked.warnings)
    starters = snapshot.papers(reading_order(catalogue, rows, STARTERS)[:STARTERS])
    overview = TopicOverview(len(rows), tuple(starters), warnings=checked.warnings)
    if theme or not with_details:
        return overview
    overview = replace(
        overview,
        themes=tuple(map(_theme_of, lines_of_work(snapshot, query.topic, rows))),
        authors=tuple(NamedCount(*author) for author in active_authors(snapshot, rows, _AUTHORS)),
    )
    if not query.topic:
        return overview
    return replace(
        overview,
        conferences=topic_shares(catalogue, rows, query.filters),
        trends=trends_by_venue(catalogue, rows, query.filters),
    )


def topic_page(actor: Actor, query: Query, theme: str, start: int, end: int) -> TopicPage:
    """In the order in which to read them."""
    snapshot = snapshot_of(actor)
    rows = reading_order(snapshot.catalogue, _members(snapshot, query, theme), STARTERS)
    ids = tuple(snapshot.catalogue.ids[row] for row in rows[:end].tolist())
    return TopicPage(len(rows), ids, tuple(snapshot.papers(rows[start:end])))


def topic_papers(actor: Actor, query: Query, theme: str = "") -> list[Paper]:
    """All of them, the most central first."""
    snapshot = snapshot_of(actor)
    return snapshot.papers(_members(snapshot, query, theme))


def topic_outline(actor: Actor, query: Query, theme: str) -> list[TopicTheme]:
    """Its themes, and the best papers that are in none of them."""
    snapshot = snapshot_of(actor)
    rows = _members(snapshot, query, theme)
    return [_theme_of(line) for line in lines_of_work(snapshot, query.topic, rows, whole=True)]


def largest_areas(actor: Actor) -> list[NamedCount]:
    return [NamedCount(area.name, len(area.rows)) for area in library_areas(snapshot_of(actor))]


def _members(snapshot: IndexSnapshot, query: Query, theme: str) -> Rows:
    """Best first."""
    rows = topic_rows(snapshot, query)
    if theme:
        return theme_rows(snapshot, theme, rows)
    return rows


def _theme_of(line: LineOfWork) -> TopicTheme:
    return TopicTheme(line.name, line.size, tuple(line.papers))
