"""Each test has a Discord of its own: discord.py keeps its address for the whole process."""

import logging
import subprocess
import sys

import pytest

from adapters.discord.config import DiscordConfig
from adapters.discord.setup import check
from adapters.platform import PlatformError
from bot.chat.button_ids import button
from bot.chat.reply import Buttons, Reply, paragraph
from bot.chat.request import Kind
from bot.errors import PaperbotError
from bot.jobs.sender import TryLater
from tests.adapters.discord.conftest import ScriptedChat
from tests.harness import discord_world as world
from tests.harness.discord import DiscordStandIn
from tests.harness.discord_bot import RunningBot, channel
from tests.harness.discord_gateway import MESSAGE_CONTENT

WITH_BUTTON = Reply((paragraph("an answer"), Buttons((button("More", "more", "d1"),))))
ON_SHARD_0, ON_SHARD_1 = str(2 << 22), str(3 << 22)


@pytest.fixture
def discord():
    with DiscordStandIn() as stand_in:
        yield stand_in
        assert not stand_in.refused


@pytest.fixture
def chat():
    return ScriptedChat()


@pytest.fixture
def no_login_pause(monkeypatch):
    """discord.py waits five seconds before each further login."""

    async def at_once(*_, **__):
        pass

    monkeypatch.setattr("discord.Client.before_identify_hook", at_once)


def failure(discord, **settings):
    with RunningBot(discord, wait=False, **settings) as bot:
        error = discord.wait(lambda: bot.error)
    assert isinstance(error, PlatformError)
    return str(error)


def test_runs_on_the_fewest_routes_and_fields(chat):
    chat.reply = WITH_BUTTON
    with DiscordStandIn(minimal=True) as discord:
        room = discord.room()
        with RunningBot(discord, chat) as bot:
            assert discord.click(discord.command(room, "paper"), "More").text == "an answer"
            assert discord.mention(room, "widgets").text == "an answer"
            assert [request.lookups.posting_problem() for request in chat.requests] == [None] * 3
            assert bot.platform.sender.send(channel(room), WITH_BUTTON, "d1", 30) == room.posts[1].id


def test_logs_hold_the_invite_link_but_no_token_and_no_typed_text(discord, chat, room, caplog):
    caplog.set_level(logging.DEBUG)
    with RunningBot(discord, chat):
        assert discord.gateway.sessions[0].intents & (MESSAGE_CONTENT | 1 << 1 | 1 << 8) == 0
        discord.fail("drop", on="edit")
        discord.command(room, "paper", query="my secret project")
    assert f"client_id={world.APPLICATION}" in caplog.text
    assert "did not take a reply" in caplog.text
    for secret in (world.TOKEN, "interaction-secret", "my secret project"):
        assert secret not in caplog.text + repr(discord.config())


def test_ready_again_and_resume_change_nothing(discord, chat, room):
    with RunningBot(discord, chat) as bot:
        discord.ready_again()
        discord.resume()
        discord.mention(room, "widgets")
        discord.wait(lambda: bot.platform.connected)
    assert (len(chat.requests), discord.count("commands"), discord.gateway.identifies) == (1, 1, 1)


def test_button_works_after_a_restart(discord, chat, room):
    chat.reply = WITH_BUTTON
    with RunningBot(discord, chat):
        answer = discord.mention(room, "widgets")
    with RunningBot(discord, chat) as bot:
        discord.click(answer, "More")
    assert chat.requests[1].button == "1:more:d1"
    assert not bot.platform.connected
    with pytest.raises(TryLater):
        bot.platform.sender.send(channel(room), WITH_BUTTON, "d1", 30)


def test_stopping_lets_an_answer_finish(discord, chat, room):
    chat.open.clear()
    with RunningBot(discord, chat) as bot:
        interaction = discord.start_command(room, "paper")
        discord.wait(lambda: chat.requests)
        bot.begin_stop()
        discord.wait(lambda: not bot.platform.connected)
        chat.open.set()
    assert interaction.messages[0].text == "an answer"


def test_of_two_replicas_only_one_acts(discord, chat, room, caplog):
    with RunningBot(discord, chat), RunningBot(discord, chat):
        interactions = [discord.start_command(room, "paper") for _ in range(10)]
        discord.autocomplete(room, "paper", "query", "wid")
        discord.wait(lambda: discord.count("callback") == 22 and all(each.messages for each in interactions))
    assert len(chat.requests) == 10
    assert not [record for record in caplog.records if record.levelno >= logging.ERROR]


def test_links_are_previewed_with_the_intent(discord, chat, room):
    discord.message_content = True
    with RunningBot(discord, chat, message_content=True):
        discord.write(room, "no link here")
        discord.say(room, "see https://example.org/abs/1")
        discord.say(room, f"<@&{world.BOT_ROLE}> widgets")
    assert [(request.kind, request.text) for request in chat.requests] == [
        (Kind.LINKS, "see https://example.org/abs/1"),
        (Kind.MESSAGE, "widgets"),
    ]


def test_wrong_token_stops_at_once(discord):
    message = failure(discord, token="wrong-token")
    assert "DISCORD_TOKEN" in message
    assert "wrong-token" not in message
    assert len(discord.requests) == 1


def test_token_reset_while_running_stops(discord):
    with RunningBot(discord) as bot:
        discord.token = "a new one"
        discord.disconnect(4004)
        assert "DISCORD_TOKEN" in str(discord.wait(lambda: bot.error))


def test_intent_that_is_off_in_the_portal_is_named(discord):
    assert "Message Content Intent" in failure(discord, message_content=True)


def test_outage_at_start_is_retried_with_growing_waits(discord, caplog, monkeypatch):
    monkeypatch.setattr("adapters.discord.platform._FIRST_WAIT", 0.1)
    discord.fail("503", on="user", times=3)
    with RunningBot(discord):
        first, second, third = (record.created for record in caplog.records if "trying again" in record.msg)
    assert (second - first >= 0.1, third - second >= 0.2) == (True, True)


def test_refused_command_list_does_not_stop_the_bot(discord, chat, room, caplog):
    discord.fail("400", on="commands", code=30034)
    with RunningBot(discord, chat):
        assert discord.mention(room, "widgets").text == "an answer"
    assert "refused the list of commands" in caplog.text


@pytest.mark.usefixtures("no_login_pause")
def test_shards_when_discord_demands_it(discord, chat):
    discord.shards = 2
    rooms = discord.room(ON_SHARD_0), discord.room(ON_SHARD_1)
    with RunningBot(discord, chat) as bot:
        assert sorted(session.shard for session in discord.gateway.sessions) == [[0, 2], [1, 2]]
        for room in rooms:
            assert discord.command(room, "paper").text == "an answer"
            assert bot.platform.sender.serves(channel(room))


def test_replica_serves_only_its_shards(discord):
    rooms = discord.room(ON_SHARD_0), discord.room(ON_SHARD_1), discord.dm()
    with RunningBot(discord, shard_count=2, shard_ids=(1,)) as bot:
        assert [bot.platform.sender.serves(channel(room)) for room in rooms] == [False, True, False]


def test_too_few_shards_are_named(discord):
    discord.shards = 2
    assert "shard count" in failure(discord, shard_count=1)


@pytest.mark.parametrize(("count", "ids"), [(0, None), (None, (0,)), (2, (2,))])
def test_impossible_shard_settings_are_refused(count, ids):
    with pytest.raises(PaperbotError, match="shard"):
        DiscordConfig("token", shard_count=count, shard_ids=ids)


def test_setup_and_config_do_not_load_the_client_library():
    script = "import sys, adapters.discord.setup; sys.exit('discord' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_a_forwarded_link_gets_a_preview_with_the_message_content_intent(discord, chat):
    discord.message_content, room = True, discord.room()
    with RunningBot(discord, chat, message_content=True):
        discord.forward(room, "https://example.org/1")
        discord.wait(lambda: room.posts, 10)
    assert [(request.kind, request.text) for request in chat.requests] == [
        (Kind.LINKS, "https://example.org/1")
    ]


def test_every_request_goes_through_the_proxy(discord, chat, monkeypatch):
    """The stand-in is its own proxy."""
    monkeypatch.setenv("http_proxy", discord.api_url.removesuffix("/api/v10"))
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    room = discord.room()
    with RunningBot(discord, chat) as bot:
        discord.command(room, "paper")
        bot.platform.late.answer(channel(room), chat.requests[0].address, WITH_BUTTON)
        bot.platform.sender.send(channel(room), WITH_BUTTON, "d1", 60)
    check(discord.config())
    assert "follow-up" in discord.proxied
    assert discord.proxied == [name for name, _ in discord.requests]
