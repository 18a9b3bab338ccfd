"""Fits the models of bot.search.relevance to topics whose papers are all known, and cross-validates them."""

from dataclasses import dataclass, replace

import numpy as np

from benchmarks.area_labels import Labels, development_topics, further_topics
from benchmarks.libraries import library
from benchmarks.tables import print_table
from bot.models.logistic import LogisticModel
from bot.search.expansion import expand_query
from bot.search.paper_search import LONGEST_RANKING
from bot.search.ranking import rank
from bot.search.relevance import cut, signals
from bot.search.snapshot import IndexSnapshot
from tests.harness.parts import SHARED
from training.logistic import FOLDS, argument_parser, concatenate, fit_logistic, write_weights


@dataclass(frozen=True)
class LabelledRanking:
    signals: dict[str, np.ndarray]
    relevant: np.ndarray


def labelled_rankings(snapshot: IndexSnapshot, topics: Labels) -> list[LabelledRanking]:
    rankings = []
    for topic, members in topics.items():
        expanded = expand_query(topic, snapshot.catalogue)
        ranking = rank(snapshot, expanded, None, LONGEST_RANKING)
        relevant = np.isin(ranking.rows, list(members))
        if relevant.any():
            rankings.append(LabelledRanking(signals(snapshot, expanded, ranking), relevant))
    return rankings


def fit(rankings: list[LabelledRanking]) -> LogisticModel:
    columns = concatenate([ranking.signals for ranking in rankings])
    relevant = np.concatenate([ranking.relevant for ranking in rankings])
    return fit_logistic(columns, relevant, C=30, fit_intercept=False)


def cross_validated_lengths(rankings: list[LabelledRanking]) -> list[int]:
    models = []
    for fold in range(FOLDS):
        models.append(fit([ranking for n, ranking in enumerate(rankings) if n % FOLDS != fold]))
    return [cut(ranking.signals, models[n % FOLDS]) for n, ranking in enumerate(rankings)]


def precision_and_recall(rankings: list[LabelledRanking], lengths: list[int]) -> list[str]:
    precisions = []
    recalls = []
    for ranking, length in zip(rankings, lengths, strict=True):
        listed = ranking.relevant[:length]
        precisions.append(listed.mean())
        recalls.append(listed.sum() / ranking.relevant.sum())
    return [f"{np.mean(precisions):.0%}", f"{np.mean(recalls):.0%}"]


def main() -> None:
    arguments = argument_parser(__doc__).parse_args()
    weights = {}
    rows = []
    with library("listings") as parts:
        whole = parts.library.snapshot()
        topics = development_topics(whole, SHARED) | further_topics(whole)
        for name, snapshot in (("with_vectors", whole), ("keywords_only", replace(whole, vectors=None))):
            rankings = labelled_rankings(snapshot, topics)
            weights[name] = fit(rankings).weights
            rows.append(
                [f"{name}, uncut", *precision_and_recall(rankings, [LONGEST_RANKING] * len(rankings))]
            )
            rows.append([name, *precision_and_recall(rankings, cross_validated_lengths(rankings))])
    headings = ["", "listed papers that are relevant", "of those, kept"]
    print_table(f"Lists for {len(topics)} topics", headings, rows)
    write_weights(arguments.output, "relevance", weights)


if __name__ == "__main__":
    main()
