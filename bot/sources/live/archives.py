"""Requests on behalf of chat: only to known archives, at every redirect, and at each one's pace.

Each archive has its own lock, so one that is slow holds up no other.
"""

import math
import time
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Any

import httpx

from bot.clock import Clock
from bot.sources.document import Document
from bot.sources.listing import SourceError
from bot.sources.live.allowed_hosts import ARCHIVES, ARXIV, Archive, archive_of, is_archive_host
from bot.sources.live.fetching import USER_AGENT, Fetcher, Refused, asked_wait, within
from bot.sources.live.priority_lock import OutOfTime, Priority, PriorityLock
from bot.sources.texts.pdf import MAX_BYTES, is_cut_off
from bot.store.archive_rate_limits import book_turn, hold_turns, seconds_until_turn
from bot.store.database import Database

_MOST_REDIRECTS = 5
# The longest wait for a turn that an archive's rate limit may cause.
_LONGEST_WAIT_SECONDS = 60
# After this long, a task begins no more requests.
_TASK_SECONDS = 300
_DOWNLOAD_SECONDS = 120
_TIMEOUT = httpx.Timeout(30, connect=10)
# A host that has timed out is left alone, so that not every waiting paper has to time out too.
_AFTER_TIMEOUT_SECONDS = 60
# arXiv takes requests after a 403 for an attack.
_AFTER_REFUSAL_SECONDS = 3600
# After each attempt that meets a rate limit, unless the archive names a wait.
_AFTER_LIMIT_SECONDS = (5, 15, 120)
_ARXIV_PDF = "https://arxiv.org/pdf/"
_EXPORTED_PDF = "https://export.arxiv.org/pdf/"


class Unavailable(SourceError):
    """It may work in a few minutes."""


class _CutOff(Unavailable):
    """A download began, and ended too soon."""


class Urgency(IntEnum):
    AWAITED = 0
    # What one archive failed to give must not crowd out another's own papers.
    SECOND_CHOICE = 1
    AHEAD_OF_TIME = 2


def _new_locks() -> dict[str, PriorityLock]:
    return {archive.key: PriorityLock() for archive in ARCHIVES}


@dataclass(frozen=True)
class Archives(Fetcher):
    """Its methods raise SourceError, whose message is a clause."""

    database: Database
    clock: Clock
    urgency: Urgency = Urgency.AWAITED
    # By time.monotonic.
    deadline: float = math.inf
    locks: dict[str, PriorityLock] = field(default_factory=_new_locks)

    def for_task(self, urgency: Urgency) -> "Archives":
        return replace(self, urgency=urgency, deadline=time.monotonic() + _TASK_SECONDS)

    def as_second_choice(self) -> "Archives":
        return replace(self, urgency=max(self.urgency, Urgency.SECOND_CHOICE))

    def service(self, host: str, path: str, **request: Any) -> Document:
        url = httpx.URL(f"https://{host}{path}", params=request.pop("params", None))
        return Document(self._follow(url, **request))

    def pause(self, seconds: float) -> None:
        """Turns are booked in the database instead."""

    def get(self, address: str, headers: dict[str, str] | None = None) -> bytes:
        if not address.startswith(_ARXIV_PDF):
            return self._follow(httpx.URL(address), headers=headers)
        # arXiv asks programs to use its export host, which cuts some large files off.
        try:
            return self._whole_pdf(address.replace(_ARXIV_PDF, _EXPORTED_PDF, 1))
        except _CutOff:
            return self._whole_pdf(address)

    def require_near_turn(self, archive: Archive) -> None:
        """It books none."""
        with self.database.read() as session:
            _refuse_long_wait(archive, seconds_until_turn(session, archive.key, self.clock()))

    def _whole_pdf(self, address: str) -> bytes:
        content = self._follow(httpx.URL(address))
        if is_cut_off(content):
            raise _CutOff("arXiv cut the download off")
        return content

    def _follow(
        self, url: httpx.URL, method: str = "GET", headers: dict[str, str] | None = None, json: Any = None
    ) -> bytes:
        archive = archive_of(url)
        needs_turn = True
        for _ in range(_MOST_REDIRECTS):
            request = self.http.build_request(
                method,
                self._at_mirror(url),
                headers=USER_AGENT | (headers or {}),
                json=json,
                timeout=_TIMEOUT,
            )
            # A login's cookie would reach more hosts than its header does.
            request.headers.pop("cookie", None)
            reply, content = self._send_in_turn(archive, url.host, request, needs_turn)
            if reply.is_success:
                return content
            if reply.is_server_error:
                raise Unavailable(f"{archive.name} is down (HTTP {reply.status_code})")
            if method != "GET" or not reply.has_redirect_location:
                raise Refused(archive.name, reply.status_code, content)
            target = self._redirected(url, reply)
            if target.host != url.host:
                headers = None
            url = target
            needs_turn = archive_of(target).name != archive.name
            if needs_turn:
                archive = archive_of(target)
        raise SourceError("the archive redirects without end")

    def _send_in_turn(
        self, archive: Archive, host: str, request: httpx.Request, needs_turn: bool
    ) -> tuple[httpx.Response, bytes]:
        try:
            with self.locks[archive.key].turn(Priority(self.urgency, self.deadline)):
                self._refuse_if_timed_out_lately(archive, host)
                if needs_turn:
                    self._wait_for_turn(archive)
                return self._send_with_retries(archive, host, request)
        except OutOfTime:
            raise Unavailable(f"my time ran out before my turn at {archive.name}") from None

    def _refuse_if_timed_out_lately(self, archive: Archive, host: str) -> None:
        with self.database.read() as session:
            if seconds_until_turn(session, host, self.clock()):
                raise Unavailable(f"{archive.name} does not answer in time")

    def _wait_for_turn(self, archive: Archive) -> None:
        with self.database.write(durable=False) as session:
            wait = book_turn(
                session, archive.key, self.clock(), archive.seconds_between, _LONGEST_WAIT_SECONDS
            )
        _refuse_long_wait(archive, wait)
        self.services.sleep(wait)

    def _hold(self, key: str, seconds: float) -> None:
        with self.database.write(durable=False) as session:
            hold_turns(session, key, self.clock(), seconds)

    def _send_with_retries(
        self, archive: Archive, host: str, request: httpx.Request
    ) -> tuple[httpx.Response, bytes]:
        for attempt, usual_wait in enumerate(_AFTER_LIMIT_SECONDS):
            if attempt:
                self._wait_for_turn(archive)
            reply, content = self._send(archive, host, request)
            status = reply.status_code
            is_rate_limited = status == 429 or (archive is ARXIV and status in (403, 406))
            if not is_rate_limited:
                return reply, content
            wait = asked_wait(reply.headers, status) or usual_wait
            if status == 403:
                wait = _AFTER_REFUSAL_SECONDS
            self._hold(archive.key, wait)
            if max(wait, archive.seconds_between) > _LONGEST_WAIT_SECONDS:
                break
        raise Unavailable(f"{archive.name} limits requests (HTTP {status})")

    def _send(self, archive: Archive, host: str, request: httpx.Request) -> tuple[httpx.Response, bytes]:
        try:
            return within(_DOWNLOAD_SECONDS, lambda deadline: self._download(request, deadline))
        except (TimeoutError, httpx.TimeoutException):
            self._hold(host, _AFTER_TIMEOUT_SECONDS)
            raise Unavailable(f"{archive.name} does not answer in time") from None
        except (httpx.RemoteProtocolError, httpx.ReadError):
            raise _CutOff(f"{archive.name} cut the download off") from None
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise Unavailable(f"{archive.name} could not be reached ({type(error).__name__})") from None

    def _download(self, request: httpx.Request, deadline: float) -> tuple[httpx.Response, bytes]:
        reply = self.http.send(request, stream=True)
        content = bytearray()
        try:
            for chunk in reply.iter_bytes():
                content += chunk
                if len(content) > MAX_BYTES:
                    raise SourceError(f"it is larger than the limit of {MAX_BYTES // 10**6} MB")
                if time.monotonic() > deadline:
                    raise TimeoutError
            return reply, bytes(content)
        finally:
            reply.close()

    def _at_mirror(self, url: httpx.URL) -> str:
        if mirror := self.services.mirror:
            return f"{mirror.rstrip('/')}/{url.host}{url.raw_path.decode()}"
        return str(url.copy_with(scheme="https"))

    def _redirected(self, url: httpx.URL, reply: httpx.Response) -> httpx.URL:
        """A mirror may point within itself."""
        location = reply.headers["location"]
        mirror = (self.services.mirror or "").rstrip("/") + "/"
        actual = str(reply.url.join(location))
        inside = actual.removeprefix(mirror)
        if actual.startswith(mirror) and is_archive_host(inside.partition("/")[0]):
            return httpx.URL(f"https://{inside}")
        return url.join(location)


def _refuse_long_wait(archive: Archive, wait: float) -> None:
    if wait > _LONGEST_WAIT_SECONDS:
        raise Unavailable(f"{archive.name} limits downloads, and my next turn is in {wait / 60:.0f} min")
