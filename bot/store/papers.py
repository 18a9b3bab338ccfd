"""Reading papers and the library's counters."""

from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import bindparam, func
from sqlmodel import Session, col, select

from bot.papers.record import Paper
from bot.store.database import chunks
from bot.store.tables.library import LibraryChange, LibraryState, PaperAlias, PaperRow

# Built once: it runs in every search.
_BY_ALIAS = (
    select(PaperAlias.id, PaperRow.data)
    .join(PaperRow, col(PaperRow.id) == PaperAlias.paper_id)
    .where(col(PaperAlias.id).in_(bindparam("ids", expanding=True)))
)
_PAGE_SIZE = 2000
# An index follows changes to this many papers before it is built again.
MOST_PATCHED = 500


def library_state(session: Session, *, lock: bool = False) -> LibraryState:
    """With `lock`, other writers of the library wait until this transaction ends."""
    query = select(LibraryState)
    if lock:
        query = query.with_for_update()
    return session.exec(query).one()


def papers_by_id(session: Session, ids: Sequence[str]) -> dict[str, Paper]:
    """Keyed by the id asked for, which may be an alias. Papers that are gone are left out."""
    papers = {}
    for chunk in chunks(ids):
        for requested_id, data in session.connection().execute(_BY_ALIAS, {"ids": list(chunk)}):
            papers[requested_id] = Paper.from_json(data)
    return papers


def current_ids(session: Session, ids: Sequence[str]) -> dict[str, str]:
    """What each id is called now, after any merges."""
    current = {}
    for chunk in chunks(ids):
        for alias in session.exec(select(PaperAlias).where(col(PaperAlias.id).in_(chunk))):
            current[alias.id] = alias.paper_id
    return current


def all_papers(session: Session) -> Iterator[tuple[Paper, str]]:
    """Every paper with its text hash, in the order of their ids."""
    by_id: Any = col(PaperRow.id)
    if session.get_bind().dialect.name != "sqlite":
        # PostgreSQL's order depends on its locale unless told.
        by_id = by_id.collate("C")
    query = select(PaperRow.data, PaperRow.text_hash).order_by(by_id)
    for data, text_hash in session.exec(query.execution_options(yield_per=_PAGE_SIZE)):
        yield Paper.from_json(data), text_hash


def has_papers(session: Session) -> bool:
    return session.exec(select(PaperRow.id).limit(1)).first() is not None


def count_papers(session: Session) -> int:
    return session.exec(select(func.count()).select_from(PaperRow)).one()


def ids_added_between(session: Session, after_revision: int, up_to_revision: int) -> list[str]:
    """Papers that are new to the library: not merged, corrected or loaded again."""
    added = col(PaperRow.added_revision)
    return list(session.exec(select(PaperRow.id).where(added > after_revision, added <= up_to_revision)))


def changes_since(session: Session, stamp: str, most: int) -> list[str] | None:
    """The papers that were added or changed since that stamp. None after a removal, or more than `most`."""
    changed: set[str] = set()
    if stamp == library_state(session).stamp:
        return []
    for change in session.exec(select(LibraryChange).order_by(col(LibraryChange.revision).desc())):
        changed.update(change.papers or ())
        if change.papers is None or len(changed) > most:
            break
        if change.earlier_stamp == stamp:
            return sorted(changed)
    return None


def papers_with_hashes(session: Session, ids: Sequence[str]) -> list[tuple[Paper, str]]:
    query = select(PaperRow.data, PaperRow.text_hash).where(col(PaperRow.id).in_(ids))
    by_id = {}
    for data, text_hash in session.exec(query):
        paper = Paper.from_json(data)
        by_id[paper.id] = (paper, text_hash)
    return [by_id[paper_id] for paper_id in sorted(by_id)]
