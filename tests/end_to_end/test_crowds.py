"""Too much, too long, twice, or from a machine."""

import re

from tests.end_to_end.scenes import make_due, scheduled_post, subscribe
from tests.harness.invented import HYPERGRID, TABULA


def test_fifty_commands_at_once_are_all_acknowledged_and_answered(user):
    names = [TABULA, HYPERGRID] * 25
    waiting = [user.colleague().start_command(f"/paper {name}") for name in names]
    for name, reply in zip(names, waiting, strict=True):
        assert reply().text.startswith(name)


def test_a_flood_meets_a_polite_limit_that_spares_others(user):
    waiting = [user.start_command("/paper thanks") for _ in range(90)]
    replies = [reply().text for reply in waiting]
    assert "welcome" in replies[0]
    assert any(re.search("Please try again in", reply) for reply in replies)
    assert TABULA in user.colleague().command(f"/paper {TABULA}").text


def test_six_thousand_characters_get_a_clear_reply(user):
    for line in ("/paper", "/area", "/daily subscribe", "/daily follow"):
        reply = user.command(f"{line} {'graph networks ' * 400}"[: len(line.split()[0]) + 6001])
        assert "long" in reply.text
        assert len(reply.text) < 300


def test_another_bot_is_ignored(user):
    user.colleague().write(HYPERGRID, as_bot=True)
    user.say(TABULA)
    user.command("/paper thanks")
    assert [post.text[: len(TABULA)] for post in user.posts] == [TABULA]


def test_an_event_that_slack_delivers_again_is_answered_once(slack_user):
    asked = slack_user.write(TABULA)
    asked.redeliver().ack_seconds()
    asked.answer()
    asked.redeliver().ack_seconds()
    slack_user.say(HYPERGRID)
    assert [post.text.split(":")[0] for post in slack_user.posts] == [TABULA, HYPERGRID]


def test_a_new_slack_socket_carries_on(bot, slack_user):
    (old,) = bot.slack.sockets
    card = slack_user.say(TABULA)
    bot.slack.disconnect()
    slack_user.wait(lambda: bot.slack.sockets and old not in bot.slack.sockets)
    assert TABULA in slack_user.click(card, "Abstract").text


def test_ready_again_and_a_resume_leave_one_post_and_one_answer(bot, discord_user):
    subscribe(discord_user)
    bot.discord.ready_again()
    bot.discord.resume()
    sent = bot.discord.count("post")
    make_due(bot, discord_user)
    discord_user.say("more like this", under=scheduled_post(bot, discord_user))
    assert "posted" in discord_user.command("/daily status").text
    # Requests are counted, as Discord would hide a second post that has the same nonce.
    assert bot.discord.count("post") - sent == len(discord_user.posts) == 2
