"""Fits the small logistic models, and writes their weights where `bot.models.logistic` reads them."""

import argparse
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.linear_model import LogisticRegression

from bot.models.logistic import BIAS, WEIGHTS_DIR, LogisticModel

FOLDS = 5

# For each signal, its value in each case.
Columns = Mapping[str, np.ndarray]


def fit_logistic(
    signals: Columns,
    labels: ArrayLike,
    *,
    case_weights: ArrayLike | None = None,
    scales: ArrayLike | None = None,
    digits: int = 2,
    **settings: Any,
) -> LogisticModel:
    """`settings` are scikit-learn's. Its intercept is kept only if the signals have a bias to carry it.

    Each signal is divided by its scale for the fit, so that the penalty weighs on all alike.
    """
    regression = LogisticRegression(max_iter=1000, **settings)
    names = list(signals)
    has_intercept = regression.fit_intercept and BIAS in signals
    if has_intercept:
        names.remove(BIAS)
    table = np.column_stack([signals[name] for name in names])
    if scales is None:
        scales = np.ones(len(names), table.dtype)
    regression.fit(table / scales, labels, sample_weight=case_weights)

    weights = {}
    if has_intercept:
        weights[BIAS] = round(float(regression.intercept_[0]), digits)
    for name, weight in zip(names, regression.coef_[0] / scales, strict=True):
        weights[name] = round(float(weight), digits)
    return LogisticModel(weights)


def as_columns(cases: Sequence[Mapping[str, float]], names: Sequence[str]) -> Columns:
    """A signal that a case lacks is 0."""
    columns = {}
    for name in names:
        columns[name] = np.array([case.get(name, 0) for case in cases], dtype=float)
    return columns


def concatenate(groups: Sequence[Columns]) -> Columns:
    columns = {}
    for name in groups[0]:
        columns[name] = np.concatenate([group[name] for group in groups])
    return columns


def write_weights(folder: Path, file: str, weights: Mapping[str, Any]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{file}.json"
    path.write_text(json.dumps(weights, indent=1) + "\n", "utf-8")
    print(f"Wrote {path}")


def argument_parser(description: str | None, output: Path = WEIGHTS_DIR) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--output", type=Path, default=output, help="a folder other than the package's own")
    return parser


def require_output(parser: argparse.ArgumentParser, arguments: argparse.Namespace) -> None:
    """For a trial on a part of the data."""
    if arguments.output == parser.get_default("output"):
        parser.error("A trial needs --output, so that it does not replace the product's weights.")
