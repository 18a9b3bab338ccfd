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
from bot.ingest.merge_batch import Arrival, MergeBatch, record_id
from bot.ingest.wrong_texts import drop_wrong_texts
from bot.papers.cleaning import clean
from bot.papers.identity import KeyedRecord
from bot.papers.merging import RULES_VERSION
from bot.papers.record import Paper, Record
from bot.sources.listing import Listing
from bot.store.aliases import all_names
from bot.store.database import Database, chunks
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
    given = _by_id(listing, known, only_completing)
    fresh = [record for record in given if record not in known]
    sources = dict.fromkeys(given, source_id)
    added, updated = set[str](), set[str]()
    neighbours: set[str] = set()
    for number, batch in enumerate(chunks(fresh, _BATCH)):
        report(number * _BATCH, len(fresh))
        entries = [KeyedRecord(record, clean(given[record])) for record in batch]
        # The last transaction waits for the disk, for all of them.
        with database.write(durable=False) as session:
            state = library_state(session, lock=True)
            change = MergeBatch(session, Arrival(given, sources, entries))
            change.write(state)
        added |= change.added
        updated |= change.updated
        neighbours |= change.papers.keys() - change.added
    with database.write() as session:
        update_source(session, listing.key, partial=listing.partial, loaded_at=now, refresh_problem=None)
    with database.read() as session:
        paper_ids = paper_ids_by_record(session, source_id)
        papers = papers_by_id(session, list({paper_ids[record] for record in given if record in paper_ids}))
        updated = set(current_ids(session, list(updated)).values())
        others = papers_by_id(session, list(neighbours - papers.keys()))
    paper_of = {record: papers[paper] for record, paper in paper_ids.items() if paper in papers}
    return _outcome(listing, given, paper_of, added, updated, others.values())


def preview(
    database: Database, listings: Sequence[Listing], *, only_completing: bool = False
) -> list[LoadReport]:
    """What loading them all would do."""
    by_listing = []
    given: dict[str, Record] = {}
    sources: dict[str, int | None] = {}
    with database.read() as session:
        for listing in listings:
            source_id = source_id_of(session, listing.key)
            known = set(record_ids(session, source_id) if source_id else ())
            by_listing.append(_by_id(listing, known, only_completing))
            given |= by_listing[-1]
            sources |= dict.fromkeys(by_listing[-1], source_id)
        entries = [KeyedRecord(identity, clean(record)) for identity, record in given.items()]
        change = MergeBatch(session, Arrival(given, sources, entries))
    paper_of = {record: change.papers[paper] for record, paper in change.paper_of.items()}
    return [
        _outcome(listing, its_records, paper_of, change.added, change.updated, change.papers.values())
        for listing, its_records in zip(listings, by_listing, strict=True)
    ]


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
            if not (batch := record_ids(session, source.id, limit=_BATCH)):
                session.delete(session.get_one(SourceRow, source.id))
                break
            MergeBatch(session, removing=batch).write(state)
    with database.write() as session:
        gone = paper_ids - papers_by_id(session, list(paper_ids)).keys()
        delete_texts(session, [name for chunk in chunks(list(gone)) for name in all_names(session, chunk)])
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
    found = [row for row in rows if str(row.id) == name] or [row for row in rows if row.name == name]
    if not found:
        raise PaperbotError(f"No source is called {name}. `paperbot sources` lists them.")
    if len(found) > 1:
        numbers = ", ".join(str(row.id) for row in found)
        raise PaperbotError(f"Several sources are called {name}. Give one of their numbers: {numbers}.")
    return found[0]


def _by_id(listing: Listing, known: set[str], only_completing: bool) -> dict[str, Record]:
    given = {}
    for written in listing.records:
        # What the source gave in full before stays so.
        only_completes = only_completing and record_id(listing.key, written) not in known
        record = replace(written, only_completes=True) if only_completes else written
        given[record_id(listing.key, record)] = record
    return given


def _outcome(
    listing: Listing,
    given: dict[str, Record],
    paper_of: dict[str, Paper],
    added: set[str],
    updated: set[str],
    others: Iterable[Paper],
) -> LoadReport:
    papers = {paper_of[record].id: paper_of[record] for record in given if record in paper_of}
    left_out = len(given.keys() - paper_of.keys())
    repeated = len(listing.records) - left_out - len(papers)
    return LoadReport(
        papers=list(papers.values()),
        added=papers.keys() & added,
        updated=(papers.keys() & updated) - added,
        skipped=listing.skipped + Counter({"not in the library": left_out, "listed twice": repeated}),
        notes=shared_identifier_notes(papers.values(), others),
    )
