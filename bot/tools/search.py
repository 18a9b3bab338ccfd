"""Finding papers by topic, description, author or likeness."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Annotated

from annotated_types import Ge, Le

from bot.papers.record import Paper
from bot.search.filters import Filters
from bot.search.paper_search import LONGEST_RANKING, Results, find
from bot.search.query import Query
from bot.search.similar_papers import similar_rows
from bot.search.snapshot import IndexSnapshot
from bot.search.snippets import takeaway
from bot.tools.actor import Actor
from bot.tools.filter_support import ALL_PAPERS, NO_FILTERS, supported, unloaded_venues
from bot.tools.refusals import InvalidArgument
from bot.tools.registry import CHAT_ONLY, Effect, tool
from bot.tools.visibility import papers_with_ids, snapshot_of

_MOST_SIMILAR = 25


class Relevance(StrEnum):
    # The query is its title, method name, link or id.
    NAMED = "named"
    # It scores about as well as the best.
    STRONG = "strong"
    RELEVANT = "relevant"
    # It is only the nearest thing.
    WEAK = "weak"


@dataclass(frozen=True)
class Hit:
    paper: Paper
    quote: Annotated[str | None, "The sentence of its abstract that fits the query best."]
    relevance: Annotated[Relevance, "A weak hit is only the nearest paper, and no match."]


@dataclass(frozen=True)
class SearchResults:
    papers: Annotated[tuple[Hit, ...], "The best first."]
    total: Annotated[int, "How many match, on all pages; weak hits don't. For a topic, use count_papers."]
    confident: Annotated[bool, "False if nothing really matches."]
    filters: Annotated[str | None, "The filters that were applied."]
    warnings: tuple[str, ...]
    # As it was run.
    query: Annotated[Query, CHAT_ONLY]
    # It is all the papers of an author or a conference, and no ranking.
    is_whole_set: Annotated[bool, CHAT_ONLY] = False
    # Those that were recognised among the query's words.
    authors: Annotated[tuple[str, ...], CHAT_ONLY] = ()
    # How many score about as well as the best.
    strong: Annotated[int, CHAT_ONLY] = 0
    unloaded_venues: Annotated[str | None, CHAT_ONLY] = None

    @property
    def found(self) -> list[Paper]:
        return [hit.paper for hit in self.papers]

    @property
    def is_named(self) -> bool:
        return bool(self.papers) and self.papers[0].relevance is Relevance.NAMED


@tool(Effect.READS)
def search_papers(
    actor: Actor,
    query: Annotated[Query, "A topic, a description, a question or an author, in plain words."] = ALL_PAPERS,
    limit: Annotated[int, Ge(1), Le(50)] = 10,
    offset: Annotated[int, "How many hits to pass over.", Ge(0), Le(100_000)] = 0,
    filters: Filters = NO_FILTERS,
    exclude_ids: Annotated[Sequence[str], "Papers to leave out, such as those seen already."] = (),
    like_id: Annotated[str | None, "In place of a query: find papers like this one."] = None,
) -> SearchResults:
    """Search the library's titles and abstracts, by meaning and by keywords.

    With filters alone it lists all that pass, awards and orals first. To check whether one particular
    paper is here, use lookup_paper: a search gives its nearest papers even if that one is absent. A hit
    need not have the query's words: for all the papers that use a named thing, use find_mentions.
    """
    if like_id is not None:
        if query.topic:
            raise InvalidArgument("Give a query or like_id, and not both. Filters go with either.")
        results = _similar(actor, like_id, query.filters.narrowed(filters), offset + limit, exclude_ids)
    else:
        snapshot = snapshot_of(actor)
        checked = supported(query, snapshot.catalogue, filters)
        found = find(snapshot, checked.query, offset + limit, exclude_ids)
        results = search_results_of(snapshot, found, checked.warnings)
    return replace(results, papers=results.papers[offset:])


def all_matches(actor: Actor, query: Query, exclude_ids: Sequence[str] = ()) -> list[Paper]:
    """Every page of a search."""
    snapshot = snapshot_of(actor)
    query = supported(query, snapshot.catalogue).query
    results = find(snapshot, query, LONGEST_RANKING, exclude_ids)
    if results.length > LONGEST_RANKING:
        results = find(snapshot, query, results.length, exclude_ids)
    return results.papers[: results.length]


def search_results_of(snapshot: IndexSnapshot, found: Results, warnings: Sequence[str] = ()) -> SearchResults:
    hits = []
    for place, paper in enumerate(found.papers):
        hits.append(Hit(paper, found.sentence(paper), _relevance(found, place)))
    filters = found.query.filters
    unloaded = unloaded_venues(filters, snapshot.catalogue)
    return SearchResults(
        papers=tuple(hits),
        total=found.length if found.confident else 0,
        confident=found.confident,
        filters=filters.describe() or None,
        warnings=(*warnings, unloaded) if unloaded else tuple(warnings),
        query=found.query,
        is_whole_set=found.total is not None,
        authors=found.authors,
        strong=found.close,
        unloaded_venues=unloaded,
    )


def _relevance(found: Results, place: int) -> Relevance:
    if not found.confident or place >= found.length:
        return Relevance.WEAK
    if place == 0 and found.named:
        return Relevance.NAMED
    if place < found.close and found.query.order is None:
        return Relevance.STRONG
    return Relevance.RELEVANT


def _similar(
    actor: Actor, paper_id: str, filters: Filters, limit: int, exclude_ids: Sequence[str]
) -> SearchResults:
    snapshot = snapshot_of(actor, [paper_id])
    [paper] = papers_with_ids(snapshot, [paper_id])
    checked = supported(ALL_PAPERS, snapshot.catalogue, filters)
    allowed = checked.query.filters.mask(snapshot.catalogue)
    excluded = set(snapshot.catalogue.rows_of(exclude_ids).tolist())
    nearest = similar_rows(snapshot, paper, _MOST_SIMILAR + len(excluded), allowed).tolist()
    rows = [row for row in nearest if row not in excluded][:_MOST_SIMILAR]
    hits = [Hit(other, takeaway(other), Relevance.RELEVANT) for other in snapshot.papers(rows[:limit])]
    return SearchResults(
        papers=tuple(hits),
        total=len(rows),
        confident=bool(rows),
        filters=checked.query.filters.describe() or None,
        warnings=checked.warnings,
        query=checked.query,
    )
