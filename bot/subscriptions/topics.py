"""The papers that fit a subscription's or an alert's topics, and how those topics are stored."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bot.papers.terms import terms
from bot.search.areas.membership import topic_rows
from bot.search.caching import per_snapshot
from bot.search.filters import Filters
from bot.search.index.keywords import Rows
from bot.search.query import Query, Topics
from bot.search.scoring import fused_scores
from bot.search.similar_papers import similar_rows
from bot.search.snapshot import IndexSnapshot, top_k
from bot.store.tables.posts_and_lists import Follow, Subscription
from bot.stored_values import decode, encode

# How many papers a widened topic reaches, at least and as a multiple of its own.
_WIDENED_PAPERS = 100
_WIDENING_FACTOR = 4
_SIMILAR_PAPERS = 25
_TOPICS_KEPT = 4096


@dataclass(frozen=True)
class TopicRows:
    # Empty where there are only filters.
    name: str
    # Best first.
    rows: Rows


def topic_columns(topics: Topics) -> dict[str, Any]:
    """The values that store them in a Subscription or a Follow."""
    return {"topics": topics.label, "criteria": encode(replace(topics, caption=""))}


def topics_in(row: Subscription | Follow) -> Topics:
    topics: Topics = decode(row.criteria)
    return replace(topics, caption=row.topics)


def rows_by_topic(snapshot: IndexSnapshot, topics: Topics, *, widened: bool = False) -> list[TopicRows]:
    if topics.like is not None:
        return [TopicRows(topics.label, _rows_like(snapshot, topics.like, topics.filters, widened))]
    if not topics.names:
        return [TopicRows("", _rows_passing(snapshot, topics.filters))]
    found = []
    for name in topics.names:
        if widened:
            rows = _nearby_rows(snapshot, name, topics.filters)
        else:
            rows = _rows_on(snapshot, name, topics.filters)
        found.append(TopicRows(name, rows))
    return found


def _rows_passing(snapshot: IndexSnapshot, filters: Filters) -> Rows:
    allowed = filters.mask(snapshot.catalogue)
    if allowed is None:
        return np.arange(len(snapshot.catalogue), dtype=np.int32)
    return np.flatnonzero(allowed).astype(np.int32)


def _rows_like(snapshot: IndexSnapshot, paper_id: str, filters: Filters, widened: bool) -> Rows:
    paper = snapshot.by_id([paper_id]).get(paper_id)
    if paper is None:
        return np.zeros(0, dtype=np.int32)
    count = _SIMILAR_PAPERS
    if widened:
        count = _WIDENED_PAPERS
    return similar_rows(snapshot, paper, count, filters.mask(snapshot.catalogue))


# Many channels share a topic, and all of them may be due at once.
@per_snapshot(_TOPICS_KEPT)
def _rows_on(snapshot: IndexSnapshot, name: str, filters: Filters) -> Rows:
    rows = topic_rows(snapshot, Query(name, name))
    allowed = filters.mask(snapshot.catalogue)
    if allowed is None:
        return rows
    return rows[allowed[rows]]


def _nearby_rows(snapshot: IndexSnapshot, name: str, filters: Filters) -> Rows:
    count = max(_WIDENED_PAPERS, _WIDENING_FACTOR * len(_rows_on(snapshot, name, filters)))
    vector = None
    if snapshot.embedder and snapshot.vectors:
        vector = snapshot.embedder.embed_query(name).vector
    bm25 = snapshot.catalogue.keywords.scores(dict.fromkeys(terms(name), 1.0))
    scored = fused_scores(snapshot, vector, bm25, count, filters.mask(snapshot.catalogue))
    return scored.rows[top_k(scored.fused, count)]
