"""An id outlives its record. It stays with the paper that the record described, or waits for it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Row
from sqlmodel import Session

from bot.papers.clustering import CROWD
from bot.papers.identity import KeyedRecord
from bot.papers.record import Record
from bot.papers.record_matching import disagree, is_better_version, is_retitled, likeness, resemblance
from bot.store.retired import has_retired, retired_filed_under, retired_where, undescribed_ids
from bot.store.tables.library import PaperAlias, RetiredId


@dataclass(frozen=True)
class Retired:
    id: str
    # What it named. None if that was not kept, as before schema 0007.
    named: KeyedRecord | None
    # The paper that it means now, which may be gone.
    paper_id: str


@dataclass(frozen=True)
class Claim:
    """A record that may be what a retired id named."""

    entry_id: str
    retired: Retired


def retired_of(session: Session, paper_ids: Iterable[str]) -> list[Retired]:
    return [_retired(row) for row in retired_where(session, PaperAlias.paper_id, paper_ids)]


def _retired(row: Row[Any]) -> Retired:
    return Retired(row.id, row.data and KeyedRecord(row.id, Record.from_json(row.data)), row.paper_id)


def find_claims(session: Session, entries: Sequence[KeyedRecord]) -> list[Claim]:
    if not has_retired(session):
        return []
    filed = retired_filed_under(session, {key for entry in entries for key in entry.unique_keys})
    undescribed = undescribed_ids(session)
    sought = {}
    for entry in entries:
        ids = {entry.propose_id()}.union(
            *(filed[key] for key in entry.unique_keys if len(filed[key]) <= CROWD)
        )
        # An id is a digest of its record, so one without a description can still be recognised.
        sought[entry.id] = ids | (undescribed.intersection(entry.earlier_ids()) if undescribed else set())
    rows = retired_where(session, RetiredId.id, set().union(*sought.values()))
    found = {row.id: _retired(row) for row in rows}
    return [
        Claim(entry.id, retired)
        for entry in entries
        for retired in (found[each] for each in sorted(sought[entry.id] & found.keys()))
        if retired.named is None or likeness(retired.named, entry) or is_better_version(retired.named, entry)
    ]


def choose_heirs(
    clusters: Sequence[Sequence[KeyedRecord]],
    former_ids: Sequence[set[str]],
    retired: Iterable[Retired],
    claims: Sequence[Claim],
) -> dict[str, int]:
    """Each retired id's cluster, by its index. An id whose paper is in none is left out."""
    index_of = {entry.id: index for index, entries in enumerate(clusters) for entry in entries}
    successors, claimants = defaultdict(set), defaultdict(set)
    for index, paper_ids in enumerate(former_ids):
        for paper_id in paper_ids:
            successors[paper_id].add(index)
    for index, claimed in _standing(clusters, former_ids, claims, index_of):
        claimants[claimed.id].add(index)
    # The other ids of a removed paper come back with the one that is claimed.
    returning: dict[str, set[int]] = defaultdict(set)
    for claim in claims:
        if claim.retired.paper_id not in successors:
            returning[claim.retired.paper_id] |= claimants[claim.retired.id]
    heirs = {}
    for each in retired:
        holders = successors.get(each.paper_id, set())
        merits = [
            (merit, index)
            for index in holders | claimants[each.id] | returning[each.paper_id]
            if (merit := _merit(each, clusters[index], index in holders, index in claimants[each.id]))
        ]
        if merits:
            heirs[each.id] = max(merits)[1]
    return heirs


def _standing(
    clusters: Sequence[Sequence[KeyedRecord]],
    former_ids: Sequence[set[str]],
    claims: Sequence[Claim],
    index_of: dict[str, int],
) -> list[tuple[int, Retired]]:
    """A record whose year or identifier conflicts may be a corrected one, unless it has an id of its own."""
    placed = [(index_of[claim.entry_id], claim.retired) for claim in claims if claim.entry_id in index_of]
    is_firm = [
        retired.named is None or any(likeness(retired.named, entry) for entry in clusters[index])
        for index, retired in placed
    ]
    settled = {index for (index, _), firm in zip(placed, is_firm, strict=True) if firm}
    return [
        (index, retired)
        for (index, retired), firm in zip(placed, is_firm, strict=True)
        if firm or not (index in settled or former_ids[index])
    ]


def _merit(
    retired: Retired, entries: Sequence[KeyedRecord], is_holder: bool, is_claimant: bool
) -> tuple[float, ...]:
    """Empty for another paper. An id moves only from a paper that is unlike what it named."""
    named = retired.named
    if named is None:
        is_exact = any(entry.propose_id() == retired.id for entry in entries)
        is_recognised = is_claimant or any(retired.id in entry.earlier_ids() for entry in entries[:CROWD])
        return is_recognised, is_holder, is_exact
    entries = entries[:CROWD]
    is_alike = any(likeness(named, entry) or is_better_version(named, entry) for entry in entries)
    if not is_alike and all(disagree(named, entry) and not is_retitled(named, entry) for entry in entries):
        return ()
    return is_alike, is_holder, max(resemblance(named, entry) for entry in entries)
