"""Fits the weights of bot.answers.abstract_evidence, and reports them on other papers than those.

python -m benchmarks.facts [QUESTIONS]

With a file of questions, it fits nothing and scores the weights that are in the code.
"""

import json
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from adapters.cli.wiring import Parts
from benchmarks.libraries import library
from benchmarks.tables import print_table
from bot.answers.abstract_evidence import (
    LACKS,
    LONGEST_QUOTATION,
    WEIGHTS_FILE,
    Finding,
    SentenceEvidence,
    Signals,
    decide,
    find_fact,
    gather,
)
from bot.papers.normalization import normalize_key
from bot.papers.record import Paper
from bot.search.snapshot import IndexSnapshot

# Model-written and model-labelled, about random papers of the lab library. No answer: the abstract has none.
FITTING = Path(__file__).with_name("facts.jsonl")
# The same, about other papers. Nothing is fitted to them.
HELD_OUT = Path(__file__).with_name("facts_held_out.jsonl")
FOLDS = 5
# The threshold declines this share of the questions that the abstract answers.
DECLINED = 0.01
# A word needs this many questions to get a weight, and all words are scaled alike.
LEAST_USES = 3
WORD_SPREAD = 0.4


@dataclass(frozen=True)
class Fact:
    paper: Paper
    question: str
    answer: str | None


def read_facts(path: Path, snapshot: IndexSnapshot) -> Iterator[Fact]:
    for line in map(json.loads, path.read_text("utf-8").splitlines()):
        paper, *_ = snapshot.papers(snapshot.catalogue.names.by_title(line["title"]))
        yield Fact(paper, line["question"], line["answer"])


def holds(text: str, answer: str | None) -> bool:
    return bool(answer) and normalize_key(answer) in normalize_key(text)


def logistic(table: Sequence[Signals], truths: Sequence[bool], strength: float) -> Signals:
    uses = Counter(name for signals in table for name in signals)
    names = sorted(name for name in uses if name != "bias" and uses[name] >= LEAST_USES)
    values = np.array([[signals.get(name, 0) for name in names] for signals in table])
    spread = np.where([name.startswith(LACKS) for name in names], WORD_SPREAD, values.std(axis=0) + 1e-9)
    model = LogisticRegression(C=strength, max_iter=1000).fit(values / spread, truths)
    return dict(zip(names, (model.coef_[0] / spread).round(2).tolist(), strict=True))


def fit(cases: Sequence[tuple[Fact, SentenceEvidence]]) -> tuple[Signals, Signals]:
    answered = [(fact, evidence) for fact, evidence in cases if fact.answer]
    sentences = logistic(
        [signals for _, evidence in answered for signals in evidence.by_sentence],
        [
            holds(fact.paper.abstract[a:b], fact.answer)
            for fact, evidence in answered
            for a, b in evidence.places
        ],
        strength=1,
    )
    answers = logistic([evidence.overall for _, evidence in cases], [bool(f.answer) for f, _ in cases], 0.3)
    odds = [decide(evidence, sentences, answers).odds for _, evidence in answered]
    return sentences, {"bias": round(-float(np.quantile(odds, DECLINED)), 2), **answers}


def scores(outcomes: Sequence[tuple[Fact, Finding | None]]) -> dict[str, list[bool]]:
    def quoted(finding: Finding | None) -> str:
        return (
            " ".join(citation.quote for citation in finding.citations) if finding and finding.answers else ""
        )

    said = [(fact, finding) for fact, finding in outcomes if fact.answer]
    unsaid = [finding for fact, finding in outcomes if not fact.answer]
    return {
        "said: quoted in at most 600 characters": [
            holds(quoted(finding), fact.answer) and len(quoted(finding)) <= LONGEST_QUOTATION
            for fact, finding in said
        ],
        "said: declined": [not quoted(finding) for _, finding in said],
        "said: quoted, as doubtful": [bool(quoted(finding)) and finding.doubtful for _, finding in said],
        "unsaid: declined": [not quoted(finding) for finding in unsaid],
        "unsaid: quoted, as doubtful": [bool(quoted(finding)) and finding.doubtful for finding in unsaid],
    }


def answered(parts: Parts, path: Path) -> list[tuple[Fact, Finding | None]]:
    snapshot, reader = parts.library.snapshot(), parts.answerer.reader.get()
    return [(f, find_fact(snapshot, reader, f.question, f.paper)) for f in read_facts(path, snapshot)]


def refitted(parts: Parts) -> list[tuple[Fact, Finding]]:
    """Writes the weights, and gives the cross-validated findings."""
    snapshot, reader = parts.library.snapshot(), parts.answerer.reader.get()
    cases = [(f, gather(snapshot, reader, f.question, f.paper)) for f in read_facts(FITTING, snapshot)]
    weights = dict(zip(("sentence", "answer"), fit(cases), strict=True))
    WEIGHTS_FILE.write_text(json.dumps(weights, indent=0) + "\n", "utf-8")
    fold = {paper_id: n % FOLDS for n, paper_id in enumerate(sorted({fact.paper.id for fact, _ in cases}))}
    folds = [fit([case for case in cases if fold[case[0].paper.id] != n]) for n in range(FOLDS)]
    return [(fact, decide(evidence, *folds[fold[fact.paper.id]])) for fact, evidence in cases]


def main() -> None:
    with library("lab") as parts:
        outcomes = answered(parts, Path(sys.argv[1])) if sys.argv[1:] else refitted(parts)
    rows = [
        [name, f"{sum(each)} of {len(each)}", f"{np.mean(each):.0%}"]
        for name, each in scores(outcomes).items()
    ]
    print_table("Facts from abstracts", ["the abstract", "questions", "share"], rows)


if __name__ == "__main__":
    main()
