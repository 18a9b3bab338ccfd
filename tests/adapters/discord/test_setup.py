from urllib.parse import parse_qs, urlsplit

import pytest
from discord import Permissions

from adapters.discord.setup import check, invite_link
from tests.harness import discord_world as world
from tests.harness.discord import DiscordStandIn


@pytest.fixture
def discord():
    with DiscordStandIn() as stand_in:
        yield stand_in


def problems(config):
    return [finding for finding in check(config) if not finding.ok]


def test_invite_link_asks_for_what_the_bot_uses():
    asked = Permissions(int(parse_qs(urlsplit(invite_link(1)).query)["permissions"][0]))
    assert asked == Permissions(
        view_channel=True,
        send_messages=True,
        send_messages_in_threads=True,
        embed_links=True,
        attach_files=True,
        read_message_history=True,
    )


def test_working_app_has_no_problem(discord, room):
    assert problems(discord.config()) == []
    assert invite_link(world.APPLICATION) in check(discord.config())[0].message


@pytest.mark.parametrize("token", ["wrong", "", "tökén", "two words"])
def test_bad_token(discord, token):
    (problem,) = problems(discord.config(token))
    assert "Reset Token" in problem.fix
    assert not problem.warning


def test_outage_is_not_blamed_on_the_token(discord):
    discord.fail("503", on="application")
    (problem,) = problems(discord.config())
    assert "network" in problem.fix


def test_bot_in_no_server_gets_the_link(discord):
    (problem,) = problems(discord.config())
    assert problem.warning
    assert invite_link(world.APPLICATION) in problem.fix


def test_each_wrong_setting_has_its_fix(discord):
    discord.room(bot_may=world.MEMBER & ~world.HISTORY)
    discord.application = {"interactions_endpoint_url": "https://example.org", "bot_require_code_grant": True}
    intent, endpoint, grant, permission = problems(discord.config(message_content=True))
    assert "Message Content Intent" in intent.fix
    assert "Interactions Endpoint URL" in endpoint.fix
    assert "Code Grant" in grant.fix
    assert permission.message == "In Lab the bot lacks Read Message History."
