import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta
from pathlib import Path
from threading import Event

import pytest
import yaml
from sqlalchemy import update

from adapters.cli import backups
from bot.store.database import Database
from bot.store.papers import library_state
from bot.store.scope import Channel
from bot.store.tables.library import LibraryState
from bot.store.tables.posts_and_lists import Delivery, DeliveryState, DuplicateCheck
from bot.store.vectors import save_vectors
from tests.harness.library import add, library_of
from tests.harness.replies import button_for
from tests.harness.servers import wait_until
from tests.operating.world import LAB, NEWCOMER, in_channel, lived_in, rows_of

# What a restore changes, so that nothing is posted again.
MARKS = {"stamp", "gap_from", "gap_checked_until", "quiet_until"}


def unmarked(database):
    tables = rows_of(database).items()
    return {name: [{k: v for k, v in row.items() if k not in MARKS} for row in rows] for name, rows in tables}


def rows_in_file(path):
    with closing(Database.in_file(Path(path))) as database:
        return rows_of(database)


@pytest.fixture
def bot(database, database_url, tmp_path, monkeypatch):
    """It keeps running while the commands do, and they go by its clock."""
    monkeypatch.setenv("PAPERBOT_DATABASE_URL", database_url)
    running = lived_in(database, tmp_path)
    monkeypatch.setattr(backups, "utc_now", lambda: running.now)
    return running


@pytest.mark.both_databases
def test_a_backup_restores_every_row_into_either_database(bot, paperbot, postgres, tmp_path):
    before = unmarked(bot.database)
    assert [name for name, rows in before.items() if not rows] == []
    file = Path(paperbot("backup", "--json").json[0]["file"])
    content = file.read_bytes()
    assert (file.stat().st_mode & 0o777, list(file.parent.iterdir())) == (0o600, [file])
    for url in (f"sqlite:///{tmp_path / 'other.db'}", postgres.create(migrated=False)):
        restored = paperbot("restore", file, PAPERBOT_DATABASE_URL=url)
        assert "Papers: 10. Subscriptions: 2." in restored.stdout
        with closing(Database(url)) as database:
            assert unmarked(database) == before
            assert len(add(database, [NEWCOMER], "a third source").added) == 1
    assert file.read_bytes() == content


@pytest.mark.parametrize("is_revoked", [False, True])
def test_a_restore_brings_back_no_revoked_token(bot, paperbot, is_revoked):
    file = paperbot("backup", "--json").json[0]["file"]
    if is_revoked:
        bot.ask("/saved token revoke", Channel("slack", "T1", "D1", direct=True))
    assert paperbot("restore", file, "--replace").returncode == 0
    assert len(rows_of(bot.database)["access_token"]) == (0 if is_revoked else 1)


@pytest.mark.both_databases
def test_a_backup_is_of_one_moment_while_others_write(bot, paperbot):
    done = Event()

    def write():
        while not done.wait(0.002):
            with bot.database.write(durable=False) as session:
                number = library_state(session, lock=True).vector_revision
                save_vectors(session, "busy", {str(number): (b"v", b"w")})

    with ThreadPoolExecutor(1) as thread:
        writing = thread.submit(write)
        try:
            wait_until(lambda: bot.library.refresh().vector_revision > 3)
            file = paperbot("backup", "nightly/").stdout.strip()
        finally:
            done.set()
        writing.result()
    rows = rows_in_file(file)
    assert max(row["revision"] for row in rows["vector"]) == rows["library_state"][0]["vector_revision"]
    assert len(rows["vector"]) == len(rows["word_vectors"])


@pytest.mark.both_databases
@pytest.mark.parametrize("readable", [True, False], ids=["history", "no history"])
def test_a_restore_under_a_running_bot_posts_nothing_again(bot, paperbot, readable):
    paperbot("backup", "monday.db")
    add(bot.database, [NEWCOMER], "later")
    assert len(bot.after(days=1)) == 2
    bot.channels.readable = readable
    assert paperbot("restore", "monday.db", "--replace").returncode == 0
    assert bot.after(minutes=5) == []
    assert len(bot.library.snapshot().catalogue) == 10
    assert LAB in [channel for channel, _ in bot.after(days=1)]


def test_a_restore_waits_for_a_post_that_is_on_its_way(bot, paperbot):
    paperbot("backup", "monday.db")
    bot.after(days=1)
    # As if another replica had claimed these, and its requests had yet to land.
    landing = {channel: made.pop() for channel, made in bot.channels.posts.items()}
    with bot.database.write() as session:
        claim = {
            "state": DeliveryState.OPEN,
            "doubt": DuplicateCheck.REQUIRED,
            "next_try_at": bot.now + timedelta(seconds=60),
        }
        session.exec(update(Delivery).where(Delivery.day == bot.now.date()).values(**claim))
    paperbot("restore", "monday.db", "--replace")
    assert bot.after(seconds=5) == []
    for channel, post in landing.items():
        bot.channels.posts[channel].append(post)
    assert bot.after(minutes=5) == []


@pytest.mark.both_databases
def test_a_restore_replaces_data_only_when_told_and_keeps_a_copy(bot, paperbot):
    paperbot("backup", "monday.db")
    bot.press(button_for(bot.ask("/paper Glacier Creep on a Phone"), "save"))
    newer = rows_of(bot.database)
    refused = paperbot("restore", "monday.db")
    assert (refused.returncode, "--replace" in refused.stderr, rows_of(bot.database)) == (1, True, newer)
    (report,) = paperbot("restore", "monday.db", "--replace", "--json").json
    assert "Glacier" not in bot.say("/saved")
    assert rows_in_file(report["replaced"]) == newer


@pytest.mark.both_databases
def test_a_restore_that_fails_halfway_changes_nothing(bot, paperbot, monkeypatch):
    paperbot("backup", "monday.db")
    add(bot.database, [NEWCOMER], "later")
    before, copy = rows_of(bot.database), backups.replace_rows

    def copy_then_fail(source, session):
        copy(source, session)
        session.exec(update(LibraryState).values(revision=None))

    monkeypatch.setattr(backups, "replace_rows", copy_then_fail)
    assert "What was stored before is safe" in paperbot("restore", "monday.db", "--replace").stderr
    assert rows_of(bot.database) == before


def test_what_is_no_usable_backup_is_refused(bot, paperbot, tmp_path):
    paperbot("backup", "good.db")
    good, before = (tmp_path / "good.db").read_bytes(), rows_of(bot.database)
    files = {"text": b"hello" * 99, "empty": b"", "cut": good[: len(good) // 2], "newer": good}
    files["garbled"] = good[:-100_000] + b"\x07" * 100_000
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    with closing(sqlite3.connect(tmp_path / "newer")) as newer, newer:
        newer.execute("UPDATE alembic_version SET version_num = '9999'")
    causes = dict.fromkeys(files, "as a backup") | {"newer": "newer paperbot", "absent": "no file"}
    for name, cause in causes.items():
        refused = paperbot("restore", name, "--replace")
        assert (refused.returncode, name in refused.stderr, cause in refused.stderr) == (1, True, True), (
            refused
        )
    assert rows_of(bot.database) == before
    assert "exists already" in paperbot("backup", "good.db").stderr
    assert list(tmp_path.glob(".paperbot-*")) == []


def test_an_empty_install_makes_no_backup(paperbot, tmp_path):
    assert "nothing to back up" in paperbot("backup").stderr
    assert list(tmp_path.iterdir()) == []


def test_a_damaged_database_is_set_aside_and_the_note_of_the_last_post_stays(bot, paperbot, tmp_path):
    paperbot("backup", "monday.db")
    before, note = unmarked(bot.database), (tmp_path / "paperbot.db.posted").read_bytes()
    bot.database.close()
    (tmp_path / "paperbot.db").write_bytes(b"ruin" * 999)
    assert "is damaged" in paperbot("restore", "monday.db").stderr
    (report,) = paperbot("restore", "monday.db", "--replace", "--json").json
    assert Path(report["replaced"]).read_bytes() == b"ruin" * 999
    assert (unmarked(bot.database), (tmp_path / "paperbot.db.posted").read_bytes()) == (before, note)


def test_move_takes_an_embedded_install_to_the_servers(bot, paperbot, postgres, chroma_server, tmp_path):
    servers = {"PAPERBOT_DATABASE_URL": postgres.create(), "PAPERBOT_CHROMA_URL": chroma_server.url}
    before = rows_of(bot.database)
    assert "Set PAPERBOT_DATABASE_URL" in paperbot("move").stderr
    assert "Stop paperbot serve" in paperbot("move", **servers).stderr
    bot.database.close()
    assert "paperbot move" in paperbot("doctor", **servers).stdout
    moved = paperbot("move", **servers)
    assert (moved.returncode, postgres.password in moved.stdout + moved.stderr) == (0, False)
    (kept,) = tmp_path.glob("paperbot.db.moved-*")
    assert rows_in_file(kept) == before
    assert "There is no" in paperbot("move", **servers).stderr
    with closing(Database(servers["PAPERBOT_DATABASE_URL"])) as database:
        assert rows_of(database) == before
        there = in_channel(library_of(database, tmp_path / "there"), bot.now)
        assert (there.after(minutes=5), len(there.after(days=1))) == ([], 2)
    kept.rename(tmp_path / "paperbot.db")
    assert "holds data already" in paperbot("move", **servers).stderr


def test_under_compose_with_replicas_backups_and_the_move_use_the_volume(paperbot, postgres, tmp_path):
    """The container's file system is laid out under tmp_path."""
    deploy = Path(__file__).parents[2] / "deploy"
    base, own = (
        yaml.safe_load((deploy / name).read_text())["services"]["paperbot"]
        for name in ("compose.yml", "compose.postgres.yml")
    )
    [mount] = base["volumes"]
    volume = tmp_path / mount.removeprefix("data:/")
    environment = base["environment"] | own["environment"]
    settings = {name: f"{tmp_path}{value}" for name, value in environment.items() if name.endswith("_DIR")}
    with closing(Database.in_file(volume / "paperbot.db")) as one_box:
        add(one_box, [NEWCOMER])
    settings["PAPERBOT_DATABASE_URL"] = postgres.create()

    assert "Papers: 1" in paperbot("move", **settings).stdout
    backup = Path(paperbot("backup", "--json", **settings).json[0]["file"])
    replaced = Path(paperbot("restore", backup, "--replace", "--json", **settings).json[0]["replaced"])
    assert backup.parent == replaced.parent == volume / "backups"
    # Replicas must not share their indexes.
    assert paperbot("search", NEWCOMER.title, **settings).returncode == 0
    [index] = tmp_path.rglob("index")
    assert not index.is_relative_to(volume)
