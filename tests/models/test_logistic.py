"""The small logistic models, from fitting to use."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

from bot.models.logistic import BIAS, WEIGHTS_DIR, LogisticModel, sigmoid
from training.logistic import argument_parser, fit_logistic, require_output, write_weights


def test_a_fit_finds_the_weights_that_made_the_labels(tmp_path):
    random = np.random.default_rng(0)
    signals = {
        BIAS: np.ones(20_000),
        "small": random.normal(0, 0.1, 20_000),
        "large": random.normal(0, 5, 20_000),
    }
    true_model = LogisticModel({BIAS: -1.0, "small": 10.0, "large": -0.4})
    labels = random.random(20_000) < sigmoid(true_model.logits(signals))

    write_weights(tmp_path, "trial", {"only": fit_logistic(signals, labels, scales=[0.1, 5]).weights})

    written = json.loads((tmp_path / "trial.json").read_text())
    assert written["only"] == pytest.approx(true_model.weights, rel=0.1)


def test_only_signals_with_a_weight_count():
    model = LogisticModel({"seen": 2.0, "absent": 5.0})
    assert model.logit({"seen": 1.5, "unknown": 9.0}) == 3.0
    assert not model.has_all_signals({"seen": 1.5, "unknown": 9.0})


def test_make_models_refits_every_weights_file():
    makefile = (Path(__file__).parents[2] / "Makefile").read_text()
    files = {path.stem for path in WEIGHTS_DIR.iterdir()}
    assert set(re.findall(r"-m training\.(\w+)", makefile)) == files | {"intents"}


def test_a_trial_does_not_replace_the_products_weights(tmp_path, capsys):
    parser = argument_parser("")
    require_output(parser, parser.parse_args(["--output", str(tmp_path)]))
    with pytest.raises(SystemExit):
        require_output(parser, parser.parse_args([]))
    assert "needs --output" in capsys.readouterr().err
