"""Finds the papers that are most like those on a reading list."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from bot.papers.record import Paper
from bot.search.preferences import Taste
from bot.search.similar_papers import similar_rows
from bot.search.snapshot import IndexSnapshot

# The search starts from this many of the latest saved papers, and its finds are weighed by this many.
_SEEDS = 10
_WEIGHED = 100


@dataclass(frozen=True)
class ReadNext:
    paper: Paper
    because_saved: Paper


def read_next(
    snapshot: IndexSnapshot, saved: Sequence[Paper], count: int, excluded_rows: Iterable[int] = ()
) -> list[ReadNext]:
    """The latest saved papers take turns, each with its neighbour that best suits the whole list."""
    seeds = saved[: min(count, _SEEDS)]
    neighbours = _ranked_neighbours(snapshot, saved, seeds, count, excluded_rows)
    seed_by_row: dict[int, Paper] = {}
    for rank in range(count):
        for seed, rows in zip(seeds, neighbours, strict=True):
            if rank < len(rows):
                seed_by_row.setdefault(rows[rank], seed)
    seed_by_id = {snapshot.catalogue.ids[row]: seed for row, seed in seed_by_row.items()}
    papers = snapshot.papers(list(seed_by_row)[:count])
    return [ReadNext(paper, seed_by_id[paper.id]) for paper in papers if paper.id in seed_by_id]


def _ranked_neighbours(
    snapshot: IndexSnapshot,
    saved: Sequence[Paper],
    seeds: Sequence[Paper],
    count: int,
    excluded_rows: Iterable[int],
) -> list[list[int]]:
    """Each seed's, by the sum of two ranks: likeness to the seed, and appeal to whoever saved the list."""
    saved_rows = snapshot.catalogue.rows_of(paper.id for paper in saved)
    allowed = np.ones(len(snapshot.catalogue), dtype=bool)
    allowed[saved_rows] = False
    allowed[list(excluded_rows)] = False
    neighbours = [similar_rows(snapshot, seed, count, allowed) for seed in seeds]

    appeal = np.zeros(len(snapshot.catalogue), dtype=np.float32)
    if len(saved_rows):
        candidates = np.concatenate(neighbours)
        taste = Taste(snapshot, dict.fromkeys(saved_rows[:_WEIGHED].tolist(), 1.0))
        appeal[candidates] = taste.appeal(candidates)

    ranked = []
    for rows in neighbours:
        likeness_ranks = np.arange(len(rows))
        appeal_ranks = np.argsort(np.argsort(-appeal[rows], kind="stable"))
        order = np.argsort(likeness_ranks + appeal_ranks, kind="stable")
        ranked.append(rows[order].tolist())
    return ranked
