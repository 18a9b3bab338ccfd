"""Orders one paper's passages for a question: all by their words and place, then the best by meaning too."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bot.models.embedder import Embedder
from bot.models.encoding import Encoding, word_matches
from bot.models.logistic import LogisticModel, load_logistic
from bot.models.onnx_model import Floats
from bot.search.index.keywords import inverse_document_frequencies
from bot.search.passages.index import PassageVector
from bot.search.passages.signals import PaperPassages, Signals
from bot.search.passages.texts import PaperText, Texts
from bot.search.snapshot import top_k

RERANK_DEPTH = 16
_NEAREST = 4
# These bring the two kinds of closeness to the range of the other signals.
_COSINE_SCALE = 30
_WORD_MATCH_SCALE = 10


@dataclass(frozen=True)
class RankedPassages:
    """Best first."""

    numbers: list[int]
    scores: Floats
    signals: Signals


def rank_passages(texts: Texts, embedder: Embedder | None, text: PaperText, question: str) -> RankedPassages:
    signals = text.content.signals(question)
    scores = passage_scores(signals, load_logistic("passages", "words"))
    numbers = top_k(scores, RERANK_DEPTH).tolist()
    if not embedder:
        return RankedPassages(numbers, scores[numbers], subset(signals, numbers))
    encoding = embedder.embed_query(question)
    numbers = list(dict.fromkeys(numbers + texts.nearest(embedder, text, encoding.vector, _NEAREST)))
    signals = subset(signals, numbers) | closeness(
        text.content, encoding, texts.vectors(embedder, text, numbers)
    )
    scores = passage_scores(signals, load_logistic("passages", "meaning"))
    order = top_k(scores, len(scores)).tolist()
    return RankedPassages([numbers[place] for place in order], scores[order], subset(signals, order))


def closeness(content: PaperPassages, question: Encoding, passages: Sequence[PassageVector]) -> Signals:
    """The cosines are around their mean, as the paper's topic is in every passage."""
    cosines = np.array([passage.vector @ question.vector for passage in passages])
    matches, worded = (
        np.zeros(len(passages), np.float32),
        [n for n, each in enumerate(passages) if each.words],
    )
    if question.terms and worded:
        counts = [content.frequencies[term] for term in question.terms]
        idf = np.sqrt(inverse_document_frequencies(counts, len(content.passages)))
        matches[worded] = word_matches(question, [passages[n].words for n in worded]) @ idf / idf.sum()
    return {"cosine": _COSINE_SCALE * (cosines - cosines.mean()), "word_match": _WORD_MATCH_SCALE * matches}


def subset(signals: Signals, places: Sequence[int]) -> Signals:
    return {name: values[places] for name, values in signals.items()}


def passage_scores(signals: Signals, model: LogisticModel) -> Floats:
    return model.logits(signals).astype(np.float32)
