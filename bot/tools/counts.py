"""How many papers there are on a topic or by a person, and who has most."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
from annotated_types import Ge, Le

from bot.papers.normalization import name_words
from bot.papers.record import Paper
from bot.search.areas.membership import topic_rows
from bot.search.areas.topic_summary import ConferenceShare, shares
from bot.search.filters import Filters
from bot.search.index.catalogue import Catalogue
from bot.search.index.keywords import Rows
from bot.search.paper_search import by_prestige
from bot.search.query import Query
from bot.search.snapshot import IndexSnapshot
from bot.tools.actor import Actor
from bot.tools.filter_support import ALL_PAPERS, NO_FILTERS, supported, unloaded_venues
from bot.tools.library import Conference, conference_of
from bot.tools.registry import CHAT_ONLY, Effect, tool
from bot.tools.visibility import snapshot_of

Topic = Annotated[Query, "A topic in the field's own words, such as 'speculative decoding'. Empty for all."]

_SAMPLES = 5
_CONFERENCES = 20


@dataclass(frozen=True)
class NamedCount:
    name: str
    papers: int


@dataclass(frozen=True)
class TopicShare:
    conference: Conference
    on_topic: int
    loaded: Annotated[int, "How many of its papers pass the filters."]
    fraction: Annotated[float, "on_topic over loaded. Compare these, as conferences differ in size."]


@dataclass(frozen=True)
class PaperCount:
    count: int
    is_estimate: Annotated[bool, "Where a topic ends is a judgement, so another wording gives another count."]
    out_of: Annotated[int, "The papers of the venues and years that were asked about."]
    conferences: Annotated[tuple[TopicShare, ...], "Those with most first."]
    central_titles: Annotated[tuple[str, ...], "The papers that fit best."]
    marginal_titles: Annotated[
        tuple[str, ...], "The last that were counted. If they don't fit, it is too high."
    ]
    filters: str | None
    warnings: tuple[str, ...]
    central: Annotated[tuple[Paper, ...], CHAT_ONLY]
    # For each of several authors or venues that were asked about.
    breakdown: Annotated[tuple[NamedCount, ...], CHAT_ONLY]
    partial_conferences: Annotated[tuple[Conference, ...], CHAT_ONLY]


@dataclass(frozen=True)
class TopAuthorList:
    authors: Annotated[tuple[NamedCount, ...], "Namesakes count as one person. More may tie with the last."]
    out_of: Annotated[int, "How many papers were counted."]
    warnings: tuple[str, ...]


@tool(Effect.READS)
def count_papers(actor: Actor, query: Topic = ALL_PAPERS, filters: Filters = NO_FILTERS) -> PaperCount:
    """Count the library's papers on a topic or within filters, conference by conference.

    Read the sample titles before you trust a topic's count, and compare only conferences that are whole.
    """
    snapshot = snapshot_of(actor)
    catalogue = snapshot.catalogue
    checked = supported(query, catalogue, filters)
    query = checked.query
    rows = _members(snapshot, query)
    scope = Filters(venues=query.filters.venues, years=query.filters.years)
    conferences = topic_shares(catalogue, rows, scope)
    central = snapshot.papers(rows[:_SAMPLES])
    marginal = rows[_SAMPLES:][-_SAMPLES:].tolist() if query.topic else []
    unloaded = unloaded_venues(query.filters, catalogue)
    return PaperCount(
        count=len(rows),
        is_estimate=bool(query.topic) and len(rows) > _SAMPLES,
        out_of=int(scope.passing(catalogue).sum()),
        conferences=conferences[:_CONFERENCES],
        central_titles=tuple(paper.label for paper in central),
        marginal_titles=tuple(catalogue.labels[row] for row in marginal),
        filters=query.filters.describe() or None,
        warnings=(*checked.warnings, unloaded) if unloaded else checked.warnings,
        central=tuple(central),
        breakdown=_breakdown(catalogue, rows, query.filters),
        partial_conferences=tuple(
            each.conference for each in conferences if each.on_topic and each.conference.part
        ),
    )


@tool(Effect.READS)
def top_authors(
    actor: Actor,
    query: Topic = ALL_PAPERS,
    filters: Filters = NO_FILTERS,
    limit: Annotated[int, Ge(1), Le(50)] = 10,
) -> TopAuthorList:
    """List who has most papers on a topic or within filters. With an author as a filter, their co-authors.

    For one person's papers, use search_papers with that author as a filter.
    """
    snapshot = snapshot_of(actor)
    checked = supported(query, snapshot.catalogue, filters)
    rows = _members(snapshot, checked.query)
    asked_about = [set(name_words(name)) for name in _author_names(checked.query.filters)]
    by_spelling: Counter[str] = Counter()
    for byline in snapshot.bylines(rows):
        by_spelling.update(set(byline))
    papers_by: Counter[str] = Counter()
    commonest_spelling: dict[str, str] = {}
    for name, papers in by_spelling.most_common():
        words = name_words(name)
        if not any(asked <= set(words) for asked in asked_about):
            papers_by[commonest_spelling.setdefault(" ".join(words), name)] += papers
    leaders = sorted(papers_by.items(), key=lambda item: (-item[1], item[0]))[:limit]
    return TopAuthorList(tuple(NamedCount(*leader) for leader in leaders), len(rows), checked.warnings)


def topic_shares(catalogue: Catalogue, rows: Rows, filters: Filters) -> tuple[TopicShare, ...]:
    """One for each conference that has papers within the filters, those with most of `rows` first."""
    found = shares(catalogue, rows, filters.mask(catalogue))
    return tuple(map(topic_share_of, found))


def topic_share_of(share: ConferenceShare) -> TopicShare:
    fraction = share.on_topic / share.loaded
    return TopicShare(conference_of(share.collection), share.on_topic, share.loaded, fraction)


def _members(snapshot: IndexSnapshot, query: Query) -> Rows:
    if query.topic:
        return topic_rows(snapshot, replace(query, text=query.topic))
    rows = np.flatnonzero(query.filters.passing(snapshot.catalogue))
    return by_prestige(snapshot.catalogue, rows.astype(np.int32))


def _author_names(filters: Filters) -> list[str]:
    names = []
    for entry in filters.authors:
        names += entry.split(" or ")
    return names


def _breakdown(catalogue: Catalogue, rows: Rows, filters: Filters) -> tuple[NamedCount, ...]:
    counts = []
    if filters.authors and " or " in filters.authors[0]:
        for name in filters.authors[0].split(" or "):
            counts.append(NamedCount(name, int(np.isin(catalogue.names.by_author(name), rows).sum())))
    elif len(filters.venues) > 1:
        for venue in filters.venues:
            only_this = Filters(venues=(venue,))
            mask = only_this.mask(catalogue)
            assert mask is not None
            counts.append(NamedCount(only_this.describe(), int(mask[rows].sum())))
    return tuple(counts)
