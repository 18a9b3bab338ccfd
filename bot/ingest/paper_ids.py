"""Gives each cluster of records its paper id, keeping every earlier id with the paper that it named."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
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
    # By record id, the id that the record would give a paper of its own.
    own_ids: dict[str, str] = field(default_factory=dict)
    id: str = ""


def name_clusters(
    session: Session,
    clusters: list[NamedCluster],
    retired: Sequence[Retired],
    claims: Sequence[Claim],
    first_revisions: dict[str, int],
) -> dict[str, str]:
    """Fills in the clusters' ids, and returns the paper id that each id means now."""
    owners = _owners_of_earlier_ids(clusters, retired, claims)
    _give_own_ids(session, clusters, owners)
    first_revisions = {retired_id.paper_id: 0 for retired_id in retired} | first_revisions
    _give_oldest_ids(clusters, owners, first_revisions)

    aliases = {}
    for retired_id in retired:
        if retired_id.paper_id in owners:
            # An id whose paper is gone must not follow the id that it was merged into.
            aliases[retired_id.id] = retired_id.id
        else:
            aliases[retired_id.id] = retired_id.paper_id
    for alias, cluster in owners.items():
        aliases[alias] = cluster.id
    return aliases


def own_ids_of(clusters: list[NamedCluster]) -> set[str]:
    own_ids: set[str] = set()
    for cluster in clusters:
        own_ids.update(cluster.own_ids.values())
    return own_ids


def _owners_of_earlier_ids(
    clusters: list[NamedCluster], retired: Sequence[Retired], claims: Sequence[Claim]
) -> dict[str, NamedCluster]:
    owners: dict[str, NamedCluster] = {}
    former_ids = []
    for cluster in clusters:
        former_ids.append({row.paper_id for row in cluster.rows})
        for row in cluster.rows:
            owners.setdefault(row.own_id, cluster)
    heirs = choose_heirs([cluster.entries for cluster in clusters], former_ids, retired, claims)
    for retired_id, index in heirs.items():
        owners.setdefault(retired_id, clusters[index])
    return owners


def _give_own_ids(session: Session, clusters: list[NamedCluster], owners: dict[str, NamedCluster]) -> None:
    """Gives each record an id that no other paper has or had, and enters it in `owners`."""
    stored = {}
    for cluster in clusters:
        for row in cluster.rows:
            stored[row.id] = row.own_id
    proposed = {}
    for cluster in clusters:
        for entry in cluster.entries:
            if entry.id not in stored:
                proposed[entry.id] = entry.propose_id()
    taken = current_ids(session, list(proposed.values()))
    # Shared by records that propose one id, so that none tries the same numbers again.
    attempts: Counter[str] = Counter()
    for cluster in clusters:
        for entry in cluster.entries:
            first_choice = stored.get(entry.id) or proposed[entry.id]
            own_id = first_choice
            is_taken = own_id in taken
            while not _may_use(cluster, owners.get(own_id), is_taken):
                attempts[first_choice] += 1
                own_id = entry.propose_id(attempts[first_choice])
                is_taken = bool(current_ids(session, [own_id]))
            owners[own_id] = cluster
            cluster.own_ids[entry.id] = own_id


def _may_use(cluster: NamedCluster, owner: NamedCluster | None, is_taken: bool) -> bool:
    if owner is None:
        return not is_taken
    return owner is cluster


def _give_oldest_ids(
    clusters: list[NamedCluster], owners: dict[str, NamedCluster], first_revisions: dict[str, int]
) -> None:
    """Of the ids that a cluster owns, the oldest paper's lives on."""
    own_ids = own_ids_of(clusters)

    def oldest_first(paper_id: str) -> tuple[bool, int, bool, str]:
        is_new = paper_id not in first_revisions
        is_retired = paper_id not in own_ids
        return is_new, first_revisions.get(paper_id, 0), is_retired, paper_id

    for paper_id in sorted(owners, key=oldest_first):
        cluster = owners[paper_id]
        if not cluster.id:
            cluster.id = paper_id
