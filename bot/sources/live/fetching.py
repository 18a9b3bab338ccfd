"""Requests that wait when a service says so, and fail with a cause that people can act on."""

import re
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from dataclasses import dataclass, field
from importlib.metadata import version
from threading import Lock, Thread
from typing import Any, TypeVar

import httpx
from tenacity import RetryCallState, Retrying, retry_if_exception_type, stop_after_attempt, wait_exponential

from bot.sources.document import Document, too_large
from bot.sources.limits import MAX_BYTES
from bot.sources.listing import Services, SourceError

Result = TypeVar("Result")

_ATTEMPTS = 4
_RETRIED = (429, 500, 502, 503, 504)
# arXiv throttles with this too.
_ARXIV_BUSY = 406
USER_AGENT = {"User-Agent": f"paperbot/{version('paperbot')}"}
_LONGEST_WAIT = 330
# A large ACL volume can take over a minute.
_TIMEOUT = httpx.Timeout(180, connect=20)
_DOWNLOAD_SECONDS = 900
_UNFETCHABLE = (
    httpx.InvalidURL,
    httpx.UnsupportedProtocol,
    httpx.TooManyRedirects,
    httpx.DecodingError,
    UnicodeError,
)


class _TemporaryFailure(Exception):
    """A failure that is worth another attempt, after the wait that the service asks for."""

    def __init__(self, failure: SourceError, wait: float = 0) -> None:
        self.failure = failure
        self.wait = wait


class Refused(SourceError):
    """The service answered, with an error status."""

    def __init__(self, host: str, status: int, body: bytes) -> None:
        causes = {
            401: "it needs a login",
            403: "it needs a login, or refuses programs",
            404: "there is nothing there",
        }
        cause = causes.get(status, httpx.codes.get_reason_phrase(status).lower() or "an error")
        super().__init__(f"{host} answered with HTTP {status}: {cause}.")
        self.status = status
        self.body = body


@dataclass
class Login:
    """What the last attempt to log in gave, so that not every request makes one."""

    lock: Lock = field(default_factory=Lock)
    token: str = field(default="", repr=False)
    refusal: str = ""
    # By time.monotonic.
    good_until: float = 0
    # The log has said that none is set.
    has_warned: bool = False


@dataclass(frozen=True)
class Fetcher:
    http: httpx.Client
    services: Services
    openreview_login: Login = field(default_factory=Login, kw_only=True)

    def service(self, host: str, path: str, **request: Any) -> Document:
        """From a live source's host, or from the mirror that stands in for it."""
        url = f"https://{host}{path}"
        if self.services.mirror:
            url = f"{self.services.mirror.rstrip('/')}/{host}{path}"
        return self.fetch(url, host, **request)

    def pause(self, seconds: float) -> None:
        """Between two requests to one service."""
        self.services.sleep(seconds)

    def fetch(self, url: str, host: str, method: str = "GET", **request: Any) -> Document:
        request["headers"] = USER_AGENT | request.get("headers", {})
        retrying = Retrying(
            retry=retry_if_exception_type(_TemporaryFailure),
            stop=stop_after_attempt(_ATTEMPTS),
            wait=_backoff,
            sleep=self.services.sleep,
            reraise=True,
        )
        try:
            return retrying(self._attempt, url, host, method, request)
        except _TemporaryFailure as temporary:
            raise temporary.failure from None

    def _attempt(self, url: str, host: str, method: str, request: dict[str, Any]) -> Document:
        def download(deadline: float) -> tuple[httpx.Response, bytes]:
            with self.http.stream(
                method, url, follow_redirects=method == "GET", timeout=_TIMEOUT, **request
            ) as reply:
                return reply, _body(reply, deadline)

        try:
            reply, body = within(_DOWNLOAD_SECONDS, download)
        except TimeoutError:
            raise SourceError(f"the reply of {host} took over {_DOWNLOAD_SECONDS / 60:g} minutes.") from None
        except _UNFETCHABLE as error:
            raise SourceError(f"it could not be fetched ({error}).") from None
        except httpx.ConnectError as error:
            raise SourceError(f"{host} could not be reached ({error}).") from None
        except httpx.TransportError as error:
            raise _TemporaryFailure(
                SourceError(f"the reply of {host} was cut off or never came ({error}).")
            ) from None
        if reply.is_success:
            return Document(body, url=str(reply.url.copy_with(userinfo=b"")))
        status = reply.status_code
        if status not in _RETRIED and not (status == _ARXIV_BUSY and host.endswith("arxiv.org")):
            raise Refused(host, status, body)
        wait = asked_wait(reply.headers, status)
        if wait > _LONGEST_WAIT:
            raise SourceError(f"{host} limits requests. Try again in {round(wait / 60)} minutes.")
        raise _TemporaryFailure(Refused(host, status, body), wait)


def within(seconds: float, download: Callable[[float], Result]) -> Result:
    """Raises TimeoutError. httpx limits only each read, so a server could trickle for ever.

    The download is given the deadline, by time.monotonic, so that it can stop once it is given up.
    """
    result: Future[Result] = Future()

    def run() -> None:
        try:
            result.set_result(download(time.monotonic() + seconds))
        except Exception as error:
            result.set_exception(error)

    Thread(target=run, name="download", daemon=True).start()
    return result.result(seconds)


def _backoff(state: RetryCallState) -> float:
    wait = wait_exponential(3)(state)
    error = state.outcome and state.outcome.exception()
    if isinstance(error, _TemporaryFailure):
        return max(wait, error.wait)
    return wait


def _body(reply: httpx.Response, deadline: float) -> bytes:
    stated = reply.headers.get("content-length", "")
    if stated.isdecimal() and int(stated) > MAX_BYTES:
        raise too_large()
    body = bytearray()
    for chunk in reply.iter_bytes():
        body += chunk
        if len(body) > MAX_BYTES:
            raise too_large()
        if time.monotonic() > deadline:
            raise TimeoutError
    return bytes(body)


def asked_wait(headers: Mapping[str, str], status: int) -> float:
    """Retry-After, OpenReview's ratelimit-reset, or the "t" of Hugging Face's RateLimit."""
    stated = [headers.get("retry-after", "")]
    if status == 429:
        stated += [
            headers.get("ratelimit-reset", ""),
            *re.findall(r"\bt=(\d+)", headers.get("ratelimit", "")),
        ]
    for seconds in stated:
        if re.fullmatch(r"\d{1,6}", seconds):
            return int(seconds)
    return 0


def json_of(document: Document, host: str) -> Any:
    if document.is_html:
        raise SourceError(f"{host} sent a web page, such as a login page or a browser check, and no data.")
    if document.json is None:
        raise SourceError(f"{host} sent something that is not JSON.")
    return document.json
