"""Fits the weights of bot.search.relevance to topics whose papers are all known, and cross-validates them."""

from dataclasses import dataclass, replace

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.area_labels import Labels, development_topics, further_topics
from benchmarks.libraries import library
from benchmarks.tables import print_table
from bot.search.expansion import expand_query
from bot.search.paper_search import LONGEST_RANKING
from bot.search.ranking import rank
from bot.search.relevance import cut, signals
from bot.search.snapshot import IndexSnapshot
from tests.harness.parts import SHARED

FOLDS = 5


@dataclass(frozen=True)
class Listing:
    signals: dict[str, np.ndarray]
    relevant: np.ndarray


def listings(snapshot: IndexSnapshot, topics: Labels) -> list[Listing]:
    found = []
    for topic, members in topics.items():
        expanded = expand_query(topic, snapshot.catalogue)
        ranking = rank(snapshot, expanded, None, LONGEST_RANKING)
        if members.intersection(ranking.rows):
            found.append(Listing(signals(snapshot, expanded, ranking), np.isin(ranking.rows, list(members))))
    return found


def fit(training: list[Listing]) -> dict[str, float]:
    table = np.concatenate([np.column_stack(list(each.signals.values())) for each in training])
    model = LogisticRegression(C=30, fit_intercept=False, max_iter=1000)
    model.fit(table, np.concatenate([each.relevant for each in training]))
    return dict(zip(training[0].signals, model.coef_[0].astype(float).round(2).tolist(), strict=True))


def row(name: str, every: list[Listing], lengths: list[int]) -> list[str]:
    kept = [each.relevant[:length] for each, length in zip(every, lengths, strict=True)]
    recall = [some.sum() / each.relevant.sum() for some, each in zip(kept, every, strict=True)]
    return [name, f"{np.mean([some.mean() for some in kept]):.0%}", f"{np.mean(recall):.0%}"]


def main() -> None:
    with library("listings") as parts:
        whole = parts.library.snapshot()
        topics, rows = development_topics(whole, SHARED) | further_topics(whole), []
        for name, snapshot in (("with vectors", whole), ("keywords only", replace(whole, vectors=None))):
            every = listings(snapshot, topics)
            folds = [fit([e for n, e in enumerate(every) if n % FOLDS != fold]) for fold in range(FOLDS)]
            rows.append(row(f"{name}, uncut", every, [LONGEST_RANKING] * len(every)))
            rows.append(row(name, every, [cut(e.signals, folds[n % FOLDS]) for n, e in enumerate(every)]))
            print(name, fit(every))
    print_table(
        f"Lists for {len(topics)} topics", ["", "listed papers that are relevant", "of those, kept"], rows
    )


if __name__ == "__main__":
    main()
