"""10,000 subscriptions in 1,000 workspaces, all due in the same minute, through a real `paperbot serve`.

python -m benchmarks.crowd [--workspaces N]

Half are on Slack and half on Discord; both stand-ins enforce their platform's rate limits. One further Slack
workspace answers every post with a 429. Meanwhile somebody searches twice a second. Linux only.
"""

import argparse
import random
import shutil
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import cycle
from pathlib import Path

import numpy as np
from sqlalchemy import update

from benchmarks.labels import DEVELOPMENT, read_labels
from benchmarks.libraries import kept_settings
from benchmarks.tables import print_table
from benchmarks.timing import peak_megabytes, seconds
from bot.search.query import Topics
from bot.store.database import Database
from bot.store.installs import Install, Installs
from bot.store.scope import Channel
from bot.store.tables.posts_and_lists import Subscription
from bot.subscriptions.subscriptions import subscribe
from bot.subscriptions.topics import topic_columns
from tests.harness.clocks import zone_at_noon
from tests.harness.discord import DiscordStandIn
from tests.harness.servers import free_port
from tests.harness.serving import Serve
from tests.harness.slack import SlackStandIn
from tests.harness.slack_state import CLIENT_ID, CLIENT_SECRET, bot_token

_CHANNELS = 10
_LIMITED = "TLIMITED"
_KEY = "0123456789abcdef" * 2
_IDLE_SEARCHES = 120
_AT_ONCE = 50
_PATIENCE = 20 * 60


def populate(
    database: Database, discord: DiscordStandIn, workspaces: int, topics: list[str]
) -> list[Channel]:
    """Every other channel names a topic. Returns those that can be posted to."""
    now, dice, channels = datetime.now(UTC), random.Random(0), []
    for team in [_LIMITED, *(f"TEAM{number}" for number in range(workspaces // 2))]:
        Installs(database, "slack", _KEY).save(Install(team, bot_token(team)), now)
        channels += [Channel("slack", team, f"C{number}") for number in range(_CHANNELS)]
    for _ in range(workspaces - workspaces // 2):
        first = discord.room()
        rooms = [first, *(discord.room(first.guild) for _ in range(_CHANNELS - 1))]
        channels += [Channel("discord", room.guild, room.id) for room in rooms]
    with database.write() as session:
        for number, channel in enumerate(channels):
            names = (dice.choice(topics),) if number % 2 else ()
            subscribe(
                session,
                channel,
                now,
                time="06:00",
                zone=zone_at_noon(),
                days="0123456",
                **topic_columns(Topics(names)),
            )
    return channels[_CHANNELS:]


def search_times(slack: SlackStandIn, queries: Iterator[str], go_on: Callable[[int], bool]) -> list[float]:
    """From the command's arrival at the platform to its answer's."""
    times: list[float] = []
    while go_on(len(times)):
        times.append(seconds(lambda: slack.command("/paper", next(queries)).answer()))
        time.sleep(0.5)
    return times


def slowest_acknowledgement(slack: SlackStandIn, discord: DiscordStandIn, queries: Iterator[str]) -> float:
    """Of 50 commands at once on each platform."""
    room = discord.room()
    sent = [slack.command("/paper", next(queries)) for _ in range(_AT_ONCE)]
    started = [discord.start_command(room, "paper", query=next(queries)) for _ in range(_AT_ONCE)]
    discord.wait(lambda: all(each.messages for each in started))
    slack.wait(lambda: {each.id for each in sent} <= {message.response_id for message in slack.shown})
    return max(*(each.ack_seconds() for each in sent), *(each.acknowledged_after for each in started))


def oauth_settings() -> dict[str, str]:
    return {
        "SLACK_CLIENT_ID": CLIENT_ID,
        "SLACK_CLIENT_SECRET": CLIENT_SECRET,
        "PAPERBOT_ENCRYPTION_KEY": _KEY,
        "PAPERBOT_SLACK_PORT": str(free_port()),
        "PAPERBOT_REQUESTS_PER_MINUTE": "0",
        "PAPERBOT_WORKSPACES": "*",
    }


def run(folder: Path, slack: SlackStandIn, discord: DiscordStandIn, workspaces: int) -> dict[str, object]:
    labels = read_labels(DEVELOPMENT, [])
    queries = cycle(each.query for each in labels if each.kind in ("vague", "name", "typo", "jargon"))
    with closing(Database.in_file(folder / "paperbot.db")) as database:
        channels = populate(database, discord, workspaces, [e.query for e in labels if e.kind == "area"])
        slack.fail("429", team=_LIMITED, times=float("inf"), retry_after=30)

        def posts_in(channel: Channel) -> int:
            on_slack = channel.platform == "slack"
            return len(
                slack.history(channel.id, channel.workspace) if on_slack else discord.rooms[channel.id].posts
            )

        def busy(_searches: int) -> bool:
            while waiting and posts_in(waiting[-1]):
                waiting.pop()
            return bool(waiting) and time.monotonic() - started < _PATIENCE

        with Serve(folder, slack, discord, **oauth_settings()) as bot:
            # Its start-up work ends meanwhile.
            search_times(slack, queries, lambda done: done < 20)
            idle = search_times(slack, queries, lambda done: done < _IDLE_SEARCHES)
            acknowledged = slowest_acknowledgement(slack, discord, queries)
            with database.write() as session:
                session.exec(update(Subscription).values(next_at=datetime.now(UTC) - timedelta(hours=7)))
            started, waiting = time.monotonic(), list(channels)
            loaded = search_times(slack, queries, busy)
            minutes, megabytes = (time.monotonic() - started) / 60, peak_megabytes(bot.process.pid)
            bot.stop()
    posts = Counter(min(posts_in(channel), 2) for channel in channels)
    quiet, rushed = (1000 * np.percentile(times, 95) for times in (idle, loaded))
    return {
        "Posted once / lost / doubled": f"{posts[1]:,} / {posts[0]:,} / {posts[2]:,}",
        "Minutes until the last post": f"{minutes:.1f}",
        "Requests over a rate limit": slack.rate_limited + discord.rate_limited,
        "Search p95 idle / meanwhile, ms": f"{quiet:.0f} / {rushed:.0f} ({rushed / quiet:.1f}×)",
        "Slowest acknowledgement of 100 commands at once, s": f"{acknowledged:.2f}",
        "Peak memory, MB": f"{megabytes:.0f}",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workspaces", type=int, default=1000)
    workspaces = parser.parse_args().workspaces
    with (
        tempfile.TemporaryDirectory() as scratch,
        SlackStandIn(enforce_rate_limits=True) as slack,
        DiscordStandIn(rate_limits=True, check_schema=False) as discord,
    ):
        folder = shutil.copytree(kept_settings("listings").paperbot_data_dir, Path(scratch) / "data")
        measured = run(folder, slack, discord, workspaces)
    print_table(f"{workspaces * _CHANNELS:,} subscriptions", ["", "paperbot"], measured.items())


if __name__ == "__main__":
    main()
