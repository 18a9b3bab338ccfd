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
    logit: float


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
        spans = []
        for window in windows:
            spans += self._read(window)
        return sorted(spans, key=lambda span: -span.logit)

    def _read(self, window: Encoding) -> list[AnswerSpan]:
        start_logits, end_logits = self._network.run(window.ids)[0]
        text_tokens = np.flatnonzero([sequence == 1 for sequence in window.sequence_ids])
        # A row for each first token, and a column for each last one.
        logits = start_logits[text_tokens, None] + end_logits[None, text_tokens]
        # The window's first token stands for no answer.
        logits = logits - start_logits[0] - end_logits[0]
        lengths = text_tokens[None, :] - text_tokens[:, None]
        logits[(lengths < 0) | (lengths >= _ANSWER_TOKENS)] = -np.inf

        best_cells = np.arange(logits.size)
        if logits.size > _SPANS:
            best_cells = np.argpartition(-logits.ravel(), _SPANS)[:_SPANS]
        offsets = window.offsets
        spans = []
        for cell in best_cells:
            first, last = divmod(cell, len(text_tokens))
            if np.isfinite(logits[first, last]):
                start, _ = offsets[text_tokens[first]]
                _, end = offsets[text_tokens[last]]
                spans.append(AnswerSpan(start, end, float(logits[first, last])))
        return spans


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
