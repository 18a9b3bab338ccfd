"""What /healthz says of a disk that takes no more, and of a job that fails."""

import resource
import signal
from contextlib import closing, contextmanager
from types import SimpleNamespace

import pytest
from sqlalchemy import text

from adapters.cli import wiring
from adapters.cli.monitoring import Monitor
from tests.harness.library import WordEmbedder, add
from tests.harness.parts import settings_for
from tests.operating.world import PAPERS

CHECKS = ("database", "database room", "index room", "tidying")


@pytest.fixture
def health(database, database_url, tmp_path, monkeypatch):
    """Runs the jobs that check, and gives the report."""
    monkeypatch.setattr(wiring, "load_embedder", lambda *_, **__: WordEmbedder())
    add(database, PAPERS)
    with closing(wiring.Parts(settings_for(tmp_path, paperbot_database_url=database_url))) as parts:
        parts.library.refresh()
        jobs = parts.jobs(parts.chat(), {}, {})
        monitor = Monitor([SimpleNamespace(name="slack", connected=True)], parts.library, jobs, jobs.worker)

        def report(names=CHECKS[:3]):
            for job in jobs.all:
                if job.name in names:
                    job.run()
            return monitor.health()

        report.engine = parts.database.engine
        yield report


@contextmanager
def no_room():
    """The system refuses to let this process's files grow, which needs no root."""
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


@pytest.mark.both_databases
def test_a_full_disk_shows_until_there_is_room_again(health, database):
    assert health()["status"] == "ok"
    with no_room():
        full = health()
    # With PostgreSQL this disk holds only indexes.
    assert full["status"] == ("down" if database.is_sqlite else "degraded")
    assert (full["up"]["disk"], full["up"]["database"]) == (False, not database.is_sqlite)
    assert health()["status"] == "ok"


@pytest.mark.parametrize("database_url", ["postgres"], indirect=True)
def test_a_postgres_that_can_only_be_read_is_down(health, database):
    def read_only(value):
        with database.write() as session:
            session.exec(text("SET TRANSACTION READ WRITE"))
            name = database.url.database
            session.exec(text(f"ALTER DATABASE {name} SET default_transaction_read_only = {value}"))
        health.engine.dispose()

    read_only("on")
    assert (health()["status"], health()["failing_jobs"]) == ("down", ["database room"])
    read_only("off")
    assert health()["status"] == "ok"


def test_a_failing_job_shows_until_it_works(health, database):
    def rename(old, new):
        with database.write() as session:
            session.exec(text(f"ALTER TABLE {old} RENAME TO {new}"))

    rename("seen_event", "lost")
    failing = health(CHECKS)
    assert (failing["status"], failing["failing_jobs"]) == ("degraded", ["tidying"])
    rename("lost", "seen_event")
    assert health(CHECKS)["status"] == "ok"
