"""The library at one moment. A search keeps its snapshot, whatever is loaded meanwhile."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from bot.models.embedder import Embedder
from bot.models.onnx_model import Floats
from bot.papers.record import Paper
from bot.search.caching import SnapshotCache
from bot.search.index.catalogue import Catalogue
from bot.search.index.chroma import Chroma
from bot.search.index.keywords import Rows
from bot.search.index.patching import CataloguePatch
from bot.search.index.vectors import Vectors, patch_vectors
from bot.search.reranking import SecondStage
from bot.store.areas import author_lists
from bot.store.database import Database
from bot.store.papers import papers_by_id

Mask = NDArray[np.bool_]

# A filter that keeps less than this share is scored directly: Chroma would have to return too many.
_NARROW = 0.3


@dataclass(frozen=True)
class Neighbours:
    chroma: Chroma
    row_of_hash: dict[str, int]
    # Papers that have a vector, but not yet in Chroma.
    pending: Rows
    # Papers have come since Chroma was last brought up to date.
    is_behind: bool = False

    def nearest(self, query: Floats, count: int) -> Rows:
        hashes = self.chroma.nearest(query, count) or ()
        rows = [self.row_of_hash[text_hash] for text_hash in hashes if text_hash in self.row_of_hash]
        return np.array(rows, dtype=np.int32)


@dataclass(frozen=True)
class IndexSnapshot:
    # Holds these papers: the main database, or the sample's own.
    database: Database
    is_sample: bool
    revision: int
    stamp: str
    vector_revision: int
    catalogue: Catalogue
    # Both None while the model is unavailable; `vectors` also while no paper has one.
    embedder: Embedder | None
    vectors: Vectors | None
    neighbours: Neighbours | None = None
    second_stage: SecondStage | None = None
    # Where this is another snapshot with a few papers added or replaced, that one.
    base: "IndexSnapshot | None" = None
    # Papers that were added in chat and that this viewer may see. One that the library has too is an alias.
    added: Mapping[str, Paper] = field(default_factory=dict)
    added_aliases: Mapping[str, str] = field(default_factory=dict)
    cache: SnapshotCache = field(default_factory=SnapshotCache)

    @property
    def embedded(self) -> int:
        """How many papers have their vector."""
        if not self.vectors:
            return 0
        return self.vectors.count

    @property
    def caveat(self) -> str | None:
        """What a reader should know about any result from this snapshot."""
        total = len(self.catalogue)
        embedded = self.embedded
        notes = []
        if self.is_sample:
            notes.append(
                f"This is the built-in sample of {total} papers. Load your own with paperbot ingest, "
                "or, as an admin, say “load NeurIPS 2024”."
            )
        if total and not self.embedder:
            notes.append("The search model is not ready, so this is by keywords only.")
        elif embedded < total:
            notes.append(
                f"Still indexing ({embedded:,} of {total:,} papers): the rest are found by keywords only."
            )
        return " ".join(notes) or None

    def papers(self, rows: Iterable[int]) -> list[Paper]:
        """In order, without any that were removed since this snapshot was taken."""
        ids = [self.catalogue.ids[row] for row in rows]
        found = self.by_id(ids)
        return [found[paper_id] for paper_id in ids if paper_id in found]

    def by_id(self, ids: Sequence[str]) -> dict[str, Paper]:
        """Keyed by the id asked for, which may be an alias. Papers that are gone are left out."""
        if not ids:
            return {}
        current_ids = {asked: self.added_aliases.get(asked, asked) for asked in ids}
        with self.database.read() as session:
            found = {**self.added, **papers_by_id(session, list(current_ids.values()))}
        return {asked: found[paper_id] for asked, paper_id in current_ids.items() if paper_id in found}

    def bylines(self, rows: Rows) -> list[Sequence[str]]:
        """The papers' authors, in no order, at a fraction of the cost of the papers."""
        ids = [self.catalogue.ids[row] for row in rows.tolist()]
        added = [self.added[paper_id].authors for paper_id in ids if paper_id in self.added]
        with self.database.read() as session:
            return [*author_lists(session, ids), *added]

    def with_patch(self, patch: CataloguePatch, vectors: Mapping[str, bytes]) -> "IndexSnapshot":
        """With its papers added or replaced. `vectors` are by their text hashes."""
        catalogue = patch.over(self.catalogue)
        patched = replace(self, catalogue=catalogue, base=self, cache=SnapshotCache())
        if self.vectors:
            stored = {row: vectors.get(catalogue.text_hashes[row]) for row in patch.rows.tolist()}
            patched = replace(patched, vectors=patch_vectors(self.vectors, len(catalogue), stored))
        if self.neighbours:
            pending = np.union1d(self.neighbours.pending, patch.rows)
            patched = replace(patched, neighbours=replace(self.neighbours, pending=pending, is_behind=True))
        return patched

    def nearest(self, query: Floats, count: int, allowed: Mask | None = None) -> Rows:
        """At least the `count` allowed papers nearest to a vector, in no order."""
        if not self.vectors:
            return np.zeros(0, dtype=np.int32)
        pool = self.vectors.present
        share = 1.0
        if allowed is not None:
            pool = pool & allowed
            share = np.count_nonzero(pool) / self.vectors.count
        if self.neighbours and share >= _NARROW:
            rows = self.neighbours.nearest(query, int(count / share))
            rows = rows[pool[rows]]
            if 2 * len(rows) >= min(count, self.vectors.count):
                pending = self.neighbours.pending[pool[self.neighbours.pending]]
                return np.concatenate([rows, pending[top_k(self._cosines(query, pending), count)]])
        rows = np.flatnonzero(pool).astype(np.int32)
        return rows[top_k(self._cosines(query, rows), count)]

    def _cosines(self, query: Floats, rows: Rows) -> Floats:
        assert self.vectors
        matrix = self.vectors.matrix
        # Copying many rows out costs more than scoring them all.
        if len(rows) < _NARROW * len(matrix):
            return matrix[rows] @ query
        return (matrix @ query)[rows]


def top_k(scores: NDArray[np.floating], count: int) -> Rows:
    """The places of the highest scores, highest first."""
    if count < len(scores):
        top = np.argpartition(-scores, count)[:count]
    else:
        top = np.arange(len(scores))
    return top[np.lexsort((top, -scores[top]))].astype(np.int32)
