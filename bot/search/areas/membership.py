"""Decides which papers belong to a topic."""

from dataclasses import replace

import numpy as np

from bot.models.onnx_model import Floats
from bot.papers.normalization import normalize_key
from bot.search.areas.facets import Facet, facets, known_field
from bot.search.areas.map_cache import current_areas
from bot.search.areas.membership_model import BELONGS, membership_probability
from bot.search.areas.topic_signals import topic_signals
from bot.search.caching import per_snapshot
from bot.search.expansion import expand_query
from bot.search.index.keywords import Rows
from bot.search.query import Query
from bot.search.snapshot import IndexSnapshot, top_k

_TOPICS_KEPT = 512


def topic_rows(snapshot: IndexSnapshot, query: Query) -> Rows:
    """All papers on the topic that pass the query's filters, best first."""
    catalogue = snapshot.catalogue
    # A source's name for a topic may hold anything that looks like a filter.
    if query.text in catalogue.source_topics:
        return members(snapshot, query.text)
    if query.topic:
        rows = _mapped_or_members(snapshot, query.topic)
    elif query.references:
        rows = np.unique(np.concatenate([catalogue.names.by_reference(link) for link in query.references]))
    else:
        rows = top_k(catalogue.prestige, len(catalogue))
    allowed = query.filters.mask(catalogue)
    if allowed is None:
        return rows
    return rows[allowed[rows]]


def _mapped_or_members(snapshot: IndexSnapshot, topic: str) -> Rows:
    areas = {normalize_key(area.name): area for area in current_areas(snapshot) or ()}
    area = areas.get(normalize_key(topic))
    if area is None:
        return members(snapshot, topic)
    return area.rows


@per_snapshot(_TOPICS_KEPT)
def members(snapshot: IndexSnapshot, topic: str) -> Rows:
    """Best first. The array is shared, and cannot be written to."""
    expanded = expand_query(topic, snapshot.catalogue)
    # "Parkinson's disease" is by no author.
    if expanded.authors and known_field(snapshot, topic):
        expanded = replace(expanded, authors=[], subject=topic)
    scores = np.zeros(len(snapshot.catalogue), dtype=np.float32)
    for facet in facets(snapshot, expanded.subject):
        rows, probabilities = facet_probabilities(snapshot, facet)
        # A paper on several parts of the topic is nearer to its centre.
        scores[rows] += probabilities
    if expanded.authors:
        if not expanded.subject:
            scores = 1 + snapshot.catalogue.prestige
        by_authors = np.concatenate([author.rows for author in expanded.authors])
        scores *= np.isin(np.arange(len(scores)), by_authors)
    _follow_source(snapshot, topic, scores)
    rows = np.flatnonzero(scores).astype(np.int32)
    rows = rows[top_k(scores[rows], len(rows))]
    rows.flags.writeable = False
    return rows


@per_snapshot(_TOPICS_KEPT)
def facet_probabilities(snapshot: IndexSnapshot, facet: Facet) -> tuple[Rows, Floats]:
    """The papers that belong to one facet, each with its probability."""
    signals = topic_signals(snapshot, facet)
    if signals is None:
        return np.zeros(0, dtype=np.int32), np.zeros(0, dtype=np.float32)
    probabilities = membership_probability(snapshot, signals)
    rows = np.flatnonzero(probabilities >= BELONGS).astype(np.int32)
    return rows, probabilities[rows]


def _follow_source(snapshot: IndexSnapshot, topic: str, scores: Floats) -> None:
    """Where a conference files papers under this very topic, its word is final."""
    catalogue = snapshot.catalogue
    key = normalize_key(topic)
    filed = []
    for name, rows in catalogue.source_topics.items():
        if normalize_key(name) == key:
            filed += rows
    if not filed:
        return
    filed_scores = scores[filed] + 1
    collection = catalogue.facts["collection"]
    collections_with_topic = np.unique(collection[filed])
    # What those collections file under other topics is out.
    for rows in catalogue.source_topics.values():
        scores[np.compress(np.isin(collection[rows], collections_with_topic), rows)] = 0
    scores[filed] = filed_scores
