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


def first_signals(topic: TopicSignals) -> dict[str, Floats]:
    return {
        BIAS: np.ones(len(topic.embedded), np.float32),
        "words": topic.words,
        "mentions": topic.mentions,
        "nearness": topic.nearness,
    }


def second_signals(snapshot: IndexSnapshot, topic: TopicSignals, first: Step = FIRST) -> dict[str, Floats]:
    logits = first.logits(first_signals(topic), topic.embedded)
    alike = similarity(snapshot, sigmoid(logits), topic.has_most_words, topic.embedded)
    return {
        BIAS: np.ones(len(topic.embedded), np.float32),
        "first_logit": logits,
        "mentions": topic.mentions,
        "alike_by_words": alike.by_words,
        "alike_by_vector": alike.by_vector,
    }


def membership_probability(
    snapshot: IndexSnapshot, topic: TopicSignals, first: Step = FIRST, second: Step = SECOND
) -> Floats:
    signals = second_signals(snapshot, topic, first)
    probabilities = sigmoid(second.logits(signals, topic.embedded))
    probabilities = np.maximum(probabilities, topic.in_title * np.float32(0.5))
    if not (probabilities[topic.has_most_words] >= 0.5).any():
        # The nearest papers to a topic of another science are near only for want of better ones.
        return np.zeros_like(probabilities)
    return probabilities
