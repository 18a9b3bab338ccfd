"""Finds the one paper that a name, a title or a description means, or knows that it isn't there."""

import re
from dataclasses import replace

from bot.papers.normalization import normalize_key
from bot.papers.record import Paper
from bot.papers.terms import content_words, terms
from bot.search.method_origin import coiners, introduces, is_first_to_use, name_pattern
from bot.search.paper_search import Results, find
from bot.search.query import Query
from bot.search.snapshot import IndexSnapshot

_NEAR = 5
# A phrase that this many of the nearest papers hold is a thing that they all use.
_USED_BY = 3
_USERS_READ = 30
_RARE = 0.6
_LONGEST_NAME = 3
_VERSIONED = re.compile(r"(.*[a-z])[ -]v?\d[\d.]*b?", re.I)
_REPOSITORY = re.compile(r"url:github\.com/[^/]+/([^/?#]+).*")


def identify(snapshot: IndexSnapshot, query: Query, called: str = "") -> Results:
    """The paper is the first of the results, unless they are not confident. `called` is part of the topic."""
    results = find(snapshot, replace(query, order=None), _NEAR)
    if query.references and not results.papers and (repository := _REPOSITORY.fullmatch(query.references[0])):
        # Code is mostly named after its method.
        papers = snapshot.papers(coiners(snapshot, repository[1])[:1])
        return Results(query, papers, bool(papers), total=len(papers), named=bool(papers))
    if results.named or query.references or not query.topic or not results.papers:
        return results
    if called:
        by_name = identify(snapshot, replace(query, topic=called, described=False))
        if by_name.confident and by_name.papers[0].id in {paper.id for paper in results.papers}:
            return replace(by_name, query=query)
        if not speaks_of(results.papers[0], called):
            return replace(by_name, query=query) if by_name.confident else replace(results, confident=False)
    is_name = (
        len(content_words(query.topic)) <= _LONGEST_NAME and len(query.topic.split()) <= _LONGEST_NAME + 1
    )
    # A few plain words describe a paper, unless one of the nearest introduced them as a name.
    if query.described and not (is_name and any(introduces(paper, query.topic) for paper in results.papers)):
        is_named = is_named_in(snapshot, results.papers[0], query.topic)
        return replace(results, confident=results.confident or is_named)
    paper = (_by_name if is_name else _by_title)(snapshot, query.topic, results)
    if paper is None:
        using = [paper for paper in results.papers if mentions(paper, query.topic)]
        return replace(results, papers=using if is_name else results.papers, confident=False)
    others = [other for other in results.papers if other is not paper]
    return replace(results, papers=[paper, *others], confident=True, named=True)


def mentions(paper: Paper, name: str) -> int:
    """How often."""
    return len(re.findall(name_pattern(name), paper.passage, re.I)) if normalize_key(name) else 0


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


def is_everyday(snapshot: IndexSnapshot, words: str) -> bool:
    """Common words in lower case, or too many words for a name."""
    each, keywords = terms(words), snapshot.catalogue.keywords
    is_common = words.islower() and all(keywords.rarity(term) < _RARE for term in each)
    return len(each) > _LONGEST_NAME or (is_common and not any(map(str.isdigit, words)))


def is_named_in(snapshot: IndexSnapshot, paper: Paper, text: str) -> bool:
    """Whether a rare word of the text is the name that this paper coined."""
    catalogue = snapshot.catalogue
    row, names = catalogue.row_of(paper.id), catalogue.names
    return any(
        (row in names.by_title_part(word) or row in names.by_method_name(word))
        and row in coiners(snapshot, word)
        for word in re.findall(r"\w[\w+-]+", text)
    )


def _by_title(snapshot: IndexSnapshot, title: str, results: Results) -> Paper | None:
    """A paper on the same subject will not do: it must have nearly all the words, and most in its title."""
    wanted = {term for term in terms(title) if snapshot.catalogue.keywords.count(term)}
    best, head = results.papers[0], title.partition(": ")[0] if ": " in title else ""
    if results.title_like:
        return best
    for paper in results.papers:
        in_title = len(wanted.intersection(terms(paper.label)))
        has_all = wanted <= set(terms(paper.passage)) and len(wanted) == len(set(terms(title)))
        if has_all and in_title >= 0.75 * len(wanted) and normalize_key(head) in normalize_key(paper.label):
            return paper if paper is best or in_title == len(wanted) else None
    if head:
        return best if claims(snapshot, best, head) and results.confident else None
    return best if is_named_in(snapshot, best, title) and results.confident else None


def _by_name(snapshot: IndexSnapshot, name: str, results: Results) -> Paper | None:
    """For a name that no paper plainly claims: words of a title, a misspelt name, or a nickname."""
    catalogue, best = snapshot.catalogue, results.papers[0]
    titled = [paper for paper in results.papers if re.search(name_pattern(name), paper.label, re.I)]
    if first := [paper for paper in titled if is_first_to_use(catalogue, name, paper)]:
        return max(first, key=lambda paper: (introduces(paper, name), mentions(paper, name)))
    if titled and normalize_key(titled[0].label).startswith(normalize_key(name)) and " " in name:
        return titled[0]
    if _is_its_short_name(best, name) and is_first_to_use(catalogue, name, best):
        return best
    if sum(bool(mentions(paper, name)) for paper in results.papers) >= _USED_BY:
        return None
    if numbered := _VERSIONED.fullmatch(name):
        # A paper may present several versions of its method, but another's next version is another paper.
        family = snapshot.papers(coiners(snapshot, numbered[1])[:1])
        return next((p for p in family if mentions(p, name)), best if results.title_like else None)
    known = {term for term in terms(name) if catalogue.keywords.count(term) or term.isdecimal()}
    has_known_words = known <= set(terms(best.passage))
    if len(name.split()) == 1:
        # Two letters swapped are a typo, but another letter may make another model's name.
        key = normalize_key(name)
        if not known and sorted(meant := catalogue.keywords.suggest_spelling(key) or "") == sorted(key):
            return next(iter(snapshot.papers(coiners(snapshot, meant)[:1])), None)
        return best if results.confident and not known and results.title_like else None
    is_likely = results.confident and (has_known_words or results.title_like)
    return best if is_likely or (is_named_in(snapshot, best, name) and not re.search(r"\d", name)) else None


def _is_its_short_name(paper: Paper, name: str) -> bool:
    """It brings the name in, in brackets, and goes on using it. Or its title adds a letter: "Orchid-α:"."""
    is_defined = re.search(rf"\({name_pattern(name)}\)", paper.passage, re.I) and mentions(paper, name) > 1
    return bool(is_defined or re.match(rf"{re.escape(name)}-[α-ωΑ-Ω]: ", paper.label, re.I))
