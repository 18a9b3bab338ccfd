"""Finds the one paper that a name, a title or a description means, or knows that it isn't there."""

import re
from dataclasses import replace

from bot.papers.normalization import normalize_key
from bot.papers.record import Paper
from bot.papers.terms import content_words, terms
from bot.search.authors import split_off_author
from bot.search.filters import Filters
from bot.search.method_origin import coiners, introduces, name_pattern
from bot.search.name_claims import claimants, claimants_as_described, claimants_of_misspelt
from bot.search.name_evidence import is_everyday
from bot.search.paper_search import Results, find
from bot.search.query import Query
from bot.search.snapshot import IndexSnapshot
from bot.search.title_lookup import paper_of_author, paper_opening_with, paper_with_words, papers_titled

_NEAR = 5
_CANDIDATES = 12
# A phrase that this many papers hold is a thing that they all use.
_USED_BY = 3
_USERS_READ = 30
_LONGEST_NAME = 3
# Signs that stand apart at either end are no part of a name.
_LOOSE_SIGNS = re.compile(r"^\W+\s|\s\W+$")
_REPOSITORY = re.compile(r"url:github\.com/[^/]+/([^/?#]+).*")


def identify(snapshot: IndexSnapshot, query: Query, called: str = "") -> Results:
    """The paper is the first of the results, unless they are not confident. `called` is part of the topic."""
    if query.references:
        return _by_reference(snapshot, query)
    if query.topic and not query.described and not called:
        return _by_name(snapshot, query)
    results = find(snapshot, replace(query, order=None), _NEAR)
    if not query.topic:
        return replace(results, namesakes=len(results.papers))
    if results.named or not results.papers:
        return results
    best = results.papers[0]
    if called:
        by_name = _by_name(snapshot, replace(query, topic=called, described=False))
        if by_name.confident and by_name.papers[0] in results.papers:
            return replace(by_name, query=query)
        if not speaks_of(best, called):
            if by_name.confident:
                return replace(by_name, query=query)
            return replace(results, confident=False)
    # A few plain words describe a paper, unless one of the nearest introduced them as a name.
    is_coined = _is_short(query.topic) and any(introduces(paper, query.topic) for paper in results.papers)
    if is_coined or not query.described:
        return _by_name(snapshot, query)
    return replace(results, confident=results.confident or is_named_in(snapshot, best, query.topic))


def _by_reference(snapshot: IndexSnapshot, query: Query) -> Results:
    linked = find(snapshot, replace(query, topic="", order=None), _NEAR)
    if linked.papers:
        return replace(linked, query=query, namesakes=len(linked.papers))
    if query.topic:
        # The library may have the paper under other links.
        return replace(identify(snapshot, replace(query, references=())), query=query)
    repository = _REPOSITORY.fullmatch(query.references[0])
    if repository is None:
        return linked
    # Code is mostly named after its method.
    papers = snapshot.papers(coiners(snapshot, repository[1])[:1])
    return Results(query, papers, bool(papers), total=len(papers), named=bool(papers))


def _by_name(snapshot: IndexSnapshot, query: Query) -> Results:
    results = find(snapshot, replace(query, order=None), _CANDIDATES)
    papers = _papers_called(snapshot, _LOOSE_SIGNS.sub("", query.topic), query.filters, results.papers)
    if not papers:
        papers = _by_name_and_author(snapshot, query, results.papers)
    if not papers:
        near = results.papers[:_NEAR]
        if _is_short(query.topic):
            near = [paper for paper in near if _mentions(paper, query.topic)]
        return replace(results, papers=near, confident=False, named=False)
    others = [paper for paper in results.papers if paper not in papers]
    listed = [*papers, *others][: max(len(papers), _NEAR)]
    return replace(results, papers=listed, confident=True, named=True, namesakes=len(papers))


def _by_name_and_author(snapshot: IndexSnapshot, query: Query, nearest: list[Paper]) -> list[Paper]:
    """For an author whom no word marks as one: "Sun Orchid", "Orchid, Li Sun"."""
    for author, name in split_off_author(query.topic, snapshot.catalogue):
        filters = replace(query.filters, authors=(*query.filters.authors, author))
        papers = [paper for paper in _papers_called(snapshot, name, filters, nearest) if paper.authors]
        if papers:
            return papers
    return []


def _papers_called(snapshot: IndexSnapshot, name: str, filters: Filters, nearest: list[Paper]) -> list[Paper]:
    """From the surest kind of evidence to the least sure. The first that finds any paper decides."""
    papers = (
        snapshot.papers(snapshot.catalogue.names.by_title(name))
        or claimants(snapshot, name, nearest)
        or papers_titled(snapshot, name, nearest)
        or claimants_of_misspelt(snapshot, name)
        or claimants_as_described(snapshot, name, nearest)
        or paper_with_words(snapshot, name, nearest)
        or paper_opening_with(snapshot, name, nearest)
    )
    papers = _passing(snapshot, papers, filters)
    if papers or not filters.authors:
        return papers
    theirs = [paper for paper in _passing(snapshot, nearest, filters) if paper.authors]
    return paper_of_author(snapshot, name, filters.authors[0], theirs)


def _passing(snapshot: IndexSnapshot, papers: list[Paper], filters: Filters) -> list[Paper]:
    """A paper whose authors or date the library doesn't know is not ruled out by them, if no other passes."""
    mask = filters.mask(snapshot.catalogue)
    if mask is None:
        return papers
    passing = [paper for paper in papers if mask[snapshot.catalogue.rows_of([paper.id])].any()]
    if passing:
        return passing
    for paper in papers:
        known = filters
        if not paper.authors:
            known = replace(known, authors=())
        if not paper.year:
            known = replace(known, years=(), venues=())
        mask = known.mask(snapshot.catalogue)
        if mask is None or mask[snapshot.catalogue.rows_of([paper.id])].any():
            passing.append(paper)
    return passing


def _is_short(text: str) -> bool:
    return len(content_words(text)) <= _LONGEST_NAME and len(text.split()) <= _LONGEST_NAME + 1


def _mentions(paper: Paper, name: str) -> bool:
    return bool(normalize_key(name) and re.search(name_pattern(name), paper.passage, re.I))


def speaks_of(paper: Paper, name: str) -> bool:
    """Also as a part of a compound: "GPT-4-based"."""
    return bool(normalize_key(name) and re.search(name_pattern(name, alone=False), paper.passage, re.I))


def claims(snapshot: IndexSnapshot, paper: Paper, name: str) -> bool:
    """Whether the paper coined the name, or is among the namesakes that did."""
    row = snapshot.catalogue.row_of(paper.id)
    return row in coiners(snapshot, name) or (introduces(paper, name) and not is_everyday(snapshot, name))


def is_seldom_used(snapshot: IndexSnapshot, name: str) -> bool:
    """Such a name is a paper's own, even if it never says so: a variant of its method, or its data set."""
    rows = snapshot.catalogue.keywords.rows_with_all(terms(name) or [""])[:_USERS_READ]
    return sum(speaks_of(paper, name) for paper in snapshot.papers(rows)) < _USED_BY


def is_named_in(snapshot: IndexSnapshot, paper: Paper, text: str) -> bool:
    """Whether a rare word of the text is the name that this paper coined."""
    names = snapshot.catalogue.names
    row = snapshot.catalogue.row_of(paper.id)
    for word in re.findall(r"\w[\w+-]+", text):
        uses_as_name = row in names.by_title_part(word) or row in names.by_method_name(word)
        if uses_as_name and row in coiners(snapshot, word):
            return True
    return False
