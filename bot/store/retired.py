"""Ids whose records were removed or corrected."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from sqlalchemy import Row
from sqlmodel import Session, col, select

from bot.papers.identity import KeyedRecord
from bot.store.database import chunks, insert
from bot.store.records import delete_where, rows_where, upsert
from bot.store.tables.library import PaperAlias, RetiredId, RetiredKey

_TELLING = ("title", "authors", "abstract", "venue", "year", "url", "arxiv_id", "doi", "openreview_id")


def retired_where(session: Session, column: Any, values: Iterable[str]) -> list[Row[Any]]:
    """With `id`, `data` and `paper_id`, the paper that each means now."""
    query = select(RetiredId.id, RetiredId.data, PaperAlias.paper_id).where(RetiredId.id == PaperAlias.id)
    connection = session.connection()
    return [
        row for chunk in chunks(list(values)) for row in connection.execute(query.where(column.in_(chunk)))
    ]


def retired_filed_under(session: Session, keys: Iterable[str]) -> dict[str, set[str]]:
    filed = defaultdict(set)
    for row in rows_where(session, RetiredKey, RetiredKey.key, keys):
        filed[row.key].add(row.retired_id)
    return filed


def has_retired(session: Session) -> bool:
    return session.exec(select(RetiredId.id).limit(1)).first() is not None


def undescribed_ids(session: Session) -> set[str]:
    return set(session.exec(select(RetiredId.id).where(col(RetiredId.data).is_(None))))


def retire(session: Session, named: Mapping[str, KeyedRecord]) -> None:
    unretire(session, named)
    rows = [
        {
            "id": own,
            "data": {name: value for name, value in entry.record.to_json().items() if name in _TELLING},
        }
        for own, entry in named.items()
    ]
    upsert(session, RetiredId, rows)
    if keys := [{"key": key, "retired_id": own} for own, entry in named.items() for key in entry.unique_keys]:
        session.connection().execute(insert(session, RetiredKey), keys)


def unretire(session: Session, ids: Collection[str]) -> None:
    delete_where(session, RetiredKey, RetiredKey.retired_id, ids)
    delete_where(session, RetiredId, RetiredId.id, ids)
