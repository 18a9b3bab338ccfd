"""Titles and areas that begin as someone has typed, and examples that work in this library."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from bot.papers.normalization import words
from bot.papers.record import Paper
from bot.papers.terms import STOP_WORDS, content_words, stem
from bot.search.areas.area_map import area_names
from bot.search.paper_search import by_prestige
from bot.search.snapshot import IndexSnapshot, top_k
from bot.tools.actor import Actor
from bot.tools.visibility import snapshot_of

_TITLES = 10
_CANDIDATES = 50
_LONGEST_TYPED = 200
_EXAMPLES_SOUGHT = 60
_NAME_CHARACTERS = 14
_OPENING_WORDS = 8


@dataclass(frozen=True)
class Example:
    name: str = "graph networks"
    topic: str = "graph networks"
    conference: str | None = None
    author: str | None = None


def complete_title(actor: Actor, typed: str) -> list[str]:
    """By keywords alone: this runs at every keystroke."""
    catalogue = snapshot_of(actor).catalogue
    typed_words = content_words(typed[:_LONGEST_TYPED]) or [""]
    completions = catalogue.keywords.completions(typed_words[-1])
    scores = catalogue.keywords.scores({stem(word): 1.0 for word in (*typed_words, *completions)})
    rows = np.flatnonzero((scores > 0) & catalogue.facts["titled"])
    titles = [catalogue.labels[row] for row in rows[top_k(scores[rows], _CANDIDATES)]]
    titles.sort(key=lambda title: typed.strip().lower() not in title.lower())
    return titles[:_TITLES]


def complete_area(actor: Actor, typed: str) -> list[str]:
    """Those with a word that begins as each typed word does; the largest first."""
    snapshot = snapshot_of(actor)
    starts = words(typed)
    names = area_names(snapshot)
    if starts:
        names = list(dict.fromkeys([*names, *snapshot.catalogue.source_topics]))
    return [name for name in names if _has_all_starts(name, starts)]


def example_paper(actor: Actor) -> Example:
    """A distinguished paper, with a short method name if there is one."""
    snapshot = snapshot_of(actor)
    catalogue = snapshot.catalogue
    rows = by_prestige(catalogue, np.arange(len(catalogue), dtype=np.int32))[:_EXAMPLES_SOUGHT].tolist()
    named = [row for row in rows if 0 < catalogue.labels[row].find(": ") <= _NAME_CHARACTERS]
    papers = snapshot.papers((named or rows)[:1])
    if not papers:
        return Example()
    [paper] = papers
    name = _short_name(paper)
    last_author = paper.authors[-1] if paper.authors else None
    return Example(name, _commonest_pair(snapshot, paper) or name, paper.conference, last_author)


def _has_all_starts(name: str, starts: list[str]) -> bool:
    spaced = f" {' '.join(words(name))}"
    return all(f" {start}" in spaced for start in starts)


def _short_name(paper: Paper) -> str:
    if paper.title:
        return paper.title.split(": ")[0]
    return " ".join((paper.abstract or "").split()[:_OPENING_WORDS])


def _commonest_pair(snapshot: IndexSnapshot, paper: Paper) -> str:
    """The two words of its title that the library has most often together."""
    pairs = [pair for pair in pairwise(words(paper.label)) if STOP_WORDS.isdisjoint(pair)]
    keywords = snapshot.catalogue.keywords
    return " ".join(max(pairs, key=lambda pair: len(keywords.rows_with_all(map(stem, pair))), default=()))
