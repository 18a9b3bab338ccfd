"""The full texts that a viewer may read, cut into passages, with their vectors."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached

from bot.clock import Clock, utc_now
from bot.models.embedder import Embedder
from bot.models.onnx_model import Floats
from bot.papers.record import Paper
from bot.search.aliases import names_of, rows_now
from bot.search.passages.index import PassageIndex, PassageVector
from bot.search.passages.private_index import MOST_PRIVATE_TEXTS, PrivateIndex
from bot.search.passages.signals import PaperPassages
from bot.search.snapshot import IndexSnapshot
from bot.store.database import Database, chunks
from bot.store.passage_vectors import added_with_text
from bot.store.texts import Origin, StoredText, ids_with_terms, mark_used, stored_texts, text_of

_TEXTS_KEPT = 16
_VECTORS_KEPT = 2000
_USED_LATELY = timedelta(hours=1)
# Between two batches, background work stands back.
_BATCH = 8


@dataclass(frozen=True)
class PaperText:
    paper: Paper
    stored: StoredText
    content: PaperPassages
    # It is the text of a paper that was added in chat.
    is_private: bool = False

    @property
    def first_page(self) -> int | None:
        return self.content.passages[0].block.page

    def link_to(self, page: int | None) -> str | None:
        """An upload may be another version than the paper's own PDF, with other pages."""
        pdf = self.stored.url
        if not pdf and self.stored.origin == Origin.LOADED:
            pdf = self.paper.pdf
        if not pdf or not page:
            return None
        return f"{pdf}#page={page}"


class Texts:
    def __init__(self, database: Database, index: PassageIndex, clock: Clock = utc_now) -> None:
        self._database = database
        self._clock = clock
        self.index = index
        keep_latest = cached(LRUCache(_TEXTS_KEPT), key=lambda stored: stored.digest, lock=Lock())
        self._content = keep_latest(self._load)
        self._vector_cache: LRUCache[tuple[str, int], PassageVector] = LRUCache(_VECTORS_KEPT)
        self._cache_lock = Lock()

    def of(self, snapshot: IndexSnapshot, paper: Paper) -> PaperText | None:
        with self._database.read() as session:
            found = stored_texts(session, names_of(snapshot, paper.id))
        if not found:
            return None
        # Oldest first. Of two files of one paper, the later is the revised one.
        added = [*snapshot.added, *snapshot.added_aliases]

        def preference(text: StoredText) -> tuple[int, int]:
            recency = -1
            if text.paper_id in added:
                recency = added.index(text.paper_id)
            return list(Origin).index(Origin(text.origin)), -recency

        stored = min(found, key=preference)
        content = self._content(stored)
        if not content or not content.passages:
            return None
        return PaperText(paper, stored, content, is_private=stored.paper_id in added)

    def note_use(self, text: PaperText) -> None:
        if self._clock() - text.stored.used_at > _USED_LATELY:
            with self._database.write(durable=False) as session:
                mark_used(session, text.stored.paper_id, self._clock())

    def rows_with(self, snapshot: IndexSnapshot, terms: Sequence[str] = ()) -> set[int]:
        """Of the papers that have a text, with all these terms in it."""
        with self._database.read() as session:
            return set(rows_now(snapshot, ids_with_terms(session, terms)).values())

    def nearest(self, embedder: Embedder, text: PaperText, query: Floats, count: int) -> list[int]:
        """The numbers of the nearest passages; none until the text has been indexed."""
        if text.is_private:
            return PrivateIndex(self._database, embedder.key).similarity_search(text.stored, query, count)
        return self.index.similarity_search(text.stored.digest, query, count)

    def vectors(self, embedder: Embedder, text: PaperText, numbers: Sequence[int]) -> list[PassageVector]:
        digest = text.stored.digest
        known = {}
        with self._cache_lock:
            for number in numbers:
                if (digest, number) in self._vector_cache:
                    known[number] = self._vector_cache[digest, number]
        missing = [number for number in numbers if number not in known]
        if missing and text.is_private:
            known |= PrivateIndex(self._database, embedder.key).vectors(text.stored, missing)
        elif missing:
            known |= self.index.vectors(digest, missing)
        missing = [number for number in numbers if number not in known]
        known |= zip(missing, _embed(embedder, text.content, missing), strict=True)
        with self._cache_lock:
            for number, vector in known.items():
                self._vector_cache[digest, number] = vector
        return [known[number] for number in numbers]

    def index_next(self, embedder: Embedder, between: Callable[[], object] = lambda: None) -> bool:
        """Takes the texts that are gone out of the indexes, and adds the next. False if there is none."""
        public, private = self._latest()
        if self._index_private(embedder, private[:MOST_PRIVATE_TEXTS], between):
            return True
        return self._index_public(embedder, public[: self.index.capacity], between)

    def prune(self) -> None:
        """Takes the texts that are gone out of Chroma now, unless a process that has it open will."""
        public, _ = self._latest()
        self.index.keep_only({stored.digest for stored in public})

    def _latest(self) -> tuple[list[StoredText], list[StoredText]]:
        """The library's own texts and those of added papers, the last used first."""
        with self._database.read() as session:
            latest = sorted(stored_texts(session), key=lambda stored: stored.used_at, reverse=True)
            added = added_with_text(session)
        public = [stored for stored in latest if stored.paper_id not in added]
        private = [stored for stored in latest if stored.paper_id in added]
        return public, private

    def _index_public(
        self, embedder: Embedder, texts: Sequence[StoredText], between: Callable[[], object]
    ) -> bool:
        has_work = texts or self.index.is_open or self.index.is_remote
        if not has_work or not self.index.open(embedder.key):
            return False
        indexed = self.index.indexed_texts()
        self.index.remove(indexed - {stored.digest for stored in texts})
        for stored in texts:
            if stored.digest in indexed:
                continue
            vectors = self._embed_all(embedder, stored, between)
            if vectors:
                self.index.add(stored.paper_id, stored.digest, vectors)
                return True
        return False

    def _index_private(
        self, embedder: Embedder, texts: Sequence[StoredText], between: Callable[[], object]
    ) -> bool:
        index = PrivateIndex(self._database, embedder.key)
        indexed = index.indexed_papers()
        index.remove(indexed - {stored.paper_id for stored in texts})
        for stored in texts:
            if stored.paper_id in indexed:
                continue
            vectors = self._embed_all(embedder, stored, between)
            if vectors:
                index.add(stored, vectors)
                return True
        return False

    def _embed_all(
        self, embedder: Embedder, stored: StoredText, between: Callable[[], object]
    ) -> list[PassageVector]:
        content = self._load(stored)
        if content is None:
            return []
        vectors = []
        for batch in chunks(range(len(content.passages)), _BATCH):
            between()
            vectors += _embed(embedder, content, batch)
        return vectors

    def _load(self, stored: StoredText) -> PaperPassages | None:
        with self._database.read() as session:
            text = text_of(session, stored.paper_id)
        if not text:
            return None
        return PaperPassages(text)


def _embed(embedder: Embedder, content: PaperPassages, numbers: Sequence[int]) -> list[PassageVector]:
    if not numbers:
        return []
    encodings = embedder.embed_papers([content.passages[number].text for number in numbers])
    return [
        PassageVector(encoding.vector.astype(np.float32), encoding.packed_words()) for encoding in encodings
    ]
