"""Papers like a given one."""

from collections import Counter

import numpy as np

from bot.papers.record import Paper
from bot.papers.terms import terms
from bot.search.index.keywords import Rows
from bot.search.scoring import fused_scores
from bot.search.snapshot import IndexSnapshot, Mask, top_k

_KEYWORDS = 30


def similar_rows(snapshot: IndexSnapshot, paper: Paper, limit: int, allowed: Mask | None = None) -> Rows:
    """Best first, without the paper itself."""
    keywords = snapshot.catalogue.keywords
    row = snapshot.catalogue.row_of(paper.id)
    counts = Counter(terms(paper.passage))
    weights = {term: count**0.5 for term, count in counts.items() if keywords.count(term) > 1}
    top_terms = sorted(weights, key=lambda term: -weights[term] * keywords.rarity(term))[:_KEYWORDS]
    bm25 = keywords.scores({term: weights[term] for term in top_terms})
    vector = None
    if snapshot.vectors and row is not None and snapshot.vectors.present[row]:
        vector = snapshot.vectors.matrix[row]
    scored = fused_scores(snapshot, vector, bm25, limit + 1, allowed)
    rows = scored.rows[top_k(scored.fused, limit + 1)]
    return np.asarray(rows[rows != row][:limit])
