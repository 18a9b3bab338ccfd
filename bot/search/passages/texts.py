"""The full texts that a viewer may read, cut into passages, with their vectors."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached

from bot.clock import Clock, utc_now
from bot.models.embedder import Embedder
from bot.papers.record import Paper
from bot.search.aliases import names_of, rows_now
from bot.search.passages.index import PassageIndex, PassageVector
from bot.search.passages.signals import PaperPassages
from bot.search.snapshot import IndexSnapshot
from bot.store.database import Database, chunks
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
        # Of two people's files for one paper, the later is read.
        found.sort(key=lambda each: each.used_at, reverse=True)
        stored = min(found, key=lambda each: list(Origin).index(Origin(each.origin)), default=None)
        content = stored and self._content(stored)
        return PaperText(paper, stored, content) if stored and content and content.passages else None

    def note_use(self, text: PaperText) -> None:
        if self._clock() - text.stored.used_at > _USED_LATELY:
            with self._database.write(durable=False) as session:
                mark_used(session, text.stored.paper_id, self._clock())

    def rows_with(self, snapshot: IndexSnapshot, terms: Sequence[str] = ()) -> set[int]:
        """Of the papers that have a text, with all these terms in it."""
        with self._database.read() as session:
            return set(rows_now(snapshot, ids_with_terms(session, terms)).values())

    def vectors(self, embedder: Embedder, text: PaperText, numbers: Sequence[int]) -> list[PassageVector]:
        key = text.stored.digest
        with self._embedding:
            known = {
                number: self._embedded[key, number] for number in numbers if (key, number) in self._embedded
            }
        if lacking := [number for number in numbers if number not in known]:
            known |= self.index.vectors(key, lacking)
        lacking = [number for number in numbers if number not in known]
        known |= zip(lacking, _embed(embedder, text.content, lacking), strict=True)
        with self._embedding:
            self._embedded.update({(key, number): vector for number, vector in known.items()})
        return [known[number] for number in numbers]

    def index_next(self, embedder: Embedder, between: Callable[[], object] = lambda: None) -> bool:
        """Takes out of Chroma the texts that are gone, and puts in the next. False once there is none."""
        with self._database.read() as session:
            latest = sorted(stored_texts(session), key=lambda each: each.used_at, reverse=True)
        if not (latest or self.index.is_open) or not self.index.open(embedder.key):
            return False
        wanted, held = latest[: self.index.capacity], self.index.texts_held()
        self.index.remove(held - {stored.digest for stored in wanted})
        for stored in wanted:
            if stored.digest not in held and (content := self._load(stored)) and content.passages:
                vectors = []
                for batch in chunks(range(len(content.passages)), _BATCH):
                    between()
                    vectors += _embed(embedder, content, batch)
                self.index.add(stored.paper_id, stored.digest, vectors)
                return True
        return False

    def prune(self) -> None:
        """Takes the texts that are gone out of Chroma now, unless a process that has it open will."""
        with self._database.read() as session:
            self.index.keep_only({stored.digest for stored in stored_texts(session)})

    def _load(self, stored: StoredText) -> PaperPassages | None:
        with self._database.read() as session:
            text = text_of(session, stored.paper_id)
        return PaperPassages(text) if text else None


def _embed(embedder: Embedder, content: PaperPassages, numbers: Sequence[int]) -> list[PassageVector]:
    encodings = (
        embedder.embed_papers([content.passages[number].text for number in numbers]) if numbers else []
    )
    return [PassageVector(each.vector.astype(np.float32), each.packed_words()) for each in encodings]
