import json
import shutil
from contextlib import closing
from datetime import datetime
from pathlib import Path

import pytest

from bot.intents.stored_topics import parse_stored_topics
from bot.store.database import Database
from tests.harness.command_line import run_paperbot
from tests.harness.library import WordEmbedder, library_of
from tests.operating.world import in_channel

HERE = Path(__file__).parent
FOLDERS = sorted(known.parent.name for known in HERE.glob("*/known.json"))


@pytest.fixture(params=FOLDERS)
def folder(request, tmp_path):
    return shutil.copytree(HERE / request.param, tmp_path / "data")


@pytest.fixture
def known(folder):
    return json.loads((folder / "known.json").read_text("utf-8"))


@pytest.fixture
def bot(folder, known, database_url):
    """On PostgreSQL, it is what `paperbot move` makes of the folder."""
    if database_url.startswith("sqlite"):
        database_url = f"sqlite:///{folder / 'paperbot.db'}"
    else:
        moved = run_paperbot(folder, "move", PAPERBOT_DATABASE_URL=database_url)
        assert moved.returncode == 0, moved.stderr
    with closing(Database(database_url)) as database:
        parse_stored_topics(database, folder / "index")
        yield in_channel(
            library_of(database, folder, embedder=WordEmbedder()), datetime.fromisoformat(known["now"])
        )
