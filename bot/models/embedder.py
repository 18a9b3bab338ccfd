"""Texts to unit vectors, with any sentence-transformers model."""

import logging
import os
import shutil
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Protocol

from bot.models.encoding import Encoding
from bot.models.graph_cache import ModelKind, ModelUnavailable, cached_model, discard
from bot.models.onnx_model import OnnxModel

log = logging.getLogger(__name__)

DEFAULT_MODEL = "ibm-granite/granite-embedding-small-english-r2"
# One short text keeps no more than these busy.
_MOST_THREADS = 4
_QUERIES_KEPT = 8


class Embedder(Protocol):
    key: str

    def embed_query(self, text: str) -> Encoding: ...

    def embed_papers(self, texts: Sequence[str]) -> list[Encoding]: ...


class QuantizedEmbedder:
    def __init__(self, graph: OnnxModel, key: str) -> None:
        self.key = key
        self._graph = graph
        self._workers = ThreadPoolExecutor(cores(), "embed")
        # A bare topic is embedded to understand it, and again to search for it.
        self._encode_query = lru_cache(_QUERIES_KEPT)(partial(_encode, graph, graph.manifest.query_prompt))

    def embed_query(self, text: str) -> Encoding:
        return self._encode_query(text)

    def embed_papers(self, texts: Sequence[str]) -> list[Encoding]:
        encode = partial(_encode, self._on_one_core, self._graph.manifest.paper_prompt)
        return list(self._workers.map(encode, texts))

    @cached_property
    def _on_one_core(self) -> OnnxModel:
        """For many texts, one to a core is quicker than all cores on each."""
        return OnnxModel(self._graph.folder)


def _encode(graph: OnnxModel, prompt: str, text: str) -> Encoding:
    tokens = graph.tokenizer.encode(prompt + text)
    vector, states = graph.run(tokens.ids)
    return Encoding.of(prompt + text, vector, states, tokens.offsets, len(prompt))


def load_embedder(name: str, cache_dir: Path, *, quantized: bool = True) -> Embedder:
    """Raises ModelUnavailable."""
    key, graph = open_onnx_model("embedder", name, cache_dir, quantized=quantized and not _has_gpu())
    if graph:
        return QuantizedEmbedder(graph, key)
    from bot.models.unquantized import PlainEmbedder

    try:
        return PlainEmbedder(name, key)
    except Exception as error:
        raise ModelUnavailable(f"Cannot load the model {name}: {error}") from error


def open_onnx_model(
    kind: ModelKind, name: str, cache_dir: Path, *, quantized: bool
) -> tuple[str, OnnxModel | None]:
    model = cached_model(kind, name, cache_dir, quantized=quantized)
    if not model.graph:
        return model.key, None
    try:
        return model.key, OnnxModel(model.graph, min(cores(), _MOST_THREADS))
    except Exception as error:
        log.warning(
            "The quantized copy of %s is damaged (%s); it is made again at the next start.", name, error
        )
        discard(model.graph)
        return model.key, None


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _has_gpu() -> bool:
    # PyTorch takes seconds to import, so it is asked only where there is a driver.
    if not shutil.which("nvidia-smi"):
        return False
    import torch

    return bool(torch.cuda.is_available())
