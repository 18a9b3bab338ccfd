"""Ids whose records were removed or corrected."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from sqlalchemy import Row
from sqlmodel import Session, col, select

from bot.papers.identity import KeyedRecord
from bot.store.database import insert
from bot.store.records import delete_where, rows_matching, rows_where, upsert
from bot.store.tables.library import PaperAlias, RetiredId, RetiredKey

_IDENTIFYING_FIELDS = (
    "title",
    "authors",
    "abstract",
    "venue",
    "year",
    "url",
    "arxiv_id",
    "doi",
    "openreview_id",
)


def retired_where(session: Session, column: Any, values: Iterable[str]) -> list[Row[Any]]:
    """With `id`, `data` and `paper_id`, the paper that each means now."""
    query = select(RetiredId.id, RetiredId.data, PaperAlias.paper_id).where(RetiredId.id == PaperAlias.id)
    return rows_matching(session, query, column, values)


def retired_ids_by_key(session: Session, keys: Iterable[str]) -> dict[str, set[str]]:
    ids_by_key = defaultdict(set)
    for row in rows_where(session, RetiredKey, RetiredKey.key, keys):
        ids_by_key[row.key].add(row.retired_id)
    return ids_by_key


def has_retired(session: Session) -> bool:
    return session.exec(select(RetiredId.id).limit(1)).first() is not None


def undescribed_ids(session: Session) -> set[str]:
    return set(session.exec(select(RetiredId.id).where(col(RetiredId.data).is_(None))))


def retire(session: Session, entries: Mapping[str, KeyedRecord]) -> None:
    unretire(session, entries)
    rows = []
    keys = []
    for retired_id, entry in entries.items():
        data = {name: value for name, value in entry.record.to_json().items() if name in _IDENTIFYING_FIELDS}
        rows.append({"id": retired_id, "data": data})
        for key in entry.unique_keys:
            keys.append({"key": key, "retired_id": retired_id})
    upsert(session, RetiredId, rows)
    if keys:
        session.connection().execute(insert(session, RetiredKey), keys)


def unretire(session: Session, ids: Collection[str]) -> None:
    delete_where(session, RetiredKey, RetiredKey.retired_id, ids)
    delete_where(session, RetiredId, RetiredId.id, ids)
