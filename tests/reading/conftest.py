"""One `paperbot serve` on the shelf's papers that fetches from a loopback archive."""

import json
import re

import httpx
import pytest

from bot.sources.listing import Services
from bot.sources.live.archives import Archives
from tests.end_to_end.scenes import PLATFORMS, new_user
from tests.harness.archive import Archive
from tests.harness.command_line import run_paperbot
from tests.harness.discord import DiscordStandIn
from tests.harness.library import NOW
from tests.harness.pdfs import another
from tests.harness.serving import Serve
from tests.harness.shelf import SHELF
from tests.harness.slack import SlackStandIn
from tests.reading.desk import Desk

# Listed without a link, and on arXiv. Each platform's tests have their own.
LISTED = {"slack": another("Kelpwise", "anchors"), "discord": another("Brinewise", "buoys")}
DISCORD_ADMIN = "424242"


@pytest.fixture(scope="module")
def archive():
    with Archive() as running:
        for paper in LISTED.values():
            running.publish(paper)
        yield running


@pytest.fixture(scope="module")
def bot(archive, tmp_path_factory):
    folder = tmp_path_factory.mktemp("fetching")
    listed = [{"title": p.title, "authors": p.authors, "abstract": p.abstract} for p in LISTED.values()]
    (folder / "papers.jsonl").write_text("\n".join(map(json.dumps, [*(r.to_json() for r in SHELF), *listed])))
    assert run_paperbot(folder, "ingest", "papers.jsonl").returncode == 0
    settings = {
        "PAPERBOT_FETCH": "true",
        "PAPERBOT_SOURCE_MIRROR": archive.url,
        "PAPERBOT_WORKSPACES": "*",
        "PAPERBOT_ADMINS": DISCORD_ADMIN,
    }
    with (
        SlackStandIn() as slack,
        DiscordStandIn() as discord,
        Serve(folder, slack, discord, **settings) as serve,
    ):
        yield serve
        assert not [*slack.malformed, *discord.refused]
        assert not re.search(r" ERROR |Traceback", serve.log), serve.log


@pytest.fixture(params=PLATFORMS)
def platform(request):
    return request.param


@pytest.fixture
def user(bot, platform):
    return new_user(bot, platform)


@pytest.fixture
def mirror():
    with Archive() as running:
        yield running


@pytest.fixture
def replica(mirror, database):
    """Each call gives another process's client. Its clock stands still, and its pauses are only noted."""
    mirror.pauses = []
    with httpx.Client() as http:
        yield lambda **login: Archives(
            http, Services(mirror.url, sleep=mirror.pauses.append, **login), database, lambda: NOW
        )


@pytest.fixture
def desk_with(mirror, database, reader, tmp_path):
    with httpx.Client() as http:
        desks = []

        def build(papers=(), **login):
            desks.append(Desk(database, tmp_path, reader, papers, http, Services(mirror.url, **login)))
            return desks[-1]

        yield build
        for desk in desks:
            desk.tasks.stop()
