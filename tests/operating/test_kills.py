"""Real `paperbot serve` processes and real clients: SIGKILL around a send, and two replicas at once."""

from datetime import UTC, datetime

import pytest
from sqlalchemy import func, update
from sqlmodel import select

from bot.store.tables.posts_and_lists import Delivery, DeliveryState
from tests.end_to_end.scenes import PLATFORMS, make_due_in, new_user, subscribe
from tests.harness.discord import DiscordStandIn
from tests.harness.serving import Serve
from tests.harness.slack import SlackStandIn


@pytest.fixture
def bot(database_url, database, tmp_path):
    """Serves the sample. Discord forgets nonces at once, so only history can tell of a post."""
    with (
        SlackStandIn() as slack,
        DiscordStandIn(nonce_seconds=0) as discord,
        Serve(tmp_path, slack, discord, PAPERBOT_DATABASE_URL=database_url) as serve,
    ):
        yield serve


def subscribed(bot, each):
    users = [new_user(bot, platform) for platform in PLATFORMS for _ in range(each)]
    for user in users:
        subscribe(user)
    return users


def change(database, statement):
    with database.write() as session:
        session.exec(statement)


def sent(database):
    with database.read() as session:
        return session.exec(select(func.count()).where(Delivery.state == DeliveryState.SENT)).one()


def sends(bot):
    return bot.slack.calls["chat.postMessage"] + bot.discord.count("post")


def test_a_process_that_is_killed_around_a_send_neither_loses_nor_doubles_the_post(bot, database):
    everyone = []
    for slack_fault, discord_fault, posted in (("hang", "hang", 0), ("hang after", "hang-after", 1)):
        users, before = subscribed(bot, 1), sends(bot)
        everyone += users
        bot.slack.fail(slack_fault)
        bot.discord.fail(discord_fault, seconds=60)
        make_due_in(database, users)
        bot.wait(lambda before=before: sends(bot) == before + 2)
        bot.kill()
        bot.slack.heal()
        assert [len(user.posts) for user in users] == [posted, posted]
        assert sent(database) == len(everyone) - 2

        # As if the dead process's claims had run out.
        change(database, update(Delivery).values(next_try_at=datetime.now(UTC)))
        bot.start()
        bot.wait(lambda due=everyone: sent(database) == len(due))
        assert [len(user.posts) for user in everyone] == [1] * len(everyone)


@pytest.mark.both_databases
def test_two_replicas_make_each_post_and_each_answer_once(bot, database, database_url):
    users = subscribed(bot, 6)
    with Serve(bot.data_dir / "replica", bot.slack, bot.discord, PAPERBOT_DATABASE_URL=database_url) as other:
        askers = [new_user(bot, platform) for platform in PLATFORMS]
        for asker in askers:
            asker.say("graph networks")
        make_due_in(database, users)
        other.wait(lambda: sent(database) == len(users))
        assert (bot.stop(), other.stop()) == (0, 0)
        assert [len(user.posts) for user in (*users, *askers)] == [1] * (len(users) + len(askers))
        assert "Traceback" not in bot.log + other.log
