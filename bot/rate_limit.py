"""The one rate limiter: for people's requests, and for calls to Slack. Each process counts for itself."""

import time
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from threading import Lock

_FORGET_ABOVE = 10_000


@dataclass(frozen=True)
class Rate:
    # Seconds between calls, in the long run.
    interval: float
    # How many may come at once after a quiet spell.
    burst: float = 1

    @property
    def leeway(self) -> float:
        return (self.burst - 1) * self.interval


class RateLimiter:
    """Each key may run a little ahead of the clock, and waits when it is further ahead than that."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._lock = Lock()
        self._booked_until: dict[Hashable, float] = {}

    def retry_after(
        self, rates: Mapping[Hashable, Rate], patience: float = 0, now: float | None = None
    ) -> float:
        """The seconds until a call may go. If that is within `patience`, it is booked against each rate."""
        with self._lock:
            if now is None:
                now = self._clock()
            if len(self._booked_until) > _FORGET_ABOVE:
                self._booked_until = {key: until for key, until in self._booked_until.items() if until > now}
            start = now
            for key, rate in rates.items():
                start = max(start, self._booked_until.get(key, now) - rate.leeway)
            wait = start - now
            if wait <= patience:
                for key, rate in rates.items():
                    booked_until = max(self._booked_until.get(key, start), start)
                    self._booked_until[key] = booked_until + rate.interval
            return wait

    def hold(self, key: Hashable, rate: Rate, seconds: float) -> None:
        """The other side has said to wait: book nothing for this long, and no burst after it."""
        with self._lock:
            until = self._clock() + seconds + rate.leeway
            self._booked_until[key] = max(self._booked_until.get(key, until), until)
