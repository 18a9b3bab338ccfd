"""Stored paper ids may since have been merged into others, or removed."""

from collections.abc import Iterable

from bot.search.snapshot import IndexSnapshot
from bot.store.merged_ids import all_names
from bot.store.papers import current_ids


def rows_now(snapshot: IndexSnapshot, ids: Iterable[str]) -> dict[str, int]:
    """Each id's row in the catalogue. Papers that are gone, or are someone else's, are left out."""
    rows = {}
    unknown = []
    for paper_id in ids:
        rows[paper_id] = snapshot.catalogue.row_of(snapshot.added_aliases.get(paper_id, paper_id))
        if rows[paper_id] is None:
            unknown.append(paper_id)
    if unknown:
        with snapshot.database.read() as session:
            for old_id, current_id in current_ids(session, unknown).items():
                rows[old_id] = snapshot.catalogue.row_of(current_id)
    return {paper_id: row for paper_id, row in rows.items() if row is not None}


def names_of(snapshot: IndexSnapshot, *ids: str) -> dict[str, str]:
    """Every id that these papers have had, with the current one. A paper that is gone keeps its id."""
    current = {paper_id: snapshot.added_aliases.get(paper_id, paper_id) for paper_id in ids}
    with snapshot.database.read() as session:
        names = current | all_names(session, list(current.values()))
    papers = set(names.values())
    for paper_id in papers.intersection(snapshot.added):
        names[paper_id] = paper_id
    for alias, paper_id in snapshot.added_aliases.items():
        if paper_id in papers:
            names[alias] = paper_id
    return names
