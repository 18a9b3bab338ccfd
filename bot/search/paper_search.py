"""A query in, papers out: the search that chat, the command line and the benchmarks all use."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from bot.papers.normalization import normalize_key
from bot.papers.record import Paper
from bot.search.confidence import is_confident
from bot.search.expansion import ExpandedQuery, expand_query
from bot.search.filters import LAST_YEAR
from bot.search.index.catalogue import Catalogue
from bot.search.index.keywords import Rows
from bot.search.query import Order, Query
from bot.search.ranking import rank
from bot.search.relevance import count_relevant
from bot.search.snapshot import IndexSnapshot, Mask
from bot.search.snippets import matching_sentence, takeaway

# A ranking has no natural end; past this, matches are too weak to be worth a look.
LONGEST_RANKING = 50

# Another order is given to this many of the most relevant papers: it would lift weak matches to the top.
_REORDERED = 20
_CLOSE = 3.0


@dataclass(frozen=True)
class Results:
    query: Query
    papers: list[Paper]
    # False where nothing really matches, and `papers` are only the nearest.
    confident: bool
    # For a whole set, such as an author's papers or a conference's orals, its size. None for a ranking.
    total: int | None = None
    # The query is the first paper's title, method name, link or id.
    named: bool = False
    # For a named paper, how many of the first papers go by that name.
    namesakes: int = 0
    # How many papers of a ranking are relevant. `papers` may go on past them.
    relevant: int = 0
    # How far the first paper's score is ahead of the second's.
    lead: float = 0.0
    # How many of the papers score nearly as well as the first.
    close: int = 0
    # Authors that were recognised among the words.
    authors: tuple[str, ...] = ()
    # The query's terms, by how much each tells.
    terms: dict[str, float] = field(default_factory=dict)

    @property
    def length(self) -> int:
        """How many papers the whole list has."""
        if self.total is None:
            return self.relevant
        return self.total

    def sentence(self, paper: Paper) -> str | None:
        """The sentence that matched; for a paper asked for by name, the one that says what is new."""
        if not self.terms or (self.named and paper is self.papers[0]):
            return takeaway(paper)
        return matching_sentence(paper, self.terms)


def find(snapshot: IndexSnapshot, query: Query, limit: int, besides: Sequence[str] = ()) -> Results:
    """`besides` are the ids of papers to leave out."""
    catalogue = snapshot.catalogue
    allowed = query.filters.mask(catalogue)
    if besides:
        if allowed is None:
            allowed = np.ones(len(catalogue), dtype=bool)
        allowed[catalogue.rows_of(besides)] = False
    if query.references:
        rows = np.concatenate([catalogue.names.by_reference(reference) for reference in query.references])
        linked = snapshot.papers(dict.fromkeys(rows[:limit].tolist()))
        if linked or not query.topic:
            return Results(query, linked, bool(linked), total=len(linked), named=bool(linked))
    if not len(catalogue) or (allowed is not None and not allowed.any()):
        return Results(query, [], confident=False, total=0)
    expanded = expand_query(query.topic, catalogue)
    if not expanded.subject:
        return _listed(snapshot, query, expanded, allowed, limit)
    return _ranked(snapshot, query, expanded, allowed, limit)


def _listed(
    snapshot: IndexSnapshot, query: Query, expanded: ExpandedQuery, allowed: Mask | None, limit: int
) -> Results:
    """For a query that has only authors, filters or an order."""
    catalogue = snapshot.catalogue
    if query.order and allowed is None:
        allowed = np.ones(len(catalogue), dtype=bool)
    rows = _in_order(catalogue, _whole_set(catalogue, expanded, allowed), query.order)
    papers = snapshot.papers(rows[:limit])
    authors = tuple(_as_listed(mention.name, papers) for mention in expanded.authors)
    return Results(query, papers, bool(papers), total=len(rows), close=len(papers), authors=authors)


def _ranked(
    snapshot: IndexSnapshot, query: Query, expanded: ExpandedQuery, allowed: Mask | None, limit: int
) -> Results:
    catalogue = snapshot.catalogue
    authors = tuple(mention.name for mention in expanded.authors)
    ranking = rank(snapshot, expanded, allowed, max(limit, LONGEST_RANKING))
    relevant = min(count_relevant(snapshot, expanded, ranking), LONGEST_RANKING)
    rows = ranking.rows
    if query.order:
        relevant = min(relevant, _REORDERED)
        rows = np.concatenate([_in_order(catalogue, rows[:relevant], query.order), rows[relevant:]])
    papers = snapshot.papers(rows[:limit])
    best = papers
    if not np.array_equal(rows[:1], ranking.rows[:1]):
        best = snapshot.papers(ranking.rows[:1])
    if not papers or not best:
        return Results(query, [], confident=False, authors=authors)
    lead = np.inf
    if len(ranking.rows) > 1:
        lead = float(ranking.scores[0] - ranking.scores[1])
    return Results(
        query,
        papers,
        confident=is_confident(snapshot, query, expanded, ranking, best[0]),
        named=bool(ranking.named[0]) and papers[0] is best[0],
        relevant=relevant,
        lead=lead,
        close=int(np.count_nonzero(ranking.scores[:limit] > ranking.scores[0] - _CLOSE)),
        authors=authors,
        terms={term: weight * catalogue.keywords.rarity(term) for term, weight in expanded.weights.items()},
    )


def by_prestige(catalogue: Catalogue, rows: Rows) -> Rows:
    """Awards and orals first, then the newest; titled papers before untitled ones."""
    facts = catalogue.facts[rows]
    return rows[np.lexsort((-facts["year"], -catalogue.prestige[rows], ~facts["titled"]))]


def _in_order(catalogue: Catalogue, rows: Rows, order: Order | None) -> Rows:
    if order is None:
        return rows
    years = catalogue.facts["year"][rows]
    keys = {
        Order.NEWEST: -years,
        Order.OLDEST: np.where(years > 0, years, LAST_YEAR),
        Order.BEST: -catalogue.prestige[rows],
    }
    return rows[np.argsort(keys[order], kind="stable")]


def _as_listed(typed: str, papers: list[Paper]) -> str:
    """A full name with the accents and capitals that the papers give it."""
    for paper in papers:
        for author in paper.authors:
            if normalize_key(author) == normalize_key(typed):
                return author
    return typed


def _whole_set(catalogue: Catalogue, expanded: ExpandedQuery, allowed: Mask | None) -> Rows:
    """The papers of the named authors (those that they wrote together, if any), or all that are allowed."""
    named = np.zeros(len(catalogue), dtype=np.int8)
    for mention in expanded.authors[:100]:
        named[mention.rows] += 1
    if not expanded.authors and allowed is not None:
        named[:] = 1
    if allowed is not None:
        named[~allowed] = 0
    return by_prestige(catalogue, np.flatnonzero(named == max(named.max(), 1)).astype(np.int32))
