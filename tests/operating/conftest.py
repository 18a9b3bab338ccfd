import logging
import os
from functools import partial

import pytest

from adapters.cli import wiring
from tests.harness.command_line import run_paperbot
from tests.harness.discord import DiscordStandIn
from tests.harness.library import WordEmbedder
from tests.harness.slack import SlackStandIn


@pytest.fixture(scope="module")
def slack():
    with SlackStandIn() as stand_in:
        yield stand_in


@pytest.fixture(scope="module")
def discord():
    with DiscordStandIn(check_schema=False) as stand_in:
        yield stand_in


@pytest.fixture
def paperbot(tmp_path, monkeypatch):
    """Runs a command in this process and in tmp_path, which is the data folder too. The models are tiny."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PAPERBOT_DATA_DIR", os.fspath(tmp_path))
    monkeypatch.setattr(wiring, "load_embedder", lambda *_, **__: WordEmbedder())
    monkeypatch.setattr(wiring, "load_reader", lambda *_, **__: object())
    monkeypatch.setattr(logging.root, "handlers", [])

    yield partial(run_paperbot, tmp_path, in_process=True)
    for package in ("bot", "adapters"):
        logging.getLogger(package).setLevel(logging.NOTSET)
