"""Whom an access token stands for, and whether they are served just now."""

import math
from dataclasses import replace

from bot.admission import Admission
from bot.rate_limit import Rate, RateLimiter
from bot.store.access_tokens import holder_of
from bot.tools.actor import LOCAL_PERSON, Actor
from bot.tools.backend import Backend
from bot.tools.refusals import NotAllowed

_MINUTE = 60


class TokenGate:
    def __init__(self, backend: Backend, admission: Admission, requests_per_minute: int) -> None:
        """`requests_per_minute` is for each person, and 0 means no limit."""
        # A token carries a person's own things, and not an admin's rights over everyone's library.
        self._backend = replace(backend, admins=frozenset())
        self._admission = admission
        self._requests_per_minute = requests_per_minute
        self._limiter = RateLimiter()

    def actor_of(self, token: str) -> Actor | None:
        """Its holder, in the DM where they got it. None if it is unknown or revoked."""
        with self._backend.database.read() as session:
            holder = holder_of(session, token)
        if holder is None:
            return None
        return Actor(backend=self._backend, person=holder.person, channel=holder.channel, is_alone=True)

    def admit(self, token: str) -> Actor:
        """Counts one call. Raises NotAllowed or AdmissionUnknown."""
        actor = self.actor_of(token)
        if actor is None:
            raise NotAllowed("This token is unknown, or has been revoked.")
        # This comes first, as admission may cost calls to the platform.
        self._count_call(actor)
        if actor.person == LOCAL_PERSON:
            return actor
        refusal = self._admission.refusal(actor.channel, actor.person)
        if refusal:
            raise NotAllowed(refusal)
        return actor

    def _count_call(self, actor: Actor) -> None:
        if not self._requests_per_minute:
            return
        rate = Rate(_MINUTE / self._requests_per_minute, burst=self._requests_per_minute)
        wait = self._limiter.retry_after({actor.person: rate}, now=actor.now.timestamp())
        if wait:
            limit = f"The rate limit is {self._requests_per_minute} calls a minute."
            raise NotAllowed(f"{limit} Try again in {math.ceil(wait)} s.")
