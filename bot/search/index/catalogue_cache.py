"""Keeps the catalogue on disk by the library's stamp, so that a start need not build it."""

import json
import logging
import shutil
import zlib
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from sqlmodel import Session

from bot.search.index.catalogue import Catalogue, Collection, build_catalogue
from bot.search.index.exact_names import Names
from bot.search.index.keywords import Keywords
from bot.store.papers import MOST_PATCHED, all_papers, changes_since, library_state

log = logging.getLogger(__name__)

# Raise it when the catalogue or the way it splits words changes.
_FORMAT = 6
# A catalogue is patched until this share of its papers has changed.
_PATCHED_SHARE = 0.02
_VALUES_FILE = "values.json"
_CHECKSUM_FILE = "checksum"
_PENDING_SUFFIX = ".pending"


def patches_since(session: Session, stamp: str, size: int) -> list[str] | None:
    """The papers that a catalogue of that stamp and size lacks, or None if it must be built again."""
    return changes_since(session, stamp, min(int(_PATCHED_SHARE * size), MOST_PATCHED))


def usable_folder(session: Session, index_dir: Path) -> Path | None:
    """The folder of a saved catalogue that is current, or needs only a patch."""
    for folder in index_dir.glob(f"keywords-{_FORMAT}-*"):
        *_, size, stamp = folder.name.split("-")
        is_complete = folder.suffix != _PENDING_SUFFIX
        if is_complete and patches_since(session, stamp, int(size)) is not None:
            return folder
    return None


def base_catalogue(session: Session, index_dir: Path) -> tuple[Catalogue, str]:
    """A catalogue that needs at most a patch, and the stamp at which it was built."""

    if saved := _saved_catalogue(session, index_dir):
        return saved
    index_dir.mkdir(parents=True, exist_ok=True)
    with FileLock(index_dir / "keywords.lock"):
        if saved := _saved_catalogue(session, index_dir):
            return saved
        catalogue = build_catalogue(all_papers(session))
        stamp = library_state(session).stamp
        try:
            _save(catalogue, index_dir / f"keywords-{_FORMAT}-{len(catalogue)}-{stamp}")
        except OSError as error:
            log.warning("The keyword index could not be saved, so the next start builds it again: %s", error)
        return catalogue, stamp


def _saved_catalogue(session: Session, index_dir: Path) -> tuple[Catalogue, str] | None:
    folder = usable_folder(session, index_dir)
    if folder is None:
        return None
    catalogue = _load(folder)
    if catalogue is None:
        return None
    *_, stamp = folder.name.split("-")
    return catalogue, stamp


def _save(catalogue: Catalogue, folder: Path) -> None:
    for older in folder.parent.glob("keywords-*"):
        shutil.rmtree(older, ignore_errors=True)
    pending = folder.with_suffix(_PENDING_SUFFIX)
    pending.mkdir()

    values = _save_arrays(catalogue, pending)
    (pending / _VALUES_FILE).write_text(json.dumps(values, default=asdict))
    (pending / _CHECKSUM_FILE).write_text(_checksum(pending))
    pending.rename(folder)


def _save_arrays(part: Catalogue | Keywords | Names, folder: Path) -> dict[str, Any]:
    """Writes each array to a file of its own, and returns the other fields."""
    values: dict[str, Any] = {}
    for field in fields(part):
        value = getattr(part, field.name)
        if isinstance(value, np.ndarray):
            np.save(_array_file(folder, type(part), field.name), value)
        elif isinstance(value, Keywords | Names):
            values[field.name] = _save_arrays(value, folder)
        else:
            values[field.name] = value
    return values


def _with_arrays(kind: type, values: dict[str, Any], folder: Path) -> Any:
    """An instance of `kind`. The fields that `values` lacks are read from their files."""
    arrays = {}
    for field in fields(kind):
        if field.name not in values:
            arrays[field.name] = np.load(_array_file(folder, kind, field.name))
    return kind(**values, **arrays)


def _array_file(folder: Path, kind: type, field_name: str) -> Path:
    return folder / f"{kind.__name__}.{field_name}.npy"


def _checksum(folder: Path) -> str:
    checksum = 0
    for path in sorted(folder.iterdir()):
        if path.name != _CHECKSUM_FILE:
            checksum = zlib.crc32(path.read_bytes(), checksum)
    return str(checksum)


def _load(folder: Path) -> Catalogue | None:

    try:
        if (folder / _CHECKSUM_FILE).read_text() != _checksum(folder):
            raise ValueError("its checksum differs")
        values = json.loads((folder / _VALUES_FILE).read_bytes())
        values["keywords"] = _with_arrays(Keywords, values["keywords"], folder)
        values["names"] = _with_arrays(Names, values["names"], folder)
        values["collections"] = [Collection(**collection) for collection in values["collections"]]
        values["sessions"] = [tuple(session) for session in values["sessions"]]
        catalogue: Catalogue = _with_arrays(Catalogue, values, folder)
    except (OSError, ValueError, KeyError, TypeError, EOFError) as error:
        if folder.exists():
            log.warning("The keyword index is damaged and is built again: %s", error)
        return None
    return catalogue
