"""What outlives a restart, and what the log holds."""

from types import SimpleNamespace

import pytest

from tests.end_to_end.scenes import PLATFORMS, make_due, new_user, scheduled_post, subscribe, title_under
from tests.harness import discord_world
from tests.harness.invented import HYPERGRID, HYPERGRID_AUTHOR, TABULA, TABULA_AUTHOR
from tests.harness.slack_state import APP_TOKEN, bot_token

TYPED = "papers on a private hunch about sparse attention"


@pytest.fixture(scope="module")
def restarted(bot):
    """Is stopped by SIGTERM with questions under way, and comes back logging at debug level."""
    scenes = {platform: SimpleNamespace(user=new_user(bot, platform)) for platform in PLATFORMS}
    for scene in scenes.values():
        user = scene.user
        scene.posted, scene.missed = user.next_door(), user.next_door()
        subscribe(scene.posted)
        subscribe(scene.missed)
        make_due(bot, scene.posted)
        scene.search = user.command("/paper graph neural networks")
        scene.card = user.say(TABULA)
        user.in_dm().say(HYPERGRID)
        user.click(scene.card, "Save")
        for line in ("/paper", "/area", "/daily follow", "/daily", "/saved"):
            user.command(f"{line} {TYPED}")
        user.next_door().say(TYPED)
    for scene in scenes.values():
        scene.post = scheduled_post(bot, scene.posted)
        scene.posted.click(scene.post, "👍")
    for scene in scenes.values():
        scene.last_words = scene.user.start_command(f"/paper what is {HYPERGRID}?")
    status, first_log = bot.stop(), bot.log
    make_due(bot, *(channel for scene in scenes.values() for channel in (scene.posted, scene.missed)))
    bot.start(PAPERBOT_LOG_LEVEL="DEBUG")
    return SimpleNamespace(scenes=scenes, status=status, first_log=first_log)


@pytest.fixture
def scene(restarted, healthy_bot, platform):
    return restarted.scenes[platform]


def test_sigterm_stops_cleanly_and_answers_what_was_asked(restarted, scene):
    assert restarted.status == 0
    assert "Stopping" in restarted.first_log.splitlines()[-1]
    assert HYPERGRID in scene.last_words().text


def test_buttons_still_work(scene):
    assert TABULA in scene.user.click(scene.card, "Abstract").text
    assert "6. " in scene.user.click(scene.search, "More").text
    assert TABULA_AUTHOR in scene.user.ask(scene.card, "who wrote it?").text
    assert "👍 2" in scene.posted.colleague().click(scene.post, "👍").labels


def test_conversations_and_lists_go_on(scene):
    assert TABULA_AUTHOR in scene.user.say("who wrote it?", under=scene.card).text
    assert HYPERGRID_AUTHOR in scene.user.in_dm().say("who wrote it?").text
    assert TABULA in scene.user.command("/saved").text


def test_a_missed_post_comes_late_and_a_made_one_never_again(bot, scene):
    assert "Why this one" in scheduled_post(bot, scene.missed).text
    title = title_under(scene.posted, scene.post)
    assert title in scene.posted.command("/daily history").text
    assert len(scene.posted.posts) == 1
    assert title in scene.posted.say("who wrote it?", under=scene.post).text


def test_typed_text_is_logged_only_at_debug_level_and_tokens_never(bot, restarted, user):
    assert "private hunch" not in restarted.first_log
    user.click(user.command(f"/paper {TYPED}"), "2. ")
    assert TYPED in bot.log
    assert "oauth2/authorize?client_id=" in bot.log
    for secret in (bot_token(), APP_TOKEN, discord_world.TOKEN, "interaction-secret", "/respond/"):
        assert secret not in bot.log
