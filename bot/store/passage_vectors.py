"""The passages' vectors of added papers. They are deleted with their text."""

from collections.abc import Collection, Sequence

from sqlmodel import Session, col, delete, select

from bot.store.tables.library import AddedPaper, FullTextRow, PassageVectorRow
from bot.store.texts import StoredText


def added_with_text(session: Session) -> set[str]:
    return set(session.exec(select(AddedPaper.id).where(AddedPaper.id == FullTextRow.paper_id)))


def papers_with_passages(session: Session, model: str) -> set[str]:
    return set(session.exec(select(PassageVectorRow.paper_id).filter_by(model=model, number=0)))


def save_passages(session: Session, text: StoredText, rows: Sequence[PassageVectorRow]) -> None:
    """Unless the text was deleted or replaced while they were being embedded."""
    current = select(FullTextRow.digest).where(FullTextRow.paper_id == text.paper_id)
    if session.exec(current.with_for_update()).first() == text.digest:
        delete_passages(session, [text.paper_id])
        session.add_all(rows)


def delete_passages(session: Session, paper_ids: Collection[str]) -> None:
    session.exec(delete(PassageVectorRow).where(col(PassageVectorRow.paper_id).in_(paper_ids)))


def passage_vectors(session: Session, paper_id: str, model: str) -> Sequence[bytes]:
    """In the order of the passages."""
    query = select(PassageVectorRow.vector).filter_by(paper_id=paper_id, model=model)
    return session.exec(query.order_by(col(PassageVectorRow.number))).all()


def passage_rows(
    session: Session, paper_id: str, model: str, numbers: Collection[int]
) -> Sequence[PassageVectorRow]:
    query = select(PassageVectorRow).filter_by(paper_id=paper_id, model=model)
    return session.exec(query.where(col(PassageVectorRow.number).in_(numbers))).all()
