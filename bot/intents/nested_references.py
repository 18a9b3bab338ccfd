"""The links, ids and pointers that an intent holds, wherever they are in it."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from typing import TypeVar

from bot.search.query import Query

Part = TypeVar("Part")


def parts_of(value: object, kind: type[Part]) -> Iterator[Part]:
    if isinstance(value, kind):
        yield value
    elif isinstance(value, tuple | list):
        for item in value:
            yield from parts_of(item, kind)
    elif is_dataclass(value):
        for field in fields(value):
            yield from parts_of(getattr(value, field.name), kind)


def references_in(value: object) -> Iterator[str]:
    for query in parts_of(value, Query):
        yield from query.references
