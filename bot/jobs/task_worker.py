"""Does the slow tasks that chat asks for, each on a thread of its own.

They mostly wait, and each archive has its own line for them. So none is held up by another archive's.
"""

import logging
import time
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from threading import Event, Lock, Thread

from sqlalchemy.exc import DBAPIError

from bot.answers.answer import count
from bot.errors import PaperbotError
from bot.ingest.adding import Adder
from bot.ingest.full_texts import fetch_text
from bot.ingest.loading import load, preview
from bot.jobs.sender import LateSender
from bot.papers.record import Paper
from bot.sources.listing import Listing, ReadOptions, SourceError
from bot.sources.live.archives import Archives, Unavailable, Urgency
from bot.sources.live.fetching import within
from bot.sources.live.openreview import LoginNeeded
from bot.sources.reading import read_source, read_upload
from bot.store.database import cause_of
from bot.store.scope import Channel
from bot.store.tables.library import AddedPaper
from bot.store.texts import Origin, save_text
from bot.tasks import queue
from bot.tasks.kinds import (
    MOST_FILE_BYTES,
    AddByTitle,
    AddReferences,
    AddUpload,
    Attachment,
    FetchText,
    Lane,
    LoadListing,
    Task,
    TaskOutcome,
)
from bot.tools.backend import Backend
from bot.tools.slow_work import start_tasks

log = logging.getLogger(__name__)

# How long an outcome is remembered: briefly, unless it is a failure that will last.
_KEEP_BRIEFLY = timedelta(minutes=5)
_KEEP_LONG = timedelta(hours=6)
_TITLES_SHOWN = 3
_POLL_SECONDS = 0.05
_UPLOAD_SECONDS = 120
# A paper's task takes little but a thread while it waits. A conference is held in memory.
_MOST_AT_ONCE = {Lane.PAPERS: 1000, Lane.LOADING: 3}


class TaskWorker:
    def __init__(
        self,
        backend: Backend,
        archives: Archives,
        text_room: int,
        senders: Mapping[str, LateSender] | None = None,
    ) -> None:
        """`text_room` is the bytes that full texts may take. `senders` download their platforms' files."""
        self._backend = backend
        self._archives = archives
        self._text_room = text_room
        self._adder = Adder(backend.library, archives, backend.clock, text_room)
        self._senders = senders or {}
        # The tasks under way here, by their keys.
        self._running: dict[str, Lane] = {}
        self._lock = Lock()
        self._stopped = Event()
        self._is_renewing = False
        # One at a time, so that they take neither much memory nor every PDF parser.
        self._uploads = Lock()

    def start_next(self, lane: Lane, keys: Collection[str] | None = None) -> bool:
        """False if no task is due, or the lane is full."""
        database = self._backend.database
        now = self._backend.clock()
        platforms = [name for name, sender in self._senders.items() if sender.is_ready]
        with database.read() as session:
            if not queue.any_due(session, lane, platforms, now):
                return False
        with self._lock:
            running_in_lane = list(self._running.values()).count(lane)
            if self._stopped.is_set() or running_in_lane >= _MOST_AT_ONCE[lane]:
                return False
            with database.write() as session:
                task = queue.claim(session, lane, platforms, now, keys)
            if task is None:
                return False
            # After a pause of the whole machine, a lease can end while its task goes on.
            if task.key not in self._running:
                self._running[task.key] = lane
                Thread(target=self._run, args=[task], name="task", daemon=True).start()
            if not self._is_renewing:
                self._is_renewing = True
                Thread(target=self._renew_leases, name="leases", daemon=True).start()
        return True

    def finish(self, keys: Collection[str]) -> None:
        """Does these tasks here and now, or waits for the process that has them."""
        while not self._stopped.is_set():
            with self._backend.database.read() as session:
                if not queue.unfinished(session, keys):
                    return
            if not any(self.start_next(lane, keys) for lane in Lane):
                time.sleep(_POLL_SECONDS)

    def run_now(self, tasks: Sequence[Task]) -> dict[str, TaskOutcome]:
        """For the command line. The outcomes, by the tasks' keys."""
        keys = [task.key for task in tasks]
        start_tasks(self._backend, tasks)
        self.finish(keys)
        with self._backend.database.read() as session:
            outcomes = queue.outcomes(session, keys, self._backend.clock())
        return {key: outcomes.get(key, TaskOutcome()) for key in keys}

    def fetch_now(self, paper: Paper) -> str | None:
        """The cause, if it fails or has failed lately."""
        task = FetchText(paper.id)
        with self._backend.database.read() as session:
            earlier = queue.outcomes(session, [task.key], self._backend.clock()).get(task.key)
        if earlier and earlier.problem:
            return earlier.problem
        return self.run_now([task])[task.key].problem

    def stop(self) -> None:
        """Lets the next process take up at once what this one has not finished."""
        with self._lock:
            self._stopped.set()
            if self._running:
                with suppress(DBAPIError), self._backend.database.write() as session:
                    queue.release(session, list(self._running), self._backend.clock())
            self._running.clear()

    def _renew_leases(self) -> None:
        while not self._stopped.wait(queue.LEASE.total_seconds() / 4):
            with self._lock:
                if not self._running:
                    self._is_renewing = False
                    return
                with suppress(DBAPIError), self._backend.database.write(durable=False) as session:
                    queue.hold_until(session, list(self._running), self._backend.clock() + queue.LEASE)

    def _run(self, task: Task) -> None:
        outcome, keep_for = self._attempt(task)
        with self._lock:
            # Once stopped, it is the next process's.
            if self._running.pop(task.key, None) is None:
                return
            try:
                with self._backend.database.write() as session:
                    queue.finish(session, task.key, outcome, self._backend.clock(), keep_for)
            except DBAPIError as error:
                log.error("A task's outcome could not be stored, so it is done again: %s", cause_of(error))

    def _attempt(self, task: Task) -> tuple[TaskOutcome, timedelta]:
        try:
            return self._do(task), _KEEP_BRIEFLY
        except PaperbotError as error:
            outcome = TaskOutcome(str(error).rstrip("."), needs_login=isinstance(error, LoginNeeded))
            if isinstance(error, Unavailable):
                return outcome, _KEEP_BRIEFLY
            return outcome, _KEEP_LONG
        except Exception:
            if not self._stopped.is_set():
                log.exception("The task %s failed", type(task).__name__)
            return TaskOutcome("something went wrong on my side"), _KEEP_BRIEFLY

    def _do(self, task: Task) -> TaskOutcome:
        with self._backend.database.read() as session:
            is_awaited = queue.is_awaited(session, task.key)
        urgency = Urgency.AWAITED if is_awaited else Urgency.AHEAD_OF_TIME
        archives = self._archives.for_task(urgency)
        adder = replace(self._adder, archives=archives)
        match task:
            case FetchText():
                return self._fetch(task.paper_id, archives)
            case AddReferences():
                return adder.by_references(task)
            case AddByTitle():
                return adder.by_title(task)
            case AddUpload():
                with self._uploads:
                    return adder.from_upload(task, self._download(task.channel, task.file))
            case LoadListing():
                return self._load(task)
        library = self._backend.library
        library.embed()
        library.refresh()
        return TaskOutcome(library.embedder.problem)

    def _fetch(self, paper_id: str, archives: Archives) -> TaskOutcome:
        if not self._backend.fetches:
            raise Unavailable("fetching is turned off")
        backend = self._backend
        with backend.database.read() as session:
            added = session.get(AddedPaper, paper_id)
        paper = backend.library.paper(paper_id) if added is None else Paper.from_json(added.data)
        if paper is None:
            return TaskOutcome()
        text, address = fetch_text(archives, paper)
        with backend.database.write() as session:
            # It may have been removed during the download.
            if session.get(AddedPaper, paper_id, with_for_update=True) or backend.library.paper(paper_id):
                save_text(
                    session, paper.id, text, Origin.FETCHED, backend.clock(), self._text_room, url=address
                )
        return TaskOutcome()

    def _download(self, channel: Channel, file: Attachment) -> bytes:
        sender = self._senders[channel.platform]
        try:
            content = within(_UPLOAD_SECONDS, lambda _: sender.download(channel, file.address))
        except TimeoutError:
            raise Unavailable("its download is too slow") from None
        if len(content) > MOST_FILE_BYTES:
            raise SourceError(f"it is larger than the limit of {MOST_FILE_BYTES // 10**6} MB")
        return content

    def _load(self, task: LoadListing) -> TaskOutcome:
        """Its first note has the counts, and the others what to look at before it is loaded."""
        backend = self._backend
        listing = self._listing(task)
        if task.dry_run:
            [report] = preview(backend.database, [listing])
        else:
            report = load(backend.database, listing, backend.clock())
            backend.library.refresh()
        titles = [f"• {paper.label}" for paper in report.papers[:_TITLES_SHOWN]]
        counts = f"{count(len(report.papers))}, {len(report.added):,} of them new"
        return TaskOutcome(notes=(counts, *titles, *listing.doubts[:1], *listing.problems[:_TITLES_SHOWN]))

    def _listing(self, task: LoadListing) -> Listing:
        options = ReadOptions(services=self._archives.services)
        http = self._archives.http
        if isinstance(task.source, Attachment):
            return read_upload(task.source.name, self._download(task.channel, task.source), options, http)
        [listing] = read_source(task.source, options, http)
        if isinstance(listing, SourceError):
            raise SourceError(str(listing).removeprefix(f"{task.source}: "))
        return listing
