"""How often a search says that nothing matches, for queries that the library covers and for others.

python -m benchmarks.confidence QUERIES

The queries are in the form of coverage.jsonl.
"""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.baselines import MINILM
from benchmarks.labels import read_coverage
from benchmarks.libraries import library
from benchmarks.tables import print_table
from bot.search.snapshot import IndexSnapshot
from tests.harness.parts import search

# Each with its settings. MiniLM embeds the corpora in a third of the time, and the signals keep their scale.
LIBRARIES = {"listings": {}, "lab": {}, "corpora": {"paperbot_model": MINILM}}


def doubted_shares(snapshot: IndexSnapshot, covered: dict[str, bool]) -> tuple[float, float]:
    """Of the queries that the library doesn't cover, and of those that it does."""
    doubts = np.array([not search(snapshot, query, 1).confident for query in covered])
    is_covered = np.array(list(covered.values()))
    return doubts[~is_covered].mean(), doubts[is_covered].mean()


def score(path: Path, libraries: list[str]) -> None:
    rows = []
    for name in libraries:
        with library(name, **LIBRARIES[name]) as parts:
            covered = read_coverage(path, name)
            caught, wronged = doubted_shares(parts.library.snapshot(), covered)
            count = sum(covered.values())
            rows.append([name, f"{caught:.0%} of {len(covered) - count}", f"{wronged:.0%} of {count}"])
    print_table("Says that nothing matches", ["", "not covered", "covered"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("queries", type=Path)
    parser.add_argument("--libraries", nargs="+", choices=LIBRARIES, default=list(LIBRARIES))
    arguments = parser.parse_args()
    score(arguments.queries, arguments.libraries)


if __name__ == "__main__":
    main()
