"""The passages' vectors of added papers, in SQL: Chroma's files would keep them after they are deleted."""

from collections.abc import Collection, Sequence

import numpy as np

from bot.models.encoding import STORED_FLOAT
from bot.models.onnx_model import Floats
from bot.search.passages.index import PassageVector
from bot.search.snapshot import top_k
from bot.store import passage_vectors
from bot.store.database import Database
from bot.store.tables.library import PassageVectorRow
from bot.store.texts import StoredText

# They take ten times the room of their text, so only the texts that were used last have them.
MOST_PRIVATE_TEXTS = 200


class PrivateIndex:
    def __init__(self, database: Database, model: str) -> None:
        self._database = database
        self._model = model

    def indexed_papers(self) -> set[str]:
        with self._database.read() as session:
            return passage_vectors.papers_with_passages(session, self._model)

    def add(self, text: StoredText, vectors: Sequence[PassageVector]) -> None:
        rows = []
        for number, passage in enumerate(vectors):
            packed = passage.vector.astype(STORED_FLOAT).tobytes()
            rows.append(
                PassageVectorRow(
                    paper_id=text.paper_id,
                    number=number,
                    model=self._model,
                    vector=packed,
                    words=passage.words,
                )
            )
        with self._database.write(durable=False) as session:
            passage_vectors.save_passages(session, text, rows)

    def remove(self, paper_ids: Collection[str]) -> None:
        if paper_ids:
            with self._database.write(durable=False) as session:
                passage_vectors.delete_passages(session, paper_ids)

    def vectors(self, text: StoredText, numbers: Sequence[int]) -> dict[int, PassageVector]:
        with self._database.read() as session:
            rows = passage_vectors.passage_rows(session, text.paper_id, self._model, numbers)
        return {row.number: PassageVector(_unpacked(row.vector), row.words) for row in rows}

    def similarity_search(self, text: StoredText, query: Floats, count: int) -> list[int]:
        with self._database.read() as session:
            packed = passage_vectors.passage_vectors(session, text.paper_id, self._model)
        if not packed:
            return []
        cosines = np.array([_unpacked(vector) for vector in packed]) @ query
        return list(top_k(cosines, count).tolist())


def _unpacked(packed: bytes) -> Floats:
    return np.frombuffer(packed, STORED_FLOAT).astype(np.float32)
