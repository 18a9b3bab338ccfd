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
from bot.search.index.keywords import Keywords
from bot.search.index.names import Names
from bot.store.papers import MOST_PATCHED, all_papers, changes_since, library_state

log = logging.getLogger(__name__)

# Raise it when the catalogue or the way it splits words changes.
_FORMAT = 6
# A catalogue is patched until this share of its papers has changed.
_PATCHED_SHARE = 0.02
_VALUES_FILE = "values.json"
_CHECKSUM_FILE = "checksum"


def patches_since(session: Session, stamp: str, size: int) -> list[str] | None:
    """The papers that a catalogue of that stamp and size lacks, or None if it must be built again."""
    return changes_since(session, stamp, min(int(_PATCHED_SHARE * size), MOST_PATCHED))


def usable_folder(session: Session, index_dir: Path) -> Path | None:
    """Of a saved catalogue that is current, or needs only a patch."""
    for folder in index_dir.glob(f"keywords-{_FORMAT}-*"):
        *_, size, stamp = folder.name.split("-")
        if not folder.suffix and patches_since(session, stamp, int(size)) is not None:
            return folder
    return None


def base_catalogue(session: Session, index_dir: Path) -> tuple[Catalogue, str]:
    """A catalogue that needs at most a patch, and the stamp at which it was built."""

    def saved() -> tuple[Catalogue, str] | None:
        folder = usable_folder(session, index_dir)
        catalogue = _load(folder) if folder else None
        return (catalogue, folder.name.split("-")[-1]) if folder and catalogue is not None else None

    if found := saved():
        return found
    index_dir.mkdir(parents=True, exist_ok=True)
    with FileLock(index_dir / "keywords.lock"):
        if found := saved():
            return found
        catalogue, stamp = build_catalogue(all_papers(session)), library_state(session).stamp
        try:
            _save(catalogue, index_dir / f"keywords-{_FORMAT}-{len(catalogue)}-{stamp}")
        except OSError as error:
            log.warning("The keyword index could not be saved, so the next start builds it again: %s", error)
        return catalogue, stamp


def _save(catalogue: Catalogue, folder: Path) -> None:
    for older in folder.parent.glob("keywords-*"):
        shutil.rmtree(older, ignore_errors=True)
    pending = folder.with_suffix(".pending")
    pending.mkdir()

    def values(part: Any) -> dict[str, Any]:
        kept = {}
        for field in fields(part):
            value = getattr(part, field.name)
            if isinstance(value, np.ndarray):
                np.save(pending / f"{type(part).__name__}.{field.name}.npy", value)
            else:
                kept[field.name] = values(value) if isinstance(value, Keywords | Names) else value
        return kept

    (pending / _VALUES_FILE).write_text(json.dumps(values(catalogue), default=asdict))
    (pending / _CHECKSUM_FILE).write_text(_checksum(pending))
    pending.rename(folder)


def _checksum(folder: Path) -> str:
    checksum = 0
    for path in sorted(folder.iterdir()):
        if path.name != _CHECKSUM_FILE:
            checksum = zlib.crc32(path.read_bytes(), checksum)
    return str(checksum)


def _load(folder: Path) -> Catalogue | None:
    def restore(kind: type, values: dict[str, Any]) -> Any:
        missing = (field.name for field in fields(kind) if field.name not in values)
        arrays = {name: np.load(folder / f"{kind.__name__}.{name}.npy") for name in missing}
        return kind(**values, **arrays)

    try:
        if (folder / _CHECKSUM_FILE).read_text() != _checksum(folder):
            raise ValueError("its checksum differs")
        values = json.loads((folder / _VALUES_FILE).read_bytes())
        values["keywords"] = restore(Keywords, values["keywords"])
        values["names"] = restore(Names, values["names"])
        values["collections"] = [Collection(**collection) for collection in values["collections"]]
        values["sessions"] = [tuple(session) for session in values["sessions"]]
        catalogue: Catalogue = restore(Catalogue, values)
    except (OSError, ValueError, KeyError, TypeError, EOFError) as error:
        if folder.exists():
            log.warning("The keyword index is damaged and is built again: %s", error)
        return None
    return catalogue
