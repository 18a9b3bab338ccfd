"""Loads a model on a thread of its own, so that a bot that is serving never waits for a download."""

import time
from collections.abc import Callable
from threading import Lock, Thread

from bot.models.graph_cache import ModelUnavailable
from bot.models.lazy_loading import Model, Provider

# Ample for a cached model, so that an ordinary restart gives nobody a lesser answer.
_LONGEST_WAIT_SECONDS = 30


class BackgroundProvider(Provider[Model]):
    """`get` gives None while the model is loading, and `problem` is then None too."""

    def __init__(self, load: Callable[[], Model], patience: float = _LONGEST_WAIT_SECONDS) -> None:
        def load_or_explain() -> Model:
            try:
                return load()
            except ModelUnavailable:
                raise
            except Exception as error:
                raise ModelUnavailable(f"Cannot load a model: {error!r}") from error

        super().__init__(load_or_explain)
        self._longest_wait = patience
        self._waiting_until: float | None = None
        self._loader: Thread | None = None
        self._starting = Lock()

    def get(self) -> Model | None:
        if self._model is not None:
            return self._model
        with self._starting:
            now = time.monotonic()
            if self._waiting_until is None:
                self._waiting_until = now + self._longest_wait
            waiting_until = self._waiting_until
            if self._loader is None or (not self._loader.is_alive() and now >= self._retry_at):
                self._loader = Thread(target=super().get, name="model", daemon=True)
                self._loader.start()
            loader = self._loader
        loader.join(max(waiting_until - now, 0))
        return self._model
