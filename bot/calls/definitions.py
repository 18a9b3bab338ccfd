"""What a model is told about each tool: its description, and the schemas of its arguments and result."""

import inspect
from dataclasses import dataclass
from functools import cache

from bot.calls.hints import Hint, UnusableType, fields_of, parameters_of, result_of
from bot.calls.results import SHORTENING_NOTE
from bot.calls.schemas import Schema, arguments_schema, result_schema
from bot.papers.record import Paper
from bot.tools.registry import WHOLE_ABSTRACTS, Tool, all_tools

# Every result has `status`, and may have `notice`.
_COMMON_KEYS: Schema = {
    "status": {
        "type": "string",
        "enum": ["done", "pending"],
        "description": "While it is pending, the other keys are missing. Make the same call again shortly.",
    },
    "notice": {"type": "string", "description": "What is being waited for, or what limits this result."},
}


@dataclass(frozen=True)
class ToolDefinition:
    tool: Tool
    description: str
    input_schema: Schema
    output_schema: Schema


@cache
def tool_definitions() -> dict[str, ToolDefinition]:
    return {tool.name: define(tool) for tool in all_tools()}


def define(tool: Tool) -> ToolDefinition:
    """Raises UnusableType."""
    try:
        input_schema = arguments_schema(parameters_of(tool.function))
        return ToolDefinition(tool, _description(tool), input_schema, _output_schema(tool))
    except UnusableType as error:
        raise UnusableType(f"{tool.name}: {error}") from None


def _description(tool: Tool) -> str:
    docstring = inspect.getdoc(tool.function) or ""
    paragraphs = [" ".join(paragraph.split()) for paragraph in docstring.split("\n\n")]
    if _shortens_abstracts(result_of(tool.function)):
        paragraphs.append(SHORTENING_NOTE)
    return "\n\n".join(paragraphs)


def _output_schema(tool: Tool) -> Schema:
    result = result_of(tool.function)
    if not result.is_dataclass or result.is_optional:
        raise UnusableType("its result must be a dataclass")
    properties = result_schema(result)["properties"]
    for key in _COMMON_KEYS:
        if key in properties:
            raise UnusableType(f"every result has the key {key}, so its field needs another name")
    return {"type": "object", "properties": _COMMON_KEYS | properties, "required": ["status"]}


def _shortens_abstracts(hint: Hint, *, is_in_list: bool = False) -> bool:
    if WHOLE_ABSTRACTS in hint.metadata:
        return False
    if hint.base is Paper:
        return is_in_list
    if hint.is_dataclass:
        return any(_shortens_abstracts(field.hint, is_in_list=is_in_list) for field in fields_of(hint.base))
    return any(_shortens_abstracts(argument, is_in_list=True) for argument in hint.arguments)
