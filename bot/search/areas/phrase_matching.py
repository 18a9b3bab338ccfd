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
_READING = Lock()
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
    readings: tuple[tuple[Terms, ...], ...]
    # As written first; then with abbreviations spelt out and typos corrected.
    wordings: tuple[Wording, ...]


@lru_cache(maxsize=4096)
def literal(text: str) -> TopicPhrase:
    """For a phrase that is known to be spelt right."""
    wanted = tuple(dict.fromkeys(terms(text)))
    return TopicPhrase(text, tuple(((term,),) for term in wanted), (_as_written(text),) if wanted else ())


def interpreted(expanded: ExpandedQuery) -> TopicPhrase:
    readings = tuple(map(tuple, expanded.readings.values()))
    others = (tuple(dict.fromkeys(chain(*way))) for way in islice(product(*readings), 1, _MOST_WORDINGS))
    spelt_out = (Wording(other, _expression(map(_root, other)), len(other) == 1) for other in others if other)
    return TopicPhrase(expanded.subject, readings, (*literal(expanded.subject).wordings, *spelt_out))


def opening(text: str) -> list[str]:
    """Words that the index leaves out, though they make the phrase: "in-context", "few-shot", "T cells"."""
    bound = _BOUND_OPENING.match(text)
    return list(takewhile(STOP_WORDS.__contains__, words(bound[0]))) if bound else []


def _as_written(text: str) -> Wording:
    wanted, lead = terms(text), opening(text)
    roots = [*map(_root, wanted)]
    # A lone stem is too loose: "aging" is not "age", nor "summarization" "we summarize".
    is_derived = len(wanted) == 1 and not wanted[0].startswith(word := content_words(text)[0][:-2])
    expression = _expression([word] if is_derived else roots, lead)
    return Wording(tuple(dict.fromkeys(wanted)), expression, len(wanted) == 1 and not is_derived and not lead)


def _root(term: str) -> str:
    """A stem may end in a letter that its word lacks: "privaci"."""
    return term[:-1] if len(term) > 3 and term[-1] in "ie" else term


def _expression(roots: Iterable[str], lead: Sequence[str] = ()) -> str:
    first, *rest = map(re.escape, roots)
    before = "".join(rf"{word}\W" for word in lead)
    # Looking behind after the first root, not before it, lets the search skip ahead to that root.
    return _GAP.join([rf"{first}(?<=\b{before}{first})", *rest])


def presence(keywords: Keywords, term: str) -> Floats:
    """For every paper, from 0 towards 1: how often it uses the term, for its length."""
    # Papers that were laid over the index make a term commoner than the others' weights assume.
    return np.minimum(keywords.scores({term: 1 / keywords.idf(term)}), np.float32(0.99))


def spread(rows: Rows, most: int) -> Rows:
    """An even sample."""
    return rows[:: max(len(rows) - 1, 0) // most + 1]


def texts(snapshot: IndexSnapshot, rows: Rows) -> list[str]:
    """Title and abstract, folded; empty for a paper that has been removed since."""
    kept, ids = _texts_read(snapshot), [snapshot.catalogue.ids[row] for row in rows.tolist()]
    with _READING:
        known = {paper_id: kept[paper_id] for paper_id in ids if paper_id in kept}
    if missing := [paper_id for paper_id in ids if paper_id not in known]:
        with snapshot.database.read() as session:
            read = passages(session, missing) | {
                i: snapshot.added[i].passage for i in missing if i in snapshot.added
            }
        known |= {paper_id: fold(text) for paper_id, text in read.items()}
        with _READING:
            kept.update({paper_id: known[paper_id] for paper_id in read})
    return [known.get(paper_id, "") for paper_id in ids]


@per_snapshot()
def _texts_read(_snapshot: IndexSnapshot) -> LRUCache[str, str]:
    """A topic reads the same papers several times, and the map reads them for topic after topic."""
    return LRUCache(_TEXTS_KEPT)
