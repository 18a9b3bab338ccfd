"""Builds the parts from the settings, each when it is first needed."""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any

from sqlalchemy.exc import DBAPIError

from adapters.cli.background_model_loading import BackgroundProvider
from adapters.cli.data_folder import keep_private
from adapters.cli.logs import start_logging
from adapters.cli.settings import Settings, load_settings, reveal
from bot.answers.question_answering import Answerer
from bot.answers.written_answers import Writer
from bot.clock import utc_now
from bot.errors import PaperbotError
from bot.ingest.loading import recompute_if_rules_changed
from bot.intents.stored_topics import parse_stored_topics
from bot.models.embedder import Embedder, load_embedder
from bot.models.language_model import LanguageModel
from bot.models.lazy_loading import Provider
from bot.models.reader import Reader, load_reader
from bot.search.index.chroma import Chroma
from bot.search.library import Library
from bot.search.passages.index import PassageIndex
from bot.search.passages.texts import Texts
from bot.search.reranking import LARGER_MODEL, SecondStage
from bot.store.database import Database, cause_of

if TYPE_CHECKING:
    import httpx

    from bot.admission import Admission
    from bot.chat.gate import Gate
    from bot.chat.router import Chat, Observer
    from bot.jobs.late_replies import LateReplies
    from bot.jobs.scheduler import Jobs
    from bot.jobs.sender import LateSender, Sender
    from bot.jobs.task_worker import TaskWorker
    from bot.sources.listing import Services
    from bot.sources.live.archives import Archives
    from bot.tools.actor import Actor
    from bot.tools.backend import Backend

_FETCH_SECONDS = 120


class Parts:
    def __init__(self, settings: Settings, *, with_sample: bool = False, unattended: bool = False) -> None:
        """`unattended` parts carry on without a model while it is being downloaded."""
        self.settings = settings
        self._with_sample = with_sample
        self._provider: type[Provider[Any]] = BackgroundProvider if unattended else Provider
        self._closing = ExitStack()

    @cached_property
    def database(self) -> Database:
        """With its papers and subscriptions as this release computes them."""
        recompute_if_rules_changed(self.stored)
        parse_stored_topics(self.stored, self.settings.index_dir, self._open_sample)
        return self.stored

    @cached_property
    def stored(self) -> Database:
        """As it is, for backups and checks."""
        keep_private(self.settings.paperbot_data_dir)
        if self.settings.paperbot_replica_dir:
            keep_private(self.settings.paperbot_replica_dir)
        url = reveal(self.settings.paperbot_database_url)
        database = Database(url) if url else Database.in_file(self.settings.embedded_file)
        self._closing.callback(database.close)
        return database

    @cached_property
    def embedder(self) -> Provider[Embedder]:
        return self._embedder(self.settings.paperbot_model)

    @cached_property
    def library(self) -> Library:
        settings = self.settings
        index_dir = settings.index_dir
        second_stage = None
        if settings.uses_larger_model:
            second_stage = SecondStage(self.database, self._embedder(LARGER_MODEL))
        library = Library(
            self.database,
            index_dir,
            self.embedder,
            chroma=Chroma(index_dir / "chroma", settings.paperbot_chroma_url, self.database.name),
            open_sample=self._open_sample if self._with_sample else None,
            second_stage=second_stage,
        )
        self._closing.callback(library.close)
        return library

    @cached_property
    def reader(self) -> Provider[Reader]:
        settings = self.settings
        return self._provider(
            lambda: load_reader(settings.paperbot_cache_dir, quantized=settings.paperbot_tuned)
        )

    @cached_property
    def answerer(self) -> Answerer:
        writer = None
        if self.language_model:
            writer = Writer(self.language_model)
        return Answerer(self.reader, writer, self.texts)

    @cached_property
    def texts(self) -> Texts:
        index_dir = self.settings.index_dir
        # Until schema 0009 this folder held added papers' passages too, even deleted ones.
        shutil.rmtree(index_dir / "passages", ignore_errors=True)
        index = PassageIndex(
            index_dir / "public-passages", self.settings.paperbot_chroma_url, self.database.name
        )
        self._closing.callback(index.close)
        return Texts(self.database, index)

    @cached_property
    def language_model(self) -> LanguageModel | None:
        settings = self.settings
        if not settings.paperbot_llm_url:
            return None
        key = reveal(settings.paperbot_llm_key)
        return LanguageModel(
            settings.paperbot_llm_url, settings.paperbot_llm_model, key, settings.paperbot_llm_seconds
        )

    @cached_property
    def backend(self) -> "Backend":
        from bot.tasks.queue import forget_login_failures
        from bot.tools.backend import Backend

        if self.settings.openreview_username and self.settings.openreview_password:
            with self.database.write(durable=False) as session:
                forget_login_failures(session)
        return Backend(
            self.database,
            self.library,
            self.answerer,
            utc_now,
            fetches=self.settings.paperbot_fetch,
            admins=self.settings.paperbot_admins,
            mcp_url=self.settings.paperbot_mcp_url,
        )

    @cached_property
    def operator(self) -> "Actor":
        from bot.tools.actor import operator_of

        return operator_of(self.backend)

    def chat(self, observe: "Observer | None" = None, *, gated: bool = False) -> "Chat":
        from bot.chat.router import Chat

        return Chat(self.backend, self.gate if gated else None, observe)

    @cached_property
    def gate(self) -> "Gate":
        from bot.chat.gate import Gate

        return Gate(self.admission, self.settings.paperbot_requests_per_minute)

    @cached_property
    def admission(self) -> "Admission":
        from adapters.discord.config import PLATFORM as DISCORD
        from adapters.discord.server_members import DiscordDirectory
        from bot.admission import Admission

        directories = {}
        if config := self.settings.discord:
            directories[DISCORD] = DiscordDirectory(config)
            self._closing.callback(directories[DISCORD].close)
        return Admission(self.stored, self.settings.paperbot_workspaces, directories)

    def task_worker(self, senders: "Mapping[str, LateSender] | None" = None) -> "TaskWorker":
        from bot.jobs.task_worker import TaskWorker

        worker = TaskWorker(self.backend, self.archives, self.settings.text_room, senders)
        self._closing.callback(worker.stop)
        return worker

    def late_replies(self, chat: "Chat", senders: "Mapping[str, LateSender]") -> "LateReplies":
        from bot.jobs.late_replies import LateReplies

        return LateReplies(self.backend, chat, senders)

    def jobs(
        self,
        chat: "Chat",
        senders: "Mapping[str, Sender]",
        late: "Mapping[str, LateSender]",
        *,
        gated: bool = False,
    ) -> "Jobs":
        from bot.jobs.delivery import DeliveryWorker
        from bot.jobs.scheduler import Jobs

        worker = DeliveryWorker(self.backend, senders, admission=self.admission if gated else None)
        return Jobs(
            self.backend, worker, self.task_worker(late), self.late_replies(chat, late), self.archives
        )

    @cached_property
    def archives(self) -> "Archives":
        from bot.sources.live.archives import Archives

        return Archives(self.http, self.services, self.database, utc_now)

    @cached_property
    def http(self) -> "httpx.Client":
        import httpx

        return self._closing.enter_context(httpx.Client(timeout=_FETCH_SECONDS))

    @cached_property
    def services(self) -> "Services":
        from bot.sources.listing import Services

        settings = self.settings
        return Services(
            mirror=settings.paperbot_source_mirror,
            openreview_username=settings.openreview_username,
            openreview_password=reveal(settings.openreview_password),
            hugging_face_token=reveal(settings.hf_token),
        )

    def close(self) -> None:
        self._closing.close()

    def _embedder(self, name: str) -> Provider[Embedder]:
        cache_dir = self.settings.paperbot_cache_dir
        quantized = self.settings.paperbot_tuned
        return self._provider(lambda: load_embedder(name, cache_dir, quantized=quantized))

    def _open_sample(self) -> Database:
        from bot.ingest.sample import open_sample

        return open_sample(self.settings.index_dir / "sample", utc_now())


@contextmanager
def wired(*, with_sample: bool = False, unattended: bool = False) -> Iterator[Parts]:
    """The parts for one command. A failing disk or database becomes a message."""
    settings = load_settings()
    start_logging(settings.paperbot_log_level, settings.secrets, timestamps=unattended)
    parts = Parts(settings, with_sample=with_sample, unattended=unattended)
    try:
        yield parts
    except DBAPIError as error:
        raise PaperbotError(
            f"The database failed: {cause_of(error)}. What was stored before is safe."
        ) from error
    finally:
        parts.close()
