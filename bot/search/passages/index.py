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
        self._folder, self._url = folder, url and url.rstrip("/")
        self._prefix = f"passages-{digest(library if url else '', 8)}-"
        self._owning = FileLock(folder.with_suffix(".lock"), thread_local=False)
        self._seal = folder.with_suffix(".seal")
        self._changing = RLock()
        self._client: Any = None
        self._collection: Any = None

    @property
    def capacity(self) -> int | None:
        """In texts."""
        return None if self._url else MOST_EMBEDDED_TEXTS

    @property
    def is_remote(self) -> bool:
        return bool(self._url)

    @property
    def is_open(self) -> bool:
        return self._collection is not None

    def open(self, model: str) -> bool:
        # The papers' index reports a server that is down.
        with self._changing, suppress(ConnectionError):
            if self._collection is None and (self._url or self._own()):
                with self._writing_anew():
                    self._drop_other_formats()
                    self._collection = self._client.get_or_create_collection(
                        f"{self._prefix}{digest(f'{_FORMAT} {model}')}",
                        configuration={"hnsw": {"space": "cosine"}},
                        metadata={"format": _FORMAT},
                        embedding_function=None,
                    )
        return self.is_open

    def texts_held(self) -> set[str]:
        """Their digests."""
        firsts = self._ask("get", where={"number": 0}, include=[])
        return {key.partition(":")[0] for key in firsts["ids"]} if firsts else set()

    def add(self, paper_id: str, text: str, vectors: Sequence[PassageVector]) -> None:
        """`text` is its digest. The first passage goes in last, and so marks the text as whole."""
        with self._writing():
            for start in reversed(range(0, len(vectors), _BATCH)):
                batch = list(enumerate(vectors[start : start + _BATCH], start))
                self._collection.upsert(
                    ids=[f"{text}:{number}" for number, _ in batch],
                    embeddings=np.array([each.vector for _, each in batch]),
                    metadatas=[{"paper": paper_id, "text": text, "number": number} for number, _ in batch],
                    uris=[base64.b64encode(each.words).decode() for _, each in batch],
                )

    def remove(self, texts: Collection[str]) -> None:
        if texts:
            with self._writing():
                self._collection.delete(where={"text": {"$in": list(texts)}})

    def keep_only(self, texts: Collection[str]) -> None:
        """Of every model. For a process that has not opened it."""
        if self._url or (self._folder.exists() and self._own()):
            with suppress(ConnectionError), self._writing_anew():
                for collection in self._client.list_collections():
                    if collection.name.startswith(self._prefix):
                        self._collection = collection
                        self.remove(self.texts_held() - set(texts))
            self.close()

    def vectors(self, text: str, numbers: Sequence[int]) -> dict[int, PassageVector]:
        found = self._ask("get", ids=[f"{text}:{n}" for n in numbers], include=["embeddings", "uris"])
        held = zip(found["ids"], found["embeddings"], found["uris"], strict=True) if found else ()
        return {
            int(key.partition(":")[2]): PassageVector(
                np.asarray(vector, np.float32), base64.b64decode(words or "")
            )
            for key, vector, words in held
        }

    def similarity_search(self, text: str, query: Floats, count: int) -> list[int]:
        found = self._ask(
            "query", query_embeddings=query[None], n_results=count, where={"text": text}, include=[]
        )
        return [int(key.partition(":")[2]) for key in found["ids"][0]] if found else []

    def close(self) -> None:
        with self._changing:
            client, self._client, self._collection = self._client, None, None
            if client:
                client.close()
            self._owning.release(force=True)

    def _drop_other_formats(self) -> None:
        for collection in self._client.list_collections():
            is_ours = collection.name.startswith(self._prefix)
            if is_ours and (collection.metadata or {}).get("format") != _FORMAT:
                self._client.delete_collection(collection.name)

    def _own(self) -> bool:
        self._folder.parent.mkdir(parents=True, exist_ok=True)
        try:
            return self._owning.is_locked or bool(self._owning.acquire(blocking=False))
        except Timeout:
            return False

    def _ask(self, method: str, **arguments: Any) -> Any:
        """None if Chroma cannot say."""
        try:
            return (
                getattr(collection, method)(**arguments)
                if (collection := self._collection) is not None
                else None
            )
        except Exception as error:
            log.warning("Chroma failed (%s). Questions embed their passages until it is back.", error)
            self.close()
            return None

    @contextmanager
    def _writing_anew(self) -> Iterator[None]:
        if not self._url and not (self._seal.exists() and self._seal.read_text() == checksum(self._folder)):
            shutil.rmtree(self._folder, ignore_errors=True)
        with self._writing():
            self._client = connect(self._folder, self._url)
            yield

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """An embedded index whose writing was cut short has no seal, and is started anew."""
        with self._changing:
            self._seal.unlink(missing_ok=True)
            try:
                yield
            except Exception:
                self.close()
                raise
            if not self._url:
                self._seal.write_text(checksum(self._folder))
