"""What a channel is likely to like, from the papers that it liked and disliked.

Kernel regression, because a channel's interests lie in several places. Two papers count as alike if they have
the same neighbours: that keeps to a paper's field, where plain similarity drifts after its methods.
"""

from collections.abc import Mapping

import numpy as np

from bot.models.onnx_model import Floats
from bot.search.index.keywords import Rows
from bot.search.similarity import Similarity
from bot.search.snapshot import IndexSnapshot, top_k

# Neighbours are sought among this many promising papers, so the cost hardly grows with the library.
_SURROUNDINGS = 200
_NEIGHBOURS = 16
_NOISE = 0.5
# A dislike says less than a like: it may be of the paper and not of its field.
_DISLIKE = 0.4


class Taste:
    def __init__(self, snapshot: IndexSnapshot, opinions: Mapping[int, float]) -> None:
        """`opinions` run from -1 to 1, by row. There must be at least one."""
        self._similarity = Similarity.of(snapshot)
        self._rows = np.array(list(opinions), dtype=np.int32)
        given = np.array(list(opinions.values()), dtype=np.float32)
        self._opinions = np.where(given < 0, _DISLIKE * given, given)
        weights = self._weights(self._similarity.between(self._rows, self._rows))
        # For every paper: a first guess at its appeal.
        self.promise = self._similarity.towards(self._rows, weights)

    def appeal(self, rows: Rows) -> Floats:
        """Towards 1 in the midst of liked papers, below 0 among disliked ones, and 0 far from both."""
        pool = np.unique(np.concatenate([self._rows, rows, top_k(self.promise, _SURROUNDINGS)]))
        near = _neighbourhoods(self._similarity.between(pool, pool))
        judged = near[np.searchsorted(pool, self._rows)]
        kernel = judged @ judged.T
        scale = max(float(kernel.diagonal().mean()), 1e-6)
        return near[np.searchsorted(pool, rows)] @ (self._weights(kernel / scale) @ judged / scale)

    def nearest_liked(self, row: int) -> int | None:
        liked = self._rows[self._opinions > 0]
        if not len(liked):
            return None
        near = self._similarity.between(np.array([row], dtype=np.int32), liked)[0]
        return int(liked[near.argmax()])

    def _weights(self, kernel: Floats) -> Floats:
        return np.linalg.solve(kernel + _NOISE * np.eye(len(kernel)), self._opinions).astype(np.float32)


def _neighbourhoods(similarity: Floats) -> Floats:
    """Each row keeps its nearest papers. Rows are only half normalised, as a tight group is surer."""
    np.fill_diagonal(similarity, 0)
    np.fill_diagonal(similarity, similarity.max(axis=1))
    kept = min(_NEIGHBOURS, len(similarity))
    least = np.partition(similarity, -kept, axis=1)[:, -kept, None]
    near = similarity * (similarity >= np.maximum(least, 0))
    return np.asarray(near / np.sqrt(np.maximum(np.linalg.norm(near, axis=1, keepdims=True), 1e-6)))
