"""Quotes the sentences of an abstract that answer a question, or finds that none does.

Two logistic models decide: which sentences, and whether at all. `python -m training.facts` fits them.
"""

import math
import re
from dataclasses import dataclass

import numpy as np

from bot.answers import data_sets
from bot.answers.answer import Citation
from bot.answers.question_type import (
    as_question,
    asked_for,
    wants_data,
    wants_explanation,
    wants_number,
    without_remarks,
)
from bot.models.logistic import LogisticModel, load_logistic
from bot.models.reader import AnswerSpan, Reader
from bot.papers.record import Paper
from bot.papers.sentences import sentence_places
from bot.papers.terms import terms
from bot.search.snapshot import IndexSnapshot
from bot.search.snippets import takeaway

Place = tuple[int, int]
Signals = dict[str, float]

LONGEST_QUOTATION = 600
# The start of the signal for a word of the question that the abstract lacks.
LACKS = "lacks "

# Sentences are added until the answer is this likely to be among them.
_ENOUGH = 0.995
_MOST_SENTENCES = 3
# Between zero and these log odds, the answer is marked as doubtful.
_SURE = 1.5
_UNREAD = 1e-3
_ODDS_RANGE = 15
_MOST_EMBEDDED = 20
# In characters.
_NEAR = 40
_NUMBER = re.compile(
    r"(?<![\w-])\d|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
    r"|single|half|twice|orders?)\b"
)


@dataclass(frozen=True)
class SentenceEvidence:
    """What is known about a question and an abstract, before anything is decided."""

    paper: Paper
    places: list[Place]
    # The reader's, likeliest first.
    spans: list[AnswerSpan]
    by_sentence: list[Signals]
    overall: Signals


@dataclass(frozen=True)
class Finding:
    # The likeliest sentence first.
    citations: tuple[Citation, ...]
    # The log odds that the abstract answers the question, from the point at which it is declined.
    odds: float

    @property
    def answers(self) -> bool:
        return self.odds >= 0

    @property
    def doubtful(self) -> bool:
        return self.odds < _SURE


def find_fact(snapshot: IndexSnapshot, reader: Reader, question: str, paper: Paper) -> Finding | None:
    evidence = gather(snapshot, reader, question, paper)
    if not evidence:
        return None
    return decide(evidence, load_logistic("facts", "sentence"), load_logistic("facts", "answer"))


def gather(snapshot: IndexSnapshot, reader: Reader, question: str, paper: Paper) -> SentenceEvidence | None:
    """None without an abstract."""
    abstract = paper.abstract or ""
    if not (places := sentence_places(abstract)):
        return None
    question, sentences = without_remarks(question), [abstract[start:end] for start, end in places]
    asked = set(terms(question))
    spans = [
        span
        for span in reader.read(as_question(question), abstract)
        # Words of the question are not its answer.
        if not asked >= set(terms(abstract[span.start : span.end]))
    ]
    odds = float(np.clip(spans[0].odds, -_ODDS_RANGE, _ODDS_RANGE)) if spans else -_ODDS_RANGE
    numeric, for_data = wants_number(question), wants_data(question)
    news = sentences.index(takeaway(paper) or sentences[0])
    closeness = _closeness(snapshot, question, sentences)
    by_sentence = []
    for number, (sentence, (start, end)) in enumerate(zip(sentences, places, strict=True)):
        own = [span for span in spans if start <= span.start < end]
        is_readers_choice = bool(own) and own[0] is spans[0]
        by_sentence.append(
            {
                "belief": math.log(sum(math.exp(span.odds - spans[0].odds) for span in own) + _UNREAD),
                "chosen": float(is_readers_choice),
                "chosen_surely": is_readers_choice * odds / _ODDS_RANGE,
                "closeness": closeness[number],
                "lacks_number": float(numeric and not _NUMBER.search(sentence)),
                "counts_it": float(numeric and _counts(sentence, asked)),
                "names_data": float(for_data and data_sets.named_at(sentence) is not None),
                "background": float(number < news),
                "length": math.log(len(sentence)),
            }
        )
    held = set(terms(paper.passage))
    names = [word for word in question.split()[1:] if word != word.lower() and len(word) > 1]
    overall = {
        "bias": 1.0,
        "reader": odds,
        "name_missing": float(not held.issuperset(terms(" ".join(names)))),
        "asked_for_missing": float(not held.issuperset(terms(asked_for(question)))),
        "wants_number": float(numeric),
        "gives_number": float(
            numeric and bool(spans and _NUMBER.search(abstract, spans[0].start, spans[0].end))
        ),
        "counts_it": max(signals["counts_it"] for signals in by_sentence),
        "wants_data": float(for_data),
        "names_data": max(signals["names_data"] for signals in by_sentence),
        "explanation": float(wants_explanation(question)),
        # An abstract gives its speed-up in other words, but not its optimizer.
        **{f"{LACKS}{term}": 1.0 for term in asked - held},
    }
    return SentenceEvidence(paper, places, spans, by_sentence, overall)


def decide(evidence: SentenceEvidence, sentence_model: LogisticModel, answer_model: LogisticModel) -> Finding:
    scores = np.array([sentence_model.logit(signals) for signals in evidence.by_sentence])
    shares = np.exp(scores - scores.max())
    shares /= shares.sum()
    chosen: list[int] = []
    for number in np.argsort(-shares, kind="stable").tolist():
        if shares[chosen].sum() >= _ENOUGH or len(chosen) == _MOST_SENTENCES or shares[number] < 1 - _ENOUGH:
            break
        length = sum(evidence.places[each][1] - evidence.places[each][0] + 1 for each in (*chosen, number))
        if not chosen or length <= LONGEST_QUOTATION:
            chosen.append(number)
    citations = tuple(_citation(evidence, number) for number in chosen or [int(shares.argmax())])
    return Finding(citations, answer_model.logit(evidence.overall))


def _counts(sentence: str, asked: set[str]) -> bool:
    """Whether a number stands near to a word of the question."""
    around = (sentence[max(n.start() - _NEAR, 0) : n.end() + _NEAR] for n in _NUMBER.finditer(sentence))
    return any(asked.intersection(terms(words)) for words in around)


def _closeness(snapshot: IndexSnapshot, question: str, sentences: list[str]) -> list[float]:
    """Cosines around the abstract's mean, as its topic is in every sentence."""
    embedder = snapshot.embedder
    if not embedder or not snapshot.vectors or not 1 < len(sentences) <= _MOST_EMBEDDED:
        return [0.0] * len(sentences)
    own = np.array([encoding.vector for encoding in embedder.embed_papers(sentences)])
    own -= own.mean(axis=0)
    asked = embedder.embed_query(question).vector - snapshot.vectors.mean
    cosines = own @ asked / (np.linalg.norm(own, axis=1) * np.linalg.norm(asked) + 1e-9)
    return [float(cosine) for cosine in cosines]


def _citation(evidence: SentenceEvidence, number: int) -> Citation:
    """Only the reader's first choice is marked: a second answer in bold would compete with it."""
    start, end = evidence.places[number]
    span = next((span for span in evidence.spans[:1] if start <= span.start < end), None)
    highlight = (span.start - start, min(span.end, end) - start) if span else None
    return Citation(evidence.paper, (evidence.paper.abstract or "")[start:end], highlight)
