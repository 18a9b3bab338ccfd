"""Opens Chroma, embedded or a server."""

import zlib
from pathlib import Path
from typing import Any

_READ_SECONDS = 10
_WRITE_SECONDS = 120


def connect(folder: Path, url: str | None) -> Any:
    if url:
        # Chroma's client has no time-out while it connects, and leaks when it cannot.
        ping(url)
    import chromadb.config
    from chromadb.api.shared_system_client import SharedSystemClient

    settings = chromadb.config.Settings(anonymized_telemetry=False)
    if url:
        client: Any = chromadb.HttpClient(host=url, settings=settings)
        client._server._session.event_hooks["request"].append(_limit_time)
        return client
    try:
        return chromadb.PersistentClient(folder, settings)
    except BaseException:
        # A client that failed to open stays in Chroma's cache, half made.
        SharedSystemClient._identifier_to_system.pop(str(folder), None)
        SharedSystemClient._identifier_to_refcount.pop(str(folder), None)
        raise


def ping(url: str) -> None:
    """Raises ConnectionError unless the server answers."""
    import httpx

    try:
        httpx.get(f"{url}/api/v2/heartbeat", timeout=_READ_SECONDS).raise_for_status()
    except httpx.HTTPStatusError as error:
        raise ConnectionError(f"the server answers with status {error.response.status_code}") from None
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise ConnectionError(f"the server cannot be reached: {error}") from None


def checksum(folder: Path) -> str:
    """The checksum of embedded Chroma's graph files. A damaged graph crashes the process that loads it."""
    value = 0
    for path in sorted(folder.glob("*/*")):
        with path.open("rb") as file:
            while block := file.read(1 << 20):
                value = zlib.crc32(block, value)
    return str(value)


def _limit_time(request: Any) -> None:
    seconds = _WRITE_SECONDS
    if request.url.path.endswith(("/query", "/count")):
        seconds = _READ_SECONDS
    request.extensions["timeout"] = dict.fromkeys(("connect", "read", "write", "pool"), seconds)
