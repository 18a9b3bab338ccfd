"""One batch of records added or removed: works out the papers that result, then writes them."""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from sqlalchemy import Row
from sqlmodel import Session

from bot.ingest.merge_candidates import MergeCandidates
from bot.ingest.paper_ids import NamedCluster, name_clusters
from bot.ingest.retired_ids import Retired, find_claims, retired_of
from bot.papers.clustering import CROWD
from bot.papers.identity import KeyedRecord, digest
from bot.papers.merging import merge
from bot.papers.record import Paper, Record
from bot.papers.record_matching import resemblance
from bot.store import records
from bot.store.retired import retire, unretire
from bot.store.tables.library import LibraryState, PaperAlias, PaperRow, RecordRow


@dataclass(frozen=True)
class Arrival:
    """Records that sources gave."""

    # All that they gave this time, as written, and each one's source, by record id.
    given: dict[str, Record]
    source_ids: Mapping[str, int | None]
    # Those of this batch, cleaned.
    entries: Sequence[KeyedRecord]

    def outdates(self, record_id: str, stored: Row[Any]) -> bool:
        """True if that stored record is from the source of this one, which no longer gives it."""
        if record_id not in self.given or stored.id in self.given:
            return False
        # One that only completes cannot stand in for one that made a paper.
        can_replace = stored.data.get("only_completes") or not self.given[record_id].only_completes
        return bool(can_replace and self.source_ids[record_id] == stored.source_id)


class MergeBatch:
    def __init__(
        self,
        session: Session,
        arrival: Arrival | None = None,
        *,
        removing: Collection[str] = (),
        revisiting: Collection[str] = (),
    ) -> None:
        self._session = session
        self._arrival = arrival = arrival or Arrival({}, {}, ())
        self._revisiting = set(revisiting)
        near = MergeCandidates(session, arrival.entries, [*removing, *revisiting], arrival.outdates)
        revisited = [near.entries[each] for each in revisiting if each in near.entries]
        claims = find_claims(session, [*arrival.entries, *revisited])
        near.include_papers({claim.retired.paper_id for claim in claims})
        self._entries = near.entries
        self._rows = {member: near.rows[member] for member in near.members if member in near.rows}
        successors = self._successors(near.clusters(without=set(removing)))
        self._dropped = {*removing, *successors}

        self._clusters: list[NamedCluster] = []
        for entries in near.clusters(without=self._dropped):
            rows = [self._rows[entry.id] for entry in entries if entry.id in self._rows]
            if all(entry.record.only_completes for entry in entries):
                self._dropped.update(row.id for row in rows)
            else:
                self._clusters.append(NamedCluster(entries, rows))
        cluster_of = {entry.id: named for named in self._clusters for entry in named.entries}
        for replaced, successor in successors.items():
            if successor in cluster_of:
                cluster_of[successor].rows.append(self._rows[replaced])
        former_ids = {row.paper_id for row in self._rows.values()}
        self._before = {row.id: row for row in records.rows_where(session, PaperRow, PaperRow.id, former_ids)}
        # A replaced record's id goes to its successor.
        held = {row.own_id for named in self._clusters for row in named.rows}
        self._retired = retired_of(session, former_ids | {claim.retired.paper_id for claim in claims})
        retiring = [
            Retired(row.own_id, near.entries[row.id], row.paper_id)
            for row in map(self._rows.__getitem__, self._dropped & self._rows.keys())
            if row.own_id not in held
        ]
        ages = {paper.id: paper.added_revision for paper in self._before.values()}
        self._aliases = name_clusters(session, self._clusters, [*self._retired, *retiring], claims, ages)

        self.papers: dict[str, Paper] = {
            named.id: merge(named.id, [entry.record for entry in named.entries]) for named in self._clusters
        }
        self.paper_of = {entry.id: named.id for named in self._clusters for entry in named.entries}
        self.added = {named.id for named in self._clusters if not named.rows}
        self.updated = {paper.id for paper in self.papers.values() if self._differs(paper)} - self.added
        self.gone = former_ids - self.papers.keys()

    def write(self, state: LibraryState) -> None:
        """`state` must have been locked before this change was worked out."""
        changed = self.added | self.updated
        if changed or self.gone:
            records.advance(self._session, state, None if self.gone else changed)
        records.delete_records(self._session, self._dropped)
        records.delete_papers(self._session, self.gone)
        self._write_records()
        self._write_aliases()
        rows = [
            {
                "id": named.id,
                "data": self.papers[named.id].to_json(),
                "text_hash": digest(self.papers[named.id].passage, 24),
                "added_revision": min(
                    (self._before[row.paper_id].added_revision for row in named.rows), default=state.revision
                ),
            }
            for named in self._clusters
            if named.id in changed
        ]
        records.upsert(self._session, PaperRow, rows)

    def _successors(self, clusters: list[list[KeyedRecord]]) -> dict[str, str]:
        """A source's new account of a paper replaces its old one."""
        successors = {}
        for entries in clusters:
            given = [entry for entry in entries if entry.id in self._arrival.given][:CROWD]
            for old in (entry for entry in entries if entry.id in self._rows):
                if newer := [new for new in given if self._arrival.outdates(new.id, self._rows[old.id])]:
                    successors[old.id] = max(newer, key=partial(resemblance, old)).id
        return successors

    def _differs(self, paper: Paper) -> bool:
        stored = self._before.get(paper.id)
        return stored is None or Paper.from_json(stored.data) != paper

    def _write_records(self) -> None:
        rows, keys = [], {}
        for named in self._clusters:
            for entry in named.entries:
                stored = self._rows.get(entry.id)
                placed = {"id": entry.id, "paper_id": named.id, "own_id": named.own_ids[entry.id]}
                if stored is None:
                    data = self._arrival.given[entry.id].to_json()
                    rows.append({**placed, "source_id": self._arrival.source_ids[entry.id], "data": data})
                elif (stored.paper_id, stored.own_id) != (named.id, placed["own_id"]):
                    rows.append({**placed, "source_id": stored.source_id, "data": stored.data})
                if stored is None or entry.id in self._revisiting:
                    keys[entry.id] = entry.keys
        records.upsert(self._session, RecordRow, rows)
        records.file_records(self._session, keys)

    def _write_aliases(self) -> None:
        aliases = [{"id": alias, "paper_id": paper_id} for alias, paper_id in self._aliases.items()]
        records.upsert(self._session, PaperAlias, aliases)
        held = {own for named in self._clusters for own in named.own_ids.values()}
        unretire(self._session, held & {each.id for each in self._retired})
        dropped = [self._rows[record] for record in self._dropped & self._rows.keys()]
        retire(
            self._session, {row.own_id: self._entries[row.id] for row in dropped if row.own_id not in held}
        )


def record_id(source_key: str, record: Record) -> str:
    return digest(source_key + json.dumps(record.to_json(), sort_keys=True), 20)
