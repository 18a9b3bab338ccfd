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
from bot.store.records import records_filed_under, rows_where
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
        self._grow(set(self.entries) | self._keep(rows_where(session, RecordRow, RecordRow.id, stored_ids)))

    def include_papers(self, paper_ids: Iterable[str]) -> None:
        self._grow(self._records_of(paper_ids) - self.members)

    def clusters(self, without: set[str]) -> list[list[KeyedRecord]]:
        links = [
            (strength, *pair)
            for pair, strength in self._links.items()
            if strength and without.isdisjoint(pair)
        ]
        return cluster((self.entries[member] for member in sorted(self.members - without)), links)

    def _grow(self, frontier: set[str]) -> None:
        while frontier:
            self.members |= frontier
            papers = {self.rows[member].paper_id for member in frontier if member in self.rows}
            frontier = (self._linked_to(frontier) | self._records_of(papers)) - self.members

    def _keep(self, rows: list[Row[Any]]) -> set[str]:
        for row in rows:
            self.rows[row.id] = row
            if row.id not in self.entries:
                self.entries[row.id] = KeyedRecord(row.id, clean(Record.from_json(row.data)))
        return {row.id for row in rows}

    def _records_of(self, paper_ids: Iterable[str]) -> set[str]:
        return self._keep(rows_where(self._session, RecordRow, RecordRow.paper_id, paper_ids))

    def _filed_under(self, keys: set[str]) -> dict[str, set[str]]:
        stored = records_filed_under(self._session, keys)
        filed = {key: stored[key] | self._incoming_keys.get(key, set()) for key in keys}
        for key, records in filed.items():
            if key.startswith("twin:"):
                filed[key] = {min(some) for some in (records, stored[key]) if some}
            elif not key.startswith("by:") and len(records) > (_AUTHOR_CROWD if ":" in key else CROWD):
                filed[key] = set()
        return filed

    def _linked_to(self, frontier: set[str]) -> set[str]:
        sought = {member: self.entries[member].sought_keys for member in frontier}
        filed = self._filed_under(set().union(*sought.values()))
        unread = set().union(*filed.values()) - self.entries.keys()
        self._keep(rows_where(self._session, RecordRow, RecordRow.id, unread))
        linked = set()
        for member, keys in sought.items():
            entry = self.entries[member]
            for other in {other for key in keys for other in filed[key]} - {member}:
                pair = (min(member, other), max(member, other))
                if pair not in self._links:
                    self._links[pair] = self._strength(*pair)
                # Another paper with the same identifier casts doubt on it.
                if self._links[pair] or entry.identifiers.items() & self.entries[other].identifiers.items():
                    linked.add(other)
        return linked

    def _strength(self, first: str, second: str) -> float:
        one, other = self.entries[first], self.entries[second]
        is_outdated = any(
            old in self.rows and self._outdates(new, self.rows[old])
            for new, old in ((first, second), (second, first))
        )
        return CORRECTED if is_outdated and is_correction(one, other) else likeness(one, other)
