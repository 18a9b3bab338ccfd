"""Runs the model on one stretch of plain words: its likeliest labels, and its slots under any of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from bot.intents.conversation import Stage
from bot.intents.features import symbol, token_vectors
from bot.intents.model import Logits, intent_model
from bot.intents.slots import Tagged
from bot.intents.tokens import Token, known_spans, tokenize
from bot.models.onnx_model import Floats
from bot.papers.terms import stem
from bot.search.index.catalogue import Catalogue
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
class Prediction:
    label: str
    probability: float


@dataclass(frozen=True)
class Utterance:
    """A message, or a part of one, as the model takes it in."""

    text: str
    tokens: list[Token]
    symbols: list[str]
    stage: Stage
    # The embedder's, one for each token.
    vectors: Floats | None = None
    _logits_by_label: dict[str, Logits] = field(default_factory=dict, init=False, compare=False)

    @classmethod
    def of(cls, text: str, stage: Stage, snapshot: IndexSnapshot) -> Self:
        alphabet = intent_model().alphabet
        catalogue = snapshot.catalogue
        tokens = tokenize(text, known_spans(text, catalogue, alphabet.vocabulary), catalogue)
        symbols = [_corrected_symbol(token, catalogue) for token in tokens]
        utterance = cls(text, tokens, symbols, stage)

        embedder = snapshot.embedder
        if not embedder or not embedder.key.startswith(f"{alphabet.embedding_model}@"):
            return utterance
        if utterance._is_decided():
            return utterance
        return replace(utterance, vectors=token_vectors(embedder.embed_query(text), tokens))

    def part(self, first: int, last: int, stage: Stage) -> "Utterance":
        """Of the tokens from `first` up to `last`."""
        start = self.tokens[first].start
        end = self.tokens[last - 1].end
        tokens = []
        for token in self.tokens[first:last]:
            tokens.append(Token(token.start - start, token.end - start, token.text, token.kind))
        vectors = None
        if self.vectors is not None:
            vectors = self.vectors[first:last]
        return Utterance(self.text[start:end], tokens, self.symbols[first:last], stage, vectors)

    def predictions(self, priors: Mapping[str, float] | None = None) -> list[Prediction]:
        """Likeliest first."""
        labels = intent_model().alphabet.labels
        # The labels' logits are the same whichever label the tags are asked for.
        logits = self._logits("find").labels.copy()
        for label, logit in (priors or {}).items():
            logits[labels.index(label)] += logit
        probabilities = _softmax(logits)
        likeliest = np.argsort(-probabilities)[:_LABELS_KEPT]
        return [Prediction(labels[index], float(probabilities[index])) for index in likeliest]

    def likeliest(self) -> Prediction:
        return self.predictions()[0]

    def tagged(self, label: str) -> Tagged:
        names = intent_model().alphabet.tags
        tags = [names[number] for number in self._logits(label).tags.argmax(axis=1)]
        return Tagged.of(self.text, self.tokens, self.symbols, tags)

    def _is_decided(self) -> bool:
        predictions = self.predictions()
        best = predictions[0]
        any_search = sum(guess.probability for guess in predictions if guess.label in SEARCHES)
        if max(best.probability, any_search) < _DECISIVE:
            return False
        least_sure_tag = _softmax(self._logits(best.label).tags).max(axis=1).min()
        if len(self.tokens) < _LONG_MESSAGE:
            return bool(least_sure_tag >= _DECISIVE)
        return bool(least_sure_tag >= _DECISIVE_SLOT)

    def _logits(self, label: str) -> Logits:
        if label not in self._logits_by_label:
            logits = intent_model().logits(self.tokens, self.symbols, self.vectors, self.stage, label)
            self._logits_by_label[label] = logits
        return self._logits_by_label[label]


def _corrected_symbol(token: Token, catalogue: Catalogue) -> str:
    """A word that neither the phrasings nor the library have may be a typo."""
    model = intent_model()
    as_typed = symbol(token, model.alphabet.vocabulary)
    if as_typed in ("<w>", "<Cap>") and not catalogue.keywords.count(stem(token.word)):
        return model.corrected(token.word) or as_typed
    return as_typed


def _softmax(logits: Floats) -> Floats:
    exponentials = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(exponentials / exponentials.sum(axis=-1, keepdims=True))
