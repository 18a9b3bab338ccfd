"""Small libraries for tests: a real database and indexes, with a tiny embedder."""

import re
import zlib
from datetime import UTC, datetime

import numpy as np
from sqlmodel import delete

from bot.ingest.adding import Adder
from bot.ingest.loading import load
from bot.models.encoding import Encoding
from bot.models.lazy_loading import Provider
from bot.papers.terms import terms
from bot.search.library import Library
from bot.sources.listing import Listing
from bot.store.tables.tasks import TaskRow
from bot.tasks import queue
from bot.tasks.kinds import AddUpload, Attachment
from tests.harness.pdfs import pdf_of

NOW = datetime(2026, 3, 2, 8, 0, tzinfo=UTC)


class WordEmbedder:
    """Each word stem has a random vector, and a text has their sum. Texts are near if they share words."""

    def __init__(self, key="words@1", width=128):
        self.key, self.width, self.embedded = key, width, []

    def embed_query(self, text):
        places = [match.span() for match in re.finditer(r"[^\W_]+", text)]
        tokens = np.array([self._vector(text[a:b]) for a, b in places], np.float32).reshape(-1, self.width)
        return Encoding.of(text, tokens.sum(axis=0), tokens, places, 0)

    def embed_papers(self, texts):
        self.embedded += texts
        return [self.embed_query(text) for text in texts]

    def _vector(self, word):
        stems = " ".join(terms(word))
        return np.random.default_rng(zlib.crc32(stems.encode())).normal(size=self.width) * bool(stems)


def add(database, records, name="papers", **options):
    return load(database, Listing(name=name, key=name, format="test", records=list(records)), NOW, **options)


def library_of(database, folder, records=(), embedder=None, **options):
    """To load more later: `add(...)`, `library.embed()`, `library.refresh()`."""
    if records:
        add(database, records)
    embedder = embedder or WordEmbedder()
    library = Library(database, folder / "index", Provider(lambda: embedder), **options)
    library.embed()
    library.refresh()
    return library


def add_for(library, channel, person, manuscript, *, now=NOW, room=10**9):
    """As if this person had sent its PDF in this DM or public channel."""
    owner = person.owner if channel.direct else channel.workspace_owner
    task = AddUpload(channel, person, Attachment("paper.pdf", ""), owner=owner)
    with library.database.write() as session:
        queue.enqueue(session, task, NOW)
    try:
        return Adder(library, None, lambda: now, room).from_upload(task, pdf_of(manuscript))
    finally:
        with library.database.write() as session:
            session.exec(delete(TaskRow).filter_by(key=task.key))
