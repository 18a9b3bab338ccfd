"""Which workspaces and servers the bot serves. Decisions are in SQL, so replicas and restarts share them."""

import logging
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from threading import Lock
from typing import Protocol

from bot.clock import Clock, utc_now
from bot.errors import PaperbotError
from bot.papers.sanitizing import storable
from bot.rate_limit import Rate, RateLimiter
from bot.store.admissions import claim_first_install, close_first_install, known_workspaces, record_workspace
from bot.store.database import Database
from bot.store.scope import Channel, Person
from bot.store.tables.admissions import KnownWorkspace

log = logging.getLogger(__name__)

EVERYONE = "*"
NOT_ADMITTED = (
    "This workspace or server is not admitted: the people who run this bot have not opened it to you. "
    "Their log tells them how to."
)
NOT_A_MEMBER = "You are not admitted here: I answer DMs only from members of a server that is admitted."

# How long a platform's answer holds.
_CACHE_LIFETIME = timedelta(minutes=1)
_MOST_CACHED = 10_000
_LOG_AGAIN = Rate(3600)
_DISCOVERY_WAIT_SECONDS = 3


class AdmissionUnknown(PaperbotError):
    """The platform did not answer, so nothing is served for now."""

    def __init__(self) -> None:
        super().__init__("I could not check whether I may answer here. Please try again in a minute.")


class Directory(Protocol):
    """What a platform tells of its servers. Calls block, and raise AdmissionUnknown."""

    def servers(self) -> dict[str, str]:
        """The names of those that the bot is in, by id."""

    def is_operators(self, server: str) -> bool:
        """Whether someone who owns the application manages this server."""

    def has_member(self, server: str, person: str) -> bool: ...


@dataclass(frozen=True)
class _CachedAnswer:
    is_yes: bool
    expires_at: datetime


class Admission:
    def __init__(
        self,
        database: Database,
        listed: frozenset[str] = frozenset(),
        directories: Mapping[str, Directory] | None = None,
        clock: Clock = utc_now,
    ) -> None:
        """`listed` is PAPERBOT_WORKSPACES. If it holds anything, it alone decides."""
        self._database = database
        self._listed = listed
        self._directories = directories or {}
        self._clock = clock
        self._cache: dict[Hashable, _CachedAnswer] = {}
        self._discovering = Lock()
        self._limiter = RateLimiter()

    def refusal(self, channel: Channel, person: Person | None) -> str | None:
        """What to say if this place is not served. Raises AdmissionUnknown."""
        if EVERYONE in self._listed:
            return None
        if channel.workspace:
            if self._admits(channel.platform, channel.workspace):
                return None
            self._tell_operator(channel.platform, channel.workspace)
            return NOT_ADMITTED
        if person and self._is_member(person):
            return None
        return NOT_A_MEMBER

    def admit_own(self, platform: str, workspace: str, name: str = "") -> None:
        """The workspace of the operator's own token. Beside it, no install counts as the first."""
        with self._database.write() as session:
            close_first_install(session, platform)
            record_workspace(session, self._row(platform, workspace, name, is_admitted=True))

    def installed(self, platform: str, workspace: str, name: str = "") -> None:
        """Notes an install by OAuth. The first is admitted, also when it comes back after an uninstall."""
        with self._database.write() as session:
            if self._listed and not self._is_listed(workspace):
                close_first_install(session, platform)
            is_first = claim_first_install(session, platform, workspace)
            record_workspace(session, self._row(platform, workspace, name, is_admitted=is_first))

    def review(self) -> tuple[list[KnownWorkspace], list[KnownWorkspace]]:
        """The known workspaces that are admitted and those that are not, after a look at each server."""
        self._discover(self._directories)
        admitted = []
        refused = []
        for row in self._known():
            if self._admits(row.platform, row.workspace):
                admitted.append(row)
            else:
                refused.append(row)
        return admitted, refused

    def how_to_admit(self, workspace: str) -> str:
        """The setting replaces every other rule, so its value names all that are admitted now too."""
        admitted = set(self._listed)
        if not admitted:
            admitted = {row.workspace for row in self._known() if row.is_admitted}
        value = ",".join(sorted({*admitted, workspace}))
        return f"To admit it and keep the others, set PAPERBOT_WORKSPACES={value} and restart."

    def _admits(self, platform: str, workspace: str) -> bool:
        if self._listed:
            return self._is_listed(workspace)
        row = self._stored(platform, workspace)
        if row and row.is_admitted:
            return True
        directory = self._directories.get(platform)
        if directory is None:
            return False
        if not self._cached(("operator's", workspace), partial(directory.is_operators, workspace)):
            return False
        self._record(platform, workspace, is_admitted=True)
        # From now on the row decides, and it goes with an uninstall.
        self._cache.pop(("operator's", workspace), None)
        return True

    def _is_listed(self, workspace: str) -> bool:
        return EVERYONE in self._listed or workspace in self._listed

    def _is_member(self, person: Person) -> bool:
        if person.platform not in self._directories:
            return False
        if self._is_in_admitted_server(person):
            return True
        if self._listed:
            return False
        # Their server may be one that nobody has used the bot in yet.
        self._cached(("discovery", person), partial(self._discover, [person.platform]))
        return self._is_in_admitted_server(person)

    def _is_in_admitted_server(self, person: Person) -> bool:
        directory = self._directories[person.platform]
        servers = self._admitted_servers(person.platform)
        # Where they were found last, they most likely still are.
        servers.sort(key=lambda server: not self._last_answer((server, person)))
        for server in servers:
            if self._cached((server, person), partial(directory.has_member, server, person.id)):
                return True
        return False

    def _admitted_servers(self, platform: str) -> list[str]:
        if self._listed:
            return sorted(self._listed)
        return [row.workspace for row in self._known() if row.is_admitted and row.platform == platform]

    def _discover(self, platforms: Iterable[str]) -> None:
        """Decides on the servers that have no row yet, and notes their names."""
        if not self._discovering.acquire(timeout=_DISCOVERY_WAIT_SECONDS):
            raise AdmissionUnknown
        try:
            names = {(row.platform, row.workspace): row.name for row in self._known()}
            for platform in platforms:
                for server, name in self._directories[platform].servers().items():
                    if (platform, server) not in names:
                        self._admits(platform, server)
                    if names.get((platform, server)) != name:
                        self._record(platform, server, name, is_admitted=False)
        finally:
            self._discovering.release()

    def _tell_operator(self, platform: str, workspace: str) -> None:
        if self._stored(platform, workspace) is None:
            self._record(platform, workspace, is_admitted=False)
        if self._limiter.retry_after({(platform, workspace): _LOG_AGAIN}, now=self._clock().timestamp()):
            return
        try:
            # The advice must not leave out a server that nobody has used yet.
            if not self._listed:
                self._discover(self._directories)
            advice = self.how_to_admit(workspace)
        except AdmissionUnknown:
            advice = "paperbot doctor says how to admit it."
        if row := self._stored(platform, workspace):
            log.warning("%s is not admitted. %s", name_of(row), advice)

    def _cached(self, question: Hashable, ask: Callable[[], bool | None]) -> bool:
        """Asks the platform at most once a minute, unless it fails to answer."""
        now = self._clock()
        cached = self._cache.get(question)
        if cached and now < cached.expires_at:
            return cached.is_yes
        is_yes = bool(ask())
        if len(self._cache) >= _MOST_CACHED:
            self._cache.clear()
        self._cache[question] = _CachedAnswer(is_yes, now + _CACHE_LIFETIME)
        return is_yes

    def _last_answer(self, question: Hashable) -> bool:
        cached = self._cache.get(question)
        return cached is not None and cached.is_yes

    def _known(self) -> list[KnownWorkspace]:
        with self._database.read() as session:
            return known_workspaces(session)

    def _stored(self, platform: str, workspace: str) -> KnownWorkspace | None:
        with self._database.read() as session:
            return session.get(KnownWorkspace, (platform, workspace))

    def _record(self, platform: str, workspace: str, name: str = "", *, is_admitted: bool) -> None:
        with self._database.write() as session:
            record_workspace(session, self._row(platform, workspace, name, is_admitted=is_admitted))

    def _row(self, platform: str, workspace: str, name: str, *, is_admitted: bool) -> KnownWorkspace:
        return KnownWorkspace(
            platform=platform,
            workspace=workspace,
            name=storable(name, " "),
            is_admitted=is_admitted,
            recorded_at=self._clock(),
        )


def name_of(row: KnownWorkspace) -> str:
    """A stranger chooses the name, so it is quoted with its control characters escaped."""
    place = f"{row.platform.capitalize()} {row.workspace}"
    if not row.name:
        return place
    return f"{place} ({row.name!r})"
