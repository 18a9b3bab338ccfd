"""The four real listings with the default model, loaded once for all tests by the real command."""

import hashlib
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import platformdirs
from filelock import FileLock

import bot
from bot.store.database import Database
from tests.harness.command_line import run_paperbot


def load_listings(shared, data_dir):
    """Vectors are kept between runs, for as long as the code that makes them stays the same."""
    core = Path(bot.__file__).parent
    code = b"".join(
        path.read_bytes() for path in [*sorted(core.glob("models/*.py")), core / "papers/terms.py"]
    )
    kept = (
        platformdirs.user_cache_path("paperbot")
        / "tests"
        / f"vectors-{hashlib.sha256(code).hexdigest()[:12]}.db"
    )
    kept.parent.mkdir(parents=True, exist_ok=True)
    database_file = data_dir / "paperbot.db"
    with FileLock(kept.parent / "vectors.lock"):
        if kept.exists() and not os.environ.get("CI"):
            copy_vectors(kept, database_file)
        finished = run_paperbot(data_dir, "ingest", shared / "listings")
        assert finished.returncode == 0, finished.stderr
        for stale in kept.parent.glob("vectors-*"):
            stale.unlink()
        shutil.copy(database_file, kept)


def copy_vectors(source, target):
    Database.in_file(target).close()
    with closing(sqlite3.connect(target)) as connection, connection:
        connection.execute("ATTACH ? AS kept", [str(source)])
        connection.execute("INSERT OR IGNORE INTO vector SELECT model, text_hash, 1, vector FROM kept.vector")
        connection.execute("INSERT OR IGNORE INTO word_vectors SELECT * FROM kept.word_vectors")
        connection.execute("UPDATE library_state SET vector_revision = vector_revision + 1")
