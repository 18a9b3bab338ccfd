from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, date, datetime
from pathlib import Path
from threading import Barrier

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext
from sqlalchemy import MetaData, create_engine, inspect, text
from sqlmodel import SQLModel

from bot.admission import Admission
from bot.errors import PaperbotError
from bot.store import migrate
from bot.store.admissions import claim_first_install
from bot.store.database import Database, parse_url
from bot.store.database_copy import all_tables
from bot.store.migrate import SchemaTooNew, known_revisions
from bot.store.papers import library_state


@pytest.fixture(params=["sqlite", "postgres"])
def empty_url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path / 'new.db'}"
    return request.getfixturevalue("postgres").create(migrated=False)


def test_revisions_are_numbered_without_gap_or_twin():
    assert known_revisions() == [f"{number:04}" for number in range(1, len(known_revisions()) + 1)]


@pytest.mark.both_databases
def test_the_migrations_make_exactly_the_tables(database):
    tables = all_tables()
    with database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), SQLModel.metadata) == []
        # Alembic doesn't compare these.
        keys = {t.name: inspect(connection).get_pk_constraint(t.name)["constrained_columns"] for t in tables}
        assert keys == {table.name: table.primary_key.columns.keys() for table in tables}
        assert connection.scalar(text("SELECT version_num FROM alembic_version")) == known_revisions()[-1]


def test_of_replicas_that_start_at_once_one_migrates(empty_url, monkeypatch):
    upgrades, upgrade, together = [], command.upgrade, Barrier(4)
    monkeypatch.setattr(command, "upgrade", lambda *given: upgrades.append(upgrade(*given)))

    def start(_):
        together.wait()
        with closing(Database(empty_url)) as database, database.read() as session:
            return library_state(session).revision

    with ThreadPoolExecutor(4) as replicas:
        assert list(replicas.map(start, range(4))) == [0] * 4
    assert len(upgrades) == 1


def test_a_migration_that_fails_changes_nothing(empty_url):
    engine = create_engine(parse_url(empty_url))
    with engine.begin() as connection:
        connection.execute(text("CREATE TABLE vote (of_another_program INTEGER)"))
    with pytest.raises(PaperbotError, match=r"Cannot open the database.*vote"):
        Database(empty_url)
    assert inspect(engine).get_table_names() == ["vote"]
    engine.dispose()


@pytest.mark.both_databases
def test_older_code_refuses_a_newer_schema_at_its_start_and_while_it_runs(database, database_url):
    database.check()
    with database.write() as session:
        session.exec(text("UPDATE alembic_version SET version_num = '9999'"))
    for meet in (lambda: Database(database_url), database.check):
        with pytest.raises(SchemaTooNew, match=r"schema 9999, from a newer paperbot.*Upgrade"):
            meet()


def test_the_upgrade_admits_the_workspaces_that_any_table_names(empty_url):
    engine, in_use = create_engine(parse_url(empty_url)), set()
    fillers = {str: "x", int: 1, bool: False, object: {}, date: date(2031, 1, 1), datetime: datetime.now(UTC)}
    with engine.begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(Path(migrate.__file__).parent / "migrations"))
        command.upgrade(config, "0008")
        schema = MetaData()
        schema.reflect(connection)
        for table in schema.tables.values():
            named = {
                column.name: f"{table.name}.{column.name}" for column in table.c if "workspace" in column.name
            }
            if not named:
                continue
            row = {column.name: fillers[column.type.python_type] for column in table.c} | named
            connection.execute(table.insert(), row | {"platform": "slack"})
            connection.execute(table.insert(), row | {"platform": "terminal", "id": "y", "key": "y"})
            in_use |= set(named.values())
        command.upgrade(config, "0010")
        # Later migrations read these requests, which fillers are not.
        connection.execute(schema.tables["waiting_reply"].delete())
    engine.dispose()
    assert {"install.workspace", "added_paper.workspace", "saved_paper.from_workspace"} <= in_use
    with closing(Database(empty_url)) as database:
        admission = Admission(database)
        admission.installed("slack", "TNEW")
        admitted, refused = admission.review()
        assert {(row.platform, row.workspace) for row in admitted} == {("slack", each) for each in in_use}
        assert [row.workspace for row in refused] == ["TNEW"]
        with database.write() as session:
            assert claim_first_install(session, "slack", "install.workspace")
