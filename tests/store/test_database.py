import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import text
from sqlalchemy.exc import DBAPIError

from bot.errors import PaperbotError
from bot.store import database as opening
from bot.store.database import Database, DatabaseDamaged, is_outage
from bot.store.papers import library_state
from bot.store.vectors import save_vectors
from tests.harness.servers import free_port


def revision(database):
    with database.read() as session:
        return library_state(session).revision


@pytest.mark.parametrize("url", ["nonsense", "mysql://me:hush@db/papers", "sqlite://", "sqlite:///:memory:"])
def test_a_url_that_cannot_work_is_named(url):
    with pytest.raises(PaperbotError, match="PAPERBOT_DATABASE_URL") as refusal:
        Database(url)
    assert "hush" not in str(refusal.value)


@pytest.mark.parametrize("form", ["postgres://me:hush@{}/papers", "postgresql://me@{}/papers?password=hush"])
def test_a_server_that_is_down_is_named_without_the_password(form):
    address = f"127.0.0.1:{free_port()}"
    with pytest.raises(
        PaperbotError, match=f"Cannot open the database .*{address}/papers.*refused"
    ) as refusal:
        Database(form.format(address))
    assert "hush" not in str(refusal.value)


def test_a_folder_may_have_any_name(tmp_path):
    path = tmp_path / "100% of ?a #b é@c" / "paperbot.db"
    with closing(Database.in_file(path)) as database:
        assert (path.exists(), database.name) == (True, str(path))


def test_damage_is_named_with_its_fix(tmp_path):
    path = tmp_path / "paperbot.db"
    with closing(Database.in_file(path)) as database, database.write() as session:
        save_vectors(session, "model", {str(number): (b"v" * 900, b"w") for number in range(200)})
    path.write_bytes(path.read_bytes()[:-50_000] + b"\xff" * 50_000)
    with closing(Database.in_file(path)) as database, pytest.raises(DatabaseDamaged, match="restore"):
        database.check_file()
    path.write_text("This is no database. " * 100)
    with pytest.raises(DatabaseDamaged, match="restore"):
        Database.in_file(path)


@pytest.mark.both_databases
def test_a_reader_sees_one_moment_and_holds_up_no_writer(database):
    with database.read() as reading:
        assert reading.scalar(text("SELECT revision FROM library_state")) == 0
        with database.write() as writing:
            library_state(writing, lock=True).revision = 7
        assert reading.scalar(text("SELECT revision FROM library_state")) == 0
    assert revision(database) == 7


def test_a_locked_or_full_file_is_an_outage_and_passes(tmp_path, monkeypatch):
    monkeypatch.setattr(opening, "_BUSY_SECONDS", 0)
    with closing(Database.in_file(tmp_path / "paperbot.db")) as database:
        with closing(sqlite3.connect(database.name)) as other:
            other.execute("BEGIN IMMEDIATE")
            with pytest.raises(DBAPIError) as locked, database.write() as session:
                library_state(session)
        with database.write() as session:
            session.exec(text("PRAGMA max_page_count=1"))
        with pytest.raises(DBAPIError) as full, database.write() as session:
            save_vectors(session, "model", {"hash": (b"v" * 500_000, b"w")})
        assert (is_outage(locked.value), is_outage(full.value)) == (True, True)
        with database.write() as session:
            library_state(session).revision = 1
        assert revision(database) == 1


@pytest.mark.both_databases
def test_a_wrong_statement_is_no_outage(database):
    with pytest.raises(DBAPIError) as wrong, database.read() as session:
        session.exec(text("SELECT nothing FROM nowhere"))
    assert not is_outage(wrong.value)


def test_the_first_query_after_a_restart_of_postgresql_works(postgres):
    with closing(Database(postgres.create())) as database:
        with database.write() as session:
            library_state(session).revision = 3
        postgres.stop()
        postgres.start()
        assert revision(database) == 3
