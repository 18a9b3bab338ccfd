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
from bot.search.passages.splitting import Passage
from bot.search.passages.texts import PaperText, Texts
from bot.search.question import Question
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


def rank_passages(
    texts: Texts, embedder: Embedder | None, text: PaperText, question: Question
) -> RankedPassages:
    signals = text.content.signals(question)
    scores = passage_scores(signals, load_logistic("passages", "words"))
    numbers = top_k(scores, RERANK_DEPTH).tolist()
    if not embedder:
        return RankedPassages(numbers, scores[numbers], subset(signals, numbers))
    encoding = embedder.embed_query(question.sentence)
    for number in texts.nearest(embedder, text, encoding.vector, _NEAREST):
        if number not in numbers:
            numbers.append(number)
    vectors = texts.vectors(embedder, text, numbers)
    signals = subset(signals, numbers) | closeness(text.content, encoding, vectors)
    scores = passage_scores(signals, load_logistic("passages", "meaning"))
    order = top_k(scores, len(scores)).tolist()
    return RankedPassages([numbers[position] for position in order], scores[order], subset(signals, order))


def best_by_words(content: PaperPassages, question: Question, count: int) -> list[Passage]:
    """Needs no model."""
    scores = passage_scores(content.signals(question), load_logistic("passages", "words"))
    return [content.passages[number] for number in top_k(scores, count).tolist()]


def closeness(content: PaperPassages, question: Encoding, passages: Sequence[PassageVector]) -> Signals:
    """The cosines are around their mean, as the paper's topic is in every passage."""
    cosines = np.array([passage.vector @ question.vector for passage in passages])
    matches = np.zeros(len(passages), np.float32)
    with_words = [position for position, passage in enumerate(passages) if passage.words]
    if question.terms and with_words:
        counts = [content.frequencies[term] for term in question.terms]
        idf = np.sqrt(inverse_document_frequencies(counts, len(content.passages)))
        words = [passages[position].words for position in with_words]
        matches[with_words] = word_matches(question, words) @ idf / idf.sum()
    return {"cosine": _COSINE_SCALE * (cosines - cosines.mean()), "word_match": _WORD_MATCH_SCALE * matches}


def subset(signals: Signals, positions: Sequence[int]) -> Signals:
    return {name: values[positions] for name, values in signals.items()}


def passage_scores(signals: Signals, model: LogisticModel) -> Floats:
    return model.logits(signals).astype(np.float32)
