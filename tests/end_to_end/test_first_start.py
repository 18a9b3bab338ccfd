"""A new install: it serves the sample to named workspaces, then loses its tokens. The tests run in order."""

import re
from types import SimpleNamespace

import pytest

from tests.end_to_end.scenes import PLATFORMS, ingest, make_due, new_user, scheduled_post, subscribe
from tests.harness.discord import DiscordStandIn
from tests.harness.serving import Serve
from tests.harness.slack import SlackStandIn

# In the built-in sample.
SAMPLED = "Net-DNF"
OWN_PAPER = {
    "title": "Darning Socks",
    "authors": ["Ada Woolly"],
    "abstract": "We darn socks with a mushroom.",
    "url": "https://arxiv.org/abs/3101.00001",
}


@pytest.fixture(scope="module")
def install(tmp_path_factory):
    with SlackStandIn() as slack, DiscordStandIn() as discord:
        discord.message_content = True
        stand_ins = SimpleNamespace(slack=slack, discord=discord)
        users = {platform: new_user(stand_ins, platform) for platform in PLATFORMS}
        settings = {
            "PAPERBOT_WORKSPACES": ", ".join(user.workspace for user in users.values()),
            "PAPERBOT_DISCORD_MESSAGE_CONTENT": "true",
        }
        with Serve(tmp_path_factory.mktemp("new"), slack, discord, **settings) as bot:
            yield bot, users


def test_other_workspaces_are_turned_away(install, platform):
    refusal = install[1][platform].abroad().command(f"/paper {SAMPLED}")
    assert "not opened" in refusal.text
    assert not refusal.labels


def test_the_first_ingest_replaces_the_sample_and_subscriptions_survive(install, tmp_path):
    bot, users = install
    samples = {platform: user.command(f"/paper {SAMPLED}") for platform, user in users.items()}
    for platform, user in users.items():
        assert "sample" in samples[platform].text
        subscribe(user)
        user.command("/daily")

    ingest(bot, tmp_path / "own.jsonl", [OWN_PAPER])
    bot.wait(lambda: "sample" not in user.colleague().command("/paper thanks").text, 60)
    make_due(bot, *users.values())
    for platform, user in users.items():
        assert not re.search("sample|Katzir", user.command(f"/paper {SAMPLED}").text)
        assert "no longer" in user.click(samples[platform], "Abstract").text
        assert "Darning Socks" in scheduled_post(bot, user).text


def test_with_the_message_content_intent_discord_previews_pasted_links(install):
    bot, users = install
    room = users["discord"].next_door().room
    bot.discord.write(room, "an unknown one: https://arxiv.org/abs/3101.99999")
    assert bot.discord.say(room, f"have you seen {OWN_PAPER['url']}v2?").text.startswith("Darning Socks")
    assert len(room.posts) == 1


def test_discord_outlives_slack_and_serve_ends_with_the_last_of_them(install):
    bot, users = install
    bot.slack.uninstall()
    bot.wait(lambda: re.search("Slack has stopped.*uninstalled.*SLACK_BOT_TOKEN", bot.log))
    assert "Ada Woolly" in users["discord"].command("/paper Darning Socks").text
    bot.discord.disconnect(4004)
    assert bot.process.wait(120) == 1
    assert re.search("Discord has stopped.*DISCORD_TOKEN", bot.log)


def test_a_wrong_token_is_tried_once_and_the_other_platform_runs(install):
    bot, users = install
    bot.slack.revoked.clear()
    logged, requests = len(bot.log), len(bot.discord.requests)
    bot.start(wait=False, DISCORD_TOKEN="a-mistyped-token")
    bot.wait(lambda: bot.slack.connections and "refused DISCORD_TOKEN" in bot.log[logged:])
    assert "Ada Woolly" in users["slack"].command("/paper Darning Socks").text
    assert len(bot.discord.requests) == requests + 1
    assert not re.search("a-mistyped-token|Traceback", bot.log)
