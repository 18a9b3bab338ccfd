"""Models given as a folder: tiny real sentence-transformers models with seeded weights."""

import shutil
from string import ascii_lowercase

import numpy as np
import pytest

from bot.models.embedder import QuantizedEmbedder, load_embedder
from bot.models.graph_cache import cached_model
from tests.harness.library import library_of
from tests.harness.parts import search
from tests.harness.shelf import SHELF

TEXTS = ("Lanterns dim when moths come near.", "A robot climbs wet ladders, rung by rung.")
PIECES = [
    "[PAD]",
    "[UNK]",
    "[CLS]",
    "[SEP]",
    "[MASK]",
    *ascii_lowercase,
    *(f"##{c}" for c in ascii_lowercase),
]


def save_model(folder, *, static=False, seed=0):
    """A static model has no transformer, so no graph can be made of it."""
    import torch
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import StaticEmbedding
    from transformers import BertConfig, BertModel, BertTokenizer

    torch.manual_seed(seed)
    tokenizer = BertTokenizer(vocab={piece: number for number, piece in enumerate(PIECES)})
    if static:
        model = SentenceTransformer(modules=[StaticEmbedding(tokenizer, embedding_dim=32)])
    else:
        shape = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2, "num_hidden_layers": 1}
        BertModel(BertConfig(vocab_size=len(PIECES), **shape)).save_pretrained(folder)
        tokenizer.save_pretrained(folder)
        model = SentenceTransformer(str(folder))
    model.save(str(folder), create_model_card=False)
    return model


@pytest.mark.parametrize("static", [False, True])
def test_a_folder_is_tuned_or_else_run_as_it_is(static, database, tmp_path, caplog, monkeypatch):
    model = save_model(tmp_path / "model", static=static)
    embedder = load_embedder(str(tmp_path / "model"), tmp_path / "cache")
    assert (isinstance(embedder, QuantizedEmbedder), "runs untuned" in caplog.text) == (not static, static)
    vectors = [encoding.vector for encoding in embedder.embed_papers(TEXTS)]
    np.testing.assert_allclose(vectors, model.encode(TEXTS, normalize_embeddings=True), atol=0.01)

    snapshot = library_of(database, tmp_path, SHELF, embedder).snapshot()
    assert snapshot.caveat is None
    assert search(snapshot, "weighing whales by drone", 1).papers[0].title == "Weighing Whales from the Air"

    # A second preparation would now fail.
    monkeypatch.setattr("sys.executable", shutil.which("false"))
    assert type(load_embedder(str(tmp_path / "model"), tmp_path / "cache")) is type(embedder)


def test_a_folder_is_known_by_its_weights_and_not_by_its_place(tmp_path):
    def key(name):
        return cached_model("embedder", str(tmp_path / name), tmp_path / "cache", quantized=False).key

    save_model(tmp_path / "model")
    shutil.copytree(tmp_path / "model", tmp_path / "copy")
    assert key("copy") == key("model")
    save_model(tmp_path / "copy", seed=1)
    assert key("copy") != key("model")
