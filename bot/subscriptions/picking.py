"""Chooses a post's papers: good ones, to the channel's taste, and unlike those it has just had."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from bot.models.onnx_model import Floats
from bot.papers.record import Paper
from bot.search.caching import per_snapshot
from bot.search.index.keywords import Rows
from bot.search.preferences import Taste
from bot.search.similarity import Similarity
from bot.search.snapshot import IndexSnapshot, top_k
from bot.subscriptions.topics import TopicRows

_BEST_BY_MERIT = 50
_BEST_BY_TASTE = 150
# Weights, where an award counts 1.
_RECENT = 0.3
_TITLED = 0.7
_WHOLE = 0.5
_CENTRAL = 0.3
_JITTER = 0.15
_TASTE = 20.0
# Against papers like the last posts: in any case, and for each point that taste gives the best paper.
_VARIETY = 2.0
_VARIETY_BY_TASTE = 2.0
_HALF_LIFE_YEARS = 2
# Each earlier post counts this much less against a paper like it.
_DECAY = 0.6
# A paper this like one of the last posts is left until nothing else remains.
_NEAR_DUPLICATE = 0.45
_RECENT_POSTS = 14
_NEAR_DUPLICATE_PENALTY = 100
# Less appeal than this is no reason to give.
_MIN_APPEAL_AS_REASON = 0.1


@dataclass(frozen=True)
class Choice:
    row: int
    topic: str
    # The liked paper that led to it.
    liked_row: int | None


def unseen(topics: Sequence[TopicRows], seen: Sequence[int]) -> Rows:
    rows = topics[0].rows
    if len(topics) > 1:
        rows = np.unique(np.concatenate([topic.rows for topic in topics]))
    if not len(seen):
        return rows
    return rows[~np.isin(rows, seen, kind="table")]


def choose(
    snapshot: IndexSnapshot,
    topics: Sequence[TopicRows],
    count: int,
    seed: str,
    posted: Sequence[int],
    opinions: Mapping[int, float],
) -> list[Choice]:
    """Never one that was `posted` (newest first). Those that the channel has an opinion of come last."""
    rows = unseen(topics, posted)
    if not count or not len(rows):
        return []
    jitter = np.random.default_rng(zlib.crc32(seed.encode())).random(len(rows), dtype=np.float32)
    scores = (_merit(snapshot) + _centrality(snapshot, topics))[rows] + _JITTER * jitter
    scores[np.isin(rows, list(opinions))] -= 2 * _NEAR_DUPLICATE_PENALTY
    places = top_k(scores, _BEST_BY_MERIT)
    taste = None
    appeal: Floats = np.zeros(len(places), dtype=np.float32)
    if opinions:
        # Posts that nobody minded count as indifferent, so that one early vote doesn't rule for ever.
        indifferent = dict.fromkeys(posted[:_RECENT_POSTS], 0)
        taste = Taste(snapshot, {**indifferent, **opinions})
        places = np.union1d(places, top_k(taste.promise[rows], _BEST_BY_TASTE))
        appeal = taste.appeal(rows[places])
    rows = rows[places]
    scores = scores[places] + _TASTE * appeal
    variety = _VARIETY + _VARIETY_BY_TASTE * _TASTE * max(float(appeal.max()), 0)
    choices: list[Choice] = []
    for _ in range(min(count, len(rows))):
        recent = [choice.row for choice in reversed(choices)]
        recent += posted[:_RECENT_POSTS]
        place = int(np.argmax(scores - _redundancy(snapshot, rows, recent, variety)))
        row = int(rows[place])
        scores[place] = -np.inf
        liked_row = None
        if taste and appeal[place] >= _MIN_APPEAL_AS_REASON:
            liked_row = taste.nearest_liked(row)
        choices.append(Choice(row, topic_of(topics, row) or "", liked_row))
    return choices


def choose_in_turns(
    snapshot: IndexSnapshot,
    topics: Sequence[TopicRows],
    count: int,
    seed: str,
    posted: Sequence[int],
    opinions: Mapping[int, float],
) -> list[Choice]:
    """Each topic that has a paper left gets one before any gets another."""
    choices: list[Choice] = []
    waiting: list[TopicRows] = []
    seen = list(posted)
    while len(choices) < count:
        waiting = [topic for topic in waiting if len(unseen([topic], seen))] or list(topics)
        found = choose(snapshot, waiting, 1, seed, seen, opinions)
        if not found:
            break
        choices += found
        seen.insert(0, found[0].row)
        waiting = [topic for topic in waiting if topic.name != found[0].topic]
    return choices


def prestige_reason(paper: Paper) -> str | None:
    where = ""
    if paper.conference:
        where = f" at {paper.conference}"
    if paper.award:
        return f"won an award{where} ({paper.award})"
    if paper.track == "oral":
        return f"chosen as an oral{where}"
    if paper.track == "spotlight":
        return f"chosen as a spotlight{where}"
    return None


def topic_of(topics: Sequence[TopicRows], row: int) -> str | None:
    """The name of the topic to which the paper is most central; None if it is in none."""
    ranks = []
    for topic in topics:
        places = np.flatnonzero(topic.rows == row)
        if len(places):
            ranks.append((places[0] / len(topic.rows), topic.name))
    if not ranks:
        return None
    _, name = min(ranks)
    return name


@per_snapshot()
def _merit(snapshot: IndexSnapshot) -> Floats:
    facts = snapshot.catalogue.facts
    age = facts["year"].max(initial=0) - facts["year"]
    recency = 0.5 ** (np.minimum(age, 100) / _HALF_LIFE_YEARS)
    readable = _TITLED * facts["titled"] + _WHOLE * facts["whole_abstract"]
    return np.asarray(snapshot.catalogue.prestige + _RECENT * recency + readable, dtype=np.float32)


def _centrality(snapshot: IndexSnapshot, topics: Sequence[TopicRows]) -> Floats:
    """A topic's first papers belong to it more surely than its last."""
    bonus = np.zeros(len(snapshot.catalogue), dtype=np.float32)
    for topic in topics:
        if topic.name:
            bonus[topic.rows] = np.maximum(bonus[topic.rows], np.linspace(_CENTRAL, 0, len(topic.rows)))
    return bonus


def _redundancy(snapshot: IndexSnapshot, rows: Rows, recent: Sequence[int], variety: float) -> Floats:
    if not recent:
        return np.zeros(len(rows), dtype=np.float32)
    near = np.maximum(Similarity.of(snapshot).between(rows, np.array(recent, dtype=np.int32)), 0)
    faded = (near * _DECAY ** np.arange(len(recent))).max(axis=1)
    return np.asarray(
        variety * faded + _NEAR_DUPLICATE_PENALTY * (near.max(axis=1) > _NEAR_DUPLICATE), dtype=np.float32
    )
