"""The data folder is its owner's alone, and a folder that serves others too is left as it is."""

import os
import shutil
from pathlib import Path

import pytest

from adapters.cli.data_folder import keep_private
from tests.harness.command_line import run_paperbot

RELEASED = Path(__file__).parents[1] / "released" / "0.1.0"


@pytest.fixture(autouse=True)
def _usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def open_to_others(folder):
    paths = [folder, *folder.rglob("*")]
    return sorted(str(path.relative_to(folder)) for path in paths if path.stat().st_mode & 0o077)


def as_released(folder):
    shutil.copytree(RELEASED, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("known.json"))
    (folder / "files").mkdir()
    (folder / "files" / "my-data.json").write_text("{}")
    for path in (folder, *folder.rglob("*")):
        path.chmod(0o755 if path.is_dir() else 0o644)
    return folder


def test_all_that_commands_write_is_private(tmp_path):
    folder = tmp_path / "new" / "data"
    (tmp_path / "list.csv").write_text("title,abstract\nMoss Maps,Moss tells north in forests.\n")
    lines = "/paper Moss Maps\n:save\n/saved data\n"
    for arguments in (["ingest", "list.csv"], ["chat"], ["backup"]):
        ran = run_paperbot(tmp_path, *arguments, stdin=lines, PAPERBOT_DATA_DIR=str(folder))
        assert ran.returncode == 0, ran.stderr
    for pattern in ("index/chroma/chroma.sqlite3", "files/my-data.json", "backups/*.db"):
        assert list(folder.glob(pattern)), pattern
    assert open_to_others(folder) == []


@pytest.mark.parametrize("command", ["sources", "export", "backup", "doctor"])
def test_any_command_closes_an_existing_folder(paperbot, tmp_path, command):
    folder = as_released(tmp_path / "data")
    before = [folder, *folder.rglob("*")]
    paperbot(command, PAPERBOT_DATA_DIR=str(folder))
    assert [path for path in before if path.exists() and path.stat().st_mode & 0o077] == []


@pytest.mark.parametrize("kind", ["home", "sticky", "with other folders"])
def test_in_a_folder_that_is_not_ours_only_our_own_entries_change(tmp_path, monkeypatch, kind):
    folder = as_released(tmp_path / "data")
    (folder / "notes.txt").write_text("")
    (folder / "backups" / "photos").mkdir(parents=True)
    others = [".", "backups", "backups/photos", "notes.txt"]
    if kind == "home":
        monkeypatch.setenv("HOME", str(folder))
    elif kind == "sticky":
        folder.chmod(0o1777)
    else:
        (folder / "www").mkdir()
        others.append("www")
    keep_private(folder)
    assert open_to_others(folder) == others


def test_another_users_folder_is_left_alone(tmp_path, monkeypatch):
    folder = as_released(tmp_path / "data")
    before, someone_else = open_to_others(folder), os.geteuid() + 1
    monkeypatch.setattr(os, "geteuid", lambda: someone_else)
    keep_private(folder)
    assert open_to_others(folder) == before


def test_a_link_inside_changes_nothing_outside(tmp_path):
    folder = as_released(tmp_path / "data")
    (tmp_path / "page.html").write_text("")
    (folder / "files" / "link").symlink_to(tmp_path / "page.html")
    keep_private(folder)
    assert (tmp_path / "page.html").stat().st_mode & 0o777 == 0o644


def test_a_disk_that_refuses_modes_is_reported(tmp_path, monkeypatch, caplog):
    def refuse(*_):
        raise PermissionError(1, "Operation not permitted")

    folder = as_released(tmp_path / "data")
    monkeypatch.setattr(Path, "chmod", refuse)
    keep_private(folder)
    assert "Other users of this machine may be able to read" in caplog.text
