"""Orders the library for a topic: fused scores first, then a rerank of the best few."""

from dataclasses import dataclass

import numpy as np
from rapidfuzz import fuzz

from bot.models.encoding import Encoding, word_matches
from bot.models.onnx_model import Floats
from bot.papers.normalization import normalize_key, words
from bot.papers.terms import stem
from bot.search.expansion import ExpandedQuery
from bot.search.index.keywords import Rows
from bot.search.method_origin import coiners
from bot.search.scoring import Scored, fused_scores
from bot.search.snapshot import IndexSnapshot, Mask, top_k
from bot.store.vectors import word_vectors

# How many papers are reranked: at least these, and one in a thousand of a large library.
RERANK_DEPTH = 30
_MAX_RERANK_DEPTH = 100
# What each kind of evidence adds, in the units of the fused z-scores.
_EXACT_TITLE = 60.0
_TITLE_PART = 30.0
_COINED_NAME = 25.0
_NAME_IN_QUERY = 1.0
_AUTHOR = 5.0
_WORD_MATCH = 28.0
_LARGER_COSINE = 160.0
_LARGER_WORD_MATCH = 60.0
# Matched words tell most of what BM25 does, and better, so they take over this much of its share.
_FROM_KEYWORDS = 0.16
_NEAR_TITLE = 8.0
_EVERY_WORD = 2.0

_AUTHORS_PAPERS = 2000
_SHORTEST_TITLE_QUERY = 6
_LONGEST_TITLE_QUERY = 200
# Of 100: below this, a title does not match at all.
_LEAST_RATIO = 80
_RARE = 0.7


@dataclass(frozen=True)
class Ranking:
    """One entry a paper, best first. The title match is zero past the rerank depth."""

    rows: Rows
    scores: Floats
    # The query is this paper's title or its method's name.
    named: Mask
    # From 0 to 1: how much of the query is a stretch of the title, allowing for typos.
    title_match: Floats
    encoding: Encoding | None


@dataclass(frozen=True)
class _Bonus:
    rows: Rows
    value: float


def rank(snapshot: IndexSnapshot, expanded: ExpandedQuery, allowed: Mask | None, count: int) -> Ranking:
    catalogue = snapshot.catalogue
    depth = min(max(len(catalogue) // 1000, RERANK_DEPTH), _MAX_RERANK_DEPTH)
    encoding = None
    vector = None
    if snapshot.embedder and snapshot.vectors:
        encoding = snapshot.embedder.embed_query(expanded.text)
        vector = encoding.vector
    bm25 = catalogue.keywords.scores(expanded.weights)
    as_name = _bonuses_as_name(expanded.subject, snapshot)
    for_names = as_name + _bonuses_for_names_within(expanded.subject, snapshot)
    for_authors = [_Bonus(mention.rows, _AUTHOR) for mention in expanded.authors]
    favoured = [bonus.rows for bonus in for_names]
    for bonus in for_authors:
        favoured.append(bonus.rows[top_k(bm25[bonus.rows], _AUTHORS_PAPERS)])
    scored = fused_scores(snapshot, vector, bm25, max(count, depth), allowed, np.concatenate(favoured))

    by_authors = _total(for_authors, scored)
    scores = scored.fused + _total(for_names, scored) + by_authors
    order = top_k(scores, max(count, depth))
    rows = scored.rows[order]
    scores = scores[order]

    titles = np.zeros(len(rows), dtype=np.float32)
    titles[:depth] = _title_matches(expanded.subject, [catalogue.labels[row] for row in rows[:depth]])
    scores += _NEAR_TITLE * titles
    # Where a named author's paper has every word, it is meant, however close others' papers are.
    has_every_word = expanded.found_in(catalogue.keywords, rows[:depth]).all(axis=0)
    scores[:depth] += has_every_word * (_EVERY_WORD + 2 * by_authors[order[:depth]])
    if encoding and snapshot.vectors:
        closeness = _word_matches(snapshot, snapshot.vectors.model, encoding, rows[:depth])
        scores[:depth] += _word_evidence(closeness, scored.by_keywords[order[:depth]])

    named = _total(as_name, scored)[order] > 0
    if not named.any():
        scores[:depth] = _with_larger_model(snapshot, expanded.text, rows[:depth], scores[:depth])
    final = top_k(scores, count)
    return Ranking(rows[final], scores[final], named[final], titles[final], encoding)


def _total(bonuses: list[_Bonus], scored: Scored) -> Floats:
    total = np.zeros_like(scored.fused)
    for bonus in bonuses:
        if len(bonus.rows):
            total = total + bonus.value * np.isin(scored.rows, bonus.rows)
    return total


def _with_larger_model(snapshot: IndexSnapshot, query: str, rows: Rows, scores: Floats) -> Floats:
    """A new order over the same range, so that thresholds on the scores hold with either model."""
    if not snapshot.second_stage or len(rows) < 2:
        return scores
    found = snapshot.second_stage.cosines(query, [snapshot.catalogue.text_hashes[row] for row in rows])
    if found is None:
        return scores
    model, encoding, cosines = found
    joined = (
        scores
        + _LARGER_COSINE * cosines
        + _LARGER_WORD_MATCH * _word_matches(snapshot, model, encoding, rows)
    )
    return np.asarray(scores.min() + (joined - joined.min()) * np.ptp(scores) / (np.ptp(joined) + 1e-9))


def _bonuses_as_name(subject: str, snapshot: IndexSnapshot) -> list[_Bonus]:
    names = snapshot.catalogue.names
    return [
        _Bonus(names.by_title(subject), _EXACT_TITLE),
        _Bonus(names.by_title_part(subject), _TITLE_PART),
        _Bonus(coiners(snapshot, subject)[:1], _COINED_NAME),
    ]


def _bonuses_for_names_within(subject: str, snapshot: IndexSnapshot) -> list[_Bonus]:
    names = snapshot.catalogue.names
    keywords = snapshot.catalogue.keywords
    bonuses = []
    for word in dict.fromkeys(words(subject)):
        if keywords.count(stem(word)) and keywords.rarity(stem(word)) > _RARE:
            rows = np.union1d(names.by_title_part(word), names.by_method_name(word))
            bonuses.append(_Bonus(rows, _NAME_IN_QUERY))
    return bonuses


def _title_matches(subject: str, titles: list[str]) -> list[float]:
    typed = normalize_key(subject)
    # In bytes, so that a Chinese character counts as three letters.
    if len(typed.encode()) < _SHORTEST_TITLE_QUERY or len(typed) > _LONGEST_TITLE_QUERY:
        return [0.0] * len(titles)
    matches = []
    for title in map(normalize_key, titles):
        # A short title inside a long query is no match.
        if len(title) < len(typed):
            ratio = fuzz.ratio(typed, title, score_cutoff=_LEAST_RATIO)
        else:
            ratio = fuzz.partial_ratio(typed, title, score_cutoff=_LEAST_RATIO)
        similarity = max(ratio - _LEAST_RATIO, 0) / (100 - _LEAST_RATIO)
        matches.append(similarity * min(1, 0.5 + len(typed) / max(len(title), 1)))
    return matches


def _word_matches(snapshot: IndexSnapshot, model: str, encoding: Encoding, rows: Rows) -> Floats:
    """Zero for a paper that has no vectors yet."""
    hashes = [snapshot.catalogue.text_hashes[row] for row in rows]
    with snapshot.database.read() as session:
        stored = word_vectors(session, model, hashes)
    having = [place for place, text_hash in enumerate(hashes) if text_hash in stored]
    closeness = np.zeros(len(rows), dtype=np.float32)
    if encoding.terms and having:
        weights = np.sqrt([snapshot.catalogue.keywords.rarity(term) for term in encoding.terms])
        matches = word_matches(encoding, [stored[hashes[place]] for place in having])
        closeness[having] = matches @ weights / weights.sum()
    return closeness


def _word_evidence(closeness: Floats, by_keywords: Floats) -> Floats:
    """What each paper gains, from zero up, for having words near to the query's."""
    if not closeness.any():
        return closeness
    gains = _WORD_MATCH * closeness - _FROM_KEYWORDS * by_keywords
    # A paper that has no vectors yet neither gains nor loses on the others.
    gains[closeness == 0] = gains[closeness != 0].mean()
    return np.asarray(gains - gains.min())
