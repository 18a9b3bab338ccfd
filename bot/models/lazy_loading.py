"""Loads each model when it is first needed, and carries on without one that is unavailable."""

import logging
import time
from collections.abc import Callable
from threading import Lock
from typing import Generic, TypeVar

from bot.models.graph_cache import ModelUnavailable

log = logging.getLogger(__name__)

Model = TypeVar("Model")

_RETRY_SECONDS = 300


class Provider(Generic[Model]):
    def __init__(self, load: Callable[[], Model]) -> None:
        self._load = load
        self._model: Model | None = None
        self._lock = Lock()
        self._retry_at = 0.0
        self.problem: str | None = None

    def get(self) -> Model | None:
        """None while it is unavailable; `problem` then says why."""
        with self._lock:
            if self._model is None and time.monotonic() >= self._retry_at:
                try:
                    self._model = self._load()
                    self.problem = None
                except (ModelUnavailable, OSError) as error:
                    log.warning("%s", error)
                    self.problem = str(error)
                    self._retry_at = time.monotonic() + _RETRY_SECONDS
            return self._model
