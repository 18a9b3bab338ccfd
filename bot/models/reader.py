"""Finds the words of an abstract that answer a question, with an extractive model that can decline."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np
from tokenizers import Encoding, Tokenizer

from bot.models.embedder import open_onnx_model
from bot.models.graph_cache import ModelUnavailable
from bot.models.onnx_model import MAX_TOKENS, Floats

READER_MODEL = "deepset/roberta-base-squad2"

_QUESTION_BYTES = 240
_ANSWER_TOKENS = 30
_OVERLAP_TOKENS = 64
_WINDOWS = 4
_SPANS = 30


class ReaderGraph(Protocol):
    tokenizer: Tokenizer

    def run(self, ids: list[int]) -> list[Floats]: ...


@dataclass(frozen=True)
class AnswerSpan:
    start: int
    end: int
    # The log odds of this answer against there being none.
    odds: float


class Reader:
    def __init__(self, network: ReaderGraph) -> None:
        self._network = network
        network.tokenizer.enable_truncation(MAX_TOKENS, stride=_OVERLAP_TOKENS, strategy="only_second")

    def read(self, question: str, text: str) -> list[AnswerSpan]:
        """Places in the text, likeliest first."""
        # Cut by bytes, as one emoji can be four tokens.
        question = question.encode()[:_QUESTION_BYTES].decode(errors="ignore")
        encoded = self._network.tokenizer.encode(question, text)
        windows = [encoded, *encoded.overflowing][:_WINDOWS]
        return sorted((found for window in windows for found in self._read(window)), key=lambda e: -e.odds)

    def _read(self, window: Encoding) -> list[AnswerSpan]:
        starts, ends = self._network.run(window.ids)[0]
        inside = np.flatnonzero([sequence == 1 for sequence in window.sequence_ids])
        odds = starts[inside, None] + ends[None, inside] - starts[0] - ends[0]
        length = inside[None, :] - inside[:, None]
        odds[(length < 0) | (length >= _ANSWER_TOKENS)] = -np.inf
        flat = odds.ravel()
        top = np.argpartition(-flat, _SPANS)[:_SPANS] if len(flat) > _SPANS else np.arange(len(flat))
        offsets = window.offsets
        return [
            AnswerSpan(offsets[inside[first]][0], offsets[inside[last]][1], float(odds[first, last]))
            for first, last in zip(*np.divmod(top, max(len(inside), 1)), strict=True)
            if np.isfinite(odds[first, last])
        ]


def load_reader(cache_dir: Path, name: str = READER_MODEL, *, quantized: bool = True) -> Reader:
    """Raises ModelUnavailable."""
    _, graph = open_onnx_model("reader", name, cache_dir, quantized=quantized)
    if graph:
        return Reader(graph)
    from bot.models.unquantized import PlainReader

    try:
        return Reader(PlainReader(name))
    except Exception as error:
        raise ModelUnavailable(f"Cannot load the model {name}: {error}") from error
