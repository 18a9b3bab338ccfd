"""Gives each cluster of records its paper id, keeping every earlier id with the paper that it named."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from sqlalchemy import Row
from sqlmodel import Session

from bot.ingest.retired_ids import Claim, Retired, choose_heirs
from bot.papers.identity import KeyedRecord
from bot.store.papers import current_ids


@dataclass
class NamedCluster:
    entries: list[KeyedRecord]
    # The stored rows of these records, and of those that they replace.
    rows: list[Row[Any]]
    own_ids: dict[str, str] = field(default_factory=dict)
    id: str = ""


def name_clusters(
    session: Session,
    clusters: list[NamedCluster],
    retired: Sequence[Retired],
    claims: Sequence[Claim],
    ages: dict[str, int],
) -> dict[str, str]:
    """Fills in the ids, and returns what each id means now. `ages` has the stored papers' first revisions."""
    owners: dict[str, NamedCluster] = {}
    for named in clusters:
        for row in named.rows:
            owners.setdefault(row.own_id, named)
    former_ids = [{row.paper_id for row in named.rows} for named in clusters]
    heirs = choose_heirs([named.entries for named in clusters], former_ids, retired, claims)
    owners = {retired_id: clusters[index] for retired_id, index in heirs.items()} | owners
    _give_own_ids(session, clusters, owners)

    # The oldest paper's id lives on.
    ages = {each.paper_id: 0 for each in retired} | ages
    held = {own for named in clusters for own in named.own_ids.values()}
    for paper_id in sorted(owners, key=lambda own: (own not in ages, ages.get(own, 0), own not in held, own)):
        owners[paper_id].id = owners[paper_id].id or paper_id
    # An id whose paper is gone must not follow the id that it was merged into.
    waiting = {each.id: each.id if each.paper_id in owners else each.paper_id for each in retired}
    return waiting | {own: named.id for own, named in owners.items()}


def _give_own_ids(session: Session, clusters: list[NamedCluster], owners: dict[str, NamedCluster]) -> None:
    stored = {row.id: row.own_id for named in clusters for row in named.rows}
    proposed = {e.id: e.propose_id() for named in clusters for e in named.entries if e.id not in stored}
    taken = current_ids(session, list(proposed.values()))
    # Shared by records that propose one id, so that none tries the same numbers again.
    attempts: dict[str, count[int]] = {}
    for named in clusters:
        for entry in named.entries:
            own = wanted = stored.get(entry.id) or proposed[entry.id]
            is_free = own not in taken
            while not (owners[own] is named if own in owners else is_free):
                own = entry.propose_id(next(attempts.setdefault(wanted, count(1))))
                is_free = not current_ids(session, [own])
            owners[own] = named
            named.own_ids[entry.id] = own
