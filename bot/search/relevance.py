"""Where a ranking stops being relevant. `python -m training.relevance` fits the weights."""

import numpy as np

from bot.models.logistic import LogisticModel, load_logistic, sigmoid
from bot.models.onnx_model import Floats
from bot.search.expansion import ExpandedQuery
from bot.search.ranking import Ranking
from bot.search.snapshot import IndexSnapshot

# A paper that is this likely to be relevant is worth its line: a missing paper costs more than a stray one.
_WORTH_LISTING = 0.25
_LEADERS = 3


def count_relevant(snapshot: IndexSnapshot, expanded: ExpandedQuery, ranking: Ranking) -> int:
    if len(ranking.rows) < 2:
        return len(ranking.rows)
    values = signals(snapshot, expanded, ranking)
    model = load_logistic("relevance", "with_vectors")
    if not model.has_all_signals(values):
        model = load_logistic("relevance", "keywords_only")
    return cut(values, model)


def cut(values: dict[str, Floats], model: LogisticModel) -> int:
    """The length at which the list is worth most."""
    probabilities = sigmoid(model.logits(values))
    return int(np.argmax(np.cumsum(probabilities - _WORTH_LISTING))) + 1


def signals(snapshot: IndexSnapshot, expanded: ExpandedQuery, ranking: Ranking) -> dict[str, Floats]:
    """One value for each paper of the ranking."""
    keywords = snapshot.catalogue.keywords
    vectors = snapshot.vectors
    rows = ranking.rows
    rarity = np.array([keywords.rarity(term) for term in expanded.variants], np.float32)
    found = rarity @ expanded.found_in(keywords, rows) / np.float32(rarity.sum() or 1)
    values = {
        "bias": np.ones_like(found),
        "found": found,
        "found_behind": np.sort(found)[-_LEADERS:].mean() - found,
    }
    if vectors and vectors.can_compare and ranking.encoding and vectors.present[rows].all():
        cosine = vectors.above_typical(vectors.matrix[rows] @ ranking.encoding.vector)
        values |= {"cosine": cosine, "cosine_behind": np.sort(cosine)[-_LEADERS:].mean() - cosine}
    return values
