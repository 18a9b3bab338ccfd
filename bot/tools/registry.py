"""The tools that a language model may call. Each one's docstring and types are its description."""

import importlib
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, TypeVar

from bot import tools

Function = TypeVar("Function", bound=Callable[..., Any])

# In `Annotated`, it marks a parameter with a default, or a field of a result, that only chat has a use for.
# Any other string there describes its parameter or field to a model.
CHAT_ONLY = object()
# It marks a field whose papers all keep their abstracts. In other lists, a model gets only the first ones.
WHOLE_ABSTRACTS = object()
# It marks a field whose papers are only named, so that none needs its whole abstract.
SHORT_ABSTRACTS = object()


class Effect(Enum):
    READS = auto()
    # It adds or sets something, and a second call with the same arguments changes nothing more.
    SETS = auto()
    # Each call makes something new.
    CREATES = auto()
    # It ends, deletes or overwrites something, or shows it to others.
    DESTROYS = auto()


@dataclass(frozen=True)
class Tool:
    function: Callable[..., Any]
    effect: Effect
    # It may ask an archive for a paper or its text.
    fetches: bool

    @property
    def name(self) -> str:
        return self.function.__name__


_TOOLS: dict[str, Tool] = {}


def tool(effect: Effect, *, fetches: bool = False) -> Callable[[Function], Function]:
    """The function takes an Actor first, and returns a dataclass. Its name is public, and stays."""

    def register(function: Function) -> Function:
        _TOOLS[function.__name__] = Tool(function, effect, fetches)
        return function

    return register


def all_tools() -> list[Tool]:
    for module in pkgutil.iter_modules(tools.__path__):
        importlib.import_module(f"{tools.__name__}.{module.name}")
    return sorted(_TOOLS.values(), key=lambda each: each.name)
