"""Nearest neighbours from Chroma, embedded or a server. It is a copy of the vectors in SQL, by text hash."""

import logging
import shutil
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from bot.models.onnx_model import Floats
from bot.papers.identity import digest
from bot.search.index.chroma_client import checksum, connect, ping
from bot.search.index.vectors import PatchedMatrix
from bot.store.database import chunks

log = logging.getLogger(__name__)

# Under Chroma's largest batch, and short enough that queries get their turn.
_BATCH = 1000
_ID_PAGE = 20_000
_HNSW: Any = {"space": "cosine", "ef_construction": 200, "ef_search": 160, "max_neighbors": 24}
_VECTORS_PER_RESULT = 128
_MOST_RESULTS = 1000
# After a failure it waits this many times as long as the attempt took.
_BACKOFF_FACTOR = 5
# A sound index finds nearly all of its own vectors.
_PROBES = 32
_FOUND_SHARE = 0.85
_SAME_VECTOR_COSINE = 0.995


@dataclass(frozen=True)
class VectorsToSync:
    model: str
    # Each text hash's row in `matrix`.
    rows: dict[str, int]
    matrix: Floats | PatchedMatrix
    # False if the database has moved on: what else Chroma holds may then be a replica's newer papers.
    is_current: Callable[[], bool]

    def matrix_of(self, text_hashes: Sequence[str]) -> Floats:
        return self.matrix[[self.rows[text_hash] for text_hash in text_hashes]]


class _Damaged(Exception):
    pass


class Chroma:
    """Only one process may open an embedded Chroma; in any other, `sync` holds nothing."""

    def __init__(self, folder: Path, url: str | None = None, library: str = "") -> None:
        """`library` tells apart the libraries that share a server."""
        self._folder = folder
        self._url = None
        self._library = ""
        if url:
            self._url = url.rstrip("/")
            self._library = library
        self._lock = FileLock(folder.with_suffix(".lock"), thread_local=False)
        # The checksum of the graph's files; empty while embedded Chroma loads or writes them.
        self._checksum_file = folder.with_suffix(".seal")
        self._client: Any = None
        self._collection: Any = None
        self._stored_hashes: set[str] = set()
        self._usable = False
        self._retry_at = 0.0
        self.problem: str | None = None

    @property
    def in_step(self) -> bool:
        """Whether it still holds what the last `sync` left."""
        if not self._usable:
            return False
        if not self._url and not self._folder.exists():
            return False
        try:
            return bool(self._collection.count() == len(self._stored_hashes))
        except BaseException as error:
            self._record_failure(error)
            return False

    def worth_syncing(self) -> bool:
        """Not just after a failure, nor while another process has the folder."""
        if time.monotonic() < self._retry_at:
            return False
        if self._url:
            return True
        return self._lock_folder()

    def sync(self, vectors: VectorsToSync, stopping: Callable[[], bool]) -> set[str]:
        """Make it hold these vectors and no others, and return the hashes that it holds."""
        if not self.worth_syncing():
            return set()
        started = time.monotonic()
        rebuild = False
        for _attempt in range(2):
            try:
                self._copy_vectors(vectors, stopping, rebuild=rebuild)
            except BaseException as error:
                self._record_failure(error)
                self._disconnect()
                rebuild = not self._url or _is_damage(error)
                if not rebuild:
                    break
            else:
                if self.problem:
                    log.info("Chroma works again.")
                self.problem = None
                self._usable = True
                return set(self._stored_hashes)
        self._retry_at = time.monotonic() + _BACKOFF_FACTOR * (time.monotonic() - started)
        return set()

    def nearest(self, query: Floats, count: int) -> list[str] | None:
        """Text hashes, nearest first, or None if Chroma cannot say."""
        collection = self._collection
        if not self._usable or collection is None:
            return None
        # Chroma looks as widely as it is asked to, and a larger graph needs a wider look.
        requested = max(count, min(len(self._stored_hashes) // _VECTORS_PER_RESULT, _MOST_RESULTS))
        try:
            result = collection.query(query[None], n_results=requested, include=[])
        except BaseException as error:
            self._record_failure(error)
            return None
        found: list[str] = result["ids"][0][:count]
        if len(found) < min(count, len(self._stored_hashes)):
            return None
        return found

    def ping(self) -> None:
        """Raises ConnectionError unless the server answers."""
        ping(self._url or "")

    def close(self) -> None:
        self._disconnect()
        self._lock.release(force=True)

    def _lock_folder(self) -> bool:
        if self._lock.is_locked and not self._folder.exists():
            # The index was deleted, and its lock with it.
            self.close()
        self._folder.parent.mkdir(parents=True, exist_ok=True)
        try:
            return self._lock.is_locked or bool(self._lock.acquire(blocking=False))
        except Timeout:
            return False

    def _copy_vectors(self, vectors: VectorsToSync, stopping: Callable[[], bool], *, rebuild: bool) -> None:
        if not self._url:
            if not (rebuild or self._usable):
                self._verify_checksum()
            self._checksum_file.write_text("")
        name = f"papers-{digest(vectors.model + self._library)}"
        opening = rebuild or not self._usable or self._collection.name != name
        if opening:
            self._open(name, vectors.model, rebuild=rebuild)
        if opening or not self.in_step:
            self._read_stored_hashes()
        self._delete_surplus(vectors)
        self._add_missing(vectors, stopping)
        if opening:
            self._probe(vectors)
        if not self._url:
            self._checksum_file.write_text(checksum(self._folder))

    def _delete_surplus(self, vectors: VectorsToSync) -> None:
        surplus = sorted(self._stored_hashes - vectors.rows.keys())
        if not surplus or not vectors.is_current():
            return
        for batch in chunks(surplus, _BATCH):
            self._collection.delete(ids=batch)
            self._stored_hashes.difference_update(batch)

    def _add_missing(self, vectors: VectorsToSync, stopping: Callable[[], bool]) -> None:
        missing = sorted(vectors.rows.keys() - self._stored_hashes)
        for batch in chunks(missing, _BATCH):
            if stopping():
                return
            self._collection.upsert(ids=batch, embeddings=vectors.matrix_of(batch))
            self._stored_hashes.update(batch)

    def _verify_checksum(self) -> None:
        """A damaged graph crashes the whole process, so Chroma never gets to load one."""
        if not self._folder.exists() or not self._checksum_file.exists():
            return
        if self._checksum_file.read_bytes() != checksum(self._folder).encode():
            raise _Damaged("its files were changed, or a process ended while writing them")

    def _open(self, name: str, model: str, *, rebuild: bool) -> None:
        self._disconnect()
        if rebuild and not self._url:
            shutil.rmtree(self._folder, ignore_errors=True)
        self._client = connect(self._folder, self._url)
        if self._url and rebuild:
            from chromadb.errors import NotFoundError

            with suppress(NotFoundError):
                self._client.delete_collection(name)
        self._collection = self._client.get_or_create_collection(
            name, configuration={"hnsw": _HNSW}, metadata={"model": model}, embedding_function=None
        )

    def _read_stored_hashes(self) -> None:
        hashes: set[str] = set()
        offset = 0
        while page := self._collection.get(include=[], limit=_ID_PAGE, offset=offset)["ids"]:
            hashes.update(page)
            offset += len(page)
        self._stored_hashes = hashes

    def _probe(self, vectors: VectorsToSync) -> None:
        """A damaged graph can load without complaint, and then give wrong neighbours."""
        known = sorted(self._stored_hashes & vectors.rows.keys())
        step = len(known) // _PROBES + 1
        probes = vectors.matrix_of(known[::step])
        if not len(probes):
            return
        answers = self._collection.query(probes, n_results=10, include=[])["ids"]
        found = 0
        for probe, keys in zip(probes, answers, strict=True):
            neighbours = vectors.matrix_of([key for key in keys if key in vectors.rows])
            if (neighbours @ probe >= _SAME_VECTOR_COSINE * (probe @ probe)).any():
                found += 1
        if found < _FOUND_SHARE * len(probes):
            raise _Damaged("it cannot find the vectors that it lists")

    def _record_failure(self, error: BaseException) -> None:
        # A damaged file can make Chroma panic, which is no Exception.
        if isinstance(error, KeyboardInterrupt | SystemExit):
            raise error
        problem = type(error).__name__
        if str(error):
            problem = str(error).splitlines()[0]
        if self.problem is None:
            log.warning("Chroma failed (%s). Search scores the stored vectors until it is back.", problem)
        self.problem = problem
        self._usable = False

    def _disconnect(self) -> None:
        client = self._client
        self._client = None
        self._collection = None
        self._usable = False
        if client:
            client.close()


def _is_damage(error: BaseException) -> bool:
    """Whether a server that does answer cannot use the collection."""
    from chromadb.errors import InternalError

    return isinstance(error, _Damaged | InternalError)
