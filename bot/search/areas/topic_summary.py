"""A topic's papers at a glance: where to start, who writes them, and where they appeared."""

from collections import Counter
from dataclasses import dataclass
from itertools import chain

import numpy as np

from bot.papers.normalization import name_words
from bot.search.areas.phrase_matching import even_sample
from bot.search.index.catalogue import Catalogue, Collection
from bot.search.index.keywords import Rows
from bot.search.snapshot import IndexSnapshot, Mask, top_k

# An oral at the topic's edge is no better a start than its most central poster.
_CENTRALITY_WEIGHT = 0.8
_HAS_TITLE_WEIGHT = 0.25
_BYLINES_READ = 800
_AUTHORS_COUNTED = 60


@dataclass(frozen=True)
class ConferenceShare:
    collection: Collection
    on_topic: int
    loaded: int

    @property
    def fraction(self) -> float:
        return self.on_topic / self.loaded


def reading_order(catalogue: Catalogue, rows: Rows, starters: int) -> Rows:
    """`rows` are best first. Central papers with an award or a talk move to the first `starters` places."""
    centrality = 1 - np.arange(len(rows)) / max(len(rows), 1)
    has_title = catalogue.facts["titled"][rows]
    merit = catalogue.prestige[rows] + _CENTRALITY_WEIGHT * centrality + _HAS_TITLE_WEIGHT * has_title
    first = top_k(merit, starters)
    return np.concatenate([rows[first], np.delete(rows, first)])


def active_authors(snapshot: IndexSnapshot, rows: Rows, most: int) -> list[tuple[str, int]]:
    """Those with several of these papers, as the author: filter counts. A sample gives the candidates."""
    catalogue = snapshot.catalogue
    bylines = snapshot.bylines(even_sample(rows, _BYLINES_READ))
    is_on_topic = np.zeros(len(catalogue), dtype=bool)
    is_on_topic[rows] = True
    appearances = Counter(chain.from_iterable(bylines))
    seen = set()
    paper_counts = {}
    for name, _ in appearances.most_common(_AUTHORS_COUNTED):
        parts = name_words(name)
        # Spellings with the same first and last name are one person.
        if len(parts) < 2 or (parts[0], parts[-1]) in seen:
            continue
        seen.add((parts[0], parts[-1]))
        count = int(np.count_nonzero(is_on_topic[catalogue.names.by_author(name)]))
        if count > 1:
            paper_counts[name] = count
    names = sorted(paper_counts, key=lambda name: (-paper_counts[name], name))
    return [(name, paper_counts[name]) for name in names[:most]]


def shares(catalogue: Catalogue, rows: Rows, allowed: Mask | None) -> list[ConferenceShare]:
    """One for each collection that has allowed papers; those with most on the topic first."""
    numbers = catalogue.facts["collection"]
    size = len(catalogue.collections)
    on_topic = np.bincount(numbers[rows], minlength=size).tolist()
    if allowed is not None:
        numbers = numbers[allowed]
    loaded = np.bincount(numbers, minlength=size).tolist()
    found = []
    for number, collection in enumerate(catalogue.collections):
        if loaded[number]:
            found.append(ConferenceShare(collection, on_topic[number], loaded[number]))
    return sorted(found, key=lambda share: (-share.on_topic, -share.loaded, share.collection.name))
