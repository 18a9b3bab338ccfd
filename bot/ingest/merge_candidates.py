"""Finds the stored records that a change can affect, so that merging stays linear in what is loaded."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from sqlalchemy import Row
from sqlmodel import Session

from bot.papers.cleaning import clean
from bot.papers.clustering import CORRECTED, CROWD, cluster
from bot.papers.identity import KeyedRecord
from bot.papers.record import Record
from bot.papers.record_matching import is_correction, likeness
from bot.store.records import record_ids_by_key, rows_where
from bot.store.tables.library import RecordRow

# One initial and surname stand for many people.
_AUTHOR_CROWD = 300


class MergeCandidates:
    """New records, and every stored one that is linked to them or shares a paper with one that is."""

    def __init__(
        self,
        session: Session,
        incoming: Iterable[KeyedRecord],
        stored_ids: Iterable[str],
        outdates: Callable[[str, Row[Any]], bool],
    ) -> None:
        self._session = session
        self._outdates = outdates
        self.entries = {entry.id: entry for entry in incoming}
        self._incoming_keys: dict[str, set[str]] = defaultdict(set)
        for entry in self.entries.values():
            for key in entry.keys:
                self._incoming_keys[key].add(entry.id)
        self._links: dict[tuple[str, str], float] = {}
        self.rows: dict[str, Row[Any]] = {}
        self.members: set[str] = set()
        members = set(self.entries)
        members |= self._remember(rows_where(session, RecordRow, RecordRow.id, stored_ids))
        self._grow(members)

    def include_papers(self, paper_ids: Iterable[str]) -> None:
        self._grow(self._records_of(paper_ids) - self.members)

    def stored_members(self) -> dict[str, Row[Any]]:
        return {member: self.rows[member] for member in self.members if member in self.rows}

    def clusters(self, without: set[str]) -> list[list[KeyedRecord]]:
        links = []
        for (first, second), strength in self._links.items():
            if strength and first not in without and second not in without:
                links.append((strength, first, second))
        entries = [self.entries[member] for member in sorted(self.members - without)]
        return cluster(entries, links)

    def _grow(self, frontier: set[str]) -> None:
        while frontier:
            self.members |= frontier
            papers = {self.rows[member].paper_id for member in frontier if member in self.rows}
            frontier = (self._linked_to(frontier) | self._records_of(papers)) - self.members

    def _remember(self, rows: list[Row[Any]]) -> set[str]:
        for row in rows:
            self.rows[row.id] = row
            if row.id not in self.entries:
                self.entries[row.id] = KeyedRecord(row.id, clean(Record.from_json(row.data)))
        return {row.id for row in rows}

    def _records_of(self, paper_ids: Iterable[str]) -> set[str]:
        return self._remember(rows_where(self._session, RecordRow, RecordRow.paper_id, paper_ids))

    def _records_by_key(self, keys: set[str]) -> dict[str, set[str]]:
        stored = record_ids_by_key(self._session, keys)
        records_by_key = {}
        for key in keys:
            records = stored[key] | self._incoming_keys.get(key, set())
            if key.startswith("twin:"):
                # They are all alike, so the first of all and the first stored one stand for the rest.
                records = {min(group) for group in (records, stored[key]) if group}
            elif _is_too_common(key, len(records)):
                records = set()
            records_by_key[key] = records
        return records_by_key

    def _linked_to(self, frontier: set[str]) -> set[str]:
        keys_by_member = {member: self.entries[member].sought_keys for member in frontier}
        records_by_key = self._records_by_key(set().union(*keys_by_member.values()))
        unread = set().union(*records_by_key.values()) - self.entries.keys()
        self._remember(rows_where(self._session, RecordRow, RecordRow.id, unread))
        linked = set()
        for member, keys in keys_by_member.items():
            entry = self.entries[member]
            others: set[str] = set()
            for key in keys:
                others |= records_by_key[key]
            for other in others - {member}:
                pair = (min(member, other), max(member, other))
                if pair not in self._links:
                    self._links[pair] = self._link_strength(*pair)
                # Another paper with the same identifier casts doubt on it.
                if self._links[pair] or entry.identifiers.items() & self.entries[other].identifiers.items():
                    linked.add(other)
        return linked

    def _link_strength(self, first: str, second: str) -> float:
        one = self.entries[first]
        other = self.entries[second]
        is_replacement = self._replaces(first, second) or self._replaces(second, first)
        if is_replacement and is_correction(one, other):
            return CORRECTED
        return likeness(one, other)

    def _replaces(self, new: str, old: str) -> bool:
        return old in self.rows and self._outdates(new, self.rows[old])


def _is_too_common(key: str, record_count: int) -> bool:
    if key.startswith("by:"):
        return False
    if ":" in key:
        return record_count > _AUTHOR_CROWD
    return record_count > CROWD
