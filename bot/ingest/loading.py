"""Loads a listing into the library, or takes a source out, in short transactions."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from bot.errors import PaperbotError
from bot.ingest.load_advice import shared_identifier_notes
from bot.ingest.load_report import LoadReport
from bot.ingest.merge_batch import IncomingRecords, MergeBatch, record_id
from bot.ingest.wrong_texts import drop_wrong_texts
from bot.papers.cleaning import clean
from bot.papers.identity import KeyedRecord
from bot.papers.merging import RULES_VERSION
from bot.papers.record import Paper, Record
from bot.sources.listing import Listing
from bot.store.database import Database, chunks
from bot.store.merged_ids import all_names
from bot.store.papers import current_ids, library_state, papers_by_id
from bot.store.personal_data import saved_paper_ids
from bot.store.records import paper_ids_by_record, record_ids
from bot.store.sources import begin_source, list_sources, source_id_of, update_source
from bot.store.tables.library import SourceRow
from bot.store.texts import delete_texts, delete_texts_from

log = logging.getLogger(__name__)

_BATCH = 1000


def load(
    database: Database,
    listing: Listing,
    now: datetime,
    *,
    only_completing: bool = False,
    follow: dict[str, Any] | None = None,
    report: Callable[[int, int], None] = lambda done, total: None,
) -> LoadReport:
    """Adds and corrects, and never deletes a paper."""
    recompute_if_rules_changed(database)
    with database.write() as session:
        source_id = begin_source(session, listing.key, listing.name, listing.format, now)
        if follow:
            update_source(session, listing.key, follow=follow)
        known = set(record_ids(session, source_id))
    records = _records_by_id(listing, known, only_completing)
    new_ids = [record for record in records if record not in known]
    sources = dict.fromkeys(records, source_id)
    added: set[str] = set()
    updated: set[str] = set()
    neighbours: set[str] = set()
    for number, batch in enumerate(chunks(new_ids, _BATCH)):
        report(number * _BATCH, len(new_ids))
        entries = [KeyedRecord(record, clean(records[record])) for record in batch]
        # The last transaction waits for the disk, for all of them.
        with database.write(durable=False) as session:
            state = library_state(session, lock=True)
            merged = MergeBatch(session, IncomingRecords(records, sources, entries))
            merged.write(state)
        added |= merged.added
        updated |= merged.updated
        neighbours |= merged.papers.keys() - merged.added
    with database.write() as session:
        update_source(session, listing.key, partial=listing.partial, loaded_at=now, refresh_problem=None)
    with database.read() as session:
        paper_ids = paper_ids_by_record(session, source_id)
        loaded_ids = {paper_ids[record] for record in records if record in paper_ids}
        papers = papers_by_id(session, list(loaded_ids))
        updated = set(current_ids(session, list(updated)).values())
        others = papers_by_id(session, list(neighbours - papers.keys()))
    paper_of = {}
    for record, paper_id in paper_ids.items():
        if paper_id in papers:
            paper_of[record] = papers[paper_id]
    return _report_of(listing, records, paper_of, added, updated, others.values())


def preview(
    database: Database, listings: Sequence[Listing], *, only_completing: bool = False
) -> list[LoadReport]:
    """What loading them all would do."""
    by_listing = []
    records: dict[str, Record] = {}
    sources: dict[str, int | None] = {}
    with database.read() as session:
        for listing in listings:
            source_id = source_id_of(session, listing.key)
            known = set()
            if source_id:
                known = set(record_ids(session, source_id))
            listing_records = _records_by_id(listing, known, only_completing)
            by_listing.append(listing_records)
            records |= listing_records
            sources |= dict.fromkeys(listing_records, source_id)
        entries = [KeyedRecord(identity, clean(record)) for identity, record in records.items()]
        merged = MergeBatch(session, IncomingRecords(records, sources, entries))
    paper_of = {record: merged.papers[paper] for record, paper in merged.paper_of.items()}
    reports = []
    for listing, listing_records in zip(listings, by_listing, strict=True):
        others = merged.papers.values()
        reports.append(_report_of(listing, listing_records, paper_of, merged.added, merged.updated, others))
    return reports


@dataclass(frozen=True)
class Removal:
    name: str
    # The papers that went with it, because no other source gave them.
    papers: int
    # How many of those someone has saved.
    saved: int


def remove_source(database: Database, name: str) -> Removal:
    source = _find_source(database, name)
    with database.write() as session:
        update_source(session, source.key, follow=None)
        paper_ids = set(paper_ids_by_record(session, source.id or 0).values())
        saved = set(current_ids(session, saved_paper_ids(session)).values())
    while True:
        with database.write() as session:
            state = library_state(session, lock=True)
            batch = record_ids(session, source.id, limit=_BATCH)
            if not batch:
                session.delete(session.get_one(SourceRow, source.id))
                break
            MergeBatch(session, removing=batch).write(state)
    with database.write() as session:
        gone = paper_ids - papers_by_id(session, list(paper_ids)).keys()
        for chunk in chunks(list(gone)):
            delete_texts(session, list(all_names(session, chunk)))
        delete_texts_from(session, source.key)
    return Removal(source.name, len(gone), len(gone & saved))


def recompute_if_rules_changed(database: Database) -> None:
    """Records keep their original text, so better cleaning reaches papers that were loaded before."""
    with database.read() as session:
        if library_state(session).rules_version >= RULES_VERSION:
            return
        stored = record_ids(session)
    if len(stored) > _BATCH:
        log.warning("Computing %s records' papers again, once, by this release's rules.", f"{len(stored):,}")
    for batch in chunks(stored, _BATCH):
        with database.write() as session:
            state = library_state(session, lock=True)
            MergeBatch(session, revisiting=batch).write(state)
    drop_wrong_texts(database)
    with database.write() as session:
        library_state(session, lock=True).rules_version = RULES_VERSION


def _find_source(database: Database, name: str) -> SourceRow:
    with database.read() as session:
        rows = [source.row for source in list_sources(session)]
    found = [row for row in rows if str(row.id) == name]
    if not found:
        found = [row for row in rows if row.name == name]
    if not found:
        raise PaperbotError(f"No source is called {name}. `paperbot sources` lists them.")
    if len(found) > 1:
        numbers = ", ".join(str(row.id) for row in found)
        raise PaperbotError(f"Several sources are called {name}. Give one of their numbers: {numbers}.")
    return found[0]


def _records_by_id(listing: Listing, known: set[str], only_completing: bool) -> dict[str, Record]:
    records = {}
    for record in listing.records:
        # What the source gave in full before stays so.
        if only_completing and record_id(listing.key, record) not in known:
            record = replace(record, only_completes=True)
        records[record_id(listing.key, record)] = record
    return records


def _report_of(
    listing: Listing,
    records: dict[str, Record],
    paper_of: dict[str, Paper],
    added: set[str],
    updated: set[str],
    others: Iterable[Paper],
) -> LoadReport:
    papers = {}
    for record in records:
        if record in paper_of:
            paper = paper_of[record]
            papers[paper.id] = paper
    left_out = len(records.keys() - paper_of.keys())
    repeated = len(listing.records) - left_out - len(papers)
    return LoadReport(
        papers=list(papers.values()),
        added=papers.keys() & added,
        updated=(papers.keys() & updated) - added,
        skipped=listing.skipped + Counter({"not in the library": left_out, "listed twice": repeated}),
        notes=shared_identifier_notes(papers.values(), others),
    )
