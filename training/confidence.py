"""Fits the models of bot.search.confidence, and reports them on queries that they were not fitted to.

Real and written queries are fitted together, at five sizes of library.
"""

import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

import numpy as np

from benchmarks.baselines import MINILM
from benchmarks.confidence import LIBRARIES
from benchmarks.labels import COVERAGE, DEVELOPMENT, FINDING_KINDS, OWN, REAL, read_coverage, read_labels
from benchmarks.libraries import library
from benchmarks.tables import print_table
from bot.intents.understanding import search_query
from bot.models.logistic import LogisticModel
from bot.search.caching import SnapshotCache
from bot.search.confidence import AUTHOR_BONUS, ConfidenceModel, plain_verdict, signals
from bot.search.expansion import expand_query
from bot.search.index.catalogue import build_catalogue
from bot.search.index.vectors import Vectors
from bot.search.ranking import RERANK_DEPTH, rank
from bot.search.snapshot import IndexSnapshot
from tests.harness.parts import search
from training.logistic import FOLDS, argument_parser, as_columns, fit_logistic, require_output, write_weights

# The name under which a random sample of the listings is labelled.
SAMPLE = "sample"
SAMPLE_SIZES = (300, 40)
# Topics and needs in a few words. Without them the model learns that short queries have no answer.
SHORT_KINDS = ("need", "area")
# At each size, the threshold doubts this share of the queries for a known paper. In a large library more of
# them find a wrong paper first.
DOUBTED = {40: 0.03, 300: 0.03, 1540: 0.03, 8694: 0.07, 96432: 0.07}
REAL_WEIGHT = 3
USUAL_GROUP_SIZE = 60
CERTAIN = 99


class Group(StrEnum):
    REAL_UNCOVERED = "real, no"
    WRITTEN_UNCOVERED = "written, no"
    NO_PAPER = "none"
    REAL_COVERED = "real, yes"
    WRITTEN_COVERED = "written, yes"
    SHORT = "short"
    KNOWN_PAPER = "a known paper"


@dataclass(frozen=True)
class Example:
    embedder: str
    library_size: int
    fold: int
    group: Group
    # What a rule decided, if one did. The model is then not asked.
    verdict: bool | None = None
    signals: dict[str, float] = field(default_factory=dict)
    bonus: float = 0

    @property
    def setting(self) -> str:
        return f"{self.embedder}, {self.library_size:,} papers"

    @property
    def answerable(self) -> bool:
        return self.group not in (Group.REAL_UNCOVERED, Group.WRITTEN_UNCOVERED, Group.NO_PAPER)


def sample_of(snapshot: IndexSnapshot, size: int) -> IndexSnapshot:
    rows = np.sort(np.random.default_rng(0).permutation(len(snapshot.catalogue))[:size])
    hashes = [snapshot.catalogue.text_hashes[row] for row in rows]
    vectors = snapshot.vectors
    if vectors:
        vectors = Vectors(vectors.model, vectors.matrix[rows], vectors.present[rows])
    catalogue = build_catalogue(zip(snapshot.papers(rows), hashes, strict=True))
    return replace(snapshot, catalogue=catalogue, vectors=vectors, neighbours=None, cache=SnapshotCache())


def labelled_queries(snapshot: IndexSnapshot, library_name: str) -> Iterator[tuple[str, Group]]:
    papers = snapshot.papers(range(len(snapshot.catalogue)))
    for label in read_labels(DEVELOPMENT, papers) + read_labels(OWN, papers):
        if label.kind == "none" and library_name in ("listings", SAMPLE):
            yield label.query, Group.NO_PAPER
        elif label.relevant and label.kind in SHORT_KINDS:
            yield label.query, Group.SHORT
        elif label.relevant and label.kind in FINDING_KINDS:
            yield label.query, Group.KNOWN_PAPER

    labelled_library = "listings" if library_name == SAMPLE else library_name
    for path, covered_group, uncovered_group in (
        (REAL, Group.REAL_COVERED, Group.REAL_UNCOVERED),
        (COVERAGE, Group.WRITTEN_COVERED, Group.WRITTEN_UNCOVERED),
    ):
        for query, is_covered in read_coverage(path, labelled_library).items():
            if not is_covered:
                yield query, uncovered_group
            # A sample may lack the papers by which the listings cover a query.
            elif library_name != SAMPLE:
                yield query, covered_group


def examples_of(snapshot: IndexSnapshot, library_name: str, embedder: str) -> Iterator[Example]:
    catalogue = snapshot.catalogue
    for text, group in labelled_queries(snapshot, library_name):
        example = Example(embedder, len(catalogue), zlib.crc32(text.encode()) % FOLDS, group)
        query = search_query(text, snapshot)
        expanded = expand_query(query.topic, catalogue)
        ranking = None
        if expanded.subject:
            ranking = rank(snapshot, expanded, query.filters.mask(catalogue), RERANK_DEPTH)
        if ranking is None or not len(ranking.rows):
            yield replace(example, verdict=search(snapshot, text, 1).confident)
            continue
        if expanded.authors or query.filters.authors:
            example = replace(example, bonus=AUTHOR_BONUS)
        best_paper = snapshot.papers(ranking.rows[:1])[0]
        verdict = plain_verdict(snapshot, query, expanded, ranking, best_paper)
        if verdict is None:
            yield replace(example, signals=signals(snapshot, query, expanded, ranking))
        else:
            yield replace(example, verdict=verdict)


def fit(examples: list[Example]) -> ConfidenceModel:
    cases = [example for example in examples if example.verdict is None and not example.bonus]
    columns = as_columns([case.signals for case in cases], list(cases[0].signals))
    logistic = fit_logistic(
        columns,
        [case.answerable for case in cases],
        case_weights=_case_weights(cases),
        scales=[column.std() for column in columns.values()],
        C=0.3,
    )
    return ConfidenceModel(logistic, _thresholds(examples, logistic))


def _case_weights(cases: list[Example]) -> list[float]:
    """So that no group of any library outweighs the others by its size alone."""
    group_sizes = Counter((case.setting, case.group) for case in cases)
    weights = []
    for case in cases:
        weight = min(1, (USUAL_GROUP_SIZE / group_sizes[case.setting, case.group]) ** 0.5)
        if case.group in (Group.REAL_COVERED, Group.REAL_UNCOVERED):
            weight *= REAL_WEIGHT
        weights.append(weight)
    return weights


def _thresholds(examples: list[Example], logistic: LogisticModel) -> dict[int, float]:
    without_threshold = ConfidenceModel(logistic, {1: 0})
    thresholds = {}
    for size, doubted_share in DOUBTED.items():
        known = [e for e in examples if e.library_size == size and e.group is Group.KNOWN_PAPER]
        if not known:
            continue
        # The listings are there with two embedders. The default one comes first, and sets the threshold.
        logits = [logit(e, without_threshold) for e in known if e.embedder == known[0].embedder]
        thresholds[size] = round(float(np.quantile(logits, doubted_share)), 2)
    return thresholds


def logit(example: Example, model: ConfidenceModel) -> float:
    if example.verdict is None:
        return example.bonus + model.logit(example.signals, example.library_size)
    if example.verdict:
        return CERTAIN
    return -CERTAIN


def cross_validate(examples: list[Example]) -> None:
    models = []
    for fold in range(FOLDS):
        models.append(fit([example for example in examples if example.fold != fold]))
    doubts: dict[str, dict[Group, list[bool]]] = {}
    for example in examples:
        by_group = doubts.setdefault(example.setting, {})
        by_group.setdefault(example.group, []).append(logit(example, models[example.fold]) <= 0)
    rows = []
    for setting, by_group in doubts.items():
        rows.append([setting, *(_share(by_group.get(group)) for group in Group)])
    print_table("Says that nothing matches, cross-validated", ["", *Group], rows)


def _share(outcomes: list[bool] | None) -> str:
    if not outcomes:
        return ""
    return f"{np.mean(outcomes):.0%} of {len(outcomes)}"


def gather_examples(library_names: list[str]) -> dict[str, list[Example]]:
    with_vectors: list[Example] = []
    keywords_only: list[Example] = []
    for name in library_names:
        embedder = "MiniLM" if LIBRARIES[name] else "default"
        with library(name, **LIBRARIES[name]) as parts:
            whole = parts.library.snapshot()
            snapshots = [(whole, name)]
            if name == "listings":
                snapshots += [(sample_of(whole, size), SAMPLE) for size in SAMPLE_SIZES]
            for snapshot, labelled_as in snapshots:
                with_vectors += examples_of(snapshot, labelled_as, embedder)
                keywords_only += examples_of(replace(snapshot, vectors=None), labelled_as, "keywords only")
    # MiniLM embeds the corpora. A small library by it too keeps the embedder apart from the size.
    if "corpora" in library_names:
        with library("listings", paperbot_model=MINILM) as parts:
            with_vectors += examples_of(parts.library.snapshot(), "listings", "MiniLM")
    return {"with_vectors": with_vectors, "keywords_only": keywords_only}


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--libraries", nargs="+", choices=LIBRARIES, default=list(LIBRARIES))
    arguments = parser.parse_args()
    if set(arguments.libraries) != set(LIBRARIES):
        require_output(parser, arguments)
    weights: dict[str, Any] = {}
    for name, examples in gather_examples(arguments.libraries).items():
        cross_validate(examples)
        model = fit(examples)
        weights[name] = model.logistic.weights
        weights[f"{name}_thresholds"] = model.thresholds
    write_weights(arguments.output, "confidence", weights)


if __name__ == "__main__":
    main()
