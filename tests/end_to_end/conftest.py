"""One `paperbot serve` on the invented library, for both platforms. Each test has its own channels."""

import re
import shutil

import pytest

from tests.end_to_end.scenes import PLATFORMS, new_user
from tests.harness.discord import DiscordStandIn
from tests.harness.serving import Serve
from tests.harness.slack import SlackStandIn


@pytest.fixture(scope="session")
def bot(invented_dir, tmp_path_factory):
    folder = shutil.copytree(invented_dir, tmp_path_factory.mktemp("served") / "data")
    with (
        SlackStandIn() as slack,
        DiscordStandIn() as discord,
        Serve(folder, slack, discord, PAPERBOT_WORKSPACES="*") as serve,
    ):
        yield serve


@pytest.fixture
def healthy_bot(bot):
    """Fails the test if the bot logged an error meanwhile, or sent what a platform refuses."""
    logged = len(bot.log)
    yield bot
    refused = [*bot.slack.malformed, *bot.discord.refused]
    bot.slack.malformed, bot.discord.refused = [], []
    assert not refused
    assert not re.search(r" ERROR |Traceback", bot.log[logged:]), bot.log[logged:]


@pytest.fixture(params=PLATFORMS)
def platform(request):
    return request.param


@pytest.fixture
def user(healthy_bot, platform):
    """A moderator in a new channel."""
    return new_user(healthy_bot, platform)


@pytest.fixture
def slack_user(healthy_bot):
    return new_user(healthy_bot, "slack")


@pytest.fixture
def discord_user(healthy_bot):
    return new_user(healthy_bot, "discord")
