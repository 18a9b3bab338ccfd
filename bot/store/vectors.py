"""Vectors by model revision and text hash, so that no text is embedded twice."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from sqlalchemy import bindparam
from sqlmodel import Session, col, delete, select

from bot.papers.record import Paper
from bot.store.database import chunks, insert
from bot.store.papers import library_state
from bot.store.tables.library import AddedPaper, PaperRow, VectorRow, WordVectorsRow

_PAGE_SIZE = 2000
# Built once: they run in every search.
_VECTORS = select(VectorRow.text_hash, VectorRow.vector).where(
    VectorRow.model == bindparam("model"), col(VectorRow.text_hash).in_(bindparam("hashes", expanding=True))
)
_WORD_VECTORS = select(WordVectorsRow.text_hash, WordVectorsRow.packed).where(
    WordVectorsRow.model == bindparam("model"),
    col(WordVectorsRow.text_hash).in_(bindparam("hashes", expanding=True)),
)


def save_vectors(
    session: Session, model: str, packed: Mapping[str, tuple[bytes, bytes]], *, announce: bool = True
) -> None:
    """`packed` holds each text's vector and word vectors, by its hash. Indexes follow those announced."""
    state = library_state(session, lock=True)
    if announce:
        state.vector_revision += 1
    vectors = []
    words = []
    for text_hash, (vector, word_vectors) in packed.items():
        key = {"model": model, "text_hash": text_hash}
        vectors.append({**key, "revision": state.vector_revision, "vector": vector})
        words.append({**key, "packed": word_vectors})
    session.connection().execute(insert(session, VectorRow).on_conflict_do_nothing(), vectors)
    session.connection().execute(insert(session, WordVectorsRow).on_conflict_do_nothing(), words)


def vectors_since(session: Session, model: str, revision: int) -> Iterator[tuple[str, bytes]]:
    query = select(VectorRow.text_hash, VectorRow.vector).where(
        VectorRow.model == model, VectorRow.revision > revision
    )
    yield from session.exec(query.execution_options(yield_per=_PAGE_SIZE))


def vectors_of(session: Session, model: str, hashes: Sequence[str]) -> dict[str, bytes]:
    vectors = {}
    for chunk in chunks(hashes):
        for text_hash, vector in session.connection().execute(
            _VECTORS, {"model": model, "hashes": list(chunk)}
        ):
            vectors[text_hash] = vector
    return vectors


def delete_vectors(session: Session, hashes: Sequence[str]) -> None:
    """Of every model, unless a paper still has that text."""
    for chunk in chunks(hashes):
        kept: set[str] = set()
        for table in (PaperRow, AddedPaper):
            kept.update(session.exec(select(table.text_hash).where(col(table.text_hash).in_(chunk))))
        for stored in (VectorRow, WordVectorsRow):
            session.exec(delete(stored).where(col(stored.text_hash).in_(set(chunk) - kept)))


def delete_orphaned_vectors(session: Session, hashes: Sequence[str]) -> None:
    """Of those among these added papers that have been removed."""
    for chunk in chunks(hashes):
        present = session.exec(select(AddedPaper.text_hash).where(col(AddedPaper.text_hash).in_(chunk)))
        delete_vectors(session, list(set(chunk).difference(present)))


def word_vectors(session: Session, model: str, hashes: Sequence[str]) -> dict[str, bytes]:
    found = session.connection().execute(_WORD_VECTORS, {"model": model, "hashes": list(hashes)})
    return {text_hash: packed for text_hash, packed in found if packed}


def ids_without_vector(session: Session, model: str) -> list[str]:
    """Oldest first, so that the first conference loaded is the first complete."""
    query = select(PaperRow.id).where(_lacks_vector(model)).order_by(col(PaperRow.added_revision))
    return list(session.exec(query))


def passages_without_vector(session: Session, model: str, ids: Sequence[str]) -> dict[str, str]:
    query = select(PaperRow.text_hash, PaperRow.data).where(col(PaperRow.id).in_(ids), _lacks_vector(model))
    return {text_hash: Paper.from_json(data).passage for text_hash, data in session.exec(query)}


def added_without_vector(session: Session, model: str) -> dict[str, str]:
    query = select(AddedPaper.text_hash, AddedPaper.data).where(_lacks_vector(model, AddedPaper))
    return {text_hash: Paper.from_json(data).passage for text_hash, data in session.exec(query)}


def has_vectors_of(session: Session, name: str) -> bool:
    """Of any revision of that model."""
    first = (
        select(VectorRow.model).where(col(VectorRow.model) >= name).order_by(col(VectorRow.model)).limit(1)
    )
    return (session.exec(first).first() or "").startswith(f"{name}@")


def _lacks_vector(model: str, table: type[PaperRow | AddedPaper] = PaperRow) -> Any:
    existing = select(VectorRow.text_hash).where(
        VectorRow.model == model, VectorRow.text_hash == table.text_hash
    )
    return ~existing.exists()
