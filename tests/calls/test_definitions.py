"""Every registered tool can be described to a model, and the manual lists just those."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import numpy as np
import pytest
from jsonschema import Draft202012Validator

from bot.calls.definitions import define
from bot.calls.hints import UnusableType
from bot.tools.actor import Actor
from bot.tools.registry import CHAT_ONLY, Effect, Tool, all_tools

MANUAL = Path(__file__).parents[2] / "docs" / "mcp.md"


@pytest.mark.parametrize("tool", all_tools(), ids=lambda tool: tool.name)
def test_a_tool_has_usable_types_and_a_description(tool):
    definition = define(tool)
    Draft202012Validator.check_schema(definition.input_schema)
    Draft202012Validator.check_schema(definition.output_schema)
    assert len((tool.function.__doc__ or "").split()) >= 8
    assert len(definition.description) <= 1024, "some clients refuse a longer one"
    assert not re.search(r"(?<!\S)/(paper|area|daily|saved)\b", definition.description)


def test_the_manual_lists_every_tool_and_no_other():
    table = MANUAL.read_text("utf-8").split("## Tools")[1].split("\n## ")[0]
    listed = re.findall(r"^\| `(\w+)` \|", table, re.M)
    assert sorted(listed) == [tool.name for tool in all_tools()]


@dataclass
class Rows:
    rows: np.ndarray


@dataclass
class WithStatus:
    status: str


@dataclass
class Plain:
    number: int


def returns_an_array(actor: Actor) -> Rows: ...
def returns_a_list(actor: Actor) -> list[int]: ...
def hides_the_status(actor: Actor) -> WithStatus: ...
def takes_bytes(actor: Actor, content: bytes) -> Plain: ...
def needs_what_only_chat_has(actor: Actor, page: Annotated[int, CHAT_ONLY]) -> Plain: ...


@pytest.mark.parametrize(
    "function", [returns_an_array, returns_a_list, hides_the_status, takes_bytes, needs_what_only_chat_has]
)
def test_an_unusable_tool_is_named(function):
    with pytest.raises(UnusableType, match=function.__name__):
        define(Tool(function, Effect.READS, fetches=False))
