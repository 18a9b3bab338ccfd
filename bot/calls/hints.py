"""Reads a tool's type hints, for the modules that make schemas, arguments and results of them."""

import dataclasses
import inspect
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin, get_type_hints

from annotated_types import GroupedMetadata

from bot.papers.record import Paper
from bot.tools.registry import CHAT_ONLY

NO_DEFAULT = inspect.Parameter.empty


class UnusableType(TypeError):
    """A tool has a type that has no form in JSON."""


@dataclass(frozen=True)
class Hint:
    """A type without its `Annotated` and its `| None`."""

    base: Any
    metadata: tuple[Any, ...] = ()
    is_optional: bool = False

    @property
    def description(self) -> str:
        return " ".join(note for note in self.metadata if isinstance(note, str))

    @property
    def origin(self) -> Any:
        return get_origin(self.base)

    @property
    def is_union(self) -> bool:
        return self.origin in (Union, UnionType)

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.origin, type) and issubclass(self.origin, Mapping)

    @property
    def is_collection(self) -> bool:
        return isinstance(self.origin, type) and issubclass(self.origin, Collection) and not self.is_mapping

    @property
    def is_fixed_tuple(self) -> bool:
        return self.origin is tuple and Ellipsis not in get_args(self.base)

    @property
    def is_dataclass(self) -> bool:
        return dataclasses.is_dataclass(self.base)

    @property
    def is_enum(self) -> bool:
        return isinstance(self.base, type) and issubclass(self.base, Enum)

    @property
    def arguments(self) -> list["Hint"]:
        """A collection's items, a mapping's keys and values, or a union's members."""
        return [hint_of(argument) for argument in get_args(self.base) if argument is not Ellipsis]


@dataclass(frozen=True)
class Member:
    """A function's parameter, or a dataclass's field."""

    name: str
    hint: Hint
    default: Any = NO_DEFAULT

    @property
    def holds_wrapped_papers(self) -> bool:
        """An item of `papers` is always a paper. A wrapper's other fields join the keys of its `paper`."""
        if self.name != "papers" or not self.hint.is_collection:
            return False
        item = self.hint.arguments[0]
        if not item.is_dataclass:
            return False
        return any(field.name == "paper" and field.hint == Hint(Paper) for field in fields_of(item.base))


def hint_of(annotation: Any) -> Hint:
    if get_origin(annotation) is Annotated:
        annotated, *notes = get_args(annotation)
        metadata: list[Any] = []
        for note in notes:
            if isinstance(note, GroupedMetadata):
                metadata.extend(note)
            else:
                metadata.append(note)
        inner = hint_of(annotated)
        return Hint(inner.base, (*inner.metadata, *metadata), inner.is_optional)
    members = get_args(annotation)
    if get_origin(annotation) in (Union, UnionType) and NoneType in members:
        others = tuple(member for member in members if member is not NoneType)
        inner = hint_of(Union[others])  # noqa: UP007  `|` cannot join a tuple of types.
        return Hint(inner.base, inner.metadata, is_optional=True)
    return Hint(annotation)


@cache
def parameters_of(function: Callable[..., Any]) -> list[Member]:
    """Those that a model gives: neither the actor nor what is only for chat."""
    annotations = get_type_hints(function, include_extras=True)
    _actor, *parameters = inspect.signature(function).parameters.values()
    members = []
    for parameter in parameters:
        hint = hint_of(annotations[parameter.name])
        if CHAT_ONLY not in hint.metadata:
            members.append(Member(parameter.name, hint, parameter.default))
        elif parameter.default is NO_DEFAULT:
            raise UnusableType(f"{parameter.name} is only for chat, so it needs a default")
    return members


def result_of(function: Callable[..., Any]) -> Hint:
    return hint_of(get_type_hints(function, include_extras=True)["return"])


@cache
def fields_of(dataclass_type: Any) -> list[Member]:
    """Without those that are only for chat."""
    annotations = get_type_hints(dataclass_type, include_extras=True)
    members = []
    for field in dataclasses.fields(dataclass_type):
        hint = hint_of(annotations[field.name])
        if CHAT_ONLY not in hint.metadata:
            members.append(Member(field.name, hint, _default_of(field)))
    return members


def name_in_json(member: Enum) -> str:
    if isinstance(member.value, str) and member.value.isidentifier():
        return member.value
    return member.name.lower()


def _default_of(field: dataclasses.Field[Any]) -> Any:
    if field.default_factory is not dataclasses.MISSING:
        return field.default_factory()
    if field.default is not dataclasses.MISSING:
        return field.default
    return NO_DEFAULT
