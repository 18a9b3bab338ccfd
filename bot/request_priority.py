"""Lets work that nobody is waiting for, such as daily posts, stand back while a person is answered."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Condition

# A request that takes longer is waiting for something else than the processor, or can spare a little.
_HEAD_START_SECONDS = 0.1
_QUIET_SECONDS = 2.0


class Foreground:
    def __init__(self, head_start: float = _HEAD_START_SECONDS) -> None:
        self._head_start = head_start
        self._changed = Condition()
        self._start_times: list[float] = []
        self._ended_at = -_QUIET_SECONDS

    @contextmanager
    def answering(self) -> Iterator[None]:
        started = time.monotonic()
        with self._changed:
            self._start_times.append(started)
        try:
            yield
        finally:
            with self._changed:
                self._start_times.remove(started)
                self._ended_at = time.monotonic()
                self._changed.notify_all()

    def give_way(self) -> None:
        """Waits for the latest request under way, but not for any that follow: they may never end."""
        with self._changed:
            if not self._start_times:
                return
            latest = max(self._start_times)
            timeout = latest + self._head_start - time.monotonic()
            self._changed.wait_for(lambda: latest not in self._start_times, timeout)

    def wait_for_quiet(self) -> None:
        """For work that takes every core: until nobody has been answered for a moment."""
        while self._start_times or time.monotonic() - self._ended_at < _QUIET_SECONDS:
            time.sleep(_QUIET_SECONDS / 4)
