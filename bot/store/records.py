"""Records, their match keys, and writing the papers that are computed from them."""

import secrets
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from sqlalchemy import Row, delete
from sqlmodel import Session, SQLModel, col, select

from bot.store.database import chunks, insert
from bot.store.papers import MOST_PATCHED
from bot.store.tables.library import LibraryChange, LibraryState, MatchKey, PaperRow, RecordRow


def rows_where(session: Session, table: type[SQLModel], column: Any, values: Iterable[Any]) -> list[Row[Any]]:
    """Plain rows: several times quicker than model objects, which counts in a large ingest."""
    query = table.__table__.select()  # type: ignore[attr-defined]
    return rows_matching(session, query, column, values)


def rows_matching(session: Session, query: Any, column: Any, values: Iterable[Any]) -> list[Row[Any]]:
    """The query's rows whose `column` has one of the values, however many those are."""
    rows: list[Row[Any]] = []
    for chunk in chunks(list(values)):
        rows += session.connection().execute(query.where(column.in_(chunk)))
    return rows


def record_ids(session: Session, source_id: int | None = None, limit: int | None = None) -> list[str]:
    query = select(RecordRow.id).limit(limit)
    if source_id is not None:
        query = query.where(RecordRow.source_id == source_id)
    return list(session.exec(query))


def paper_ids_by_record(session: Session, source_id: int) -> dict[str, str]:
    query = select(RecordRow.id, RecordRow.paper_id).where(RecordRow.source_id == source_id)
    return dict(session.exec(query).all())


def record_ids_by_key(session: Session, keys: Iterable[str]) -> dict[str, set[str]]:
    ids_by_key = defaultdict(set)
    for row in rows_where(session, MatchKey, MatchKey.key, keys):
        ids_by_key[row.key].add(row.record_id)
    return ids_by_key


def upsert(session: Session, table: type[SQLModel], rows: Sequence[dict[str, Any]]) -> None:
    if rows:
        statement = insert(session, table)
        changes = {name: statement.excluded[name] for name in rows[0] if name != "id"}
        session.connection().execute(
            statement.on_conflict_do_update(index_elements=["id"], set_=changes), rows
        )


def save_match_keys(session: Session, keys: dict[str, set[str]]) -> None:
    delete_where(session, MatchKey, MatchKey.record_id, keys)
    rows = []
    for record_id, record_keys in keys.items():
        for key in record_keys:
            rows.append({"key": key, "record_id": record_id})
    if rows:
        session.connection().execute(insert(session, MatchKey), rows)


def delete_records(session: Session, ids: Iterable[str]) -> None:
    delete_where(session, MatchKey, MatchKey.record_id, ids)
    delete_where(session, RecordRow, RecordRow.id, ids)


def delete_papers(session: Session, ids: Iterable[str]) -> None:
    """Their aliases stay, so that no id is ever given to another paper."""
    delete_where(session, PaperRow, PaperRow.id, ids)


def advance_revision(session: Session, state: LibraryState, changed: Collection[str] | None) -> None:
    """`changed` is None if a paper was removed."""
    state.revision += 1
    papers = None
    if changed is not None and len(changed) <= MOST_PATCHED:
        papers = sorted(changed)
    session.merge(LibraryChange(revision=state.revision, earlier_stamp=state.stamp, papers=papers))
    session.exec(delete(LibraryChange).where(col(LibraryChange.revision) <= state.revision - MOST_PATCHED))
    state.stamp = secrets.token_hex(8)


def delete_where(session: Session, table: type[SQLModel], column: Any, values: Iterable[str]) -> None:
    for chunk in chunks(list(values)):
        session.connection().execute(delete(table).where(column.in_(chunk)))
