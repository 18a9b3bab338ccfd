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
from bot.search.scoring import fused_scores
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


def rank(snapshot: IndexSnapshot, expanded: ExpandedQuery, allowed: Mask | None, count: int) -> Ranking:
    catalogue = snapshot.catalogue
    depth = min(max(len(catalogue) // 1000, RERANK_DEPTH), _MAX_RERANK_DEPTH)
    encoding = (
        snapshot.embedder.embed_query(expanded.text) if snapshot.embedder and snapshot.vectors else None
    )
    bm25 = catalogue.keywords.scores(expanded.weights)
    names, authors = _name_bonuses(expanded, snapshot), [mention.rows for mention in expanded.authors]
    favoured = [rows for rows, _ in names] + [rows[top_k(bm25[rows], _AUTHORS_PAPERS)] for rows in authors]
    vector = encoding.vector if encoding else None
    scored = fused_scores(snapshot, vector, bm25, max(count, depth), allowed, np.concatenate(favoured))

    def bonus(bonuses: list[tuple[Rows, float]]) -> Floats:
        return sum(
            (value * np.isin(scored.rows, rows) for rows, value in bonuses if len(rows)), 0 * scored.fused
        )

    by_authors = bonus([(rows, _AUTHOR) for rows in authors])
    scores = scored.fused + bonus(names) + by_authors
    order = top_k(scores, max(count, depth))
    rows, scores = scored.rows[order], scores[order]

    titles = np.zeros(len(rows), dtype=np.float32)
    titles[:depth] = _title_matches(expanded.subject, [catalogue.labels[row] for row in rows[:depth]])
    scores += _NEAR_TITLE * titles
    # Where a named author's paper has every word, it is meant, however close others' papers are.
    has_every_word = expanded.held_by(catalogue.keywords, rows[:depth]).all(axis=0)
    scores[:depth] += has_every_word * (_EVERY_WORD + 2 * by_authors[order[:depth]])
    if encoding:
        closeness = _word_matches(
            snapshot, snapshot.vectors.model if snapshot.vectors else "", encoding, rows[:depth]
        )
        scores[:depth] += _word_evidence(closeness, scored.by_keywords[order[:depth]])

    named = (bonus(names[:3]) > 0)[order]
    if not named.any():
        scores[:depth] = _with_larger_model(snapshot, expanded.text, rows[:depth], scores[:depth])
    again = top_k(scores, count)
    return Ranking(
        rows[again],
        scores[again],
        named[again],
        titles[again],
        encoding,
    )


def _with_larger_model(snapshot: IndexSnapshot, query: str, rows: Rows, scores: Floats) -> Floats:
    """A new order over the same range, so that thresholds on the scores hold with either model."""
    hashes = [snapshot.catalogue.text_hashes[row] for row in rows]
    found = snapshot.second_stage.cosines(query, hashes) if snapshot.second_stage and len(rows) > 1 else None
    if found is None:
        return scores
    model, encoding, cosines = found
    joined = (
        scores
        + _LARGER_COSINE * cosines
        + _LARGER_WORD_MATCH * _word_matches(snapshot, model, encoding, rows)
    )
    return np.asarray(scores.min() + (joined - joined.min()) * np.ptp(scores) / (np.ptp(joined) + 1e-9))


def _name_bonuses(expanded: ExpandedQuery, snapshot: IndexSnapshot) -> list[tuple[Rows, float]]:
    """The first three are for the whole query as a name; the rest for rare names within it."""
    catalogue = snapshot.catalogue
    names, subject = catalogue.names, expanded.subject
    bonuses = [
        (names.by_title(subject), _EXACT_TITLE),
        (names.by_title_part(subject), _TITLE_PART),
        (coiners(snapshot, subject)[:1], _COINED_NAME),
    ]
    for word in dict.fromkeys(words(subject)):
        if catalogue.keywords.count(stem(word)) and catalogue.keywords.rarity(stem(word)) > 0.7:
            bonuses.append(
                (np.union1d(names.by_title_part(word), names.by_method_name(word)), _NAME_IN_QUERY)
            )
    return bonuses


def _title_matches(subject: str, titles: list[str]) -> list[float]:
    typed = normalize_key(subject)
    # In bytes, so that a Chinese character counts as three letters.
    if len(typed.encode()) < _SHORTEST_TITLE_QUERY or len(typed) > _LONGEST_TITLE_QUERY:
        return [0.0] * len(titles)
    matches = []
    for title in map(normalize_key, titles):
        # A short title inside a long query is no match.
        compare = fuzz.partial_ratio if len(title) >= len(typed) else fuzz.ratio
        similarity = max(compare(typed, title, score_cutoff=80) - 80, 0) / 20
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
        closeness[having] = (
            word_matches(encoding, [stored[hashes[n]] for n in having]) @ weights / weights.sum()
        )
    return closeness


def _word_evidence(closeness: Floats, by_keywords: Floats) -> Floats:
    """What each paper gains, from zero up, for having words near to the query's."""
    if not closeness.any():
        return closeness
    gains = _WORD_MATCH * closeness - _FROM_KEYWORDS * by_keywords
    # A paper that has no vectors yet neither gains nor loses on the others.
    gains[closeness == 0] = gains[closeness != 0].mean()
    return np.asarray(gains - gains.min())
