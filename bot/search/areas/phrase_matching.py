"""Finds a phrase's words in papers: each on its own, and side by side."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, islice, product, takewhile
from threading import Lock

import numpy as np
from cachetools import LRUCache

from bot.models.onnx_model import Floats
from bot.papers.normalization import fold, words
from bot.papers.terms import STOP_WORDS, content_words, terms
from bot.search.caching import per_snapshot
from bot.search.expansion import ExpandedQuery
from bot.search.index.keywords import Keywords, Rows
from bot.search.snapshot import IndexSnapshot, Mask
from bot.store.areas import passages

Terms = tuple[str, ...]

_MOST_WORDINGS = 8
_CACHE_LOCK = Lock()
_TEXTS_KEPT = 4000
# What may stand between two terms: "text-to-speech", "regulatory T cells".
_GAP = r"\w*[^\w.,;:()]+(?:(?:of|to|and|for|from|the|in|with|a|s|t|re|off|out|few)\W){0,2}"
_BOUND_OPENING = re.compile(r"(?:[^\W_]+-)+|[B-HJ-Z] ")


@dataclass(frozen=True)
class Wording:
    """One way to write a phrase."""

    terms: Terms
    expression: str
    # Any paper that has the terms has the phrase, so none need be read.
    is_plain: bool

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(self.expression)

    def found_in(self, folded: Sequence[str]) -> Mask:
        return np.array([self.pattern.search(text) is not None for text in folded], dtype=bool)


@dataclass(frozen=True)
class TopicPhrase:
    text: str
    # For each word, the ways in which a paper can have it.
    alternatives: tuple[tuple[Terms, ...], ...]
    # As written first; then with abbreviations spelt out and typos corrected.
    wordings: tuple[Wording, ...]


@lru_cache(maxsize=4096)
def literal(text: str) -> TopicPhrase:
    """For a phrase that is known to be spelt right."""
    phrase_terms = tuple(dict.fromkeys(terms(text)))
    if not phrase_terms:
        return TopicPhrase(text, alternatives=(), wordings=())
    alternatives = tuple(((term,),) for term in phrase_terms)
    return TopicPhrase(text, alternatives, wordings=(_as_written(text),))


def interpreted(expanded: ExpandedQuery) -> TopicPhrase:
    alternatives = tuple(map(tuple, expanded.variants.values()))
    wordings = list(literal(expanded.subject).wordings)
    # The first combination is the phrase as it was written.
    for combination in islice(product(*alternatives), 1, _MOST_WORDINGS):
        wording_terms = tuple(dict.fromkeys(chain(*combination)))
        if wording_terms:
            expression = _expression([_root(term) for term in wording_terms])
            wordings.append(Wording(wording_terms, expression, is_plain=len(wording_terms) == 1))
    return TopicPhrase(expanded.subject, alternatives, tuple(wordings))


def leading_stop_words(text: str) -> list[str]:
    """Words that the index leaves out, though they make the phrase: "in-context", "few-shot", "T cells"."""
    bound = _BOUND_OPENING.match(text)
    if not bound:
        return []
    return list(takewhile(lambda word: word in STOP_WORDS, words(bound[0])))


def _as_written(text: str) -> Wording:
    phrase_terms = terms(text)
    stop_words = leading_stop_words(text)
    roots = [_root(term) for term in phrase_terms]
    is_plain = False
    if len(phrase_terms) == 1:
        word_start = content_words(text)[0][:-2]
        if phrase_terms[0].startswith(word_start):
            is_plain = not stop_words
        else:
            # A lone stem is too loose: "aging" is not "age", nor "summarization" "we summarize".
            roots = [word_start]
    return Wording(tuple(dict.fromkeys(phrase_terms)), _expression(roots, stop_words), is_plain)


def _root(term: str) -> str:
    """A stem may end in a letter that its word lacks: "privaci"."""
    if len(term) > 3 and term.endswith(("i", "e")):
        return term[:-1]
    return term


def _expression(roots: Iterable[str], stop_words: Sequence[str] = ()) -> str:
    first, *rest = map(re.escape, roots)
    before = "".join(rf"{word}\W" for word in stop_words)
    # Looking behind after the first root, not before it, lets the search skip ahead to that root.
    return _GAP.join([rf"{first}(?<=\b{before}{first})", *rest])


def presence(keywords: Keywords, term: str) -> Floats:
    """For every paper, from 0 towards 1: how often it uses the term, for its length."""
    # Papers that were laid over the index make a term commoner than the others' weights assume.
    return np.minimum(keywords.scores({term: 1 / keywords.idf(term)}), np.float32(0.99))


def even_sample(rows: Rows, most: int) -> Rows:
    """An even sample."""
    step = max(len(rows) - 1, 0) // most + 1
    return rows[::step]


def folded_texts(snapshot: IndexSnapshot, rows: Rows) -> list[str]:
    """Title and abstract, folded; empty for a paper that has been removed since."""
    cache = _text_cache(snapshot)
    ids = [snapshot.catalogue.ids[row] for row in rows.tolist()]
    with _CACHE_LOCK:
        known = {paper_id: cache[paper_id] for paper_id in ids if paper_id in cache}
    missing = [paper_id for paper_id in ids if paper_id not in known]
    if missing:
        fetched = _fetch_folded(snapshot, missing)
        known |= fetched
        with _CACHE_LOCK:
            cache.update(fetched)
    return [known.get(paper_id, "") for paper_id in ids]


def _fetch_folded(snapshot: IndexSnapshot, ids: list[str]) -> dict[str, str]:
    with snapshot.database.read() as session:
        found = passages(session, ids)
    for paper_id in ids:
        if paper_id in snapshot.added:
            found[paper_id] = snapshot.added[paper_id].passage
    return {paper_id: fold(text) for paper_id, text in found.items()}


@per_snapshot()
def _text_cache(_snapshot: IndexSnapshot) -> LRUCache[str, str]:
    """A topic reads the same papers several times, and the map reads them for topic after topic."""
    return LRUCache(_TEXTS_KEPT)
