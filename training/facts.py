"""Fits the models of bot.answers.abstract_evidence, and reports them on other papers than those."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.facts import Fact, holds, print_scores, read_facts
from benchmarks.libraries import library
from bot.answers.abstract_evidence import LACKS, SentenceEvidence, decide, gather
from bot.models.logistic import BIAS, LogisticModel
from training.logistic import FOLDS, argument_parser, as_columns, fit_logistic, write_weights

# Model-written and model-labelled, about random papers of the lab library. No answer: the abstract has none.
QUESTIONS = Path(__file__).with_name("facts.jsonl")
# The threshold declines this share of the questions that the abstract answers.
DECLINED = 0.01
# A word needs this many questions to get a weight, and all words are scaled alike.
FEWEST_USES = 3
WORD_SCALE = 0.4


@dataclass(frozen=True)
class Case:
    fact: Fact
    evidence: SentenceEvidence


def fit_scaled(cases: Sequence[dict[str, float]], labels: Sequence[bool], strength: float) -> LogisticModel:
    uses: Counter[str] = Counter()
    for signals in cases:
        uses.update(signals.keys())
    names = sorted(name for name in uses if name != BIAS and uses[name] >= FEWEST_USES)
    columns = as_columns(cases, names)
    scales = []
    for name, column in columns.items():
        if name.startswith(LACKS):
            scales.append(WORD_SCALE)
        else:
            scales.append(column.std() + 1e-9)
    return fit_logistic(columns, labels, scales=scales, C=strength)


def fit_sentence_model(answerable: Sequence[Case]) -> LogisticModel:
    signals = []
    labels = []
    for case in answerable:
        abstract = case.fact.paper.abstract or ""
        signals += case.evidence.by_sentence
        for start, end in case.evidence.places:
            labels.append(holds(abstract[start:end], case.fact.answer))
    return fit_scaled(signals, labels, strength=1)


def fit(cases: Sequence[Case]) -> tuple[LogisticModel, LogisticModel]:
    """The model that picks sentences, and the one that decides whether they answer."""
    answerable = [case for case in cases if case.fact.answer]
    signals = [case.evidence.overall for case in cases]
    unbiased = fit_scaled(signals, [bool(case.fact.answer) for case in cases], strength=0.3)
    threshold = np.quantile([unbiased.logit(case.evidence.overall) for case in answerable], DECLINED)
    answer_model = LogisticModel({BIAS: round(-float(threshold), 2), **unbiased.weights})
    return fit_sentence_model(answerable), answer_model


def cross_validate(cases: Sequence[Case]) -> None:
    paper_ids = sorted({case.fact.paper.id for case in cases})
    outcomes = []
    for fold in range(FOLDS):
        held_out = set(paper_ids[fold::FOLDS])
        models = fit([case for case in cases if case.fact.paper.id not in held_out])
        for case in cases:
            if case.fact.paper.id in held_out:
                outcomes.append((case.fact, decide(case.evidence, *models)))
    print_scores(outcomes)


def main() -> None:
    arguments = argument_parser(__doc__).parse_args()
    cases = []
    with library("lab") as parts:
        snapshot = parts.library.snapshot()
        reader = parts.answerer.reader.get()
        assert reader, "The reader could not be loaded."
        for fact in read_facts(QUESTIONS, snapshot):
            evidence = gather(snapshot, reader, fact.question, fact.paper)
            assert evidence, f"{fact.paper.title} has no abstract."
            cases.append(Case(fact, evidence))
    cross_validate(cases)
    sentence_model, answer_model = fit(cases)
    write_weights(
        arguments.output, "facts", {"sentence": sentence_model.weights, "answer": answer_model.weights}
    )


if __name__ == "__main__":
    main()
