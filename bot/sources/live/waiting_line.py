"""Lets threads use something one at a time, the most urgent first."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from threading import TIMEOUT_MAX, Condition


class OutOfTime(Exception):
    """The deadline came before the turn."""


@dataclass(frozen=True, order=True)
class PlaceInLine:
    # The lowest goes first.
    rank: int
    # By time.monotonic.
    deadline: float


class WaitingLine:
    def __init__(self) -> None:
        self._changed = Condition()
        self._waiting: list[PlaceInLine] = []
        self._is_taken = False

    @contextmanager
    def turn(self, place: PlaceInLine) -> Iterator[None]:
        """Raises OutOfTime."""
        self._take(place)
        try:
            yield
        finally:
            with self._changed:
                self._is_taken = False
                self._changed.notify_all()

    def _take(self, place: PlaceInLine) -> None:
        def is_next() -> bool:
            return not self._is_taken and place == min(self._waiting)

        with self._changed:
            self._waiting.append(place)
            try:
                seconds = min(place.deadline - time.monotonic(), TIMEOUT_MAX)
                if seconds <= 0 or not self._changed.wait_for(is_next, seconds):
                    raise OutOfTime
                self._is_taken = True
            finally:
                self._waiting.remove(place)
                self._changed.notify_all()
