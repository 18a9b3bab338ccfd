"""Quotes the one or two passages of a full text that answer a question, or finds that none does."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bot.answers.answer import Citation
from bot.answers.quoting import LONGEST_REPLY, cite, length_of
from bot.models.logistic import load_logistic
from bot.models.onnx_model import Floats
from bot.models.reader import AnswerSpan, Reader
from bot.search.passages.cue_patterns import CUE_PATTERNS
from bot.search.passages.ranking import RankedPassages, passage_scores
from bot.search.passages.signals import PaperPassages, Signals
from bot.search.passages.texts import PaperText
from bot.search.question import Question
from bot.search.snapshot import top_k

# How many passages the reader reads. More gained nothing.
EVIDENCE_K = 3
_LOGIT_RANGE = 12
# A second quotation from the same paragraph says less that is new.
_SAME_PARAGRAPH_PENALTY = 0.5
# There is a second quotation if its score is at most this far behind.
_SECOND_WITHIN = 2.0
# Of the logit that the paper answers: below zero it is declined, and below this marked as doubtful.
SURE = 1.4


@dataclass(frozen=True)
class TextEvidence:
    citations: tuple[Citation, ...]
    # That the paper answers at all.
    logit: float


def find_evidence(
    text: PaperText, ranked: RankedPassages, reader: Reader | None, question: Question
) -> TextEvidence:
    content = text.content
    numbers = ranked.numbers[:EVIDENCE_K]
    passages = [content.passages[number] for number in numbers]
    spans = read_passages(reader, content, numbers, question)
    signals = reading_signals(content, ranked, spans, question)
    scores = passage_scores(signals, load_logistic("passages", "reading"))
    chosen = _ranks_to_quote(scores, content.blocks[numbers])

    citations = {}
    room = LONGEST_REPLY // len(chosen)
    # A table comes last, and gets the room that the other quotation leaves.
    for rank in sorted(chosen, key=lambda rank: passages[rank].is_table):
        citations[rank] = cite(text, passages[rank], question, spans[rank], room)
        room = LONGEST_REPLY - length_of(citations[rank])

    overall = answer_signals(content, ranked, spans, question)
    logit = load_logistic("passages", "answer").logit(overall)
    return TextEvidence(tuple(citations[rank] for rank in chosen), logit)


def read_passages(
    reader: Reader | None, content: PaperPassages, numbers: Sequence[int], question: Question
) -> list[AnswerSpan | None]:
    return [_best_span(reader, question, content.passages[number].text) for number in numbers]


def reading_signals(
    content: PaperPassages, ranked: RankedPassages, spans: Sequence[AnswerSpan | None], question: Question
) -> Signals:
    """The reader knows neither tables nor questions that want a yes or a no, so it counts less for those."""
    confidence = np.array([_confidence(span) for span in spans], dtype=np.float32)
    is_table = [content.passages[number].is_table for number in ranked.numbers[: len(spans)]]
    return {
        "reader": confidence * (not question.is_yes_or_no),
        "reader_yes_or_no": confidence * question.is_yes_or_no,
        "rank": ranked.scores[: len(spans)],
        "table": np.array(is_table, dtype=np.float32),
    }


def answer_signals(
    content: PaperPassages, ranked: RankedPassages, spans: Sequence[AnswerSpan | None], question: Question
) -> dict[str, float]:
    missing_keywords = _missing(content, content.respelled(question.keywords))
    missing_focus = _missing(content, content.respelled(question.focus_terms))
    return {
        "bias": 1.0,
        "reader": max(map(_confidence, spans)) * (not question.is_yes_or_no),
        "yes_or_no": float(question.is_yes_or_no),
        "score": float(ranked.scores[0]) / 4,
        "coverage": float(ranked.signals["coverage_with_heading"][:EVIDENCE_K].max()),
        "cue": float(ranked.signals["cue"][:EVIDENCE_K].max()),
        "terms_missing": math.sqrt(len(missing_keywords)),
        "name_missing": float(bool(_missing(content, question.name_terms))),
        "asked_for_missing": float(bool(missing_focus) and not question.cues),
        "detail_missing": float(_lacks_a_detail(content, question)),
    }


def _ranks_to_quote(scores: Floats, blocks: np.ndarray) -> list[int]:
    best = int(scores.argmax())
    behind = scores[best] - scores + _SAME_PARAGRAPH_PENALTY * (blocks == blocks[best])
    for rank in top_k(-behind, len(behind)).tolist():
        if rank != best and behind[rank] < _SECOND_WITHIN:
            return [best, rank]
    return [best]


def _best_span(reader: Reader | None, question: Question, passage: str) -> AnswerSpan | None:
    if reader is None:
        return None
    spans = reader.read(question.reader_text, passage)
    if not spans:
        return None
    return spans[0]


def _confidence(span: AnswerSpan | None) -> float:
    """The reader's, from -1 to 1."""
    if span is None:
        return 0.0
    return max(-1, min(span.logit / _LOGIT_RANGE, 1))


def _missing(content: PaperPassages, terms: Sequence[str]) -> set[str]:
    return {term for term in terms if term not in content.frequencies}


def _lacks_a_detail(content: PaperPassages, question: Question) -> bool:
    for cue in question.cues:
        answer = CUE_PATTERNS[cue].answer
        if cue.is_detail and not any(answer.search(passage.text) for passage in content.passages):
            return True
    return False
