"""How well facts are quoted from abstracts, and how often a question is declined.

python -m benchmarks.facts [QUESTIONS]
"""

import argparse
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from adapters.cli.wiring import Parts
from benchmarks.libraries import library
from benchmarks.tables import print_table
from bot.answers.abstract_evidence import (
    LONGEST_QUOTATION,
    Finding,
    find_fact,
)
from bot.intents.question_parser import parse_question
from bot.papers.normalization import normalize_key
from bot.papers.record import Paper
from bot.search.question import Question
from bot.search.snapshot import IndexSnapshot

# Model-written and model-labelled, about random papers of the lab library. No answer: the abstract has none.
# Nothing is fitted to them.
HELD_OUT = Path(__file__).with_name("facts_held_out.jsonl")


@dataclass(frozen=True)
class Fact:
    paper: Paper
    question: Question
    answer: str | None


def read_facts(path: Path, snapshot: IndexSnapshot) -> Iterator[Fact]:
    for line in map(json.loads, path.read_text("utf-8").splitlines()):
        paper, *_ = snapshot.papers(snapshot.catalogue.names.by_title(line["title"]))
        yield Fact(paper, parse_question(line["question"]), line["answer"])


def holds(text: str, answer: str | None) -> bool:
    return bool(answer) and normalize_key(answer) in normalize_key(text)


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


def print_scores(outcomes: Sequence[tuple[Fact, Finding | None]]) -> None:
    rows = [
        [name, f"{sum(each)} of {len(each)}", f"{np.mean(each):.0%}"]
        for name, each in scores(outcomes).items()
    ]
    print_table("Facts from abstracts", ["the abstract", "questions", "share"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=Path, nargs="?", default=HELD_OUT)
    arguments = parser.parse_args()
    with library("lab") as parts:
        print_scores(answered(parts, arguments.questions))


if __name__ == "__main__":
    main()
