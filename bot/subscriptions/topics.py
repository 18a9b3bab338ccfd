"""The papers that fit what a channel asked for: topics parted by commas, with filters that hold for all."""

import re
from dataclasses import dataclass, replace

import numpy as np

from bot.errors import PaperbotError
from bot.intents.query_parser import parse_query
from bot.papers.record import Paper
from bot.papers.terms import terms
from bot.search.areas.membership import topic_rows
from bot.search.caching import per_snapshot
from bot.search.index.keywords import Rows
from bot.search.query import Query
from bot.search.scoring import fused_scores
from bot.search.similar_papers import similar_rows
from bot.search.snapshot import IndexSnapshot, top_k

_MOST_TOPICS = 10
_MOST_CHARACTERS = 400
# How many papers a widened topic reaches, at least and as a multiple of its own.
_WIDE = 100
_WIDER = 4
_LIKE = "like: "
_ALIKE = 25
_TOPICS_KEPT = 4096


@dataclass(frozen=True)
class Topic:
    # Empty where there are only filters.
    name: str
    # Best first.
    rows: Rows


def checked_topics(snapshot: IndexSnapshot, typed: str) -> str:
    """The text to store. Raises PaperbotError for what could not be used."""
    if typed.startswith(_LIKE):
        return typed
    query = parse_query(typed, snapshot.catalogue)
    if len(query.text) > _MOST_CHARACTERS or len(_names(query)) > _MOST_TOPICS:
        raise PaperbotError(f"Give up to {_MOST_TOPICS} topics, in up to {_MOST_CHARACTERS} characters.")
    if query.text and not query.topic and not query.filters:
        raise PaperbotError(f"I see no topic in “{query.text}”. Try one such as diffusion, or venue:iclr.")
    return query.text


def like(paper: Paper) -> str:
    """The text to store for papers like this one."""
    return f"{_LIKE}{paper.label}"


def topics_of(snapshot: IndexSnapshot, typed: str, *, widened: bool = False) -> list[Topic]:
    if typed.startswith(_LIKE):
        return [Topic(typed, _rows_like(snapshot, typed.removeprefix(_LIKE), _WIDE if widened else _ALIKE))]
    query = parse_query(typed, snapshot.catalogue)
    if names := _names(query):
        find = _nearby_rows if widened else _own_rows
        return [Topic(name, find(snapshot, replace(query, topic=name))) for name in names]
    allowed = query.filters.mask(snapshot.catalogue)
    rows = np.arange(len(snapshot.catalogue)) if allowed is None else np.flatnonzero(allowed)
    return [Topic("", rows.astype(np.int32))]


def can_widen(snapshot: IndexSnapshot, typed: str) -> bool:
    return bool(_names(parse_query(typed, snapshot.catalogue)))


def _names(query: Query) -> list[str]:
    parts = (part.strip() for part in re.split(r"[,;]", query.topic))
    return list(dict.fromkeys(part.removeprefix("and ") for part in parts if terms(part)))


def _rows_like(snapshot: IndexSnapshot, title: str, count: int) -> Rows:
    rows = snapshot.catalogue.names.by_title(title)[:1]
    return next((similar_rows(snapshot, paper, count) for paper in snapshot.papers(rows)), rows)


@per_snapshot(_TOPICS_KEPT)
def _own_rows(snapshot: IndexSnapshot, query: Query) -> Rows:
    # Many channels share a topic, and all of them may be due at once.
    return topic_rows(snapshot, query)


def _nearby_rows(snapshot: IndexSnapshot, query: Query) -> Rows:
    count = max(_WIDE, _WIDER * len(_own_rows(snapshot, query)))
    vector = (
        snapshot.embedder.embed_query(query.topic).vector if snapshot.embedder and snapshot.vectors else None
    )
    bm25 = snapshot.catalogue.keywords.scores(dict.fromkeys(terms(query.topic), 1.0))
    scored = fused_scores(snapshot, vector, bm25, count, query.filters.mask(snapshot.catalogue))
    return scored.rows[top_k(scored.fused, count)]
