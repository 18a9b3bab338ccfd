"""Fuses a query's vector and keyword scores, each as a z-score over the whole library."""

from dataclasses import dataclass

import numpy as np

from bot.models.onnx_model import Floats
from bot.search.index.keywords import Rows
from bot.search.snapshot import IndexSnapshot, Mask, top_k

_KEYWORD_SHARE = 0.22
_CANDIDATES = 60


@dataclass(frozen=True)
class Scored:
    rows: Rows
    by_vector: Floats
    by_keywords: Floats

    @property
    def fused(self) -> Floats:
        return np.asarray((1 - _KEYWORD_SHARE) * self.by_vector + _KEYWORD_SHARE * self.by_keywords)


def fused_scores(
    snapshot: IndexSnapshot,
    vector: Floats | None,
    bm25: Floats,
    count: int,
    allowed: Mask | None,
    also: Rows | None = None,
) -> Scored:
    """Scores the nearest papers, the best by keywords, and `also`, as far as they are allowed."""
    count = max(count, _CANDIDATES)
    is_matching = bm25 > 0
    if allowed is not None:
        is_matching &= allowed
        if also is not None:
            also = also[allowed[also]]
    matching = np.flatnonzero(is_matching)
    parts = [matching[top_k(bm25[matching], count)].astype(np.int32)]
    if also is not None:
        parts.append(also)
    if vector is not None:
        parts.append(snapshot.nearest(vector, count, allowed))
    rows = np.unique(np.concatenate(parts)).astype(np.int32)
    by_keywords = bm25[rows]
    if len(rows):
        by_keywords = (by_keywords - bm25.mean()) / (bm25.std() + 1e-9)
    # A paper that has no vector yet is taken to be about as near as its keywords suggest.
    by_vector = np.minimum(by_keywords / 2, 4)
    if vector is not None and snapshot.vectors:
        measured = snapshot.vectors.z_scores(vector, snapshot.vectors.matrix[rows] @ vector)
        by_vector = np.where(snapshot.vectors.present[rows], measured, by_vector)
    return Scored(rows, by_vector, by_keywords)
