"""Examples for the help, drawn from this library so that they work."""

from itertools import pairwise

import numpy as np

from bot.papers.normalization import words
from bot.papers.record import Paper
from bot.papers.terms import STOP_WORDS, stem
from bot.search.paper_search import by_prestige
from bot.search.snapshot import IndexSnapshot

_EXAMPLES_SOUGHT = 60
_NAME_CHARACTERS = 14


def example_paper(snapshot: IndexSnapshot) -> Paper | None:
    """A distinguished paper, with a short method name if there is one."""
    rows = by_prestige(snapshot.catalogue, np.arange(len(snapshot.catalogue), dtype=np.int32))[
        :_EXAMPLES_SOUGHT
    ]
    labels = snapshot.catalogue.labels
    named = [row for row in rows if 0 < labels[row].find(": ") <= _NAME_CHARACTERS]
    return next(iter(snapshot.papers((named or rows)[:1])), None)


def example_topic(snapshot: IndexSnapshot, paper: Paper | None) -> str | None:
    """The pair of words in its title that the library has most often together."""
    pairs = [pair for pair in pairwise(words(paper.label if paper else "")) if STOP_WORDS.isdisjoint(pair)]
    keywords = snapshot.catalogue.keywords
    commonest = max(pairs, key=lambda pair: len(keywords.rows_with_all(map(stem, pair))), default=None)
    return commonest and " ".join(commonest)


def example_name(paper: Paper | None) -> str:
    if paper is None:
        return "graph networks"
    return paper.title.split(": ")[0] if paper.title else " ".join((paper.abstract or "").split()[:8])
