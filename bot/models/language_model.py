"""A client for an OpenAI-compatible server."""

import logging
import re
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property
from threading import BoundedSemaphore
from typing import TYPE_CHECKING, Any

from bot.errors import PaperbotError

if TYPE_CHECKING:
    import openai

log = logging.getLogger(__name__)

# More questions than these don't wait for it, and get their quotations at once.
MOST_WAITING = 6
# Thinking counts too.
_MOST_TOKENS = 2000
_REASONING_OPTIONS: dict[str, Any] = {"max_completion_tokens": 2 * _MOST_TOKENS}
_PAUSE_SECONDS = 60
# A server may stop loading its model when the request that began it is dropped.
_LOADING_SECONDS = 600
_THINKING = re.compile(r"\A.*</think>|<think>.*", re.S)

Turns = Sequence[tuple[str, str]]


class NoCompletion(PaperbotError):
    """The message is a clause that names the cause."""


def _base_url(url: str) -> str:
    """People also give the server alone, or the whole address of its completions."""
    base = url.rstrip("/").removesuffix("/chat/completions")
    host_and_path = base.split("://", 1)[-1]
    if "/" in host_and_path:
        return base
    return f"{base}/v1"


class LanguageModel:
    def __init__(
        self, url: str, model: str | None = None, api_key: str | None = None, seconds: float = 30
    ) -> None:
        """Without a `model`, it takes the server's first."""
        self.url = _base_url(url)
        self._model = model
        self._api_key = api_key
        self._seconds = seconds
        self._options: dict[str, Any] = {"temperature": 0, "max_tokens": _MOST_TOKENS}
        self._waiting = BoundedSemaphore(MOST_WAITING)
        self._calls = ThreadPoolExecutor(2 * MOST_WAITING, "language model")
        self._paused_until = 0.0
        self._has_answered = False

    def complete(
        self, turns: Turns, schema: dict[str, Any] | None = None, seconds: float | None = None
    ) -> str:
        """The reply to these (role, content) turns, without the model's thinking. Raises NoCompletion."""
        if time.monotonic() < self._paused_until:
            raise NoCompletion("it failed a moment ago")
        if not self._waiting.acquire(blocking=False):
            raise NoCompletion("it is busy")
        seconds = seconds or self._seconds
        try:
            # The client's own time-out would let a server trickle for ever.
            return self._calls.submit(self._ask, turns, schema, seconds).result(seconds)
        except TimeoutError:
            raise self._failure(f"it gave no answer in {seconds:g} seconds") from None
        finally:
            self._waiting.release()

    def warm_up(self) -> None:
        """Has the server load its model, however long that takes, unless it is known to be answering."""
        if not self._has_answered and time.monotonic() >= self._paused_until:
            with suppress(NoCompletion):
                self._ask([("user", "Say OK.")], None, _LOADING_SECONDS)
                self._paused_until = 0

    @cached_property
    def _client(self) -> "openai.OpenAI":
        import openai

        # With no key given, the client would send OPENAI_API_KEY to this server.
        return openai.OpenAI(base_url=self.url, api_key=self._api_key or "none", max_retries=0)

    def _ask(self, turns: Turns, schema: dict[str, Any] | None, seconds: float) -> str:
        import openai

        client = self._client.with_options(timeout=seconds)
        request: dict[str, Any] = {
            "messages": [{"role": role, "content": content} for role, content in turns]
        }
        if schema:
            request["response_format"] = {
                "type": "json_schema",
                "json_schema": {"name": "choice", "schema": schema},
            }
        try:
            self._model = self._model or client.models.list().data[0].id
            try:
                reply = client.chat.completions.create(model=self._model, **request, **self._options)
            except openai.BadRequestError as error:
                if not re.search("max_tokens|temperature", error.message):
                    raise
                # Reasoning models refuse both. But vLLM names max_tokens for a prompt that is too long,
                # so the other options are kept only once they have worked.
                reply = client.chat.completions.create(model=self._model, **request, **_REASONING_OPTIONS)
                self._options = _REASONING_OPTIONS
            content: str = reply.choices[0].message.content or ""
        except openai.APIStatusError as error:
            # The fault of one request is no reason to refuse the next.
            is_server_fault = not isinstance(error, openai.BadRequestError)
            cause = f"it answered with HTTP {error.status_code}: {str(error.body)[:300]}"
            raise self._failure(cause, pause=is_server_fault) from None
        except openai.APIError as error:
            raise self._failure(f"it cannot be reached: {error.__cause__ or error}") from None
        except (AttributeError, IndexError, TypeError, ValueError):
            raise self._failure("its answer is not that of an OpenAI-compatible server") from None
        self._has_answered = True
        return _THINKING.sub("", content).strip()

    def _failure(self, cause: str, *, pause: bool = True) -> NoCompletion:
        log.warning("The language model failed, so answers are quotations: %s", cause)
        if pause:
            self._paused_until = time.monotonic() + _PAUSE_SECONDS
            self._has_answered = False
        return NoCompletion(cause)
