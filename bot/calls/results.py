"""Turns a tool's result into JSON that is short enough for a model to read."""

from collections.abc import Collection, Mapping
from dataclasses import is_dataclass
from datetime import date, time
from enum import Enum
from textwrap import shorten
from typing import Any

from bot.calls.hints import fields_of, name_in_json
from bot.papers.export import paper_json
from bot.papers.record import Paper
from bot.search.filters import Filters
from bot.search.query import Query, Topics
from bot.tools.registry import SHORT_ABSTRACTS, WHOLE_ABSTRACTS

_PAPERS_WITH_ABSTRACTS = 3
_SHORT_ABSTRACT_CHARACTERS = 160
_DECIMALS = 4

SHORTENING_NOTE = "An abstract that ends in … is cut short; get_papers gives it whole."


def result_json(result: Any) -> dict[str, Any]:
    values: dict[str, Any] = _ResultWriter().write(result)
    return values


class _ResultWriter:
    def __init__(self) -> None:
        self._ids_with_abstracts: set[str] = set()

    def write(self, value: Any, marks: Collection[Any] = ()) -> Any:
        """`marks` are those of the fields that hold the value."""
        match value:
            case Paper() if WHOLE_ABSTRACTS in marks:
                return paper_json(value)
            case Paper() if SHORT_ABSTRACTS in marks:
                return _with_short_abstract(value)
            case Paper():
                return self._paper(value)
            case Query():
                return " · ".join(part for part in (value.topic, value.filters.describe()) if part)
            case Filters():
                return value.describe()
            case Topics():
                return value.label
            case Enum():
                return name_in_json(value)
            case time():
                return value.isoformat("minutes")
            case date():
                return value.isoformat()
            case float():
                return round(value, _DECIMALS)
            case None | str() | int():
                return value
            case Mapping():
                return {str(self.write(key)): self.write(item) for key, item in value.items()}
        if is_dataclass(value):
            return self._dataclass(value, marks)
        return [self.write(item, marks) for item in value]

    def _dataclass(self, value: Any, marks: Collection[Any]) -> dict[str, Any]:
        values = {}
        dataclass_type: Any = type(value)
        for field in fields_of(dataclass_type):
            values[field.name] = self.write(getattr(value, field.name), (*marks, *field.hint.metadata))
            if field.holds_wrapped_papers:
                values[field.name] = [_unwrapped(item) for item in values[field.name]]
        return values

    def _paper(self, paper: Paper) -> dict[str, Any]:
        has_room = len(self._ids_with_abstracts) < _PAPERS_WITH_ABSTRACTS
        if not has_room or paper.id in self._ids_with_abstracts:
            return _with_short_abstract(paper)
        self._ids_with_abstracts.add(paper.id)
        return paper_json(paper)


def _with_short_abstract(paper: Paper) -> dict[str, Any]:
    values = paper_json(paper)
    if paper.abstract:
        values["abstract"] = shorten(paper.abstract, _SHORT_ABSTRACT_CHARACTERS, placeholder="…")
    return values


def _unwrapped(item: dict[str, Any]) -> dict[str, Any]:
    paper = item.pop("paper")
    return {**paper, **item}
