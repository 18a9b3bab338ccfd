"""The probability that each paper belongs to a simple topic, in two logistic steps.

The first reads the topic's own words. The second adds each paper's similarity to those that the first found.
`python -m training.areas` fits them.
"""

from dataclasses import dataclass

import numpy as np

from bot.models.logistic import BIAS, LogisticModel, load_logistic, sigmoid
from bot.models.onnx_model import Floats
from bot.search.areas.relevance_feedback import similarity
from bot.search.areas.topic_signals import TopicSignals
from bot.search.snapshot import IndexSnapshot, Mask

# A little under one half, where the F1 of a list is highest.
BELONGS = 0.4


@dataclass(frozen=True)
class Step:
    """One model for the papers that have a vector, and one for the others."""

    with_vectors: LogisticModel
    keywords_only: LogisticModel

    def logits(self, signals: dict[str, Floats], embedded: Mask) -> Floats:
        return np.where(embedded, self.with_vectors.logits(signals), self.keywords_only.logits(signals))


def _load_step(name: str) -> Step:
    return Step(
        load_logistic("areas", f"{name}_with_vectors"), load_logistic("areas", f"{name}_keywords_only")
    )


FIRST = _load_step("first")
SECOND = _load_step("second")


def first_signals(evidence: TopicSignals) -> dict[str, Floats]:
    return {
        BIAS: np.ones(len(evidence.embedded), np.float32),
        "words": evidence.words,
        "mentions": evidence.mentions,
        "nearness": evidence.nearness,
    }


def second_signals(snapshot: IndexSnapshot, evidence: TopicSignals, first: Step = FIRST) -> dict[str, Floats]:
    logits = first.logits(first_signals(evidence), evidence.embedded)
    alike = similarity(snapshot, sigmoid(logits), evidence.anchored, evidence.embedded)
    return {
        BIAS: np.ones(len(evidence.embedded), np.float32),
        "first_logit": logits,
        "mentions": evidence.mentions,
        "alike_by_words": alike.by_words,
        "alike_by_vector": alike.by_vector,
    }


def membership_probability(
    snapshot: IndexSnapshot, evidence: TopicSignals, first: Step = FIRST, second: Step = SECOND
) -> Floats:
    signals = second_signals(snapshot, evidence, first)
    probabilities = sigmoid(second.logits(signals, evidence.embedded))
    probabilities = np.maximum(probabilities, evidence.titled * np.float32(0.5))
    if not (probabilities[evidence.anchored] >= 0.5).any():
        # The nearest papers to a topic of another science are near only for want of better ones.
        return np.zeros_like(probabilities)
    return probabilities
