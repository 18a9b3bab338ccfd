"""How much each paper resembles those that plainly belong to a topic, whatever words it uses."""

from dataclasses import dataclass

import numpy as np

from bot.models.onnx_model import Floats
from bot.papers.terms import terms
from bot.search.areas.phrase_matching import even_sample, folded_texts
from bot.search.caching import per_snapshot
from bot.search.index.keywords import Rows
from bot.search.index.vectors import Vectors
from bot.search.snapshot import IndexSnapshot, Mask, top_k

_MOST_SEEDS = 1000
_SEEDS_READ = 40
_TOP_TERMS = 30
# A paper this much less likely than the likeliest is no example of the topic.
_SEED_FLOOR = 0.3
# Damps the directions in which all papers vary; in multiples of the mean variance.
_SHRINKAGE = 2.0


@dataclass(frozen=True)
class SeedSimilarity:
    """One entry a paper: about 0 for any paper, and towards 1 for a typical one of the topic."""

    by_words: Floats
    by_vector: Floats


def similarity(
    snapshot: IndexSnapshot, probabilities: Floats, has_most_words: Mask, embedded: Mask
) -> SeedSimilarity:
    """`probabilities` are what the topic's own words suggest. They stand in where examples are too few."""
    eligible = probabilities * has_most_words
    seeds = np.flatnonzero(eligible > _SEED_FLOOR * eligible.max()).astype(np.int32)
    seeds = seeds[top_k(eligible[seeds], len(seeds))]
    weights = np.zeros_like(probabilities)
    weights[seeds] = probabilities[seeds] ** 2
    others = weights.sum() - weights
    # Examples say little if they are few, or if they are nearly the whole library.
    trust = others / (others + 1) * (1 - weights.mean())

    def scaled(scores: Floats | None, scored: Floats) -> Floats:
        if scores is None:
            return probabilities
        typical = max(float(scores @ scored / scored.sum()), 0) + scores.std() + 1e-9
        relative = np.minimum(scores / typical, 1.5)
        return np.asarray(trust * relative + (1 - trust) * probabilities, dtype=np.float32)

    # Not just the best examples, which would be those that repeat the topic's name.
    by_words = _by_words(snapshot, even_sample(seeds, _SEEDS_READ), weights)
    by_vector = _by_vector(
        snapshot, snapshot.vectors, even_sample(seeds[embedded[seeds]], _MOST_SEEDS), weights
    )
    return SeedSimilarity(scaled(by_words, weights), scaled(by_vector, weights * embedded))


def _by_words(snapshot: IndexSnapshot, seeds: Rows, weights: Floats) -> Floats | None:
    """Scores by the terms that several examples use, and few other papers."""
    keywords = snapshot.catalogue.keywords
    total = float(weights[seeds].sum())
    shares: dict[str, list[float]] = {}
    for weight, text in zip(weights[seeds].tolist(), folded_texts(snapshot, seeds), strict=True):
        for term in dict.fromkeys(terms(text)):
            shares.setdefault(term, []).append(weight / total)
    term_weights = {}
    for term, parts in shares.items():
        # Without its weightiest user, so that no paper vouches for itself.
        share = sum(parts) - max(parts)
        if not share:
            continue
        library_share = (keywords.count(term) + 1) / keywords.size
        if share > library_share:
            term_weights[term] = share * np.log(share / library_share)
    chosen = sorted(term_weights, key=lambda term: -term_weights[term])[:_TOP_TERMS]
    if not chosen:
        return None
    scores = keywords.scores({term: term_weights[term] / keywords.idf(term) for term in chosen})
    return np.asarray(scores - scores.mean())


def _by_vector(
    snapshot: IndexSnapshot, vectors: Vectors | None, seeds: Rows, weights: Floats
) -> Floats | None:
    """A linear discriminant between the examples and the library. No example counts towards its own score."""
    if vectors is None or len(seeds) < 2:
        return None
    centred = vectors.matrix[seeds] - vectors.mean
    seed_weights = weights[seeds]
    directions = centred @ _precision(snapshot)
    direction = seed_weights @ directions
    scores = (vectors.matrix @ direction - vectors.mean @ direction) * vectors.present
    scores[seeds] -= seed_weights * np.einsum("ij,ij->i", centred, directions)
    scores[seeds] *= seed_weights.sum() / (seed_weights.sum() - seed_weights)
    return np.asarray(scores)


@per_snapshot()
def _precision(snapshot: IndexSnapshot) -> Floats:
    vectors = snapshot.vectors
    assert vectors
    width = len(vectors.covariance)
    ridge = _SHRINKAGE * np.trace(vectors.covariance) / width + 1e-6
    return np.linalg.inv(vectors.covariance + ridge * np.eye(width)).astype(np.float32)
