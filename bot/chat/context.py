"""What handlers work with, until each of them takes an Actor."""

from dataclasses import dataclass, fields
from functools import cached_property

from bot.search.library import Papers
from bot.store.scope import Channel
from bot.tools.actor import Actor
from bot.tools.backend import Backend
from bot.tools.visibility import library_of, poster_in


@dataclass(frozen=True)
class Context(Backend):
    acting: Actor | None = None

    @property
    def actor(self) -> Actor:
        assert self.acting
        return self.acting

    @cached_property
    def library(self) -> Papers:
        return library_of(self.acting) if self.acting else self.shared

    def of(self, actor: Actor) -> "Context":
        parts = {field.name: getattr(self, field.name) for field in fields(Backend)}
        return Context(**parts, acting=actor)

    def seen_in(self, channel: Channel) -> "Context":
        return self.of(poster_in(self, channel))
