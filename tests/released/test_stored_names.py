"""Every name that has been stored keeps its meaning. stored_names.json only ever grows."""

import json
from enum import Enum
from pathlib import Path
from typing import get_args, get_type_hints

import bot.chat.router  # noqa: F401  It imports every class that is stored.
from bot.stored_values import STORED_CLASSES

KNOWN = Path(__file__).with_name("stored_names.json")


def stored_names():
    """Each type's fields in order; a field that holds an enum has its values after its name."""
    names = {}
    for name, stored in STORED_CLASSES.items():
        hints = get_type_hints(stored.python_class)
        names[name] = []
        for own_name, field in stored.field_names.items():
            options = get_args(hints[own_name]) or [hints[own_name]]
            enums = [each for each in options if isinstance(each, type) and issubclass(each, Enum)]
            names[name].append([field, *(member.value for enum in enums for member in enum)])
    return names


def test_no_stored_name_has_changed_or_moved():
    current = stored_names()
    for name, fields in json.loads(KNOWN.read_text("utf-8")).items():
        assert len(current[name]) >= len(fields)
        for (field, *values), (now_field, *now_values) in zip(fields, current[name], strict=False):
            assert field == now_field
            assert set(values) <= set(now_values)
