"""JSON schemas for tools' arguments and results. They hold no references, as some clients follow none."""

from collections.abc import Callable, Sequence
from datetime import date, datetime, time
from enum import Enum
from typing import Any, Literal, get_args

from annotated_types import Ge, Le, MaxLen, MinLen

from bot.calls.hints import NO_DEFAULT, Hint, Member, UnusableType, fields_of, hint_of, name_in_json
from bot.calls.text_arguments import PARSED_TYPES
from bot.intents.query_parser import MAX_QUERY_CHARACTERS
from bot.papers.export import JSON_KEYS
from bot.papers.record import Paper
from bot.search.filters import Filters
from bot.search.query import Query, Topics

Schema = dict[str, Any]

# What an argument may hold, unless its tool says otherwise.
_MOST_ITEMS = 200
_LARGEST_NUMBER = 10**9

_SIMPLE_TYPES: dict[Any, Schema] = {
    str: {"type": "string"},
    bool: {"type": "boolean"},
    int: {"type": "integer"},
    float: {"type": "number"},
    date: {"type": "string", "description": "A date, such as 2031-05-17."},
    datetime: {"type": "string", "description": "A date and time in ISO 8601."},
    time: {"type": "string", "description": "A time of day, such as 09:30."},
}
_UPPER_LIMITS: dict[str, Schema] = {
    "string": {"maxLength": MAX_QUERY_CHARACTERS},
    "array": {"maxItems": _MOST_ITEMS},
    "integer": {"minimum": -_LARGEST_NUMBER, "maximum": _LARGEST_NUMBER},
}


def arguments_schema(members: Sequence[Member]) -> Schema:
    properties = {}
    required = []
    for member in members:
        schema = _argument_schema(member.hint)
        if member.default is NO_DEFAULT:
            required.append(member.name)
        elif isinstance(member.default, Enum):
            schema["default"] = name_in_json(member.default)
        elif isinstance(member.default, str | int | float) and member.default != "":
            schema["default"] = member.default
        properties[member.name] = schema
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}


def result_schema(hint: Hint) -> Schema:
    schema = _bare_result_schema(hint)
    if hint.is_optional:
        schema = {"anyOf": [schema, {"type": "null"}]}
    if hint.description:
        schema["description"] = hint.description
    return schema


def _argument_schema(hint: Hint) -> Schema:
    if hint.base in PARSED_TYPES:
        schema = _argument_schema(hint_of(PARSED_TYPES[hint.base].given_as))
    elif hint.is_dataclass:
        schema = arguments_schema(fields_of(hint.base))
    elif hint.is_union or hint.is_mapping or hint.is_fixed_tuple:
        raise UnusableType(f"{hint.base} cannot be an argument. Use a dataclass, or several parameters")
    else:
        schema = _plain_schema(hint, _argument_schema)
    if "enum" not in schema:
        schema = _UPPER_LIMITS.get(schema["type"], {}) | schema
    schema |= _bounds(hint, schema["type"])
    description = f"{hint.description} {schema.get('description', '')}".strip()
    if description:
        schema["description"] = description
    return schema


def _bare_result_schema(hint: Hint) -> Schema:
    if hint.base is Paper:
        return _paper_schema()
    if hint.base in (Query, Filters, Topics):
        return {"type": "string"}
    if hint.is_dataclass:
        return _object_schema({field.name: _field_schema(field) for field in fields_of(hint.base)})
    if hint.is_union:
        return {"anyOf": [result_schema(member) for member in hint.arguments]}
    if hint.is_mapping:
        _keys, values = hint.arguments
        return {"type": "object", "additionalProperties": result_schema(values)}
    if hint.is_fixed_tuple:
        return {"type": "array", "prefixItems": [result_schema(item) for item in hint.arguments]}
    return _plain_schema(hint, result_schema)


def _plain_schema(hint: Hint, schema_of_item: Callable[[Hint], Schema]) -> Schema:
    """For the types that look the same in arguments and in results."""
    if hint.base in _SIMPLE_TYPES:
        return dict(_SIMPLE_TYPES[hint.base])
    if hint.is_enum:
        return {"type": "string", "enum": [name_in_json(member) for member in hint.base]}
    if hint.origin is Literal:
        choices = list(get_args(hint.base))
        return {**_SIMPLE_TYPES[type(choices[0])], "enum": choices}
    if hint.is_collection:
        return {"type": "array", "items": schema_of_item(hint.arguments[0])}
    raise UnusableType(f"{hint.base} has no form in JSON")


def _paper_schema() -> Schema:
    hints = {field.name: field.hint for field in fields_of(Paper)}
    return _object_schema({key: result_schema(hints[key]) for key in JSON_KEYS})


def _field_schema(field: Member) -> Schema:
    schema = result_schema(field.hint)
    if field.holds_wrapped_papers:
        extras = schema["items"]["properties"]
        paper = extras.pop("paper")["properties"]
        if paper.keys() & extras.keys():
            raise UnusableType(f"a paper has the keys {paper.keys() & extras.keys()} already")
        schema["items"] = _object_schema(paper | extras)
    return schema


def _object_schema(properties: Schema) -> Schema:
    return {"type": "object", "properties": properties, "required": list(properties)}


def _bounds(hint: Hint, json_type: str) -> Schema:
    length = "Length"
    if json_type == "array":
        length = "Items"
    bounds: Schema = {}
    for note in hint.metadata:
        match note:
            case Ge():
                bounds["minimum"] = note.ge
            case Le():
                bounds["maximum"] = note.le
            case MinLen():
                bounds[f"min{length}"] = note.min_length
            case MaxLen():
                bounds[f"max{length}"] = note.max_length
    return bounds
