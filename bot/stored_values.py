"""Dataclasses as JSON, for what outlives a restart: buttons, conversations, tasks and waiting requests.

The names in the JSON are those given to `stored`, and never Python's, so classes and fields can be renamed.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from datetime import date
from enum import Enum
from functools import cache
from typing import Any, TypeVar, get_args, get_type_hints

Class = TypeVar("Class", bound=type)


@dataclass(frozen=True)
class StoredClass:
    name: str
    python_class: type
    # Each field's stored name, by its Python name.
    field_names: dict[str, str]


STORED_CLASSES: dict[str, StoredClass] = {}
_BY_CLASS: dict[type, StoredClass] = {}


def stored(name: str, field_names: str = "") -> Callable[[Class], Class]:
    """`field_names` are in the order of the fields. A new field needs a default, and no name changes."""

    def register(python_class: Class) -> Class:
        if name in STORED_CLASSES:
            raise TypeError(f"{name} is the stored name of two classes")
        own_names = [field.name for field in fields(python_class)]
        names = dict(zip(own_names, field_names.split(), strict=True))
        STORED_CLASSES[name] = _BY_CLASS[python_class] = StoredClass(name, python_class, names)
        return python_class

    return register


def stored_name(python_class: type) -> str:
    return _BY_CLASS[python_class].name


def encode(value: Any) -> Any:
    if isinstance(value, Enum):
        return value.value
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, tuple | list):
        return [encode(each) for each in value]
    if isinstance(value, Mapping):
        return {key: encode(each) for key, each in value.items()}
    stored_class = _BY_CLASS[type(value)]
    encoded = {"type": stored_class.name}
    for own_name, name in stored_class.field_names.items():
        encoded[name] = encode(getattr(value, own_name))
    return encoded


def decode(encoded: Any) -> Any:
    """Lists become tuples."""
    if isinstance(encoded, list):
        return tuple(decode(each) for each in encoded)
    if not isinstance(encoded, dict):
        return encoded
    if "type" not in encoded:
        return {key: decode(each) for key, each in encoded.items()}
    stored_class = STORED_CLASSES[encoded["type"]]
    parsers = _parsers(stored_class.python_class)
    values = {}
    for own_name, name in stored_class.field_names.items():
        if name not in encoded:
            continue
        if own_name in parsers and isinstance(encoded[name], str):
            values[own_name] = parsers[own_name](encoded[name])
        else:
            values[own_name] = decode(encoded[name])
    return stored_class.python_class(**values)


@cache
def _parsers(python_class: type) -> dict[str, Callable[[str], Any]]:
    """For the fields that are stored as strings and are none."""
    parsers: dict[str, Callable[[str], Any]] = {}
    for name, hint in get_type_hints(python_class).items():
        for option in get_args(hint) or [hint]:
            if option is date:
                parsers[name] = date.fromisoformat
            elif isinstance(option, type) and issubclass(option, Enum):
                parsers[name] = option
    return parsers
