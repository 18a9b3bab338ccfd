from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest

from bot.subscriptions.schedule import Schedule
from tests.harness.clocks import TIMES, ZONES


@pytest.mark.parametrize("zone", ZONES)
def test_every_local_day_of_a_year_has_one_moment(zone):
    for at in TIMES:
        schedule = Schedule(ZoneInfo(zone), time.fromisoformat(at))
        moment = schedule.moment_on(date(2025, 12, 31))
        for number in range(365):
            moment = schedule.next_after(moment)
            assert moment.astimezone(schedule.zone).date() == date(2026, 1, 1) + timedelta(days=number)


@pytest.mark.parametrize(
    ("zone", "day", "at", "utc"),
    [
        ("Europe/Berlin", "2026-03-29", "02:30", "2026-03-29 01:30"),
        ("Europe/Berlin", "2026-10-25", "02:30", "2026-10-25 00:30"),
        ("America/Havana", "2026-03-08", "00:00", "2026-03-08 05:00"),
        ("America/Nuuk", "2026-03-28", "23:30", "2026-03-29 00:30"),
        ("Asia/Kathmandu", "2026-06-01", "00:00", "2026-05-31 18:15"),
    ],
)
def test_skipped_and_repeated_hours(zone, day, at, utc):
    moment = Schedule(ZoneInfo(zone), time.fromisoformat(at)).moment_on(date.fromisoformat(day))
    assert moment == datetime.fromisoformat(f"{utc}Z")


def test_weekdays_are_those_of_the_zone():
    schedule = Schedule(ZoneInfo("Pacific/Auckland"), time(9), "01234")
    friday_noon = datetime(2026, 3, 5, 23, tzinfo=UTC)
    assert schedule.next_after(friday_noon) == datetime(2026, 3, 8, 20, tzinfo=UTC)
