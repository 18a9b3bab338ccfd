"""Decides whether a request is served at all: by the operator's limits, then by the moderators' settings."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, field
from datetime import datetime

from bot.admission import NOT_ADMITTED, Admission
from bot.chat.request import Kind, Request
from bot.intents.commands import is_settings_command
from bot.rate_limit import Rate, RateLimiter
from bot.store.scope import Channel, Person
from bot.tools.workspace_settings import WorkspaceSettings

_MINUTE = 60
# A click is cheaper than a search, and people click faster than they type.
_CLICK_SHARE = 0.25


@dataclass(frozen=True)
class Gate:
    # None for the terminal, which is always admitted.
    admission: Admission | None = None
    # For each person; no limit if 0.
    requests_per_minute: int = 0
    _limiter: RateLimiter = field(default_factory=RateLimiter)

    def admits(self, channel: Channel, person: Person | None) -> bool:
        """Raises AdmissionUnknown."""
        return self.admission is None or self.admission.refusal(channel, person) is None

    def refusal(self, request: Request, settings: WorkspaceSettings, now: datetime) -> str | None:
        # This comes first, as a stranger's request may cost calls to the platform.
        if wait := self._rate_limit_wait(request, now):
            return f"That's a lot at once. Please try again in {_seconds(wait)}."
        if self.admission:
            refusal = self.admission.refusal(request.channel, request.person)
            if refusal:
                return refusal
        # Buttons on what is already there keep working, and a moderator can always reach the settings.
        is_for_settings = is_settings_command(request.command, request.text)
        if request.kind is Kind.CLICK or request.channel.direct or is_for_settings:
            return None
        if not settings.answers_in(request.channel, request.parent_channel):
            return "The moderators have limited me to other channels. You can also send me a DM."
        if settings.cooldown_seconds and not request.overheard:
            asker = (request.channel.workspace, request.person)
            wait = self._wait(asker, Rate(settings.cooldown_seconds), now)
            if wait and not request.lookups.is_moderator():
                return f"There is a cooldown here. Please try again in {_seconds(wait)}."
        return None

    def should_explain(self, request: Request, refusal: str, now: datetime) -> bool:
        """A command always needs a reply, but a flood of messages must not get a flood of refusals."""
        if request.kind is Kind.JOINED:
            return refusal == NOT_ADMITTED
        if request.kind is Kind.MESSAGE:
            return not self._wait(("refused", request.person, request.channel), Rate(_MINUTE), now)
        return not request.overheard

    def _rate_limit_wait(self, request: Request, now: datetime) -> float:
        if not self.requests_per_minute:
            return 0
        interval = _MINUTE / self.requests_per_minute
        if request.kind is Kind.CLICK:
            interval *= _CLICK_SHARE
        return self._wait(request.person, Rate(interval, burst=_MINUTE / interval), now)

    def _wait(self, key: Hashable, rate: Rate, now: datetime) -> float:
        return self._limiter.retry_after({key: rate}, now=now.timestamp())


def _seconds(wait: float) -> str:
    if wait <= 1:
        return "a second"
    return f"{math.ceil(wait)} seconds"
