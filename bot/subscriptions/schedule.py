"""When a subscription posts: exactly one moment on each of its local days, whatever the clocks do."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import Protocol
from zoneinfo import ZoneInfo

EVERY_DAY = "0123456"

_DAY = timedelta(days=1)


class Timed(Protocol):
    time: str
    zone: str
    days: str


@dataclass(frozen=True)
class Schedule:
    zone: ZoneInfo
    at: time = time()
    # Digits, with 0 for Monday.
    days: str = EVERY_DAY

    @classmethod
    def of(cls, subscription: Timed) -> "Schedule":
        return cls(ZoneInfo(subscription.zone), time.fromisoformat(subscription.time), subscription.days)

    def day_of(self, moment: datetime) -> date:
        return moment.astimezone(self.zone).date()

    def posts_on(self, day: date) -> bool:
        return str(day.weekday()) in self.days

    def moment_on(self, day: date) -> datetime:
        """In a repeated hour the first; in a skipped hour an hour later, or earlier if that is tomorrow."""
        local = datetime.combine(day, self.at, self.zone)
        moment = local.astimezone(UTC)
        if self.day_of(moment) == day:
            return moment
        return local.replace(fold=1).astimezone(UTC)

    def start_of(self, day: date) -> datetime:
        return datetime.combine(day, time(), self.zone).astimezone(UTC)

    def end_of(self, day: date) -> datetime:
        return self.start_of(day + _DAY)

    def next_after(self, moment: datetime, done: date = date.min) -> datetime:
        """The first post later than `moment`, on a day later than `done`."""
        day = max(self.day_of(moment), done + _DAY)
        while not self.posts_on(day) or self.moment_on(day) <= moment:
            day += _DAY
        return self.moment_on(day)
