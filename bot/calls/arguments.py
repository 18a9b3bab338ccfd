"""Checks a model's JSON arguments against a tool's schema, and turns them into what the tool takes."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime, time
from typing import Any

from jsonschema import Draft202012Validator, ValidationError

from bot.calls.hints import Hint, Member, fields_of, hint_of, name_in_json
from bot.calls.schemas import Schema
from bot.calls.text_arguments import PARSED_TYPES
from bot.papers.sanitizing import storable
from bot.tools.actor import Actor
from bot.tools.refusals import InvalidArgument

_PROBLEMS_SHOWN = 5
_QUOTED_CHARACTERS = 200
_EXAMPLES = {date: "2031-05-17", datetime: "2031-05-17T09:30:00+02:00", time: "09:30"}


def parse_arguments(
    actor: Actor, parameters: Sequence[Member], schema: Schema, arguments: Mapping[str, Any]
) -> dict[str, Any]:
    """Raises InvalidArgument."""
    given = _without_nulls(arguments)
    problems = [_explain(error) for error in Draft202012Validator(schema).iter_errors(given)]
    if problems:
        raise InvalidArgument(" ".join(list(dict.fromkeys(problems))[:_PROBLEMS_SHOWN]))
    return _parse_members(actor, parameters, given)


def _without_nulls(value: Any) -> Any:
    """Many models send null for what they mean to leave out."""
    if not isinstance(value, Mapping):
        return value
    return {key: _without_nulls(item) for key, item in value.items() if item is not None}


def _explain(error: ValidationError) -> str:
    place = error.json_path.removeprefix("$").removeprefix(".") or "The call"
    schema: Any = error.schema
    instance: Any = error.instance
    limit = error.validator_value
    match error.validator:
        case "additionalProperties":
            unknown = ", ".join(key for key in instance if key not in schema["properties"])
            allowed = ", ".join(schema["properties"]) or "nothing"
            return f"{place} takes no {unknown[:_QUOTED_CHARACTERS]}. It takes: {allowed}."
        case "required":
            missing = ", ".join(key for key in schema["required"] if key not in instance)
            return f"{place} needs {missing}."
        case "type":
            return f"{place} must be a JSON {_type_name(schema)}."
        case "enum":
            return f"{place} must be one of: {', '.join(map(str, schema['enum']))}."
        case "minimum":
            return f"{place} must be at least {limit}."
        case "maximum":
            return f"{place} must be at most {limit}."
        case "minItems" | "minLength":
            return f"{place} must have a length of at least {limit}."
        case "maxItems" | "maxLength":
            return f"{place} must have a length of at most {limit}."
    return f"{place}: {error.message[:_QUOTED_CHARACTERS]}."


def _type_name(schema: Schema) -> str:
    if schema["type"] == "array":
        return f"array, each item a JSON {_type_name(schema['items'])}"
    if schema["type"] == "object":
        return f"object, with the keys {', '.join(schema['properties'])}"
    return str(schema["type"])


def _parse_members(actor: Actor, members: Sequence[Member], given: Mapping[str, Any]) -> dict[str, Any]:
    parsed = {}
    for member in members:
        if member.name in given:
            parsed[member.name] = _parse(actor, member.name, member.hint, given[member.name])
    return parsed


def _parse(actor: Actor, name: str, hint: Hint, value: Any) -> Any:
    if hint.base in PARSED_TYPES:
        parsed_type = PARSED_TYPES[hint.base]
        return parsed_type.parse(actor, name, _parse(actor, name, hint_of(parsed_type.given_as), value))
    if hint.is_dataclass:
        return hint.base(**_parse_members(actor, fields_of(hint.base), value))
    if hint.is_collection:
        items = [_parse(actor, name, hint.arguments[0], item) for item in value]
        if hint.origin in (list, set, frozenset):
            return hint.origin(items)
        return tuple(items)
    if hint.is_enum:
        members = {name_in_json(member): member for member in hint.base}
        return members[value]
    if hint.base in _EXAMPLES:
        try:
            return hint.base.fromisoformat(value)
        except ValueError:
            raise InvalidArgument(f"{name} must be written like {_EXAMPLES[hint.base]}.") from None
    if hint.base is int:
        # JSON's 5.0 is an integer too.
        return int(value)
    if hint.base is str:
        return storable(value, " ")
    return value
