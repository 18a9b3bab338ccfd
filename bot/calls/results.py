"""Turns a tool's result into JSON that is short enough for a model to read."""

from collections.abc import Mapping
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
from bot.tools.registry import WHOLE_ABSTRACTS

_PAPERS_WITH_ABSTRACTS = 3
_SHORT_ABSTRACT_CHARACTERS = 160
_DECIMALS = 4

SHORTENING_NOTE = (
    f"After the first {_PAPERS_WITH_ABSTRACTS} papers, abstracts are cut short; get_papers gives them whole."
)


def result_json(result: Any) -> dict[str, Any]:
    values: dict[str, Any] = _ResultWriter().write(result)
    return values


class _ResultWriter:
    def __init__(self) -> None:
        self._ids_with_abstracts: set[str] = set()

    def write(self, value: Any, *, whole_abstracts: bool = False) -> Any:
        match value:
            case Paper() if whole_abstracts:
                return paper_json(value)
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
            return self._dataclass(value)
        return [self.write(item, whole_abstracts=whole_abstracts) for item in value]

    def _dataclass(self, value: Any) -> dict[str, Any]:
        values = {}
        dataclass_type: Any = type(value)
        for field in fields_of(dataclass_type):
            whole_abstracts = WHOLE_ABSTRACTS in field.hint.metadata
            values[field.name] = self.write(getattr(value, field.name), whole_abstracts=whole_abstracts)
            if field.holds_wrapped_papers:
                values[field.name] = [_unwrapped(item) for item in values[field.name]]
        return values

    def _paper(self, paper: Paper) -> dict[str, Any]:
        values = paper_json(paper)
        has_room = len(self._ids_with_abstracts) < _PAPERS_WITH_ABSTRACTS
        if has_room and paper.id not in self._ids_with_abstracts:
            self._ids_with_abstracts.add(paper.id)
        elif paper.abstract:
            values["abstract"] = shorten(paper.abstract, _SHORT_ABSTRACT_CHARACTERS, placeholder="…")
        return values


def _unwrapped(item: dict[str, Any]) -> dict[str, Any]:
    paper = item.pop("paper")
    return {**paper, **item}
