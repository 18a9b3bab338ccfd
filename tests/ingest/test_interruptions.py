"""An ingest that is killed, or that fills the disk."""

import json
import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from bot.ingest.loading import load
from bot.store.database import Database
from bot.store.sources import list_sources
from tests.harness.command_line import PAPERBOT
from tests.harness.library import NOW, WordEmbedder, add, library_of
from tests.ingest.records import many, papers_in
from tests.sources.samples import read_one

PAPERS = 700
# Dies in the middle of the second transaction that runs this statement.
KILLED = f"""
import os, signal, sys
from pathlib import Path
from sqlalchemy import event
from bot.ingest import loading
from bot.store.database import Database
from tests.ingest.records import many
from tests.harness.library import library_of

loading._BATCH = 500
folder, statement = Path(sys.argv[1]), sys.argv[2]
database, seen = Database.in_file(folder / "paperbot.db"), []

@event.listens_for(database.engine, "after_cursor_execute")
def die(connection, cursor, text, *rest):
    seen.append(text.startswith(statement))
    if sum(seen) == 2:
        os.kill(os.getpid(), signal.SIGKILL)

library_of(database, folder, many({PAPERS}))
"""


def is_partial(database):
    with database.read() as session:
        return [source.row.partial for source in list_sources(session)] == [True]


@pytest.mark.parametrize(
    ("statement", "stored", "embedded"),
    [("INSERT INTO record ", 500, 0), ("INSERT INTO vector ", PAPERS, 64)],
    ids=["storing", "embedding"],
)
def test_the_next_run_completes_one_that_was_killed(tmp_path, statement, stored, embedded):
    command = [sys.executable, "-c", KILLED, tmp_path, statement]
    assert subprocess.run(command, cwd=Path(__file__).parents[2], timeout=300).returncode == -signal.SIGKILL

    database, embedder = Database.in_file(tmp_path / "paperbot.db"), WordEmbedder()
    assert (len(papers_in(database)), is_partial(database)) == (stored, stored < PAPERS)
    assert len(add(database, many(PAPERS)).added) == PAPERS - stored
    snapshot = library_of(database, tmp_path, embedder=embedder).snapshot()
    assert (len(snapshot.catalogue), snapshot.vectors.count, is_partial(database)) == (PAPERS, PAPERS, False)
    assert len(embedder.embedded) == PAPERS - embedded
    database.close()


def test_the_next_run_completes_one_that_filled_the_disk(tmp_path):
    """A limit on the size of files stands in for the full disk."""
    rows = [{"title": record.title, "abstract": record.abstract * 20} for record in many(3 * PAPERS)]
    (tmp_path / "papers.json").write_text(json.dumps(rows))
    Database.in_file(tmp_path / "paperbot.db").close()
    failed = subprocess.run(
        [*PAPERBOT, "ingest", "papers.json"],
        cwd=tmp_path,
        env={**os.environ, "PAPERBOT_DATA_DIR": str(tmp_path), "PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (3_000_000, 3_000_000)),
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert (failed.returncode, "disk" in failed.stderr, "Traceback" in failed.stderr) == (1, True, False)

    database = Database.in_file(tmp_path / "paperbot.db")
    stored = len(papers_in(database))
    assert 0 < stored < len(rows)
    assert len(load(database, read_one(tmp_path / "papers.json"), NOW).added) == len(rows) - stored
    assert (len(papers_in(database)), is_partial(database)) == (len(rows), False)
    database.close()
