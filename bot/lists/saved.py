"""A person's reading list, and what to read next."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import zip_longest

import numpy as np
from sqlmodel import Session

from bot.errors import PaperbotError
from bot.papers.record import Paper
from bot.search.aliases import names_of
from bot.search.library import Papers
from bot.search.preferences import Taste
from bot.search.similar_papers import similar_rows
from bot.search.snapshot import IndexSnapshot
from bot.store.channels import add_if_new
from bot.store.personal_data import delete_saved, saved_by
from bot.store.scope import Channel, Person
from bot.store.tables.posts_and_lists import SavedPaper

MOST_SAVED = 2000

# Recommendations start from this many of the latest saved papers, and weigh them by this many.
_SEEDS = 10
_WEIGHED = 100


@dataclass(frozen=True)
class Saved:
    id: str
    label: str
    # None if it has left the library.
    paper: Paper | None


@dataclass(frozen=True)
class Recommendation:
    paper: Paper
    because: Paper


def reading_list(session: Session, library: Papers, person: Person) -> list[Saved]:
    """Newest first. Papers that became one are listed once."""
    rows = saved_by(session, person)
    papers = library.papers([row.paper_id for row in rows])
    entries = (
        Saved(paper.id, paper.label, paper)
        if (paper := papers.get(row.paper_id))
        else Saved(row.paper_id, row.label, None)
        for row in rows
    )
    return list({entry.id: entry for entry in entries}.values())


def save(
    session: Session, snapshot: IndexSnapshot, person: Person, where: Channel, paper: Paper, now: datetime
) -> bool:
    """False if it was saved already."""
    saved = [row.paper_id for row in saved_by(session, person)]
    if names_of(snapshot, paper.id).keys() & saved:
        return False
    if len(saved) >= MOST_SAVED:
        raise PaperbotError(f"Your list holds {MOST_SAVED:,} papers, which is all it can. Remove some first.")
    row = SavedPaper(
        platform=person.platform,
        workspace=person.workspace,
        person=person.id,
        paper_id=paper.id,
        label=paper.label,
        saved_at=now,
        from_workspace=where.workspace,
        from_channel=where.id,
    )
    return add_if_new(session, row)


def unsave(session: Session, snapshot: IndexSnapshot, person: Person, paper_id: str) -> str | None:
    """The label of the paper, or None if it was not on the list."""
    labels = {row.paper_id: row.label for row in saved_by(session, person)}
    names = [name for name in names_of(snapshot, paper_id) if name in labels]
    delete_saved(session, person, names)
    return labels[names[0]] if names else None


def recommend(snapshot: IndexSnapshot, saved: Sequence[Paper], count: int) -> list[Recommendation]:
    """The latest saved papers take turns, each with its neighbour that best suits the whole list."""
    own = snapshot.catalogue.rows_of(paper.id for paper in saved)
    unsaved = np.ones(len(snapshot.catalogue), dtype=bool)
    unsaved[own] = False
    near = [(seed, similar_rows(snapshot, seed, count, unsaved)) for seed in saved[: min(count, _SEEDS)]]
    appeal = np.zeros(len(snapshot.catalogue), dtype=np.float32)
    if len(own):
        offered = np.concatenate([rows for _, rows in near])
        appeal[offered] = Taste(snapshot, dict.fromkeys(own[:_WEIGHED].tolist(), 1.0)).appeal(offered)
    offers = []
    for seed, rows in near:
        ranks = np.arange(len(rows)) + np.argsort(np.argsort(-appeal[rows], kind="stable"))
        offers.append([(int(row), seed) for row in rows[np.argsort(ranks, kind="stable")]])
    because: dict[int, Paper] = {}
    for turn in zip_longest(*offers):
        for row, seed in filter(None, turn):
            because.setdefault(row, seed)
    by_id = {snapshot.catalogue.ids[row]: seed for row, seed in because.items()}
    return [Recommendation(p, by_id[p.id]) for p in snapshot.papers(list(because)[:count]) if p.id in by_id]
