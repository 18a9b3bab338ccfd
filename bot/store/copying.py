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
    *("library_state", "library_change", "seen_event", "stored_query", "conversation", "area_map"),
    *("full_text", "task", "waiting_reply", "archive_turn", "known_workspace", "first_install"),
}


def all_tables() -> list[Table]:
    """Each after those that it refers to."""
    for module in pkgutil.iter_modules(tables.__path__):
        importlib.import_module(f"{tables.__name__}.{module.name}")
    return SQLModel.metadata.sorted_tables


def holds_data(session: Session) -> bool:
    lasting = (table for table in all_tables() if table.name not in _INCIDENTAL)
    return any(session.scalar(select(literal(1)).select_from(table).limit(1)) for table in lasting)


def row_counts(session: Session) -> dict[str, int]:
    return {
        table.name: session.scalar(select(func.count()).select_from(table)) or 0 for table in all_tables()
    }


def lock_all(session: Session) -> None:
    """Other writers wait until this transaction ends, and readers carry on. On SQLite they do so anyway."""
    if session.get_bind().dialect.name == "postgresql":
        names = ", ".join(f'"{table.name}"' for table in all_tables())
        session.connection().execute(text(f"LOCK TABLE {names} IN EXCLUSIVE MODE"))


def replace_rows(source: Database, target: Session) -> None:
    """Copies the source as of one moment."""
    writing = target.connection()
    for table in reversed(all_tables()):
        writing.execute(delete(table))
    with source.read() as session:
        for table in all_tables():
            rows = session.connection().execute(select(table).execution_options(yield_per=_PAGE))
            for page in rows.mappings().partitions(_PAGE):
                writing.execute(table.insert(), [dict(row) for row in page])
            # PostgreSQL would give out the copied numbers again.
            if writing.dialect.name == "postgresql" and (number := table.autoincrement_column) is not None:
                sequence = func.pg_get_serial_sequence(table.name, number.name)
                writing.execute(select(func.setval(sequence, func.max(number))))
