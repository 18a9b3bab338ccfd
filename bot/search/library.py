"""The papers as chat and jobs see them. It follows the database's counters, so any process may load."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Event, Lock, RLock

import numpy as np
from sqlmodel import Session

from bot.models.embedder import Embedder
from bot.models.lazy_loading import Provider
from bot.papers.record import Paper
from bot.search.embedding import embed_missing
from bot.search.index.catalogue_cache import base_catalogue, patches_since, usable_folder
from bot.search.index.chroma import Chroma, VectorsToSync
from bot.search.index.patching import patch_for
from bot.search.index.vectors import with_vectors
from bot.search.library_views import Layers, layers_of, with_added
from bot.search.reranking import SecondStage
from bot.search.snapshot import IndexSnapshot, Neighbours
from bot.store.added_papers import visible_ids
from bot.store.database import Database
from bot.store.papers import (
    MOST_PATCHED,
    changes_since,
    has_papers,
    library_state,
    papers_with_hashes,
)
from bot.store.scope import Viewer
from bot.store.vectors import vectors_of, vectors_since


class Papers(ABC):
    @abstractmethod
    def snapshot(self) -> IndexSnapshot: ...

    @abstractmethod
    def refresh(self) -> IndexSnapshot: ...

    def papers(self, ids: Sequence[str]) -> dict[str, Paper]:
        """Keyed by the id asked for, which may be an alias. Papers that are gone are left out."""
        return self.snapshot().by_id(ids)

    def paper(self, paper_id: str) -> Paper | None:
        return self.papers([paper_id]).get(paper_id)


@dataclass(frozen=True)
class LibraryView(Papers):
    """With some of the papers that were added in chat."""

    shared: "Library"
    layers: Layers

    def snapshot(self) -> IndexSnapshot:
        return with_added(self.shared.snapshot(), self.shared.database, self.layers)

    def refresh(self) -> IndexSnapshot:
        self.shared.refresh()
        return self.snapshot()


class Library(Papers):
    def __init__(
        self,
        database: Database,
        index_dir: Path,
        embedder: Provider[Embedder],
        *,
        chroma: Chroma | None = None,
        open_sample: Callable[[], Database] | None = None,
        second_stage: SecondStage | None = None,
    ) -> None:
        """`open_sample` gives the papers to show while the database has none."""
        self.database = database
        self.embedder = embedder
        self.chroma = chroma
        self.second_stage = second_stage
        self.index_dir = index_dir
        self._open_sample = open_sample
        self._sample: Database | None = None
        self._snapshot: IndexSnapshot | None = None
        self._refreshing = RLock()
        self._syncing = RLock()
        self._swapping = Lock()
        self._stopping = Event()
        index_dir.mkdir(parents=True, exist_ok=True)

    def snapshot(self) -> IndexSnapshot:
        """As of the last `refresh`. The first call loads the model."""
        return self._snapshot or self.refresh()

    @property
    def latest(self) -> IndexSnapshot | None:
        """Never waits: None until the first `refresh` has ended."""
        return self._snapshot

    def seen_by(self, viewer: Viewer, also: Collection[str] = ()) -> "LibraryView":
        """`also` are ids of added papers that this viewer has on a list or in a queue."""
        with self.database.read() as session:
            groups = [*visible_ids(session, viewer), also]
        return LibraryView(self, layers_of(groups))

    def refresh(self) -> IndexSnapshot:
        """Catch up with the database. Cheap when nothing has changed."""
        with self._refreshing:
            embedder = self.embedder.get()
            database = self._shown_database(embedder)
            old = self._snapshot
            with database.read() as session:
                state = library_state(session)
                comparable = None
                if old and old.database is database and old.embedder is embedder:
                    comparable = old
                    if (old.stamp, old.vector_revision) == (state.stamp, state.vector_revision):
                        return old
                snapshot = self._base(session, database, embedder, _unpatched(old))
                if changed := patches_since(session, snapshot.stamp, len(snapshot.catalogue)):
                    if comparable and snapshot is _unpatched(comparable):
                        snapshot = replace(snapshot, neighbours=comparable.neighbours)
                    snapshot = _patched(session, snapshot, changed)
            snapshot = replace(
                snapshot, revision=state.revision, stamp=state.stamp, vector_revision=state.vector_revision
            )
            with self._swapping:
                self._snapshot = snapshot
            return snapshot

    def index_keywords(self) -> list[str] | None:
        """Needs no model. Other processes then find the index ready.

        After a small change there is nothing to build, and it returns the papers that differ from the index.
        """
        with self.database.read() as session:
            if folder := usable_folder(session, self.index_dir):
                return changes_since(session, folder.name.split("-")[-1], MOST_PATCHED) or None
            base_catalogue(session, self.index_dir)
        return None

    def embed(self, report: Callable[[int, int], None] = lambda done, total: None) -> None:
        """Give every paper its vectors, unless the model is unavailable or the library is being closed."""
        if embedder := self.embedder.get():
            for done, total in embed_missing(self.database, embedder, self.index_dir):
                if self._stopping.is_set():
                    return
                report(done, total)

    def sync_chroma(self) -> None:
        """Bring Chroma up to the current snapshot. Until then that snapshot scores its vectors directly."""
        snapshot = self.snapshot()
        with self._syncing:
            if not self.chroma or not snapshot.vectors or snapshot.is_sample or self._stopping.is_set():
                return
            if not (snapshot.neighbours and self.chroma.in_step):
                snapshot = self._give_neighbours(snapshot, None)
            elif not snapshot.neighbours.is_behind:
                return
            if not snapshot.vectors or not self.chroma.worth_syncing():
                return
            hashes = snapshot.catalogue.text_hashes
            present = np.flatnonzero(snapshot.vectors.present).tolist()
            rows = {hashes[row]: row for row in present}
            to_sync = VectorsToSync(
                snapshot.vectors.model, rows, snapshot.vectors.matrix, lambda: self._is_current(snapshot)
            )
            in_chroma = self.chroma.sync(to_sync, self._stopping.is_set)
            if not in_chroma:
                return
            # Of papers with the same text, Chroma finds only one.
            pending = [row for row in present if hashes[row] not in in_chroma or rows[hashes[row]] != row]
            self._give_neighbours(snapshot, Neighbours(self.chroma, rows, np.array(pending, dtype=np.int32)))

    def stop(self) -> None:
        """Ask long work on other threads to end at its next batch."""
        self._stopping.set()

    def close(self) -> None:
        self.stop()
        with self._syncing:
            if self.chroma:
                self.chroma.close()
        if self._sample:
            self._sample.close()

    def _base(
        self, session: Session, database: Database, embedder: Embedder | None, old: IndexSnapshot | None
    ) -> IndexSnapshot:
        """A snapshot that lacks a few papers at most; the old one, if it does."""
        state = library_state(session)
        is_sample = database is not self.database
        index_dir = self.index_dir
        second_stage = self.second_stage
        if is_sample:
            index_dir = self.index_dir / "sample"
            second_stage = None
        known_vectors = None
        known_revision = -1
        if old and old.database is database and _can_be_patched(session, old):
            catalogue = old.catalogue
            stamp = old.stamp
            if old.embedder is embedder:
                if not embedder or old.embedded == len(catalogue):
                    return old
                if old.vector_revision <= state.vector_revision:
                    known_vectors = old.vectors
                    known_revision = old.vector_revision
        else:
            catalogue, stamp = base_catalogue(session, index_dir)
        vectors = None
        if embedder:
            new_vectors = vectors_since(session, embedder.key, known_revision)
            vectors = with_vectors(known_vectors, embedder.key, catalogue.text_hashes, new_vectors)
        return IndexSnapshot(
            database,
            is_sample,
            state.revision,
            stamp,
            state.vector_revision,
            catalogue,
            embedder,
            vectors,
            second_stage=second_stage,
        )

    def _give_neighbours(self, snapshot: IndexSnapshot, neighbours: Neighbours | None) -> IndexSnapshot:
        """Unless a newer snapshot has come."""
        with self._swapping:
            if self._snapshot is snapshot and snapshot.neighbours is not neighbours:
                snapshot = replace(snapshot, neighbours=neighbours)
                self._snapshot = snapshot
        return snapshot

    def _is_current(self, snapshot: IndexSnapshot) -> bool:
        with self.database.read() as session:
            state = library_state(session)
            return (state.stamp, state.vector_revision) == (snapshot.stamp, snapshot.vector_revision)

    def _shown_database(self, embedder: Embedder | None) -> Database:
        with self.database.read() as session:
            if self._open_sample is None or has_papers(session):
                return self.database
        self._sample = self._sample or self._open_sample()
        if embedder:
            for _progress in embed_missing(self._sample, embedder, self.index_dir):
                pass
        return self._sample


def _unpatched(snapshot: IndexSnapshot | None) -> IndexSnapshot | None:
    if snapshot and snapshot.base:
        return snapshot.base
    return snapshot


def _can_be_patched(session: Session, snapshot: IndexSnapshot) -> bool:
    return patches_since(session, snapshot.stamp, len(snapshot.catalogue)) is not None


def _patched(session: Session, snapshot: IndexSnapshot, changed_ids: list[str]) -> IndexSnapshot:
    papers = papers_with_hashes(session, changed_ids)
    vectors = {}
    if snapshot.embedder:
        vectors = vectors_of(session, snapshot.embedder.key, [text_hash for _, text_hash in papers])
    return snapshot.with_patch(patch_for(snapshot.catalogue, papers), vectors)
