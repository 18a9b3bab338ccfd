"""Reranks the best papers with a larger model, once that has embedded them all.

Nothing else uses its vectors: Chroma, areas and passages keep the small model's, so none are ever mixed.
"""

from collections.abc import Iterator, Sequence
from threading import Lock

import numpy as np
from cachetools import TTLCache, cached

from bot.models.embedder import Embedder
from bot.models.encoding import STORED_FLOAT, Encoding
from bot.models.lazy_loading import Provider
from bot.models.onnx_model import Floats
from bot.search.embedding import embed_added, embed_quietly
from bot.store.database import Database, chunks
from bot.store.vectors import (
    added_without_vector,
    has_vectors_of,
    ids_without_vector,
    passages_without_vector,
    vectors_of,
)

LARGER_MODEL = "ibm-granite/granite-embedding-english-r2"
# Short, so that a search never waits long for the processor.
_BATCH = 4
_LOOK_AGAIN_SECONDS = 10


class SecondStage:
    def __init__(self, database: Database, embedder: Provider[Embedder]) -> None:
        self._database = database
        self.embedder = embedder
        # So that no search downloads or loads a model that has embedded nothing yet.
        self._has_begun = cached(TTLCache(1, _LOOK_AGAIN_SECONDS), lock=Lock())(self._has_vectors)

    def cosines(self, query: str, hashes: Sequence[str]) -> tuple[str, Encoding, Floats] | None:
        """The model's key, the query's encoding, and its cosine with each text, if all have vectors."""
        if not self._has_begun():
            return None
        embedder = self.embedder.get()
        if not embedder:
            return None
        with self._database.read() as session:
            stored = vectors_of(session, embedder.key, hashes)
        if not stored.keys() >= set(hashes):
            return None
        encoding = embedder.embed_query(query)
        matrix = np.array(
            [np.frombuffer(stored[text_hash], STORED_FLOAT) for text_hash in hashes], np.float32
        )
        return embedder.key, encoding, matrix @ encoding.vector

    def embed(self) -> Iterator[tuple[int, int]]:
        """Yields how many papers are done, and of how many, before each batch."""
        embedder = self.embedder.get()
        if not embedder:
            return
        with self._database.read() as session:
            waiting = ids_without_vector(session, embedder.key)
            added = added_without_vector(session, embedder.key)
        total = len(waiting) + len(added)
        for done, (text_hash, passage) in enumerate(added.items()):
            yield done, total
            embed_added(self._database, embedder, {text_hash: passage})
        for number, batch in enumerate(chunks(waiting, _BATCH)):
            yield len(added) + number * _BATCH, total
            with self._database.read() as session:
                passages = passages_without_vector(session, embedder.key, batch)
            embed_quietly(self._database, embedder, passages)

    def _has_vectors(self) -> bool:
        with self._database.read() as session:
            return has_vectors_of(session, LARGER_MODEL)
