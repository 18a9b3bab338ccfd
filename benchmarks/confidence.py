"""Fits the weights of bot.search.confidence, and reports them on queries that they were not fitted to.

python -m benchmarks.confidence [QUERIES]

Real and written queries are fitted together, at five sizes of library. With a file of queries in the form of
coverage.jsonl, it fits nothing and scores the weights that are in the code.
"""

import sys
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.baselines import MINILM
from benchmarks.labels import COVERAGE, DEVELOPMENT, FINDING_KINDS, OWN, REAL, read_coverage, read_labels
from benchmarks.libraries import library
from benchmarks.tables import print_table
from bot.intents.understanding import search_query
from bot.search.caching import SnapshotCache
from bot.search.confidence import AUTHOR_BONUS, Model, plain_verdict, signals
from bot.search.expansion import expand_query
from bot.search.index.catalogue import build_catalogue
from bot.search.index.vectors import Vectors
from bot.search.ranking import RERANK_DEPTH, rank
from bot.search.snapshot import IndexSnapshot
from tests.harness.parts import search

# Each with its settings. MiniLM embeds the corpora in a third of the time, and the signals keep their scale.
LIBRARIES = {"listings": {}, "lab": {}, "corpora": {"paperbot_model": MINILM}}
SMALL_SIZES = (300, 40)
FOLDS = 5
# Topics and needs in a few words. Without them the model learns that short queries have no answer.
SHORT_KINDS = ("need", "area")
GROUPS = ("real, no", "written, no", "none", "real, yes", "written, yes", "short", "a known paper")
# At each size, the threshold doubts this share of the queries for a known paper. In a large library more of
# them find a wrong paper first.
DOUBTED = {40: 0.03, 300: 0.03, 1540: 0.03, 8694: 0.07, 96432: 0.07}
REAL_WEIGHT = 3


@dataclass(frozen=True)
class Example:
    model: str
    size: int
    fold: int
    group: str
    verdict: bool | None
    signals: dict[str, float]
    bonus: float = 0

    @property
    def setting(self) -> str:
        return f"{self.model}, {self.size:,} papers"

    @property
    def answerable(self) -> bool:
        return self.group not in GROUPS[:3]


def part_of(snapshot: IndexSnapshot, size: int) -> IndexSnapshot:
    rows = np.sort(np.random.default_rng(0).permutation(len(snapshot.catalogue))[:size])
    hashes = [snapshot.catalogue.text_hashes[row] for row in rows]
    vectors = snapshot.vectors and Vectors(
        snapshot.vectors.model, snapshot.vectors.matrix[rows], snapshot.vectors.present[rows]
    )
    catalogue = build_catalogue(zip(snapshot.papers(rows), hashes, strict=True))
    return replace(snapshot, catalogue=catalogue, vectors=vectors, neighbours=None, cache=SnapshotCache())


def queries_for(snapshot: IndexSnapshot, name: str) -> Iterator[tuple[str, str]]:
    """Each with its group. `name` is the library that the snapshot is, or "part" for one of the listings."""
    papers = snapshot.papers(range(len(snapshot.catalogue)))
    for each in (each for path in (DEVELOPMENT, OWN) for each in read_labels(path, papers)):
        if each.kind == "none" and name in ("listings", "part"):
            yield each.query, "none"
        elif each.relevant and each.kind in (*FINDING_KINDS, *SHORT_KINDS):
            yield each.query, "short" if each.kind in SHORT_KINDS else "a known paper"
    for origin, path in (("real", REAL), ("written", COVERAGE)):
        for query, covered in read_coverage(path, "listings" if name == "part" else name).items():
            if name != "part" or not covered:
                yield query, f"{origin}, {'yes' if covered else 'no'}"


def examples(snapshot: IndexSnapshot, name: str, model: str) -> Iterator[Example]:
    catalogue = snapshot.catalogue
    for text, group in queries_for(snapshot, name):
        query = search_query(text, snapshot)
        expanded, fold = expand_query(query.topic, catalogue), zlib.crc32(text.encode()) % FOLDS
        ranking = expanded.subject and rank(snapshot, expanded, query.filters.mask(catalogue), RERANK_DEPTH)
        if not ranking or not len(ranking.rows):
            yield Example(model, len(catalogue), fold, group, search(snapshot, text, 1).confident, {})
            continue
        verdict = plain_verdict(snapshot, query, expanded, ranking, snapshot.papers(ranking.rows[:1])[0])
        values = signals(snapshot, query, expanded, ranking) if verdict is None else {}
        bonus = AUTHOR_BONUS * bool(expanded.authors or query.filters.authors)
        yield Example(model, len(catalogue), fold, group, verdict, values, bonus)


def fit(training: list[Example]) -> Model:
    cases = [example for example in training if example.verdict is None and not example.bonus]
    names = list(cases[0].signals)
    table = np.array([[example.signals[name] for name in names] for example in cases])
    spread = table.std(axis=0)
    # So that no group of any library outweighs the others by its size alone.
    sizes = Counter((example.setting, example.group) for example in cases)
    shares = [
        min(1, (60 / sizes[e.setting, e.group]) ** 0.5) * (REAL_WEIGHT if e.group.startswith("real") else 1)
        for e in cases
    ]
    model = LogisticRegression(C=0.3, max_iter=1000)
    model.fit(table / spread, [example.answerable for example in cases], sample_weight=shares)
    weights = dict(zip(names, (model.coef_[0] / spread).round(2).tolist(), strict=True))
    first_model = {e.size: e.model for e in reversed(training)}
    known = [e for e in training if e.group == "a known paper" and e.model == first_model[e.size]]
    scores = {size: [odds(e, Model(weights, {1: 0})) for e in known if e.size == size] for size in DOUBTED}
    return Model(weights, {n: round(float(np.quantile(s, DOUBTED[n])), 2) for n, s in scores.items() if s})


def odds(example: Example, model: Model) -> float:
    if example.verdict is not None:
        return 99 if example.verdict else -99
    return example.bonus + model.odds(example.signals, example.size)


def report(every: list[Example]) -> None:
    folds = [fit([example for example in every if example.fold != fold]) for fold in range(FOLDS)]

    def doubted(setting: str, group: str) -> str:
        each = [odds(e, folds[e.fold]) <= 0 for e in every if (e.setting, e.group) == (setting, group)]
        return f"{np.mean(each):.0%} of {len(each)}" if each else ""

    settings = dict.fromkeys(example.setting for example in every)
    rows = [[setting, *(doubted(setting, group) for group in GROUPS)] for setting in settings]
    print_table("Says that nothing matches, cross-validated", ["", *GROUPS], rows)
    print(fit(every))


def doubted_shares(snapshot: IndexSnapshot, covered: dict[str, bool]) -> tuple[float, float]:
    """Of the queries that the library doesn't cover, and of those that it does."""
    doubts = np.array([not search(snapshot, query, 1).confident for query in covered])
    is_covered = np.array(list(covered.values()))
    return doubts[~is_covered].mean(), doubts[is_covered].mean()


def score(path: Path) -> None:
    rows = []
    for name, changes in LIBRARIES.items():
        with library(name, **changes) as parts:
            covered = read_coverage(path, name)
            caught, wronged = doubted_shares(parts.library.snapshot(), covered)
            count = sum(covered.values())
            rows.append([name, f"{caught:.0%} of {len(covered) - count}", f"{wronged:.0%} of {count}"])
    print_table("Says that nothing matches", ["", "not covered", "covered"], rows)


def main() -> None:
    if sys.argv[1:]:
        score(Path(sys.argv[1]))
        return
    with_vectors, keywords_only = [], []
    for name, changes in LIBRARIES.items():
        with library(name, **changes) as parts:
            whole = parts.library.snapshot()
            small = [(part_of(whole, size), "part") for size in SMALL_SIZES if name == "listings"]
            for snapshot, labelled_as in [(whole, name), *small]:
                with_vectors += examples(snapshot, labelled_as, "MiniLM" if changes else "default")
                keywords_only += examples(replace(snapshot, vectors=None), labelled_as, "keywords only")
    with library("listings", paperbot_model=MINILM) as parts:
        with_vectors += examples(parts.library.snapshot(), "listings", "MiniLM")
    report(with_vectors)
    report(keywords_only)


if __name__ == "__main__":
    main()
