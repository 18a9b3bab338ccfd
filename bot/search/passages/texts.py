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
from bot.store.passages import added_with_text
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
        pdf = self.stored.url or (self.paper.pdf if self.stored.origin == Origin.LOADED else None)
        return f"{pdf}#page={page}" if pdf and page else None


class Texts:
    def __init__(self, database: Database, index: PassageIndex, clock: Clock = utc_now) -> None:
        self._database, self._clock = database, clock
        self.index = index
        self._content = cached(LRUCache(_TEXTS_KEPT), key=lambda stored: stored.digest, lock=Lock())(
            self._load
        )
        self._embedded: LRUCache[tuple[str, int], PassageVector] = LRUCache(_VECTORS_KEPT)
        self._embedding = Lock()

    def of(self, snapshot: IndexSnapshot, paper: Paper) -> PaperText | None:
        with self._database.read() as session:
            found = stored_texts(session, names_of(snapshot, paper.id))
        if not found:
            return None
        # Oldest first. Of two files of one paper, the later is the revised one.
        added = [*snapshot.added, *snapshot.added_aliases]

        def preference(text: StoredText) -> tuple[int, int]:
            recency = added.index(text.paper_id) if text.paper_id in added else -1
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
        key = text.stored.digest
        with self._embedding:
            known = {
                number: self._embedded[key, number] for number in numbers if (key, number) in self._embedded
            }
        lacking = [number for number in numbers if number not in known]
        if lacking and text.is_private:
            known |= PrivateIndex(self._database, embedder.key).vectors(text.stored, lacking)
        elif lacking:
            known |= self.index.vectors(key, lacking)
        lacking = [number for number in numbers if number not in known]
        known |= zip(lacking, _embed(embedder, text.content, lacking), strict=True)
        with self._embedding:
            self._embedded.update({(key, number): vector for number, vector in known.items()})
        return [known[number] for number in numbers]

    def index_next(self, embedder: Embedder, between: Callable[[], object] = lambda: None) -> bool:
        """Takes the texts that are gone out of the indexes, and adds the next. False if there is none."""
        public, private = self._latest()
        if self._index_private(embedder, private[:MOST_PRIVATE_TEXTS], between):
            return True
        if not (public or self.index.is_open or self.index.is_remote) or not self.index.open(embedder.key):
            return False
        wanted, held = public[: self.index.capacity], self.index.texts_held()
        self.index.remove(held - {stored.digest for stored in wanted})
        for stored in wanted:
            if stored.digest not in held and (vectors := self._embed_all(embedder, stored, between)):
                self.index.add(stored.paper_id, stored.digest, vectors)
                return True
        return False

    def prune(self) -> None:
        """Takes the texts that are gone out of Chroma now, unless a process that has it open will."""
        public, _ = self._latest()
        self.index.keep_only({stored.digest for stored in public})

    def _latest(self) -> tuple[list[StoredText], list[StoredText]]:
        """The library's own texts and those of added papers, the last used first."""
        with self._database.read() as session:
            latest = sorted(stored_texts(session), key=lambda each: each.used_at, reverse=True)
            added = added_with_text(session)
        public = [stored for stored in latest if stored.paper_id not in added]
        private = [stored for stored in latest if stored.paper_id in added]
        return public, private

    def _index_private(
        self, embedder: Embedder, wanted: Sequence[StoredText], between: Callable[[], object]
    ) -> bool:
        index = PrivateIndex(self._database, embedder.key)
        held = index.papers_held()
        index.remove(held - {stored.paper_id for stored in wanted})
        for stored in wanted:
            if stored.paper_id not in held and (vectors := self._embed_all(embedder, stored, between)):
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
        return PaperPassages(text) if text else None


def _embed(embedder: Embedder, content: PaperPassages, numbers: Sequence[int]) -> list[PassageVector]:
    encodings = (
        embedder.embed_papers([content.passages[number].text for number in numbers]) if numbers else []
    )
    return [PassageVector(each.vector.astype(np.float32), each.packed_words()) for each in encodings]
