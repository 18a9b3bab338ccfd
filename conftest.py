import os
import shutil
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import HealthCheck, settings

from bot.models.reader import load_reader
from bot.store.database import Database
from tests.harness.command_line import run_paperbot
from tests.harness.invented import write_invented
from tests.harness.library import library_of
from tests.harness.listings import load_listings
from tests.harness.network import refuse_other_hosts
from tests.harness.parts import SHARED, serving, settings_for
from tests.harness.servers import ChromaServer, Postgres
from tests.harness.shelf import SHELF

settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=60,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _own_settings_and_no_network():
    with pytest.MonkeyPatch.context() as monkeypatch:
        for name in list(os.environ):
            if name.startswith(("PAPERBOT_", "SLACK_", "DISCORD_", "OPENREVIEW_")):
                monkeypatch.delenv(name)
        # The processes that tests start fetch only where a test gives them a loopback archive.
        monkeypatch.setenv("PAPERBOT_FETCH", "false")
        monkeypatch.setenv("PAPERBOT_LARGER_MODEL", "false")
        refuse_other_hosts(monkeypatch)
        yield


@pytest.fixture(scope="session")
def shared():
    if SHARED.is_dir():
        return SHARED
    if os.environ.get("CI"):
        pytest.fail("CI needs the public data: see BENCHMARK_DATA in CONTRIBUTING.md")
    return pytest.skip("measures real data: see BENCHMARK_DATA in CONTRIBUTING.md")


def pytest_configure(config):
    config.addinivalue_line("markers", "lab: needs the lab library, which takes minutes to embed")
    config.addinivalue_line("markers", "both_databases: the `database` fixture is SQLite, then PostgreSQL")


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("both_databases") and "database_url" in metafunc.fixturenames:
        metafunc.parametrize("database_url", ["sqlite", "postgres"], indirect=True)


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(scope="session")
def chroma_server():
    with ChromaServer() as server:
        yield server


@pytest.fixture
def database_url(request, tmp_path):
    """Of the `database` fixture, for a second connection or another process."""
    if getattr(request, "param", "sqlite") == "sqlite":
        yield f"sqlite:///{tmp_path / 'paperbot.db'}"
        return
    server = request.getfixturevalue("postgres")
    url = server.create()
    yield url
    server.drop(url)


@pytest.fixture
def database(database_url):
    opened = Database(database_url)
    yield opened
    opened.close()


@pytest.fixture(scope="session")
def listings_dir(shared, tmp_path_factory):
    """A data folder that holds the four listings. Copy it with shutil.copytree; never change it."""
    root = tmp_path_factory.getbasetemp()
    # Parallel workers share one.
    root = root.parent if os.environ.get("PYTEST_XDIST_WORKER") else root
    with FileLock(root / "listings.lock"):
        if not (root / "listings.loaded").exists():
            load_listings(shared, root / "listings")
            (root / "listings.loaded").touch()
    return root / "listings"


@pytest.fixture(scope="session")
def listings(listings_dir, tmp_path_factory):
    """The wired parts on a copy of that folder, with Chroma. Tests share it, so leave its papers alone."""
    folder = shutil.copytree(listings_dir, tmp_path_factory.mktemp("wired") / "data")
    with serving(settings_for(folder)) as parts:
        yield parts


@pytest.fixture(scope="session")
def invented_dir(tmp_path_factory):
    """A data folder of tests/harness/invented.py's papers. Copy it with shutil.copytree; never change it."""
    folder = tmp_path_factory.mktemp("invented")
    write_invented(folder / "invented.jsonl")
    finished = run_paperbot(folder, "ingest", "invented.jsonl")
    assert finished.returncode == 0, finished.stderr
    return folder


@pytest.fixture(scope="session")
def invented(invented_dir, tmp_path_factory):
    """The wired parts on a copy of that folder. Tests share it, so leave its papers alone."""
    with serving(
        settings_for(shutil.copytree(invented_dir, tmp_path_factory.mktemp("wired") / "data"))
    ) as parts:
        yield parts


@pytest.fixture(scope="session")
def reader():
    return load_reader(settings_for(Path()).paperbot_cache_dir)


@pytest.fixture(scope="session")
def shelf(tmp_path_factory):
    """A library of the invented papers in tests/harness/shelf.py. Tests share it: leave its papers alone."""
    folder = tmp_path_factory.mktemp("shelf")
    opened = Database.in_file(folder / "paperbot.db")
    yield library_of(opened, folder, SHELF)
    opened.close()
