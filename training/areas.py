"""Fits the two steps of bot.search.areas.membership_model, and reports them on other topics than those."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mean

import numpy as np

from benchmarks.area_labels import Labels, development_topics, f1, further_topics
from benchmarks.areas import without_vectors
from benchmarks.libraries import library
from benchmarks.tables import print_table
from bot.search.areas.facets import facets
from bot.search.areas.membership_model import (
    BELONGS,
    Step,
    first_signals,
    membership_probability,
    second_signals,
)
from bot.search.areas.topic_signals import TopicSignals, topic_signals
from bot.search.snapshot import IndexSnapshot
from tests.harness.parts import SHARED
from training.logistic import FOLDS, Columns, argument_parser, concatenate, fit_logistic, write_weights

# So that a broad topic doesn't outweigh the narrow ones.
USUAL_SIZE = 15
EVENNESS = 0.7
VECTOR_SIGNALS = ("nearness", "alike_by_vector")


@dataclass(frozen=True)
class Case:
    """Each topic counts twice: with the vocabulary of known fields, and as if it were not in it."""

    topic: str
    with_fields: bool
    members: set[int]
    facets: list[TopicSignals]


def cases_of(snapshot: IndexSnapshot, labels: Labels) -> list[Case]:
    cases = []
    for topic, members in labels.items():
        if not members:
            continue
        for with_fields in (True, False):
            gathered = [
                topic_signals(snapshot, facet) for facet in facets(snapshot, topic, with_fields=with_fields)
            ]
            cases.append(Case(topic, with_fields, members, [signals for signals in gathered if signals]))
    return cases


def fit(snapshot: IndexSnapshot, cases: list[Case]) -> tuple[Step, Step]:
    """Each step has the same weights for papers with and without a vector: fit a snapshot of either kind."""
    # The labels don't say which side of an "and" a paper is on.
    simple = [case for case in cases if len(case.facets) == 1]
    first = fit_step(snapshot, simple, [first_signals(case.facets[0]) for case in simple])
    second = fit_step(snapshot, simple, [second_signals(snapshot, case.facets[0], first) for case in simple])
    return first, second


def fit_step(snapshot: IndexSnapshot, cases: list[Case], signals: Sequence[Columns]) -> Step:
    columns = {}
    for name, column in concatenate(signals).items():
        if snapshot.vectors or name not in VECTOR_SIGNALS:
            columns[name] = column.astype(np.float64)
    rows = np.arange(len(snapshot.catalogue))
    belongs = []
    topic_weights = []
    for case in cases:
        belongs.append(np.isin(rows, list(case.members)))
        topic_weights.append((USUAL_SIZE / max(len(case.members), USUAL_SIZE)) ** EVENNESS)
    model = fit_logistic(
        columns,
        np.concatenate(belongs),
        case_weights=np.repeat(topic_weights, len(rows)),
        C=10,
        solver="newton-cholesky",
    )
    return Step(model, model)


def cross_validated_f1(snapshot: IndexSnapshot, cases: list[Case]) -> dict[tuple[str, bool], float]:
    """By topic and use of the vocabulary."""
    topics = list(dict.fromkeys(case.topic for case in cases))
    scores = {}
    for fold in range(FOLDS):
        held_out = topics[fold::FOLDS]
        steps = fit(snapshot, [case for case in cases if case.topic not in held_out])
        for case in cases:
            if case.topic not in held_out:
                continue
            found = []
            for facet in case.facets:
                found += np.flatnonzero(membership_probability(snapshot, facet, *steps) >= BELONGS).tolist()
            scores[case.topic, case.with_fields] = f1(found, case.members)
    return scores


def report(scores: dict[tuple[str, bool], float], topic_sets: dict[str, Labels]) -> None:
    rows = []
    for name, labels in topic_sets.items():
        topics = [topic for topic, members in labels.items() if members]
        with_fields = mean(scores[topic, True] for topic in topics)
        without_fields = mean(scores[topic, False] for topic in topics)
        rows.append([name, f"{with_fields:.2f}", f"{without_fields:.2f}"])
    print_table("Mean F1, cross-validated", ["topics", "with the vocabulary", "without it"], rows)


def main() -> None:
    arguments = argument_parser(__doc__).parse_args()
    with library("listings") as parts:
        snapshot = parts.library.snapshot()
        topic_sets = {"development": development_topics(snapshot, SHARED), "own": further_topics(snapshot)}
        labels = topic_sets["development"] | topic_sets["own"]
        cases = cases_of(snapshot, labels)
        report(cross_validated_f1(snapshot, cases), topic_sets)
        first, second = fit(snapshot, cases)
        unembedded = without_vectors(snapshot)
        first_by_keywords, second_by_keywords = fit(unembedded, cases_of(unembedded, labels))
    weights = {
        "first_with_vectors": first.with_vectors.weights,
        "first_keywords_only": first_by_keywords.keywords_only.weights,
        "second_with_vectors": second.with_vectors.weights,
        "second_keywords_only": second_by_keywords.keywords_only.weights,
    }
    write_weights(arguments.output, "areas", weights)


if __name__ == "__main__":
    main()
