"""Quotes the sentences of an abstract that answer a question, or finds that none does.

Two logistic models decide: which sentences, and whether at all. `python -m training.facts` fits them.
"""

import math
import re
from dataclasses import dataclass

import numpy as np

from bot.answers.answer import Citation
from bot.answers.data_sets import names_data_set
from bot.models.logistic import LogisticModel, load_logistic
from bot.models.reader import AnswerSpan, Reader
from bot.papers.record import Paper
from bot.papers.sentences import sentence_places
from bot.papers.terms import terms
from bot.search.question import Question
from bot.search.snapshot import IndexSnapshot
from bot.search.snippets import takeaway

Signals = dict[str, float]

LONGEST_QUOTATION = 600
# The start of the signal for a word of the question that the abstract lacks.
LACKS = "lacks "

# Sentences are added until the answer is this likely to be among them.
_ENOUGH_PROBABILITY = 0.995
_MOST_SENTENCES = 3
# Between zero and this logit, the answer is marked as doubtful.
_SURE = 1.5
# The belief in a sentence in which the reader found nothing.
_LEAST_BELIEF = 1e-3
_LOGIT_RANGE = 15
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
    # Where each sentence starts and ends.
    places: list[tuple[int, int]]
    # The reader's, likeliest first.
    spans: list[AnswerSpan]
    by_sentence: list[Signals]
    overall: Signals


@dataclass(frozen=True)
class Finding:
    # The likeliest sentence first.
    citations: tuple[Citation, ...]
    # The logit that the abstract answers the question, from the point at which it is declined.
    logit: float

    @property
    def answers(self) -> bool:
        return self.logit >= 0

    @property
    def doubtful(self) -> bool:
        return self.logit < _SURE


def find_fact(snapshot: IndexSnapshot, reader: Reader, question: Question, paper: Paper) -> Finding | None:
    evidence = gather(snapshot, reader, question, paper)
    if evidence is None:
        return None
    return decide(evidence, load_logistic("facts", "sentence"), load_logistic("facts", "answer"))


def gather(
    snapshot: IndexSnapshot, reader: Reader, question: Question, paper: Paper
) -> SentenceEvidence | None:
    """None without an abstract."""
    abstract = paper.abstract or ""
    places = sentence_places(abstract)
    if not places:
        return None
    sentences = [abstract[start:end] for start, end in places]
    spans = _read(reader, question, abstract)
    takeaway_position = sentences.index(takeaway(paper) or sentences[0])
    closeness = _closeness(snapshot, question, sentences)
    by_sentence = []
    for position, (start, end) in enumerate(places):
        signals = _reader_signals(spans, start, end) | _wording_signals(question, sentences[position])
        signals["closeness"] = closeness[position]
        signals["background"] = float(position < takeaway_position)
        by_sentence.append(signals)
    overall = _overall_signals(question, paper, spans, by_sentence)
    return SentenceEvidence(paper, places, spans, by_sentence, overall)


def decide(evidence: SentenceEvidence, sentence_model: LogisticModel, answer_model: LogisticModel) -> Finding:
    scores = np.array([sentence_model.logit(signals) for signals in evidence.by_sentence])
    probabilities = np.exp(scores - scores.max())
    probabilities /= probabilities.sum()
    chosen = _sentences_to_quote(evidence, probabilities)
    citations = tuple(_citation(evidence, position) for position in chosen)
    return Finding(citations, answer_model.logit(evidence.overall))


def _read(reader: Reader, question: Question, abstract: str) -> list[AnswerSpan]:
    spans = []
    for span in reader.read(question.reader_text, abstract):
        # Words of the question are not its answer.
        if not set(terms(abstract[span.start : span.end])).issubset(question.terms):
            spans.append(span)
    return spans


def _reader_logit(spans: list[AnswerSpan]) -> float:
    if not spans:
        return -_LOGIT_RANGE
    return float(np.clip(spans[0].logit, -_LOGIT_RANGE, _LOGIT_RANGE))


def _reader_signals(spans: list[AnswerSpan], start: int, end: int) -> Signals:
    """Of the sentence between these places."""
    belief = _LEAST_BELIEF
    for span in spans:
        if start <= span.start < end:
            belief += math.exp(span.logit - spans[0].logit)
    is_chosen = bool(spans) and start <= spans[0].start < end
    return {
        "belief": math.log(belief),
        "chosen": float(is_chosen),
        "chosen_surely": is_chosen * _reader_logit(spans) / _LOGIT_RANGE,
    }


def _wording_signals(question: Question, sentence: str) -> Signals:
    return {
        "lacks_number": float(question.wants_number and not _NUMBER.search(sentence)),
        "counts_it": float(question.wants_number and _has_number_near_terms(sentence, question)),
        "names_data": float(question.wants_data_set and names_data_set(sentence)),
        "length": math.log(len(sentence)),
    }


def _overall_signals(
    question: Question, paper: Paper, spans: list[AnswerSpan], by_sentence: list[Signals]
) -> Signals:
    paper_terms = set(terms(paper.passage))
    span_has_number = bool(spans and _NUMBER.search(paper.abstract or "", spans[0].start, spans[0].end))
    overall = {
        "bias": 1.0,
        "reader": _reader_logit(spans),
        "name_missing": float(not paper_terms.issuperset(question.name_terms)),
        "asked_for_missing": float(not paper_terms.issuperset(question.focus_terms)),
        "wants_number": float(question.wants_number),
        "gives_number": float(question.wants_number and span_has_number),
        "counts_it": max(signals["counts_it"] for signals in by_sentence),
        "wants_data": float(question.wants_data_set),
        "names_data": max(signals["names_data"] for signals in by_sentence),
        "explanation": float(question.wants_explanation),
    }
    # An abstract gives its speed-up in other words, but not its optimizer.
    for term in set(question.terms) - paper_terms:
        overall[f"{LACKS}{term}"] = 1.0
    return overall


def _has_number_near_terms(sentence: str, question: Question) -> bool:
    for number in _NUMBER.finditer(sentence):
        around = sentence[max(number.start() - _NEAR, 0) : number.end() + _NEAR]
        if set(terms(around)).intersection(question.terms):
            return True
    return False


def _closeness(snapshot: IndexSnapshot, question: Question, sentences: list[str]) -> list[float]:
    """Cosines around the abstract's mean, as its topic is in every sentence."""
    embedder = snapshot.embedder
    if not embedder or not snapshot.vectors or not 1 < len(sentences) <= _MOST_EMBEDDED:
        return [0.0] * len(sentences)
    vectors = np.array([encoding.vector for encoding in embedder.embed_papers(sentences)])
    vectors -= vectors.mean(axis=0)
    question_vector = embedder.embed_query(question.sentence).vector - snapshot.vectors.mean
    norms = np.linalg.norm(vectors, axis=1) * np.linalg.norm(question_vector)
    cosines: list[float] = (vectors @ question_vector / (norms + 1e-9)).tolist()
    return cosines


def _sentences_to_quote(evidence: SentenceEvidence, probabilities: np.ndarray) -> list[int]:
    """The likeliest first."""
    likeliest, *others = np.argsort(-probabilities, kind="stable").tolist()
    chosen = [likeliest]
    for position in others:
        if len(chosen) == _MOST_SENTENCES or probabilities[chosen].sum() >= _ENOUGH_PROBABILITY:
            break
        if probabilities[position] < 1 - _ENOUGH_PROBABILITY:
            break
        if _quoted_length(evidence, [*chosen, position]) <= LONGEST_QUOTATION:
            chosen.append(position)
    return chosen


def _quoted_length(evidence: SentenceEvidence, positions: list[int]) -> int:
    length = 0
    for position in positions:
        start, end = evidence.places[position]
        length += end - start + len(" ")
    return length


def _citation(evidence: SentenceEvidence, position: int) -> Citation:
    """Only the reader's first choice is marked: a second answer in bold would compete with it."""
    start, end = evidence.places[position]
    sentence = (evidence.paper.abstract or "")[start:end]
    if not evidence.spans or not start <= evidence.spans[0].start < end:
        return Citation(evidence.paper, sentence)
    span = evidence.spans[0]
    return Citation(evidence.paper, sentence, highlight=(span.start - start, min(span.end, end) - start))
