"""The probability that each paper belongs to a simple topic, in two logistic steps.

The first reads the topic's own words. The second adds each paper's similarity to those that the first found.
"""

from dataclasses import dataclass

import numpy as np

from bot.models.onnx_model import Floats
from bot.search.areas.relevance_feedback import similarity
from bot.search.areas.topic_signals import TopicSignals
from bot.search.snapshot import IndexSnapshot, Mask


@dataclass(frozen=True)
class Step:
    """The intercept, then a weight for each signal. The last signal needs a vector."""

    with_vector: tuple[float, ...]
    without: tuple[float, ...]

    def log_odds(self, signals: list[Floats], embedded: Mask) -> Floats:
        def weigh(weights: tuple[float, ...]) -> Floats:
            weighed = (weight * signal for weight, signal in zip(weights[1:], signals, strict=False))
            return sum(weighed, np.full(len(embedded), weights[0], dtype=np.float32))

        return np.where(embedded, weigh(self.with_vector), weigh(self.without))


# From `python -m benchmarks.areas --fit`.
FIRST = Step((-8.03, 2.91, 2.53, 1.72), (-7.08, 8.67, 2.21))
SECOND = Step((-6.38, 0.16, 1.02, 2.19, 8.27), (-4.06, 0.38, -0.05, 8.01))
# A little under one half, where the F1 of a list is highest.
BELONGS = 0.4


def first_signals(evidence: TopicSignals) -> list[Floats]:
    return [evidence.words, evidence.mentions, evidence.nearness]


def second_signals(snapshot: IndexSnapshot, evidence: TopicSignals, first: Step = FIRST) -> list[Floats]:
    log_odds = first.log_odds(first_signals(evidence), evidence.embedded)
    alike = similarity(snapshot, logistic(log_odds), evidence.anchored, evidence.embedded)
    return [log_odds, evidence.mentions, alike.by_words, alike.by_vector]


def membership_probability(
    snapshot: IndexSnapshot, evidence: TopicSignals, first: Step = FIRST, second: Step = SECOND
) -> Floats:
    found = logistic(second.log_odds(second_signals(snapshot, evidence, first), evidence.embedded))
    found = np.maximum(found, evidence.titled * np.float32(0.5))
    # The nearest papers to a topic of another science are near only for want of better ones.
    return found if (found[evidence.anchored] >= 0.5).any() else np.zeros_like(found)


def logistic(log_odds: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-np.clip(log_odds, -15, 15))))
