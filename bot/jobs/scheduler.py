"""What runs by itself. Each job asks the database what is due, so a missed run or a replica does no harm."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial
from threading import Event

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler
from sqlalchemy.exc import DBAPIError

from bot.errors import PaperbotError
from bot.ingest.source_refresh import refresh_followed
from bot.jobs.delivery import DeliveryWorker
from bot.jobs.late_replies import LateReplies
from bot.jobs.prefetching import prefetch
from bot.jobs.task_worker import TaskWorker
from bot.search.areas.area_map import library_areas
from bot.sources.live.fetching import Fetcher
from bot.store.chat import delete_expired
from bot.store.database import cause_of, is_outage
from bot.store.deferred_requests import forget_replies
from bot.store.disk_space import check_room_for, check_room_in
from bot.tasks.kinds import Lane
from bot.tasks.queue import forget_old_tasks
from bot.tools.backend import Backend

log = logging.getLogger(__name__)

_LOG_AGAIN_SECONDS = 600


@dataclass
class Job:
    name: str
    work: Callable[[], object]
    seconds_between: int
    # How its last run failed.
    error: Exception | None = None
    # As a Unix time.
    succeeded_at: float = 0
    _logged_at: float = 0

    def run(self) -> None:
        """A failure that lasts is logged now and then, not at every run."""
        try:
            self.work()
        except Exception as error:
            if type(error) is not type(self.error) or time.monotonic() - self._logged_at > _LOG_AGAIN_SECONDS:
                cause = cause_of(error) if isinstance(error, DBAPIError) else error
                is_expected = is_outage(error) or isinstance(error, PaperbotError)
                log.error("The job %s failed: %s", self.name, cause, exc_info=not is_expected)
                self._logged_at = time.monotonic()
            # Its frames would keep an old snapshot of the library in memory.
            self.error = error.with_traceback(None)
        else:
            if self.error:
                log.info("The job %s works again.", self.name)
            self.error = None
            self.succeeded_at = time.time()


class Jobs:
    def __init__(
        self, backend: Backend, worker: DeliveryWorker, tasks: TaskWorker, late: LateReplies, fetcher: Fetcher
    ) -> None:
        self._backend = backend
        self._tasks = tasks
        self.worker = worker
        database = backend.database
        library = backend.library
        self._stopping = Event()
        self.database_check = Job("database", database.check, 3)
        # On PostgreSQL each probe leaves a few dead rows to be vacuumed.
        seconds = 3 if database.is_sqlite else 15
        self.database_room = Job("database room", partial(check_room_for, database), seconds)
        self.index_room = Job("index room", partial(check_room_in, library.index_dir), 3)
        refresh_sources = partial(refresh_followed, database, fetcher.http, fetcher.services, backend.clock)
        self.all = [
            self.database_check,
            self.database_room,
            self.index_room,
            Job("posts", worker.run_due, 3),
            Job("library", library.refresh, 3),
            Job("chroma", library.sync_chroma, 3),
            Job("areas", self._prepare_answers, 3),
            Job("embedding", self._embed, 10),
        ]
        for lane in Lane:
            self.all.append(Job(f"tasks: {lane}", partial(self._start_tasks, lane), 1))
        self.all += [
            Job("replies", late.send_ready, 1),
            Job("larger model", self._embed_with_larger_model, 30),
            Job("prefetching", partial(prefetch, backend), 15),
            Job("passages", self._index_passages, 5),
            Job("sources", refresh_sources, 600),
        ]
        if backend.answerer.writer:
            self.all.append(Job("language model", backend.answerer.writer.model.warm_up, 10))
        self.all.append(Job("tidying", self._tidy, 600))
        self._scheduler = BackgroundScheduler(
            executors={"default": ThreadPoolExecutor(len(self.all))},
            timezone=UTC,
            job_defaults={"coalesce": True, "max_instances": 1, "misfire_grace_time": None},
        )

    def start(self) -> None:
        for job in self.all:
            now = datetime.now(UTC)
            self._scheduler.add_job(job.run, "interval", seconds=job.seconds_between, next_run_time=now)
        self._scheduler.start()

    def stop(self) -> None:
        """Waits for posts under way. Other work is in short transactions, and goes on at the next start."""
        self._scheduler.shutdown(wait=False)
        self._backend.library.stop()
        self._stopping.set()
        self._tasks.stop()
        self.worker.stop()

    def _start_tasks(self, lane: Lane) -> None:
        while not self._stopping.is_set() and self._tasks.start_next(lane):
            pass

    def _index_passages(self) -> None:
        embedder = self._backend.library.snapshot().embedder
        texts = self._backend.answerer.texts
        if not texts or not embedder:
            return
        while self._is_idle():
            if not texts.index_next(embedder, self._backend.foreground.wait_for_quiet):
                return

    def _embed_with_larger_model(self) -> None:
        second_stage = self._backend.library.second_stage
        if not second_stage or not self._is_idle():
            return
        for _progress in second_stage.embed():
            self._backend.foreground.wait_for_quiet()
            if not self._is_idle():
                return

    def _is_idle(self) -> bool:
        """Once the library's own papers can all be found by meaning."""
        snapshot = self._backend.library.snapshot()
        if self._stopping.is_set() or snapshot.is_sample:
            return False
        return snapshot.embedded >= len(snapshot.catalogue)

    def _embed(self) -> None:
        snapshot = self._backend.library.snapshot()
        if len(snapshot.catalogue) > snapshot.embedded:
            self._backend.library.embed()

    def _prepare_answers(self) -> None:
        """Once no more vectors are coming, so that it takes no time from them."""
        library = self._backend.library
        snapshot = library.snapshot()
        is_embedded = snapshot.vectors is not None and snapshot.vectors.count == len(snapshot.catalogue)
        if is_embedded or library.embedder.problem:
            self._backend.answerer.prepare()
            library_areas(snapshot)

    def _tidy(self) -> None:
        with self._backend.database.write() as session:
            now = self._backend.clock()
            delete_expired(session, now)
            forget_old_tasks(session, now)
            forget_replies(session, now - timedelta(days=1))
