"""Copies all rows from one database to another, of either kind."""

import importlib
import pkgutil

from sqlalchemy import Table, delete, func, literal, select, text
from sqlmodel import Session, SQLModel

from bot.store import tables
from bot.store.database import Database

_PAGE = 1000
# A bot that only ever showed its sample has rows in these.
_INCIDENTAL = {
    "archive_turn",
    "area_map",
    "conversation",
    "first_install",
    "full_text",
    "known_workspace",
    "library_change",
    "library_state",
    "seen_event",
    "stored_query",
    "task",
    "waiting_reply",
}


def all_tables() -> list[Table]:
    """Each after those that it refers to."""
    for module in pkgutil.iter_modules(tables.__path__):
        importlib.import_module(f"{tables.__name__}.{module.name}")
    return SQLModel.metadata.sorted_tables


def holds_data(session: Session) -> bool:
    for table in all_tables():
        if table.name not in _INCIDENTAL and session.scalar(select(literal(1)).select_from(table).limit(1)):
            return True
    return False


def row_counts(session: Session) -> dict[str, int]:
    counts = {}
    for table in all_tables():
        counts[table.name] = session.scalar(select(func.count()).select_from(table)) or 0
    return counts


def lock_all(session: Session) -> None:
    """Other writers wait until this transaction ends, and readers carry on. On SQLite they do so anyway."""
    if session.get_bind().dialect.name == "postgresql":
        names = ", ".join(f'"{table.name}"' for table in all_tables())
        session.connection().execute(text(f"LOCK TABLE {names} IN EXCLUSIVE MODE"))


def replace_rows(source: Database, target: Session) -> None:
    """Copies the source as of one moment."""
    connection = target.connection()
    for table in reversed(all_tables()):
        connection.execute(delete(table))
    with source.read() as session:
        for table in all_tables():
            rows = session.connection().execute(select(table).execution_options(yield_per=_PAGE))
            for page in rows.mappings().partitions(_PAGE):
                connection.execute(table.insert(), [dict(row) for row in page])
            number = table.autoincrement_column
            # PostgreSQL would give out the copied numbers again.
            if connection.dialect.name == "postgresql" and number is not None:
                sequence = func.pg_get_serial_sequence(table.name, number.name)
                connection.execute(select(func.setval(sequence, func.max(number))))
