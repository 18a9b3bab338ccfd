"""A topic's papers at a glance: where to start, who writes them, and where they appeared."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from bot.papers.normalization import name_words
from bot.search.areas.phrase_matching import spread
from bot.search.index.catalogue import Catalogue, Collection
from bot.search.index.keywords import Rows
from bot.search.snapshot import IndexSnapshot, Mask, top_k

# An oral at the topic's edge is no better a start than its most central poster.
_CENTRALITY = 0.8
_TITLE = 0.25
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
    merit = catalogue.prestige[rows] + _CENTRALITY * centrality + _TITLE * catalogue.facts["titled"][rows]
    first = top_k(merit, starters)
    return np.concatenate([rows[first], np.delete(rows, first)])


def active_authors(snapshot: IndexSnapshot, rows: Rows, most: int) -> list[tuple[str, int]]:
    """Those with several of these papers, as the author: filter counts. A sample gives the candidates."""
    catalogue = snapshot.catalogue
    bylines = snapshot.bylines(spread(rows, _BYLINES_READ))
    inside = np.zeros(len(catalogue), dtype=bool)
    inside[rows] = True
    people: dict[tuple[str, str], tuple[str, int]] = {}
    for name, _ in Counter(name for byline in bylines for name in byline).most_common(_AUTHORS_COUNTED):
        if len(parts := name_words(name)) > 1:
            written = int(np.count_nonzero(inside[catalogue.names.by_author(name)]))
            people.setdefault((parts[0], parts[-1]), (name, written))
    several = [person for person in people.values() if person[1] > 1]
    return sorted(several, key=lambda person: (-person[1], person[0]))[:most]


def shares(catalogue: Catalogue, rows: Rows, allowed: Mask | None) -> list[ConferenceShare]:
    """One for each collection that has allowed papers; those with most on the topic first."""
    collection, size = catalogue.facts["collection"], len(catalogue.collections)
    on_topic = np.bincount(collection[rows], minlength=size).tolist()
    loaded = np.bincount(collection if allowed is None else collection[allowed], minlength=size).tolist()
    found = [share for share in map(ConferenceShare, catalogue.collections, on_topic, loaded) if share.loaded]
    return sorted(found, key=lambda share: (-share.on_topic, -share.loaded, share.collection.name))
