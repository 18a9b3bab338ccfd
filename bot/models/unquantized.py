"""The models as their libraries run them: on a GPU, or where no quantized graph can be made."""

import math
from collections.abc import Sequence
from threading import Lock
from typing import Any

import numpy as np
import torch
from sentence_transformers import SentenceTransformer
from tokenizers import Tokenizer
from transformers import AutoModelForQuestionAnswering, AutoTokenizer
from transformers.utils import logging

from bot.models.encoding import Encoding
from bot.models.graph_cache import downloaded_revision
from bot.models.onnx_model import MAX_TOKENS, Floats

_BATCH = 16


def sentence_transformer(name: str, device: str | None = None, **model_options: Any) -> Any:
    logging.disable_progress_bar()
    # Some models default to bfloat16, which is slow on most processors.
    model = SentenceTransformer(
        name,
        device=device,
        revision=downloaded_revision(name),
        model_kwargs={"dtype": torch.float32, **model_options},
    )
    if MAX_TOKENS < (model.max_seq_length or 0) < math.inf:
        model.max_seq_length = MAX_TOKENS
    return model.eval()


def prompts(model: Any) -> tuple[str, str]:
    """What the model wants in front of a query, and of a paper."""
    for_query = model.prompts.get("query") or ""
    for name in ("document", "passage", "corpus"):
        if model.prompts.get(name):
            return for_query, model.prompts[name]
    return for_query, ""


class PlainEmbedder:
    def __init__(self, name: str, key: str) -> None:
        self.key = key
        self._model = sentence_transformer(name)
        self._query_prompt, self._paper_prompt = prompts(self._model)
        self._lock = Lock()

    def embed_query(self, text: str) -> Encoding:
        return self._encode([text], self._query_prompt)[0]

    def embed_papers(self, texts: Sequence[str]) -> list[Encoding]:
        return self._encode(texts, self._paper_prompt)

    def _encode(self, texts: Sequence[str], prompt: str) -> list[Encoding]:
        # The model's tokenizer is not safe to share between threads.
        with self._lock:
            outputs = self._model.encode(
                list(texts), prompt=prompt, batch_size=_BATCH, output_value=None, show_progress_bar=False
            )
            encodings = []
            for text, output in zip(texts, outputs, strict=True):
                encodings.append(self._encoding(prompt + text, output, len(prompt)))
            return encodings

    def _encoding(self, text: str, output: dict[str, Any], skip: int) -> Encoding:
        vector = output["sentence_embedding"].float().cpu().numpy()
        tokenizer = self._model.tokenizer
        if "token_embeddings" not in output or not getattr(tokenizer, "is_fast", False):
            return Encoding.of(text, vector, np.zeros((0, len(vector)), np.float32), [], skip)
        tokens = output["token_embeddings"][output["attention_mask"].bool()].float().cpu().numpy()
        places = tokenizer(text, truncation=True, max_length=len(tokens), return_offsets_mapping=True)
        return Encoding.of(text, vector, tokens, places["offset_mapping"], skip)


class PlainReader:
    """An extractive question-answering model, with the interface of an OnnxModel."""

    def __init__(self, name: str, **model_options: Any) -> None:
        logging.disable_progress_bar()
        self.model = AutoModelForQuestionAnswering.from_pretrained(name, dtype=torch.float32, **model_options)
        self.original_tokenizer = AutoTokenizer.from_pretrained(name)
        self.tokenizer = Tokenizer.from_str(self.original_tokenizer.backend_tokenizer.to_str())
        self.tokenizer.enable_truncation(MAX_TOKENS)

    def forward(self, ids: Any) -> Any:
        output = self.model(input_ids=ids)
        return torch.stack([output.start_logits, output.end_logits], dim=1)

    def run(self, ids: list[int]) -> list[Floats]:
        with torch.inference_mode():
            return [self.forward(torch.tensor([ids]))[0].numpy()]
