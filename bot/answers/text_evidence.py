"""Quotes the one or two passages of a full text that answer a question, or finds that none does."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bot.answers.answer import Citation
from bot.answers.question_type import as_question, asked_for, is_yes_or_no
from bot.answers.quoting import LONGEST_REPLY, cite, length_of
from bot.models.logistic import load_logistic
from bot.models.reader import AnswerSpan, Reader
from bot.papers.terms import terms
from bot.search.passages.question_cues import cues_of
from bot.search.passages.ranking import RankedPassages, passage_scores
from bot.search.passages.signals import PaperPassages, Signals
from bot.search.passages.texts import PaperText
from bot.search.snapshot import top_k

# How many passages the reader reads. More gained nothing.
EVIDENCE_K = 3
_ODDS_RANGE = 12
# A second quotation from the same paragraph says less that is new.
_SAME_PARAGRAPH = 0.5
# There is a second quotation if its score is at most this far behind.
_SECOND_WITHIN = 2.0
# Of the log odds that the paper answers: below zero it is declined, and below this marked as doubtful.
SURE = 1.4


@dataclass(frozen=True)
class TextEvidence:
    citations: tuple[Citation, ...]
    odds: float


def find_evidence(
    text: PaperText, ranked: RankedPassages, reader: Reader | None, question: str
) -> TextEvidence:
    content, numbers = text.content, ranked.numbers[:EVIDENCE_K]
    spans = read_passages(reader, content, numbers, question)
    signals = reading_signals(content, ranked, spans, question)
    scores = passage_scores(signals, load_logistic("passages", "reading"))
    first = int(scores.argmax())
    behind = (
        scores[first] - scores + _SAME_PARAGRAPH * (content.blocks[numbers] == content.blocks[numbers[first]])
    )
    second = [
        place
        for place in top_k(-behind, len(behind)).tolist()
        if place != first and behind[place] < _SECOND_WITHIN
    ]
    # A table gets the room that the other quotation leaves.
    chosen, citations = [first, *second[:1]], dict[int, Citation]()
    for place in sorted(chosen, key=lambda place: content.passages[numbers[place]].is_table):
        room = (
            LONGEST_REPLY // len(chosen)
            if not citations
            else LONGEST_REPLY - sum(map(length_of, citations.values()))
        )
        citations[place] = cite(text, content.passages[numbers[place]], question, spans[place], room)
    overall = answer_signals(content, ranked, spans, question)
    odds = load_logistic("passages", "answer").logit(overall)
    return TextEvidence(tuple(citations[place] for place in chosen), odds)


def read_passages(
    reader: Reader | None, content: PaperPassages, numbers: Sequence[int], question: str
) -> list[AnswerSpan | None]:
    readings = (
        reader.read(as_question(question), content.passages[n].text) if reader else [] for n in numbers
    )
    return [next(iter(spans), None) for spans in readings]


def reading_signals(
    content: PaperPassages, ranked: RankedPassages, spans: Sequence[AnswerSpan | None], question: str
) -> Signals:
    """The reader knows neither tables nor questions that want a yes or a no, so it counts less for those."""
    odds = np.array([_odds(span) for span in spans], dtype=np.float32)
    is_table = np.array(
        [content.passages[n].is_table for n in ranked.numbers[: len(spans)]], dtype=np.float32
    )
    reader = "reader_yes_or_no" if is_yes_or_no(question) else "reader"
    silent = dict.fromkeys(("reader", "reader_yes_or_no"), 0 * odds)
    return silent | {"rank": ranked.scores[: len(spans)], reader: odds, "table": is_table}


def answer_signals(
    content: PaperPassages, ranked: RankedPassages, spans: Sequence[AnswerSpan | None], question: str
) -> dict[str, float]:
    asked, best = set(content.asked_terms(question)), slice(0, EVIDENCE_K)
    names = [word for word in question.split()[1:] if re.search(r"[A-Z\d]", word)]
    details = [cue for cue in cues_of(question) if cue.is_detail]

    def lacks(wanted: Sequence[str]) -> list[bool]:
        return [term not in content.frequencies for term in wanted]

    return {
        "bias": 1.0,
        "reader": max(map(_odds, spans)) * (not is_yes_or_no(question)),
        "yes_or_no": float(is_yes_or_no(question)),
        "score": float(ranked.scores[0]) / 4,
        "held": float(ranked.signals["held_with_heading"][best].max()),
        "cue": float(ranked.signals["cue"][best].max()),
        "terms_missing": math.sqrt(sum(lacks(list(asked)))),
        "name_missing": float(any(lacks(terms(" ".join(names))))),
        "asked_for_missing": float(
            not cues_of(question) and any(lacks(content.asked_terms(asked_for(question))))
        ),
        "detail_missing": float(
            any(not any(cue.answer.search(p.text) for p in content.passages) for cue in details)
        ),
    }


def _odds(span: AnswerSpan | None) -> float:
    return max(-1, min(span.odds / _ODDS_RANGE, 1)) if span else 0.0
