"""A backup is one SQLite file, whichever database it is of."""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from bot.errors import PaperbotError
from bot.store.database import Database, DatabaseDamaged
from bot.store.database_copy import replace_rows
from bot.store.migrate import SchemaTooNew

_SCRATCH_PREFIX = ".paperbot-unfinished-"
_LOG_SUFFIXES = ("-wal", "-shm")


def write_backup(database: Database, path: Path) -> None:
    """The database as of one moment. The file appears whole or not at all, and only its owner can read it."""
    if path.exists():
        raise PaperbotError(f"{path} exists already. Give another name, or a folder.")
    with _scratch_file(path.parent) as pending:
        try:
            _copy_to_file(database, pending)
        except sqlite3.Error as error:
            raise PaperbotError(
                f"No backup was made: {error}. paperbot doctor checks the database."
            ) from error
        pending.chmod(0o600)
        with pending.open("rb+") as written:
            os.fsync(written.fileno())
        pending.replace(path)


@contextmanager
def opened_backup(path: Path, scratch_dir: Path) -> Iterator[Database]:
    """A checked copy with this release's schema. The file itself stays as it is."""
    if not path.is_file():
        raise PaperbotError(f"There is no file {path}.")
    with _scratch_file(scratch_dir) as copy, ExitStack() as closing_copy:
        try:
            with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as original:
                original.execute("SELECT version_num, stamp FROM alembic_version, library_state").fetchall()
                with closing(sqlite3.connect(copy)) as duplicate:
                    original.backup(duplicate)
            database = closing_copy.enter_context(closing(Database.in_file(copy)))
            database.check_file()
        except (sqlite3.Error, DatabaseDamaged) as error:
            cause = error.cause if isinstance(error, DatabaseDamaged) else error
            raise PaperbotError(f"Cannot read {path} as a backup: {cause}. Nothing was changed.") from error
        except SchemaTooNew as error:
            raise PaperbotError(f"{path} is from a newer paperbot. Upgrade, then restore it.") from error
        yield database


def is_in_use(path: Path) -> bool:
    """Whether another connection has this SQLite file open."""
    with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as connection:
        try:
            connection.execute("PRAGMA locking_mode=EXCLUSIVE")
            connection.execute("BEGIN EXCLUSIVE")
        except sqlite3.DatabaseError as error:
            return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
    return False


def set_aside(path: Path, label: str) -> Path:
    """Renames an SQLite file with its log. The note of the latest post (`.posted`) stays."""
    aside = path.with_name(f"{path.name}.{label}")
    for suffix in (*_LOG_SUFFIXES, ""):
        part = Path(f"{path}{suffix}")
        if part.exists():
            part.rename(f"{aside}{suffix}")
    return aside


def _copy_to_file(database: Database, path: Path) -> None:
    if database.is_sqlite:
        with closing(database.engine.raw_connection()) as connection:
            connection.cursor().execute("VACUUM INTO ?", [str(path)])
    else:
        with closing(Database.in_file(path)) as copy, copy.write() as session:
            replace_rows(database, session)
    # So that it can be read from a folder that cannot be written.
    with closing(sqlite3.connect(path)) as written:
        written.execute("PRAGMA journal_mode=DELETE")


@contextmanager
def _scratch_file(folder: Path) -> Iterator[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    # A lock ends with its process, so a copy whose lock is free was left by one that was killed.
    for leftover in folder.glob(f"{_SCRATCH_PREFIX}*"):
        with suppress(OSError), FileLock(leftover / "lock", timeout=0):
            if (leftover / "copy.db").exists():
                shutil.rmtree(leftover)
    with (
        tempfile.TemporaryDirectory(prefix=_SCRATCH_PREFIX, dir=folder) as scratch,
        FileLock(Path(scratch) / "lock"),
    ):
        yield Path(scratch) / "copy.db"
