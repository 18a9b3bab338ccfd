"""Finds a model's revision and its quantized graph, preparing that once if it is not cached."""

import hashlib
import json
import logging
import os
import platform
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from filelock import FileLock

from bot.errors import PaperbotError
from bot.models.onnx_model import silence_onnx_runtime

log = logging.getLogger(__name__)

ModelKind = Literal["embedder", "reader"]

# Raise it when preparation changes, so that cached graphs are made again.
_GRAPH_FORMAT = 1
_PIN_FILE = "model.json"
_HUB_SECONDS = 10
# How preparation exits when the model loads but no graph agrees with it.
NO_GRAPH_STATUS = 3


class ModelUnavailable(PaperbotError):
    pass


@dataclass(frozen=True)
class CachedModel:
    # Name and revision. Vectors are stored under it, so those of different models never mix.
    key: str
    # None if no graph agrees with the model, or none was asked for.
    graph: Path | None


def cached_model(kind: ModelKind, name: str, cache_dir: Path, *, quantized: bool = True) -> CachedModel:
    """A cached model is used as it is, with no request to the hub."""
    local_key = _folder_key(Path(name)) if Path(name).is_dir() else None
    made_from = _digest((local_key or name).encode())
    folder = cache_dir / "models" / f"{kind}-{_GRAPH_FORMAT}-{made_from}-{_processor()}"
    if not (folder / _PIN_FILE).exists():
        if not quantized:
            return CachedModel(local_key or _hub_key(name), None)
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not (folder / _PIN_FILE).exists():
                _prepare(kind, name, local_key or _hub_key(name), folder)
    pin = json.loads((folder / _PIN_FILE).read_text())
    if quantized and pin["tuned"]:
        return CachedModel(pin["key"], folder)
    return CachedModel(pin["key"], None)


def discard(graph: Path) -> None:
    shutil.rmtree(graph, ignore_errors=True)


def _prepare(kind: ModelKind, name: str, key: str, folder: Path) -> None:
    log.info("Preparing %s for this processor. It is downloaded and quantized once, in about a minute.", name)
    # Apart, as the preparation of a process that was killed may still be writing.
    draft = folder.with_name(f"{folder.name}.draft{os.getpid()}")
    for unfinished in (folder, *folder.parent.glob(f"{folder.name}.draft*")):
        discard(unfinished)
    draft.mkdir()
    command = [sys.executable, "-P", "-m", "bot.models.quantization", kind, name, str(draft)]
    silence_onnx_runtime()
    finished = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
    log.debug("Preparation said: %s", finished.stderr)
    quantized = finished.returncode == 0
    if not quantized:
        cause = _last_line(finished.stderr) or "the process was killed"
        discard(draft)
        if finished.returncode != NO_GRAPH_STATUS:
            raise ModelUnavailable(f"Cannot load the model {name}: {cause}")
        log.warning("%s runs untuned, which is slower: %s", name, cause)
        draft.mkdir()
    (draft / _PIN_FILE).write_text(json.dumps({"key": key, "tuned": quantized}))
    draft.rename(folder)


def _last_line(text: str) -> str:
    _, _, line = text.strip().rpartition("\n")
    return line


def _processor() -> str:
    """A graph that was checked on a processor with VNNI can overflow on one without, as in a copied image."""
    try:
        has_vnni = "vnni" in Path("/proc/cpuinfo").read_text()
    except OSError:
        has_vnni = False
    if has_vnni:
        return f"{platform.machine()}-vnni"
    return platform.machine()


def downloaded_revision(name: str) -> str | None:
    """It stays in use, as any edit on the hub makes a new revision, and that would mean embedding anew."""
    from huggingface_hub import try_to_load_from_cache

    if Path(name).is_dir():
        return None
    config_file = try_to_load_from_cache(_repository(name), "config.json")
    if not isinstance(config_file, str):
        return None
    return Path(config_file).parent.name


def _repository(name: str) -> str:
    if "/" in name:
        return name
    return f"sentence-transformers/{name}"


def _hub_key(name: str) -> str:
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    try:
        revision = downloaded_revision(name)
        url = hf_hub_url(_repository(name), "config.json")
        revision = revision or get_hf_file_metadata(url, timeout=_HUB_SECONDS).commit_hash
    except ValueError:
        raise ModelUnavailable(f"{name} is neither a folder nor the name of a model on the hub.") from None
    except Exception as error:
        raise ModelUnavailable(
            f"Cannot fetch the model {name} ({type(error).__name__}). Check its name and the connection "
            "to huggingface.co, or give the folder of a downloaded model."
        ) from error
    return f"{_repository(name)}@{(revision or 'main')[:12]}"


def _folder_key(folder: Path) -> str:
    """From samples of the files' content: quick, and the same for a copy on another machine."""
    samples = []
    for path in sorted(folder.rglob("*")):
        if path.suffix not in (".json", ".safetensors", ".bin"):
            continue
        size = path.stat().st_size
        with path.open("rb") as file:
            for offset in range(0, size, max(size // 16, 4096)):
                file.seek(offset)
                samples.append(file.read(4096))
    return f"folder@{_digest(b''.join(samples))}"


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]
