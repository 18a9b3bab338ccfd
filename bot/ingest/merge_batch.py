"""One batch of records added or removed: works out the papers that result, then writes them."""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from sqlalchemy import Row
from sqlmodel import Session

from bot.ingest.merge_candidates import MergeCandidates
from bot.ingest.paper_ids import NamedCluster, name_clusters, own_ids_of
from bot.ingest.retired_ids import Retired, find_claims, retired_of
from bot.papers.clustering import CROWD
from bot.papers.identity import KeyedRecord, digest
from bot.papers.merging import merge
from bot.papers.record import Paper, Record
from bot.papers.record_matching import resemblance
from bot.store import records
from bot.store.retired_ids import retire, unretire
from bot.store.tables.library import LibraryState, PaperAlias, PaperRow, RecordRow


@dataclass(frozen=True)
class IncomingRecords:
    """Records that sources gave."""

    # All that they gave this time, as written, and each one's source, by record id.
    records_by_id: dict[str, Record]
    source_ids: Mapping[str, int | None]
    # Those of this batch, cleaned.
    entries: Sequence[KeyedRecord]

    def outdates(self, record_id: str, stored: Row[Any]) -> bool:
        """True if that stored record is from the source of this one, which no longer gives it."""
        if record_id not in self.records_by_id or stored.id in self.records_by_id:
            return False
        # One that only completes cannot stand in for one that made a paper.
        can_replace = stored.data.get("only_completes") or not self.records_by_id[record_id].only_completes
        return bool(can_replace and self.source_ids[record_id] == stored.source_id)


class MergeBatch:
    def __init__(
        self,
        session: Session,
        incoming: IncomingRecords | None = None,
        *,
        removing: Collection[str] = (),
        revisiting: Collection[str] = (),
    ) -> None:
        self._session = session
        self._incoming = incoming or IncomingRecords({}, {}, ())
        self._revisiting = set(revisiting)
        new_entries = self._incoming.entries
        candidates = MergeCandidates(session, new_entries, [*removing, *revisiting], self._incoming.outdates)
        revisited = [candidates.entries[record] for record in revisiting if record in candidates.entries]
        claims = find_claims(session, [*new_entries, *revisited])
        claimed_paper_ids = {claim.retired.paper_id for claim in claims}
        candidates.include_papers(claimed_paper_ids)
        self._entries = candidates.entries
        self._rows = candidates.stored_members()

        successors = self._successors(candidates.clusters(without=set(removing)))
        self._dropped = {*removing, *successors}
        self._clusters = self._surviving_clusters(candidates, successors)

        former_ids = {row.paper_id for row in self._rows.values()}
        paper_rows = records.rows_where(session, PaperRow, PaperRow.id, former_ids)
        self._stored_papers = {row.id: row for row in paper_rows}
        self._retired = retired_of(session, former_ids | claimed_paper_ids)
        retired = self._retired + self._newly_retired()
        first_revisions = {row.id: row.added_revision for row in paper_rows}
        self._aliases = name_clusters(session, self._clusters, retired, claims, first_revisions)

        self.papers: dict[str, Paper] = {}
        # Each record's paper id.
        self.paper_of: dict[str, str] = {}
        self.added: set[str] = set()
        self.updated: set[str] = set()
        for cluster in self._clusters:
            self._merge(cluster)
        self.gone = former_ids - self.papers.keys()

    def write(self, state: LibraryState) -> None:
        """`state` must have been locked before this change was worked out."""
        changed = self.added | self.updated
        if self.gone:
            # A removal cannot be patched into the indexes.
            records.advance_revision(self._session, state, None)
        elif changed:
            records.advance_revision(self._session, state, changed)
        records.delete_records(self._session, self._dropped)
        records.delete_papers(self._session, self.gone)
        self._write_records()
        self._write_aliases()
        rows = [self._paper_row(cluster, state) for cluster in self._clusters if cluster.id in changed]
        records.upsert(self._session, PaperRow, rows)

    def _successors(self, clusters: list[list[KeyedRecord]]) -> dict[str, str]:
        """The id of the new record that replaces each outdated one of the same source."""
        successors = {}
        for entries in clusters:
            incoming = [entry for entry in entries if entry.id in self._incoming.records_by_id][:CROWD]
            for old in entries:
                if old.id not in self._rows:
                    continue
                newer = [new for new in incoming if self._incoming.outdates(new.id, self._rows[old.id])]
                if newer:
                    successors[old.id] = max(newer, key=partial(resemblance, old)).id
        return successors

    def _surviving_clusters(
        self, candidates: MergeCandidates, successors: dict[str, str]
    ) -> list[NamedCluster]:
        """Records that only complete a paper are dropped when nothing is left for them to complete."""
        clusters = []
        cluster_of = {}
        for entries in candidates.clusters(without=self._dropped):
            rows = [self._rows[entry.id] for entry in entries if entry.id in self._rows]
            if all(entry.record.only_completes for entry in entries):
                self._dropped.update(row.id for row in rows)
                continue
            cluster = NamedCluster(entries, rows)
            clusters.append(cluster)
            for entry in entries:
                cluster_of[entry.id] = cluster
        # A replaced record's id goes to its successor.
        for replaced, successor in successors.items():
            if successor in cluster_of:
                cluster_of[successor].rows.append(self._rows[replaced])
        return clusters

    def _dropped_rows(self) -> list[Row[Any]]:
        return [self._rows[record] for record in self._dropped & self._rows.keys()]

    def _newly_retired(self) -> list[Retired]:
        ids_in_use = set()
        for cluster in self._clusters:
            for row in cluster.rows:
                ids_in_use.add(row.own_id)
        retired = []
        for row in self._dropped_rows():
            if row.own_id not in ids_in_use:
                retired.append(Retired(row.own_id, self._entries[row.id], row.paper_id))
        return retired

    def _merge(self, cluster: NamedCluster) -> None:
        paper = merge(cluster.id, [entry.record for entry in cluster.entries])
        self.papers[paper.id] = paper
        for entry in cluster.entries:
            self.paper_of[entry.id] = paper.id
        if not cluster.rows:
            self.added.add(paper.id)
        elif self._differs(paper):
            self.updated.add(paper.id)

    def _paper_row(self, cluster: NamedCluster, state: LibraryState) -> dict[str, Any]:
        paper = self.papers[cluster.id]
        revisions = [self._stored_papers[row.paper_id].added_revision for row in cluster.rows]
        return {
            "id": paper.id,
            "data": paper.to_json(),
            "text_hash": digest(paper.passage, 24),
            "added_revision": min(revisions, default=state.revision),
        }

    def _differs(self, paper: Paper) -> bool:
        stored = self._stored_papers.get(paper.id)
        return stored is None or Paper.from_json(stored.data) != paper

    def _write_records(self) -> None:
        rows = []
        keys = {}
        for cluster in self._clusters:
            for entry in cluster.entries:
                stored = self._rows.get(entry.id)
                id_columns = {"id": entry.id, "paper_id": cluster.id, "own_id": cluster.own_ids[entry.id]}
                if stored is None:
                    data = self._incoming.records_by_id[entry.id].to_json()
                    rows.append(
                        {**id_columns, "source_id": self._incoming.source_ids[entry.id], "data": data}
                    )
                elif (stored.paper_id, stored.own_id) != (cluster.id, id_columns["own_id"]):
                    rows.append({**id_columns, "source_id": stored.source_id, "data": stored.data})
                if stored is None or entry.id in self._revisiting:
                    keys[entry.id] = entry.keys
        records.upsert(self._session, RecordRow, rows)
        records.save_match_keys(self._session, keys)

    def _write_aliases(self) -> None:
        aliases = [{"id": alias, "paper_id": paper_id} for alias, paper_id in self._aliases.items()]
        records.upsert(self._session, PaperAlias, aliases)
        ids_in_use = own_ids_of(self._clusters)
        unretire(self._session, ids_in_use & {retired.id for retired in self._retired})
        retiring = {}
        for row in self._dropped_rows():
            if row.own_id not in ids_in_use:
                retiring[row.own_id] = self._entries[row.id]
        retire(self._session, retiring)


def record_id(source_key: str, record: Record) -> str:
    return digest(source_key + json.dumps(record.to_json(), sort_keys=True), 20)
