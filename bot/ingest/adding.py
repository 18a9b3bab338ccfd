"""Adds papers from chat, for one workspace, channel or person: by link, by title, or from a PDF."""

import secrets
from dataclasses import dataclass, replace
from datetime import datetime
from threading import Lock

from rapidfuzz import fuzz

from bot.clock import Clock
from bot.errors import PaperbotError
from bot.ingest.full_texts import download_first, search_arxiv
from bot.papers.archives import pdf_addresses
from bot.papers.cleaning import clean
from bot.papers.full_text import FullText, facts_of
from bot.papers.identity import digest
from bot.papers.links import references_of
from bot.papers.merging import merge
from bot.papers.normalization import normalize_key
from bot.papers.record import Paper, Record
from bot.search.duplicates import twin_of
from bot.search.library import Library
from bot.sources.collector import Collector
from bot.sources.listing import Listing, ReadOptions, SourceError
from bot.sources.live import openreview_papers
from bot.sources.live.archives import Archives
from bot.sources.live.lookup import look_up
from bot.sources.texts.pdf import read_pdf
from bot.store.added_papers import added_by, added_ids, listed_by_others, shares_of
from bot.store.tables.library import AddedPaper
from bot.store.texts import Origin, save_text
from bot.tasks.kinds import AddByTitle, AddReferences, AddUpload, ForPerson, TaskOutcome
from bot.tasks.queue import is_still_wanted

MOST_FOR_PERSON = 1000
MOST_FOR_OWNER = 5000
_SAME_TITLE_RATIO = 90
_ADDING_LOCK = Lock()


@dataclass(frozen=True)
class _FoundPaper:
    record: Record
    text: FullText | None = None
    address: str | None = None


@dataclass(frozen=True)
class Adder:
    library: Library
    archives: Archives
    clock: Clock
    text_room: int

    def by_references(self, task: AddReferences) -> TaskOutcome:
        """arXiv, OpenReview and Crossref tell of their papers. Elsewhere the PDF's first page does."""
        names = self.library.seen_by(task.viewer).snapshot().catalogue.names
        missing = [key for key in task.references if not len(names.by_reference(key))]
        looked_up = [key for key in missing if key.startswith("arxiv:") or not pdf_addresses(key)]
        collector = Collector(Listing(), ReadOptions())
        look_up([(key, key) for key in looked_up], self.archives, collector)
        records = _records_by_reference(collector.listing)
        problems = _problems_by_reference(collector.listing)
        found = []
        notes = []
        for key in missing:
            try:
                if key in problems and (len(looked_up) > 1 or not pdf_addresses(key)):
                    raise SourceError(problems[key])
                if key in records:
                    found.append(_FoundPaper(records[key]))
                else:
                    found.append(self._from_archive(key))
            except SourceError as error:
                notes.append(f"I couldn't add {key.removeprefix('url:')}: {str(error).rstrip('.')}.")
        return replace(self._add(task, found), notes=tuple(notes))

    def by_title(self, task: AddByTitle) -> TaskOutcome:
        """A search gives its nearest paper even if the one asked for is absent."""
        title_key = normalize_key(task.title)
        records = search_arxiv(self.archives, "ti", task.title)

        def closeness(record: Record) -> float:
            title = record.title or ""
            return max(fuzz.ratio(title_key, normalize_key(part)) for part in (title, *title.split(":")))

        best = max(records, key=closeness, default=None)
        if best is None or closeness(best) < _SAME_TITLE_RATIO:
            raise SourceError("arXiv has no paper of that title. Its link works, or its PDF")
        return self._add(task, [_FoundPaper(best)])

    def from_upload(self, task: AddUpload, content: bytes) -> TaskOutcome:
        text = read_pdf(content)
        record = _record_of(text, title=text.title or task.file.name)
        return self._add(task, [_FoundPaper(record, text)])

    def _add(self, task: ForPerson, found: list[_FoundPaper]) -> TaskOutcome:
        """One at a time, so that of two people who add one paper at once, the second finds it there."""
        with _ADDING_LOCK:
            return self._store(task, found)

    def _from_archive(self, reference: str) -> _FoundPaper:
        kind, _, name = reference.partition(":")
        if kind == "openreview":
            return _FoundPaper(openreview_papers.record_of(self.archives, name))
        text, address = download_first(self.archives, pdf_addresses(reference))
        links = {"pdf": address, "url": address}
        if kind == "url":
            links["url"] = f"https://{name}"
        elif kind == "doi":
            links["doi"] = name
        return _FoundPaper(_record_of(text, **links), text, address)

    def _store(self, task: ForPerson, found: list[_FoundPaper]) -> TaskOutcome:
        """A known paper gets a row too, which holds the new link or text for this owner alone."""
        snapshot = self.library.seen_by(task.viewer).refresh()
        now = self.clock()
        ids = []
        new = 0
        with self.library.database.write() as session:
            if not is_still_wanted(session, task):
                raise PaperbotError("it was cancelled")
            rows_of_person = added_by(session, task.person)
            if len(rows_of_person) + len(found) > MOST_FOR_PERSON:
                raise PaperbotError(f"one person can add {MOST_FOR_PERSON:,} papers. Remove some first")
            if len(added_ids(session, [task.owner])[task.owner]) + len(found) > MOST_FOR_OWNER:
                raise PaperbotError(
                    f"a workspace or channel can add {MOST_FOR_OWNER:,} papers. Remove some first"
                )
            # A file never replaces the text that someone else gave, or that others see.
            replaceable = {row.id for row in rows_of_person if row.owner == task.owner}
            replaceable -= {share.paper_id for share in shares_of(session, replaceable)}
            replaceable -= listed_by_others(session, replaceable, task.person)
            replaceable -= set(snapshot.added_aliases.values())
            for found_paper in found:
                paper = merge(secrets.token_hex(6), [found_paper.record])
                known = twin_of(snapshot, found_paper.record)
                if known is None:
                    new += 1
                if known and known.id in replaceable and references_of(paper) <= references_of(known):
                    paper = known
                else:
                    session.add(_added_row(task, paper, now))
                if found_paper.text:
                    origin = Origin.FETCHED if found_paper.address else Origin.UPLOADED
                    save_text(
                        session,
                        paper.id,
                        found_paper.text,
                        origin,
                        now,
                        self.text_room,
                        url=found_paper.address,
                    )
                ids.append(paper.id)
        # Embeds them now, so that no search has to.
        self.library.seen_by(task.viewer).snapshot()
        return TaskOutcome(papers=tuple(ids), new=new)


def _records_by_reference(listing: Listing) -> dict[str, Record]:
    records = {}
    for raw_record in listing.records:
        record = clean(raw_record)
        for reference in references_of(record):
            records[reference] = record
    return records


def _problems_by_reference(listing: Listing) -> dict[str, str]:
    causes = {}
    for problem in listing.problems:
        parts = problem.split(": ", 2)
        if len(parts) == 3:
            reference, _, cause = parts
            causes[reference] = cause
    return causes


def _added_row(task: ForPerson, paper: Paper, now: datetime) -> AddedPaper:
    return AddedPaper(
        id=paper.id,
        owner=task.owner,
        platform=task.channel.platform,
        workspace=task.channel.workspace,
        person=task.person.id,
        data=paper.to_json(),
        text_hash=digest(paper.passage, 24),
        added_at=now,
    )


def _record_of(text: FullText, **known: str) -> Record:
    collector = Collector(Listing(), ReadOptions())
    collector.add("its first page", **facts_of(text) | known)
    return clean(collector.finish().records[0])
