"""Opens SQLite or PostgreSQL, and hands out short sessions."""

import glob
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeGuard, TypeVar

from sqlalchemy import URL, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError, OperationalError
from sqlmodel import Session, SQLModel
from tenacity import retry, retry_if_exception, stop_after_delay, wait_fixed

from bot.errors import PaperbotError
from bot.store.migrate import is_current, migrate

Item = TypeVar("Item")

_BUSY_SECONDS = 30
# Well under the number of bound values that one statement may hold.
_CHUNK = 900
# Without these, a server that vanishes holds a thread for many minutes. The URL may override them.
_POSTGRES_TIMEOUTS = {"connect_timeout": "10", "keepalives_idle": "30", "tcp_user_timeout": "30000"}


class DatabaseDamaged(PaperbotError):
    def __init__(self, name: str, cause: object) -> None:
        super().__init__(
            f"The database {name} is damaged ({cause}). Use a backup: paperbot restore FILE --replace"
        )
        self.cause = cause


class Database:
    def __init__(self, url: str) -> None:
        """Connect, and migrate if the schema is behind."""
        self.url = parse_url(url)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        # The name is fit for messages: it has no password.
        if self.is_sqlite:
            self.name = str(self.url.database)
            self.engine = _sqlite_engine(self.url)
            self._reader = self.engine
        else:
            self.name = str(self.url.set("postgresql", query={}))
            self.engine = _postgres_engine(self.url)
            self._reader = self.engine.execution_options(isolation_level="REPEATABLE READ")
        self._writer = self.engine.execution_options(immediate=True)
        self._quick_writer = self._writer.execution_options(durable=False)
        try:
            migrate(self._writer)
        except BaseException as error:
            self.close()
            if not isinstance(error, DBAPIError):
                raise
            if _is_damage(error):
                raise DatabaseDamaged(self.name, cause_of(error)) from error
            raise PaperbotError(f"Cannot open the database {self.name}: {cause_of(error)}") from error

    @classmethod
    def in_file(cls, path: Path) -> "Database":
        path.parent.mkdir(parents=True, exist_ok=True)
        return cls(URL.create("sqlite", database=str(path)).render_as_string())

    @contextmanager
    def read(self) -> Iterator[Session]:
        """Sees the database as of its first query, whatever is written meanwhile."""
        with Session(self._reader, expire_on_commit=False) as session:
            yield session

    @contextmanager
    def write(self, *, durable: bool = True) -> Iterator[Session]:
        """One transaction. On SQLite it holds the write lock from the start, so keep it short.

        One that is not durable doesn't wait for the disk: a power cut, though no crash, may undo it.
        """
        engine = self._writer if durable else self._quick_writer
        with Session(engine, expire_on_commit=False) as session, session.begin():
            yield session

    @contextmanager
    def erase(self) -> Iterator[Session]:
        """A write after which SQLite's files keep no copy of what it deleted."""
        with self.write() as session:
            yield session
        if self.is_sqlite:
            with closing(self.engine.raw_connection()) as connection:
                connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def check(self) -> None:
        """Raises if it doesn't answer, or if a newer paperbot has migrated it since it was opened."""
        with self.engine.connect() as connection:
            is_current(connection)

    def check_file(self) -> None:
        """Reads all of an SQLite file, and raises DatabaseDamaged."""
        if not self.is_sqlite:
            return
        try:
            with self.engine.connect() as connection:
                verdict = connection.exec_driver_sql("PRAGMA quick_check(1)").scalar_one()
        except DBAPIError as error:
            if not _is_damage(error):
                raise
            verdict = cause_of(error)
        if verdict != "ok":
            raise DatabaseDamaged(self.name, verdict.splitlines()[-1])

    def close(self) -> None:
        self.engine.dispose()


def parse_url(url: str) -> URL:
    try:
        parsed = make_url(url)
    except (ArgumentError, ValueError) as error:
        raise PaperbotError("PAPERBOT_DATABASE_URL is not a database URL.") from error
    if parsed.get_backend_name() in ("postgres", "postgresql"):
        return parsed.set(drivername="postgresql+psycopg")
    if parsed.get_backend_name() != "sqlite" or parsed.database in (None, "", ":memory:"):
        raise PaperbotError("PAPERBOT_DATABASE_URL must be sqlite:///FILE or start with postgresql://.")
    return parsed.set(drivername="sqlite")


def cause_of(error: DBAPIError) -> str:
    """The driver's first line. Later ones can quote a row."""
    lines = str(error.orig).strip().splitlines()
    if not lines:
        return type(error.orig).__name__
    return lines[0]


def is_outage(error: BaseException) -> TypeGuard[DBAPIError]:
    """Whether the database is down, busy or full, as opposed to a fault in paperbot."""
    if not isinstance(error, DBAPIError):
        return False
    if isinstance(error.orig, sqlite3.Error):
        transient = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)
        return _sqlite_code(error.orig) in transient
    return isinstance(error, OperationalError) or error.connection_invalidated


def insert(session: Session, table: type[SQLModel]) -> Any:
    """An INSERT that has `on_conflict_do_nothing` and `on_conflict_do_update` on either database."""
    if session.get_bind().dialect.name == "sqlite":
        from sqlalchemy.dialects.sqlite import insert as sqlite_insert

        return sqlite_insert(table)
    from sqlalchemy.dialects.postgresql import insert as postgres_insert

    return postgres_insert(table)


def chunks(items: Sequence[Item], size: int = _CHUNK) -> Iterator[Sequence[Item]]:
    for start in range(0, len(items), size):
        yield items[start : start + size]


def _is_damage(error: DBAPIError) -> bool:
    return _sqlite_code(error.orig) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def _sqlite_code(error: BaseException | None) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def _postgres_engine(url: URL) -> Engine:
    url = url.set(query={**_POSTGRES_TIMEOUTS, **url.query})
    return create_engine(url, pool_pre_ping=True, max_overflow=30, hide_parameters=True)


def _sqlite_engine(url: URL) -> Engine:
    _make_private(Path(str(url.database)))
    engine = create_engine(
        url, connect_args={"timeout": _BUSY_SECONDS}, pool_size=8, max_overflow=-1, hide_parameters=True
    )

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: Any) -> None:
        connection.isolation_level = None
        for pragma in ("page_size=16384", "foreign_keys=ON", "secure_delete=ON"):
            connection.execute(f"PRAGMA {pragma}")
        _turn_on_wal(connection)

    @event.listens_for(engine, "begin")
    def begin(connection: Any) -> None:
        # A reader that turns writer fails at once if another wrote meanwhile; IMMEDIATE waits instead.
        options = connection.get_execution_options()
        driver = connection.connection.driver_connection
        try:
            if options.get("immediate"):
                synchronous = "FULL" if options.get("durable", True) else "NORMAL"
                driver.execute(f"PRAGMA synchronous={synchronous}")
                driver.execute("BEGIN IMMEDIATE")
            else:
                driver.execute("BEGIN")
        except sqlite3.Error as error:
            # SQLAlchemy doesn't wrap what an event raises.
            raise OperationalError("BEGIN", None, error) from error

    return engine


@retry(
    retry=retry_if_exception(lambda error: _sqlite_code(error) == sqlite3.SQLITE_BUSY),
    wait=wait_fixed(0.05),
    stop=stop_after_delay(_BUSY_SECONDS),
    reraise=True,
)
def _turn_on_wal(connection: sqlite3.Connection) -> None:
    """Of two processes that do this to a new file at once, SQLite refuses one without waiting."""
    connection.execute("PRAGMA journal_mode=WAL")


def _make_private(path: Path) -> None:
    """SQLite gives its log the mode of the database. A group that was given access keeps it."""
    with suppress(OSError):
        if not path.exists():
            path.touch(0o600)
        for part in path.parent.glob(f"{glob.escape(path.name)}*"):
            mode = part.stat().st_mode
            if mode & 0o004:
                part.chmod(mode & 0o700)
