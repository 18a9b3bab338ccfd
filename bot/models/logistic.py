"""The small logistic models: a weight for each named signal. `make models` fits them."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from bot.models.onnx_model import Floats

WEIGHTS_DIR = Path(__file__).with_name("weights")
# The signal that is always 1, so that its weight is the intercept.
BIAS = "bias"


@dataclass(frozen=True)
class LogisticModel:
    """A signal without a weight counts for nothing, and so does a weight without a signal."""

    weights: dict[str, float]

    def logit(self, signals: Mapping[str, float]) -> float:
        return sum(self._terms(signals))

    def logits(self, signals: Mapping[str, Floats]) -> Floats:
        """For many cases at once: each signal has one value for each case."""
        return np.asarray(sum(self._terms(signals)))

    def has_all_signals(self, signals: Mapping[str, object]) -> bool:
        return self.weights.keys() <= signals.keys()

    def _terms(self, signals: Mapping[str, Any]) -> list[Any]:
        return [self.weights[name] * value for name, value in signals.items() if name in self.weights]


def load_logistic(file: str, name: str) -> LogisticModel:
    return LogisticModel(read_weights(file)[name])


@cache
def read_weights(file: str) -> dict[str, Any]:
    """What `python -m training.FILE` wrote."""
    stored: dict[str, Any] = json.loads((WEIGHTS_DIR / f"{file}.json").read_text("utf-8"))
    return stored


def sigmoid(logits: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-np.clip(logits, -15, 15))))
