"""Lets threads use something one at a time, the most urgent first."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from threading import TIMEOUT_MAX, Condition


class OutOfTime(Exception):
    """The deadline came before the turn."""


@dataclass(frozen=True, order=True)
class Priority:
    # The lowest goes first.
    rank: int
    # By time.monotonic.
    deadline: float


class PriorityLock:
    def __init__(self) -> None:
        self._changed = Condition()
        self._waiting: list[Priority] = []
        self._is_taken = False

    @contextmanager
    def turn(self, priority: Priority) -> Iterator[None]:
        """Raises OutOfTime."""
        self._take(priority)
        try:
            yield
        finally:
            with self._changed:
                self._is_taken = False
                self._changed.notify_all()

    def _take(self, priority: Priority) -> None:
        def is_next() -> bool:
            return not self._is_taken and priority == min(self._waiting)

        with self._changed:
            self._waiting.append(priority)
            try:
                seconds = min(priority.deadline - time.monotonic(), TIMEOUT_MAX)
                if seconds <= 0 or not self._changed.wait_for(is_next, seconds):
                    raise OutOfTime
                self._is_taken = True
            finally:
                self._waiting.remove(priority)
                self._changed.notify_all()
