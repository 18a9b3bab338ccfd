"""Runs a prepared ONNX graph on one unpadded text at a time."""

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

Floats = NDArray[np.float32]

GRAPH_FILE = "graph.onnx"
TOKENIZER_FILE = "tokenizer.json"
# Holds 99% of abstracts whole; attention costs grow with its square.
MAX_TOKENS = 512

_MANIFEST_FILE = "manifest.json"


@dataclass(frozen=True)
class Manifest:
    max_tokens: int
    query_prompt: str = ""
    paper_prompt: str = ""

    def save(self, folder: Path) -> None:
        (folder / _MANIFEST_FILE).write_text(json.dumps(asdict(self)))


def silence_onnx_runtime() -> None:
    """Call before importing it: it otherwise makes a device id, and reports to its makers."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")


def open_session(graph: Path, threads: int = 1) -> Any:
    silence_onnx_runtime()
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    # A pattern is kept for each length of text, which only costs memory here.
    options.enable_mem_pattern = False
    options.add_session_config_entry("session.set_denormal_as_zero", "1")
    options.add_session_config_entry("session.force_spinning_stop", "1")
    # The fused kernel is slower than the two that it replaces.
    return onnxruntime.InferenceSession(
        graph, options, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )


class OnnxModel:
    def __init__(self, folder: Path, threads: int = 1) -> None:
        self.folder = folder
        self.manifest = Manifest(**json.loads((folder / _MANIFEST_FILE).read_text()))
        self.tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(self.manifest.max_tokens)
        self._session = open_session(folder / GRAPH_FILE, threads)

    def run(self, ids: list[int]) -> list[Floats]:
        batches = self._session.run(None, {"ids": np.array([ids], dtype=np.int64)})
        return [batch[0] for batch in batches]
