"""Keeps the data folder from the machine's other users. New files get their mode from the umask."""

import logging
import os
import stat
from contextlib import suppress
from pathlib import Path

log = logging.getLogger(__name__)

_GROUP_AND_OTHERS = stat.S_IRWXG | stat.S_IRWXO
# These names are common, so in a shared folder they may be someone else's.
_FLAT_FOLDERS = ("backups", "files")
_USUAL_FOLDERS = ("index", *_FLAT_FOLDERS, "lost+found")


def keep_private(folder: Path) -> None:
    """Where the folder serves other things too, it keeps its mode, and only paperbot's entries change."""
    if os.name != "posix":
        return
    # Whatever needs the folder says why it cannot be made, and with PostgreSQL not all commands do.
    with suppress(OSError):
        folder.mkdir(0o700, parents=True, exist_ok=True)
    if not folder.is_dir():
        return
    try:
        if _is_ours(folder, _USUAL_FOLDERS):
            _make_private(folder)
        for entry in (folder / "index", *folder.glob("paperbot.db*")):
            _make_all_private(entry)
        for name in _FLAT_FOLDERS:
            if _is_ours(folder / name, ()):
                _make_all_private(folder / name)
    except OSError as error:
        log.warning("Other users of this machine may be able to read %s: %s", folder, error)


def _is_ours(folder: Path, expected: tuple[str, ...]) -> bool:
    """Not a home, nor a place such as /tmp or /srv. Loose files, such as listings, don't tell against it."""
    if not folder.is_dir():
        return False
    status = folder.stat()
    if status.st_uid != os.geteuid() or status.st_mode & stat.S_ISVTX:
        return False
    if folder.resolve() == Path(os.path.expanduser("~")).resolve():  # noqa: PTH111  Path.home may raise.
        return False
    for entry in folder.iterdir():
        if entry.is_dir() and entry.name not in expected and not entry.name.startswith(".paperbot-"):
            return False
    return True


def _make_all_private(top: Path) -> None:
    _make_private(top)
    for parent, folders, files in os.walk(top):
        for name in (*folders, *files):
            path = Path(parent, name)
            if not path.is_symlink():
                _make_private(path)


def _make_private(path: Path) -> None:
    # Another process may be replacing an index.
    with suppress(FileNotFoundError):
        status = path.stat()
        if status.st_uid == os.geteuid() and status.st_mode & _GROUP_AND_OTHERS:
            path.chmod(stat.S_IMODE(status.st_mode) & ~_GROUP_AND_OTHERS)
