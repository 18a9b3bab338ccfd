"""A year of daily posts to 1,000 channels, by two replicas, while everything fails now and then.

python -m benchmarks.year [--channels N] [--days N] [--seed N]
"""

import argparse
import logging
import random
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from benchmarks.tables import print_table
from benchmarks.year_world import PLATFORM, Room, Span, World, end_of
from bot.chat.daily.wording import day_label
from bot.store.database import Database
from bot.store.scope import Channel
from bot.store.tables.posts_and_lists import Delivery, DeliveryState
from bot.subscriptions.subscriptions import last_deliveries, subscribe
from bot.tools.backend import Backend
from tests.harness import made_up
from tests.harness.clocks import TIMES, ZONES
from tests.harness.library import library_of

FAILURES = ("doubled", "lost", "at a wrong time", "repeated a paper")

_DAYS = ("0123456",) * 8 + ("01234", "6")
_WORKSPACE_SIZE = 5
_UNREADABLE_EVERY = 19
# Lengths in minutes, each as often as it is listed, and how many there are in a year.
_OUTAGES = (10, 10, 10, 10, 60, 60, 60, 300, 300, 1560)
_OUTAGES_A_YEAR = 3
_DOWNTIME = (5, 5, 120, 120, 540, 3000)
_DOWNTIME_A_YEAR = 12
# A day counts as reachable if the bot and the platform are both up for this long, from the post's time on.
_REACHABLE = timedelta(minutes=6)
# What a post that is due just before midnight may take, and what a request may take to land.
_GRACE = timedelta(minutes=15)
_LANDING = timedelta(minutes=1)
_DAY = timedelta(days=1)


def simulate(
    folder: Path, channels: int, first: date, days: int, *, seed: int, pressure: float, papers_every: int
) -> tuple[Counter[str], Counter[str]]:
    """What came of each channel's each day, and the faults. `pressure` multiplies every fault's chance."""
    # Early enough for the first day to be whole in every zone.
    start = datetime.combine(first, time(), UTC) - timedelta(hours=15)
    end = start + (days + 2) * _DAY
    dice = random.Random(seed)

    def spans(minutes: tuple[int, ...], a_year: int) -> list[Span]:
        starts = (start + (end - start) * dice.random() for _ in range(round(a_year * pressure * days / 365)))
        return [(at, at + timedelta(minutes=dice.choice(minutes))) for at in starts]

    database = Database.in_file(folder / "paperbot.db")
    library = library_of(database, folder, made_up.papers(days // len(made_up.FIELDS) + 2))
    rooms, outages = {}, defaultdict(lambda: spans(_OUTAGES, _OUTAGES_A_YEAR))
    with database.write() as session:
        for number in range(channels):
            channel = Channel(PLATFORM, f"T{number // _WORKSPACE_SIZE}", f"C{number}")
            zone, at = ZONES[number % len(ZONES)], TIMES[number % len(TIMES)]
            row = subscribe(session, channel, start, time=at, zone=zone, days=dice.choice(_DAYS))
            readable, gets_papers = (number + 1) % _UNREADABLE_EVERY > 0, number % papers_every == 0
            own = (ZoneInfo(zone), time.fromisoformat(at), row.days, readable, gets_papers)
            rooms[channel] = Room(*own, outages[channel.workspace])
    backend = Backend(database, library, None, lambda: start)
    world = World(backend, rooms, spans(_DOWNTIME, _DOWNTIME_A_YEAR), seed, pressure)
    world.run_until(end)
    verdicts = Counter(verdict for channel in rooms for verdict in _verdicts(world, channel, first, days))
    database.close()
    world.events["outage of a workspace"] = sum(map(len, outages.values()))
    world.events["downtime of both replicas"] = len(world.downtime)
    return verdicts, world.events


def _verdicts(world: World, channel: Channel, first: date, days: int) -> Iterator[str]:
    """By what is in the channel. The database is asked only whether it owns up to a missing post."""
    room, by_day = world.rooms[channel], defaultdict(list)
    for post in room.posts:
        by_day[post.day].append(post.at)
    papers = [paper for post in room.posts for paper in post.papers]
    yield from ["repeated a paper"] * (len(papers) - len(set(papers)))
    with world.backend.database.read() as session:
        # The run begins before the first day, and ends after the last.
        doubtful = last_deliveries(
            session, channel, Delivery.state == DeliveryState.UNCONFIRMED, limit=days + 4
        )
    for day in (first + number * _DAY for number in range(days)):
        posted = by_day[day_label(day)]
        due, midnight = _moment(room, day, room.at), _moment(room, day + _DAY, time())
        if str(day.weekday()) not in room.days:
            yield from ["at a wrong time"] * len(posted)
        elif len(posted) > 1:
            yield "doubled"
        elif posted and not due <= posted[0] <= max(midnight, due + _GRACE) + _LANDING:
            yield "at a wrong time"
        elif posted:
            yield "posted once, within a minute" if posted[0] - due <= _LANDING else "posted once, later"
        elif not _was_reachable([*room.outages, *world.downtime], due, midnight):
            yield "not posted: the platform or the bot was down for the rest of the day"
        elif not room.readable and any(delivery.day == day for delivery in doubtful):
            yield "not posted: history unreadable, shown as unconfirmed"
        else:
            yield "lost"


def _moment(room: Room, day: date, at: time) -> datetime:
    moment = datetime.combine(day, at, room.zone).astimezone(UTC)
    return moment if moment.astimezone(room.zone).date() == day else moment - timedelta(hours=1)


def _was_reachable(down: list[Span], due: datetime, midnight: datetime) -> bool:
    needed = min(_REACHABLE, midnight - due)
    return any(
        not end_of(down, at) and not any(at <= start < at + needed for start, _ in down)
        for at in (due, *(end for _, end in down))
        if due <= at <= midnight - needed
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, usual in (("channels", 1000), ("days", 365), ("seed", 1)):
        parser.add_argument(f"--{name}", type=int, default=usual)
    given = parser.parse_args()
    logging.basicConfig(level=logging.ERROR)
    in_memory = "/dev/shm" if Path("/dev/shm").is_dir() else None
    with tempfile.TemporaryDirectory(dir=in_memory) as folder:
        size = (given.channels, date(2026, 1, 1), given.days)
        verdicts, faults = simulate(Path(folder), *size, seed=given.seed, pressure=1, papers_every=47)
    rows = dict.fromkeys(FAILURES, 0) | dict(verdicts.most_common())
    title = f"{given.channels:,} channels, {given.days} days, {verdicts.total():,} posts due"
    print_table(title, ("Outcome", "Posts"), ((name, f"{count:,}") for name, count in rows.items()))
    print_table("On the way", ("Event", "Times"), ((name, f"{n:,}") for name, n in faults.most_common()))
    raise SystemExit(any(verdicts[failure] for failure in FAILURES))


if __name__ == "__main__":
    main()
