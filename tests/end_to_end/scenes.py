"""Steps that several test files share."""

import json
from contextlib import closing
from datetime import UTC, datetime, timedelta

from sqlalchemy import update
from sqlmodel import select

from bot.store.database import Database
from bot.store.tables.chat import ConversationRow
from bot.store.tables.posts_and_lists import Subscription
from tests.harness.clocks import zone_at_noon
from tests.harness.command_line import run_paperbot
from tests.harness.discord_user import DiscordUser
from tests.harness.slack_user import SlackUser

PLATFORMS = ("slack", "discord")


def new_user(bot, platform):
    return SlackUser(bot.slack) if platform == "slack" else DiscordUser(bot.discord, bot.discord.room())


def subscribe(user, action="subscribe", **options):
    """For this morning, so that the first post is tomorrow's until `make_due` is called."""
    return user.command(f"/daily {action}", time="06:00", timezone=zone_at_noon(), **options)


def make_due(bot, *users):
    """As if these channels had subscribed yesterday: today's post is due."""
    with _database(bot) as database:
        make_due_in(database, users)


def make_due_in(database, users):
    earlier = datetime.now(UTC) - timedelta(hours=7)
    theirs = Subscription.channel.in_([user.channel for user in users])
    with database.write() as session:
        session.exec(update(Subscription).where(theirs).values(next_at=earlier))


def scheduled_post(bot, user):
    """Waits for a channel's first post, and until the bot has noted what it is about."""
    noted = select(ConversationRow).where(
        ConversationRow.channel == user.channel, ConversationRow.anchor != ""
    )
    post = user.wait(lambda: user.posts)[0]

    def is_noted():
        with database.read() as session:
            return session.exec(noted).first()

    with _database(bot) as database:
        bot.wait(is_noted)
    return post


def title_under(user, seen):
    """Of the first paper that the message has an Abstract button for."""
    return user.click(seen, "Abstract").text.split("\n")[0]


def ingest(bot, file, papers):
    file.write_text("\n".join(map(json.dumps, papers)))
    finished = run_paperbot(bot.data_dir, "ingest", file)
    assert finished.returncode == 0, finished.stderr


def _database(bot):
    return closing(Database.in_file(bot.data_dir / "paperbot.db"))
