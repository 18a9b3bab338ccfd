"""Papers' full texts."""

import json
import zlib
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlmodel import Session, col, delete, func, select, update

from bot.errors import PaperbotError
from bot.papers.full_text import FullText
from bot.papers.identity import digest
from bot.papers.terms import terms
from bot.store.database import chunks, insert
from bot.store.tables.library import AddedPaper, FullTextRow

# Uploads never leave by themselves, so they get only these parts of the room that loaded texts leave.
_SHARE_OF_PERSON = 0.1
_SHARE_OF_OWNER = 0.2
_SHARE_OF_ALL = 0.5


class Origin(StrEnum):
    """Of a paper's texts, the first of these is read."""

    UPLOADED = "uploaded"
    LOADED = "loaded"
    # It can be fetched again, so it makes room for others.
    FETCHED = "fetched"


class NoRoom(PaperbotError):
    """The message is a clause."""


@dataclass(frozen=True)
class StoredText:
    paper_id: str
    digest: str
    url: str | None
    origin: str
    used_at: datetime


def save_text(
    session: Session,
    paper_id: str,
    text: FullText,
    origin: Origin,
    now: datetime,
    room: int,
    *,
    url: str | None = None,
    source_key: str = "",
) -> None:
    """`room` is the bytes that all texts together may take. Raises NoRoom; the caller must then roll back."""
    is_uploaded = any(stored.origin == Origin.UPLOADED for stored in stored_texts(session, [paper_id]))
    if is_uploaded and origin is Origin.FETCHED:
        return
    as_json = json.dumps(asdict(text))
    content = zlib.compress(as_json.encode())
    searchable_terms = _searchable_terms(text)
    size = len(content) + len(searchable_terms)
    delete_texts(session, [paper_id])
    if origin is Origin.UPLOADED:
        _check_shares(session, paper_id, size, room)
    _make_room(session, size, room)
    columns = {
        "origin": origin,
        "source_key": source_key,
        "url": url,
        "digest": digest(as_json),
        "size": size,
    }
    statement = insert(session, FullTextRow).values(
        paper_id=paper_id, used_at=now, terms=searchable_terms, content=content, **columns
    )
    session.connection().execute(statement.on_conflict_do_nothing())


def stored_texts(session: Session, paper_ids: Collection[str] | None = None) -> list[StoredText]:
    """Without their content; all of them, unless ids are given."""
    query = select(*(getattr(FullTextRow, name) for name in StoredText.__annotations__))
    if paper_ids is None:
        return [StoredText(*row) for row in session.exec(query)]
    texts = []
    for chunk in chunks(list(paper_ids)):
        for row in session.exec(query.where(col(FullTextRow.paper_id).in_(chunk))):
            texts.append(StoredText(*row))
    return texts


def text_of(session: Session, paper_id: str) -> FullText | None:
    content = session.exec(select(FullTextRow.content).where(FullTextRow.paper_id == paper_id)).first()
    if not content:
        return None
    return FullText.from_json(json.loads(zlib.decompress(content)))


def ids_with_terms(session: Session, required_terms: Sequence[str]) -> set[str]:
    conditions = (col(FullTextRow.terms).contains(f" {term} ", autoescape=True) for term in required_terms)
    return set(session.exec(select(FullTextRow.paper_id).where(*conditions)))


def mark_used(session: Session, paper_id: str, now: datetime) -> None:
    session.exec(update(FullTextRow).where(col(FullTextRow.paper_id) == paper_id).values(used_at=now))


def delete_texts(session: Session, paper_ids: Sequence[str]) -> None:
    for chunk in chunks(paper_ids):
        session.exec(delete(FullTextRow).where(col(FullTextRow.paper_id).in_(chunk)))


def delete_texts_from(session: Session, source_key: str) -> None:
    session.exec(delete(FullTextRow).where(col(FullTextRow.source_key) == source_key))


def _searchable_terms(text: FullText) -> str:
    """Each term between spaces, so that SQL can look for a whole one."""
    parts = []
    for block in text.blocks():
        parts += [block.text, *block.heads, *block.rows]
    distinct = sorted(set(terms(" ".join(parts))))
    return f" {' '.join(distinct)} "


def _check_shares(session: Session, paper_id: str, size: int, room: int) -> None:
    room = max(room - _bytes_of(session, Origin.LOADED), 0)
    shares: list[tuple[str, float, list[Any]]] = []
    if added := session.get(AddedPaper, paper_id):
        # A person's share spans all the places that they upload to.
        by_person = _is_added(platform=added.platform, person=added.person)
        shares.append(("your uploads", _SHARE_OF_PERSON, [by_person]))
        shares.append(("the uploads here", _SHARE_OF_OWNER, [_is_added(owner=added.owner)]))
    shares.append(("everyone's uploads", _SHARE_OF_ALL, []))
    for whose, share, conditions in shares:
        if _bytes_of(session, Origin.UPLOADED, *conditions) + size > share * room:
            raise NoRoom(
                f"{whose} would pass their share of {share * room / 1e6:,g} MB. "
                "Say “remove this paper from the library” about one that is no longer needed, "
                "or ask whoever runs this bot to raise PAPERBOT_TEXT_MEGABYTES"
            )


def _is_added(**values: str) -> Any:
    return col(FullTextRow.paper_id).in_(select(AddedPaper.id).filter_by(**values))


def _bytes_of(session: Session, origin: Origin, *conditions: Any) -> int:
    total = select(func.sum(FullTextRow.size)).where(FullTextRow.origin == origin, *conditions)
    return session.exec(total).one() or 0


def _make_room(session: Session, size: int, room: int) -> None:
    used = session.exec(select(func.sum(FullTextRow.size))).one() or 0
    bytes_to_free = used + size - room
    if bytes_to_free <= 0:
        return
    fetched = select(FullTextRow.paper_id, FullTextRow.size).where(FullTextRow.origin == Origin.FETCHED)
    for paper_id, freed in session.exec(fetched.order_by(col(FullTextRow.used_at))).all():
        delete_texts(session, [paper_id])
        bytes_to_free -= freed
        if bytes_to_free <= 0:
            return
    raise NoRoom(f"full texts have used up the {room / 1e6:,g} MB that PAPERBOT_TEXT_MEGABYTES gives them")
