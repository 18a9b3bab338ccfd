import shutil
from pathlib import Path

import numpy as np
import pytest

from bot.models.embedder import DEFAULT_MODEL, QuantizedEmbedder, load_embedder, open_onnx_model
from bot.models.encoding import word_matches
from bot.models.graph_cache import ModelUnavailable, cached_model
from bot.models.onnx_model import GRAPH_FILE
from tests.harness.command_line import run_paperbot
from tests.harness.parts import settings_for

TEXTS = (
    "Lanterns. We teach a lantern to dim itself when moths come near, and count fewer singed wings.",
    "Ladders. A robot climbs wet ladders by testing each rung before it trusts its weight to it.",
    "Ledgers. Old shipping ledgers are read by a network that knows the clerks' abbreviations. " * 40,
)


@pytest.fixture(scope="module")
def cache_dir():
    return settings_for(Path()).paperbot_cache_dir


@pytest.fixture(scope="module")
def quantized(cache_dir):
    return load_embedder(DEFAULT_MODEL, cache_dir)


def test_the_tuned_graph_gives_what_sentence_transformers_gives(quantized, cache_dir):
    plain = load_embedder(DEFAULT_MODEL, cache_dir, quantized=False)
    assert isinstance(quantized, QuantizedEmbedder)
    assert not isinstance(plain, QuantizedEmbedder)
    assert quantized.key == plain.key
    for ours, theirs in zip(quantized.embed_papers(TEXTS), plain.embed_papers(TEXTS), strict=True):
        assert ours.vector @ theirs.vector > 0.99
        assert ours.terms == theirs.terms


def test_stored_word_vectors_match_words_of_like_meaning(quantized):
    packed = [encoding.packed_words() for encoding in quantized.embed_papers(TEXTS)]
    for query, paper in (("lamp insects", 0), ("humanoid ascends stairs", 1), ("cargo records", 2)):
        assert np.argmax(word_matches(quantized.embed_query(query), packed).mean(axis=1)) == paper


def test_a_graph_is_not_used_on_another_kind_of_processor(quantized, cache_dir, tmp_path, monkeypatch):
    made = cached_model("embedder", DEFAULT_MODEL, cache_dir).graph
    shutil.copytree(made, tmp_path / made.relative_to(cache_dir))
    monkeypatch.setattr("platform.machine", lambda: "another")
    monkeypatch.setattr("sys.executable", shutil.which("false"))
    with pytest.raises(ModelUnavailable):
        cached_model("embedder", DEFAULT_MODEL, tmp_path)


def test_the_models_leave_no_device_id_for_telemetry(quantized, reader, cache_dir, tmp_path, monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")
    monkeypatch.delenv("CI", raising=False)
    settings = {"XDG_CACHE_HOME": str(tmp_path / "cache"), "PAPERBOT_CACHE_DIR": str(cache_dir)}
    assert run_paperbot(tmp_path / "data", "doctor", **settings).returncode == 0
    assert list(tmp_path.rglob("deviceid")) == []


def test_a_damaged_graph_is_dropped_to_be_made_again(quantized, cache_dir, tmp_path):
    made = cached_model("embedder", DEFAULT_MODEL, cache_dir).graph
    copy = shutil.copytree(made, tmp_path / made.relative_to(cache_dir))
    (copy / GRAPH_FILE).write_bytes(b"no graph")
    assert open_onnx_model("embedder", DEFAULT_MODEL, tmp_path, quantized=True) == (quantized.key, None)
    assert not copy.exists()
