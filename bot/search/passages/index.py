"""The vectors of the library's own passages, in Chroma. A question embeds the few that it lacks."""

import base64
import logging
import shutil
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from threading import RLock
from typing import Any

import numpy as np
from filelock import FileLock, Timeout

from bot.models.onnx_model import Floats
from bot.papers.identity import digest
from bot.search.index.chroma_client import checksum, connect

log = logging.getLogger(__name__)

# Embedded Chroma keeps a collection in memory, so it holds only the texts that were used last.
MOST_EMBEDDED_TEXTS = 200
# Raise it when passages are cut differently.
_FORMAT = 2
_BATCH = 1000


@dataclass(frozen=True)
class PassageVector:
    vector: Floats
    # See Encoding.packed_words.
    words: bytes


class PassageIndex:
    """Until `open` succeeds it holds nothing. Only one process may open an embedded one."""

    def __init__(self, folder: Path, url: str | None = None, library: str = "") -> None:
        """`library` tells apart the libraries that share a server."""
        self._folder = folder
        self._url = url and url.rstrip("/")
        if not url:
            library = ""
        self._prefix = f"passages-{digest(library, 8)}-"
        self._owner_lock = FileLock(folder.with_suffix(".lock"), thread_local=False)
        self._seal = folder.with_suffix(".seal")
        self._write_lock = RLock()
        self._client: Any = None
        self._collection: Any = None

    @property
    def capacity(self) -> int | None:
        """In texts."""
        if self.is_remote:
            return None
        return MOST_EMBEDDED_TEXTS

    @property
    def is_remote(self) -> bool:
        return bool(self._url)

    @property
    def is_open(self) -> bool:
        return self._collection is not None

    def open(self, model: str) -> bool:
        # The papers' index reports a server that is down.
        with self._write_lock, suppress(ConnectionError):
            if self._collection is None and (self._url or self._take_ownership()):
                with self._connecting():
                    self._drop_other_formats()
                    self._collection = self._client.get_or_create_collection(
                        f"{self._prefix}{digest(f'{_FORMAT} {model}')}",
                        configuration={"hnsw": {"space": "cosine"}},
                        metadata={"format": _FORMAT},
                        embedding_function=None,
                    )
        return self.is_open

    def indexed_texts(self) -> set[str]:
        """Their digests."""
        first_passages = self._read("get", where={"number": 0}, include=[])
        if not first_passages:
            return set()
        return {_text_in(key) for key in first_passages["ids"]}

    def add(self, paper_id: str, text: str, vectors: Sequence[PassageVector]) -> None:
        """`text` is its digest. The first passage goes in last, and so marks the text as whole."""
        with self._writing():
            for start in reversed(range(0, len(vectors), _BATCH)):
                batch = vectors[start : start + _BATCH]
                numbers = range(start, start + len(batch))
                self._collection.upsert(
                    ids=[_key(text, number) for number in numbers],
                    embeddings=np.array([passage.vector for passage in batch]),
                    metadatas=[{"paper": paper_id, "text": text, "number": number} for number in numbers],
                    uris=[base64.b64encode(passage.words).decode() for passage in batch],
                )

    def remove(self, texts: Collection[str]) -> None:
        if texts:
            with self._writing():
                self._collection.delete(where={"text": {"$in": list(texts)}})

    def keep_only(self, texts: Collection[str]) -> None:
        """Of every model. For a process that has not opened it."""
        if self._url or (self._folder.exists() and self._take_ownership()):
            with suppress(ConnectionError), self._connecting():
                for collection in self._client.list_collections():
                    if collection.name.startswith(self._prefix):
                        self._collection = collection
                        self.remove(self.indexed_texts() - set(texts))
            self.close()

    def vectors(self, text: str, numbers: Sequence[int]) -> dict[int, PassageVector]:
        keys = [_key(text, number) for number in numbers]
        found = self._read("get", ids=keys, include=["embeddings", "uris"])
        if not found:
            return {}
        vectors = {}
        for key, vector, encoded_words in zip(found["ids"], found["embeddings"], found["uris"], strict=True):
            words = base64.b64decode(encoded_words or "")
            vectors[_number_in(key)] = PassageVector(np.asarray(vector, np.float32), words)
        return vectors

    def similarity_search(self, text: str, query: Floats, count: int) -> list[int]:
        found = self._read(
            "query", query_embeddings=query[None], n_results=count, where={"text": text}, include=[]
        )
        if not found:
            return []
        return [_number_in(key) for key in found["ids"][0]]

    def close(self) -> None:
        with self._write_lock:
            client = self._client
            self._client = None
            self._collection = None
            if client:
                client.close()
            self._owner_lock.release(force=True)

    def _drop_other_formats(self) -> None:
        for collection in self._client.list_collections():
            is_ours = collection.name.startswith(self._prefix)
            if is_ours and (collection.metadata or {}).get("format") != _FORMAT:
                self._client.delete_collection(collection.name)

    def _take_ownership(self) -> bool:
        self._folder.parent.mkdir(parents=True, exist_ok=True)
        try:
            return self._owner_lock.is_locked or bool(self._owner_lock.acquire(blocking=False))
        except Timeout:
            return False

    def _read(self, method: str, **arguments: Any) -> Any:
        """None if Chroma cannot say."""
        collection = self._collection
        if collection is None:
            return None
        try:
            return getattr(collection, method)(**arguments)
        except Exception as error:
            log.warning("Chroma failed (%s). Questions embed their passages until it is back.", error)
            self.close()
            return None

    def _is_sealed(self) -> bool:
        return self._seal.exists() and self._seal.read_text() == checksum(self._folder)

    @contextmanager
    def _connecting(self) -> Iterator[None]:
        if not self.is_remote and not self._is_sealed():
            shutil.rmtree(self._folder, ignore_errors=True)
        with self._writing():
            self._client = connect(self._folder, self._url)
            yield

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """An embedded index whose writing was cut short has no seal, and is started anew."""
        with self._write_lock:
            self._seal.unlink(missing_ok=True)
            try:
                yield
            except Exception:
                self.close()
                raise
            if not self._url:
                self._seal.write_text(checksum(self._folder))


def _key(text: str, number: int) -> str:
    return f"{text}:{number}"


def _text_in(key: str) -> str:
    text, _, _ = key.partition(":")
    return text


def _number_in(key: str) -> int:
    _, _, number = key.partition(":")
    return int(number)
