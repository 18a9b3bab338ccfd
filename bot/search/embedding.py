"""Gives every paper its vectors, a batch at a time, so that an interrupted run loses next to nothing."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from filelock import FileLock

from bot.models.embedder import Embedder
from bot.store.database import Database, chunks
from bot.store.vectors import (
    delete_orphaned_vectors,
    ids_without_vector,
    passages_without_vector,
    save_vectors,
    vectors_of,
)

_BATCH = 64


def embed_missing(database: Database, embedder: Embedder, lock_dir: Path) -> Iterator[tuple[int, int]]:
    """Yields how many papers are done, and of how many, before each batch and at the end."""
    with database.read() as session:
        waiting = ids_without_vector(session, embedder.key)
    done = 0
    for batch in chunks(waiting, _BATCH):
        yield done, len(waiting)
        # An ingest and `serve` take turns, so that they don't embed the same papers.
        with FileLock(lock_dir / "embedding.lock"):
            with database.read() as session:
                passages = passages_without_vector(session, embedder.key, batch)
            _embed(database, embedder, passages, announce=True)
        done += len(batch)
    if waiting:
        yield done, len(waiting)


def embed_quietly(database: Database, embedder: Embedder, passages: Mapping[str, str]) -> dict[str, bytes]:
    """The vectors of these texts, by their hashes. No shared index takes notice of new ones."""
    with database.read() as session:
        stored = vectors_of(session, embedder.key, list(passages))
    missing = {text_hash: text for text_hash, text in passages.items() if text_hash not in stored}
    return stored | _embed(database, embedder, missing, announce=False)


def embed_added(database: Database, embedder: Embedder, passages: Mapping[str, str]) -> dict[str, bytes]:
    """The same for papers from chat, which may be deleted while they are being embedded."""
    with database.read() as session:
        vectors = vectors_of(session, embedder.key, list(passages))
    if len(vectors) == len(passages):
        return vectors
    vectors = embed_quietly(database, embedder, passages)
    with database.write() as session:
        delete_orphaned_vectors(session, list(passages))
    return vectors


def _embed(
    database: Database, embedder: Embedder, passages: Mapping[str, str], *, announce: bool
) -> dict[str, bytes]:
    if not passages:
        return {}
    vectors = {}
    with_words = {}
    for text_hash, encoding in zip(passages, embedder.embed_papers(list(passages.values())), strict=True):
        vectors[text_hash] = encoding.packed_vector()
        with_words[text_hash] = (vectors[text_hash], encoding.packed_words())
    with database.write() as session:
        save_vectors(session, embedder.key, with_words, announce=announce)
    return vectors
