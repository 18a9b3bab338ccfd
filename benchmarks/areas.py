"""How well /area decides which papers belong to a topic, and what its map holds.

python -m benchmarks.areas [LIBRARY...]
"""

import argparse
from dataclasses import replace
from statistics import mean

import numpy as np

from benchmarks.area_labels import Labels, development_topics, f1, further_topics
from benchmarks.libraries import library
from benchmarks.tables import print_table
from bot.search.areas.area_map import library_areas
from bot.search.areas.membership import members
from bot.search.caching import SnapshotCache
from bot.search.snapshot import IndexSnapshot
from tests.harness.parts import SHARED


def without_vectors(snapshot: IndexSnapshot) -> IndexSnapshot:
    return replace(snapshot, embedder=None, vectors=None, neighbours=None, cache=SnapshotCache())


def mean_f1(snapshot: IndexSnapshot, labels: Labels) -> float:
    return mean(f1(members(snapshot, topic).tolist(), right) for topic, right in labels.items())


def map_figures(snapshot: IndexSnapshot) -> tuple[int, float, float]:
    """How many areas there are, the share of papers in any, and the share in the largest."""
    areas, size = library_areas(snapshot), len(snapshot.catalogue)
    covered = len(np.unique(np.concatenate([area.rows for area in areas])))
    return len(areas), covered / size, len(areas[0].rows) / size


def report_topics(snapshot: IndexSnapshot) -> None:
    sets = {"development": development_topics(snapshot, SHARED), "own": further_topics(snapshot)}
    rows = [
        [
            f"{name} ({len(labels)})",
            *(f"{mean_f1(each, labels):.2f}" for each in (snapshot, without_vectors(snapshot))),
        ]
        for name, labels in sets.items()
    ]
    print_table("Mean F1", ["topics", "paperbot", "without vectors"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("libraries", nargs="*", default=["listings", "scifact"])
    given = parser.parse_args()
    for name in given.libraries:
        with library(name) as parts:
            snapshot = parts.library.snapshot()
            if name == "listings":
                report_topics(snapshot)
            areas, covered, largest = map_figures(snapshot)
            print(f"\n{name}: {areas} areas hold {covered:.1%} of the papers, and the largest {largest:.1%}")
            print(", ".join(f"{area.name} {len(area.rows):,}" for area in library_areas(snapshot)))


if __name__ == "__main__":
    main()
