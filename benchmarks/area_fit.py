"""Fits the weights in bot/search/areas/probability.py, and measures them on other topics than those."""

from dataclasses import replace

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.area_labels import Labels, f1
from bot.models.onnx_model import Floats
from bot.search.areas.facets import facets
from bot.search.areas.probability import BELONGS, Step, first_signals, membership_probability, second_signals
from bot.search.areas.topic_signals import TopicSignals, gather
from bot.search.caching import SnapshotCache
from bot.search.snapshot import IndexSnapshot

# So that a broad topic doesn't outweigh the narrow ones.
_USUAL_SIZE = 15
_EVENNESS = 0.7
_FOLDS = 5


class Fitter:
    """Each topic counts twice: with the vocabulary of known fields, and as if it were not in it."""

    def __init__(self, snapshot: IndexSnapshot, labels: Labels) -> None:
        self._snapshot, self._labels = snapshot, {topic: rows for topic, rows in labels.items() if rows}
        self._evidence = {
            (topic, with_fields): [
                found
                for facet in facets(snapshot, topic, with_fields=with_fields)
                if (found := gather(snapshot, facet))
            ]
            for topic in self._labels
            for with_fields in (True, False)
        }

    def steps(self, topics: list[str]) -> tuple[Step, Step]:
        """Each has the same weights for papers with and without a vector: fit a snapshot of either kind."""
        # The labels don't say which side of an "and" a paper is on.
        known = [(t, found[0]) for (t, _), found in self._evidence.items() if t in topics and len(found) == 1]
        first = self._step([(topic, first_signals(found)) for topic, found in known])
        return first, self._step(
            [(topic, second_signals(self._snapshot, found, first)) for topic, found in known]
        )

    def cross_validated(self) -> dict[tuple[str, bool], float]:
        """F1 by topic and use of the vocabulary, with weights that were fitted to other topics."""
        topics, scores = list(self._labels), {}
        for fold in range(_FOLDS):
            held = topics[fold::_FOLDS]
            steps = self.steps([topic for topic in topics if topic not in held])
            for key, parts in self._evidence.items():
                if key[0] in held:
                    scores[key] = f1(self._members(parts, steps), self._labels[key[0]])
        return scores

    def _members(self, parts: list[TopicSignals], steps: tuple[Step, Step]) -> list[int]:
        return [
            row
            for part in parts
            for row in np.flatnonzero(membership_probability(self._snapshot, part, *steps) >= BELONGS)
        ]

    def _step(self, cases: list[tuple[str, list[Floats]]]) -> Step:
        size = len(self._snapshot.catalogue)
        table = np.vstack([np.column_stack(s if self._snapshot.vectors else s[:-1]) for _, s in cases])
        right = np.concatenate([np.isin(np.arange(size), list(self._labels[topic])) for topic, _ in cases])
        shares = [(_USUAL_SIZE / max(len(self._labels[t]), _USUAL_SIZE)) ** _EVENNESS for t, _ in cases]
        model = LogisticRegression(C=10, solver="newton-cholesky")
        model.fit(table.astype(np.float64), right, np.repeat(shares, size))
        weights = tuple(round(float(weight), 2) for weight in (*model.intercept_, *model.coef_[0]))
        return Step(weights, weights)


def without_vectors(snapshot: IndexSnapshot) -> IndexSnapshot:
    return replace(snapshot, embedder=None, vectors=None, neighbours=None, cache=SnapshotCache())


def fitted_steps(snapshot: IndexSnapshot, labels: Labels) -> list[Step]:
    both = [Fitter(each, labels).steps(list(labels)) for each in (snapshot, without_vectors(snapshot))]
    return [Step(full.with_vector, bare.without) for full, bare in zip(*both, strict=True)]
