"""How alike papers are, by their words and their vectors: 1 for a copy, and about 0 for unrelated ones."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from bot.models.onnx_model import Floats
from bot.search.caching import per_snapshot
from bot.search.index.keywords import Keywords, Rows, inverse_document_frequencies
from bot.search.index.vectors import Vectors
from bot.search.snapshot import IndexSnapshot

_VECTOR_SHARE = 0.3
# A term of more papers than both this share and this number says nothing of a subject.
_COMMON_SHARE = 0.2
_COMMON_COUNT = 50
# The other terms are taken to be at least this share of a paper's squared weights.
_MIN_INFORMATIVE = 0.3


@dataclass(frozen=True)
class Similarity:
    # A sparse matrix with one row a paper, of length one at most.
    words: Any
    vectors: Vectors | None

    @classmethod
    def of(cls, snapshot: IndexSnapshot) -> "Similarity":
        return cls(_words_by_paper(snapshot), snapshot.vectors)

    def between(self, rows: Rows, others: Rows) -> Floats:
        by_words = (self.words[rows] @ self.words[others].T).toarray()
        if not self.vectors:
            return np.asarray(by_words)
        return _blend(by_words, _centred(self.vectors, rows) @ _centred(self.vectors, others).T)

    def towards(self, rows: Rows, weights: Floats) -> Floats:
        """Every paper's weighted sum of likenesses to these, roughly, in one pass over the library."""
        by_words = self.words @ (weights @ self.words[rows])
        vectors = self.vectors
        if not vectors:
            return np.asarray(by_words)
        direction = weights @ _centred(vectors, rows)
        usual_length = np.sqrt(max(1 - float(vectors.mean @ vectors.mean), 1e-6), dtype=np.float32)
        by_vector = (vectors.matrix @ direction - vectors.mean @ direction) * vectors.present
        return _blend(by_words, by_vector / usual_length)


def _blend(by_words: Floats, by_vector: Floats) -> Floats:
    return np.asarray((1 - _VECTOR_SHARE) * by_words + _VECTOR_SHARE * by_vector, dtype=np.float32)


def _centred(vectors: Vectors, rows: Rows) -> Floats:
    """Without the library's mean, unrelated papers have a cosine near 0 under any model."""
    centred = (vectors.matrix[rows] - vectors.mean) * vectors.present[rows, None]
    return np.asarray(centred / np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-6))


@per_snapshot()
def _words_by_paper(snapshot: IndexSnapshot) -> Any:
    """Until the index is built again, a paper that was added since is compared by its vector alone."""
    if not snapshot.base:
        return _by_paper(snapshot.catalogue.keywords)
    words = _words_by_paper(snapshot.base)
    size = len(snapshot.catalogue)
    starts = np.pad(words.indptr, (0, size - words.shape[0]), mode="edge")
    return type(words)((words.data, words.indices, starts), shape=(size, words.shape[1]))


def _by_paper(keywords: Keywords) -> Any:
    """The keyword index turned around, with more weight on the terms that a paper repeats."""
    # Searching doesn't need SciPy, and it is slow to import.
    from scipy import sparse

    counts = np.diff(keywords.starts)
    is_informative = (counts > 1) & (counts <= max(_COMMON_SHARE * keywords.size, _COMMON_COUNT))
    rarity = inverse_document_frequencies(counts, keywords.size)
    # A BM25 weight is rarity times a damped count, and the count is to be squared.
    weights = keywords.weights**2 / np.repeat(rarity, counts)
    starts = keywords.starts.astype(np.int32)
    shape = (keywords.size, len(counts))
    by_term = sparse.csc_array((weights, keywords.rows, starts), shape=shape)
    words = by_term[:, np.flatnonzero(is_informative)].tocsr()
    # Papers that share only a few stock words are no twins, even if those are all the words that they share.
    squares = sparse.csc_array((weights**2, keywords.rows, starts), shape=shape)
    least = _MIN_INFORMATIVE * squares.sum(axis=1)
    lengths = np.sqrt(np.maximum(words.power(2).sum(axis=1), least))
    words.data /= np.repeat(lengths, np.diff(words.indptr))
    return words
