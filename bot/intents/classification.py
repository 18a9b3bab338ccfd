"""Runs the model on one stretch of plain words: its likeliest labels, and its slots under any of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from bot.intents.conversation import Stage
from bot.intents.features import symbol, token_vectors
from bot.intents.model import intent_model
from bot.intents.slots import Tagged
from bot.intents.tokens import Token, known_spans, tokenize
from bot.models.onnx_model import Floats
from bot.papers.terms import stem
from bot.search.snapshot import IndexSnapshot

# An embedding costs a third of a search, so it is made only where the words leave doubt.
_DECISIVE = 0.9
# For each token's slot in a long message, where a word more or less in the topic does little harm.
_DECISIVE_SLOT = 0.7
_LONG_MESSAGE = 5
# These labels all end in the same search, so doubt among them is no reason for an embedding.
SEARCHES = ("find", "paper", "question", "exists")
_LABELS_KEPT = 8


@dataclass(frozen=True)
class Words:
    text: str
    tokens: list[Token]
    symbols: list[str]
    stage: Stage
    # The embedder's, one for each token.
    vectors: Floats | None = None
    _runs: dict[str, tuple[Floats, Floats]] = field(default_factory=dict, init=False, compare=False)

    @classmethod
    def of(cls, text: str, stage: Stage, snapshot: IndexSnapshot) -> Self:
        model, catalogue, embedder = intent_model(), snapshot.catalogue, snapshot.embedder
        vocabulary = model.alphabet.vocabulary
        tokens = tokenize(text, known_spans(text, catalogue, vocabulary), catalogue)
        symbols = [symbol(token, vocabulary) for token in tokens]
        for place, token in enumerate(tokens):
            if symbols[place] in ("<w>", "<Cap>") and not catalogue.keywords.count(stem(token.word)):
                symbols[place] = model.corrected(token.word) or symbols[place]
        words = cls(text, tokens, symbols, stage)
        if (
            embedder
            and embedder.key.startswith(f"{model.alphabet.embedding_model}@")
            and not words._is_plain()
        ):
            return replace(words, vectors=token_vectors(embedder.embed_query(text), tokens))
        return words

    def part(self, first: int, last: int, stage: Stage) -> "Words":
        """Of the tokens from `first` up to `last`."""
        start, end = self.tokens[first].start, self.tokens[last - 1].end
        tokens = [Token(t.start - start, t.end - start, t.text, t.kind) for t in self.tokens[first:last]]
        vectors = None if self.vectors is None else self.vectors[first:last]
        return Words(self.text[start:end], tokens, self.symbols[first:last], stage, vectors)

    def labels(self, priors: Mapping[str, float] | None = None) -> list[tuple[str, float]]:
        """With their probabilities, likeliest first."""
        labels, logits = intent_model().alphabet.labels, self._logits(SEARCHES[0])[0].copy()
        for label, logit in (priors or {}).items():
            logits[labels.index(label)] += logit
        shares = _softmax(logits)
        return [(labels[place], float(shares[place])) for place in np.argsort(-shares)[:_LABELS_KEPT]]

    def tagged(self, label: str) -> Tagged:
        tags = [intent_model().alphabet.tags[number] for number in self._logits(label)[1].argmax(axis=1)]
        return Tagged.of(self.text, self.tokens, self.symbols, tags)

    def _is_plain(self) -> bool:
        labels = self.labels()
        label, share = labels[0]
        if max(share, sum(share for label, share in labels if label in SEARCHES)) < _DECISIVE:
            return False
        least = _DECISIVE if len(self.tokens) < _LONG_MESSAGE else _DECISIVE_SLOT
        return bool(_softmax(self._logits(label)[1]).max(axis=1).min() >= least)

    def _logits(self, label: str) -> tuple[Floats, Floats]:
        if label not in self._runs:
            self._runs[label] = intent_model().logits(
                self.tokens, self.symbols, self.vectors, self.stage, label
            )
        return self._runs[label]


def _softmax(logits: Floats) -> Floats:
    raised = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(raised / raised.sum(axis=-1, keepdims=True))
