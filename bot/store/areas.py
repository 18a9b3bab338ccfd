"""The stored map of areas, and the papers' text that areas are worked out from."""

from collections.abc import Sequence

from sqlalchemy import bindparam
from sqlmodel import Session, col, select

from bot.store.database import chunks, insert
from bot.store.tables.areas import AreaMap
from bot.store.tables.library import PaperRow

# Built once: they run for every topic.
_HAS_ID = col(PaperRow.id).in_(bindparam("ids", expanding=True))
_DATA = select(PaperRow.id, PaperRow.data).where(_HAS_ID)
_AUTHORS = select(col(PaperRow.data)["authors"]).where(_HAS_ID)


def passages(session: Session, ids: Sequence[str]) -> dict[str, str]:
    """Title and abstract by id, at half the cost of building the papers."""
    found = {}
    for chunk in chunks(ids):
        for paper_id, data in session.connection().execute(_DATA, {"ids": list(chunk)}):
            found[paper_id] = f"{data.get('title', '')}. {data.get('abstract', '')}"
    return found


def author_lists(session: Session, ids: Sequence[str]) -> list[list[str]]:
    found = []
    for chunk in chunks(ids):
        for authors in session.connection().scalars(_AUTHORS, {"ids": list(chunk)}):
            found.append(authors or [])
    return found


def areas_for(session: Session, basis: str) -> list[tuple[str, list[int]]] | None:
    areas = session.exec(select(AreaMap.areas).where(AreaMap.basis == basis)).first()
    if areas is None:
        return None
    return list(areas)


def settled_names(session: Session) -> list[str]:
    return list(session.exec(select(AreaMap.settled_names)).first() or ())


def save_areas(session: Session, basis: str, areas: list[tuple[str, list[int]]], *, settled: bool) -> None:
    names = [name for name, _ in areas] if settled else settled_names(session)
    content = {"basis": basis, "areas": areas, "settled_names": names}
    statement = insert(session, AreaMap).values(id=1, **content)
    session.connection().execute(statement.on_conflict_do_update(index_elements=["id"], set_=content))
