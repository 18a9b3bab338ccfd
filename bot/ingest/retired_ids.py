"""An id outlives its record. It stays with the paper that the record described, or waits for it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Row
from sqlmodel import Session

from bot.papers.clustering import CROWD
from bot.papers.identity import KeyedRecord
from bot.papers.record import Record
from bot.papers.record_matching import disagree, is_better_version, is_retitled, likeness, resemblance
from bot.store.retired_ids import has_retired, retired_ids_by_key, retired_where, undescribed_ids
from bot.store.tables.library import PaperAlias, RetiredId


@dataclass(frozen=True)
class Retired:
    id: str
    # What it named. None if that was not kept, as before schema 0007.
    record: KeyedRecord | None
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
    record = None
    if row.data:
        record = KeyedRecord(row.id, Record.from_json(row.data))
    return Retired(row.id, record, row.paper_id)


def find_claims(session: Session, entries: Sequence[KeyedRecord]) -> list[Claim]:
    if not has_retired(session):
        return []
    keys: set[str] = set()
    for entry in entries:
        keys.update(entry.unique_keys)
    ids_by_key = retired_ids_by_key(session, keys)
    undescribed = undescribed_ids(session)
    candidate_ids = {entry.id: _candidate_ids(entry, ids_by_key, undescribed) for entry in entries}
    rows = retired_where(session, RetiredId.id, set().union(*candidate_ids.values()))
    found = {row.id: _retired(row) for row in rows}
    claims = []
    for entry in entries:
        for retired_id in sorted(candidate_ids[entry.id] & found.keys()):
            retired = found[retired_id]
            if retired.record is None or _is_alike(retired.record, entry):
                claims.append(Claim(entry.id, retired))
    return claims


def _candidate_ids(entry: KeyedRecord, ids_by_key: Mapping[str, set[str]], undescribed: set[str]) -> set[str]:
    ids = {entry.propose_id()}
    for key in entry.unique_keys:
        if len(ids_by_key[key]) <= CROWD:
            ids |= ids_by_key[key]
    if undescribed:
        # An id is a digest of its record, so one without a description can still be recognised.
        ids |= undescribed.intersection(entry.earlier_ids())
    return ids


def _is_alike(retired_record: KeyedRecord, entry: KeyedRecord) -> bool:
    return bool(likeness(retired_record, entry)) or is_better_version(retired_record, entry)


def choose_heirs(
    clusters: Sequence[Sequence[KeyedRecord]],
    former_ids: Sequence[set[str]],
    retired: Iterable[Retired],
    claims: Sequence[Claim],
) -> dict[str, int]:
    """Each retired id's cluster, by its index. An id whose paper is in none is left out."""
    successors = defaultdict(set)
    claimants = defaultdict(set)
    for index, paper_ids in enumerate(former_ids):
        for paper_id in paper_ids:
            successors[paper_id].add(index)
    for index, claimed in _valid_claims(clusters, former_ids, claims):
        claimants[claimed.id].add(index)
    # The other ids of a removed paper come back with the one that is claimed.
    returning: dict[str, set[int]] = defaultdict(set)
    for claim in claims:
        if claim.retired.paper_id not in successors:
            returning[claim.retired.paper_id] |= claimants[claim.retired.id]
    heirs = {}
    for retired_id in retired:
        holders = successors.get(retired_id.paper_id, set())
        its_claimants = claimants[retired_id.id]
        scores = {}
        for index in holders | its_claimants | returning[retired_id.paper_id]:
            score = _heir_score(retired_id, clusters[index], index in holders, index in its_claimants)
            if score is not None:
                scores[index] = score
        if scores:
            heirs[retired_id.id] = max(scores, key=lambda index: (scores[index], index))
    return heirs


def _valid_claims(
    clusters: Sequence[Sequence[KeyedRecord]], former_ids: Sequence[set[str]], claims: Sequence[Claim]
) -> list[tuple[int, Retired]]:
    """A record whose year or identifier conflicts may be a corrected one, unless it has an id of its own."""
    index_of = {}
    for index, entries in enumerate(clusters):
        for entry in entries:
            index_of[entry.id] = index
    valid = []
    doubtful = []
    for claim in claims:
        if claim.entry_id not in index_of:
            continue
        index = index_of[claim.entry_id]
        record = claim.retired.record
        if record is None or any(likeness(record, entry) for entry in clusters[index]):
            valid.append((index, claim.retired))
        else:
            doubtful.append((index, claim.retired))
    with_valid_claim = {index for index, _ in valid}
    for index, retired in doubtful:
        if index not in with_valid_claim and not former_ids[index]:
            valid.append((index, retired))
    return valid


def _heir_score(
    retired: Retired, entries: Sequence[KeyedRecord], is_holder: bool, is_claimant: bool
) -> tuple[float, ...] | None:
    """None for another paper. An id moves only from a paper that is unlike what it named."""
    record = retired.record
    if record is None:
        is_exact = any(entry.propose_id() == retired.id for entry in entries)
        is_recognised = is_claimant or any(retired.id in entry.earlier_ids() for entry in entries[:CROWD])
        return is_recognised, is_holder, is_exact
    entries = entries[:CROWD]
    is_alike = any(_is_alike(record, entry) for entry in entries)
    if not is_alike and all(disagree(record, entry) and not is_retitled(record, entry) for entry in entries):
        return None
    return is_alike, is_holder, max(resemblance(record, entry) for entry in entries)
