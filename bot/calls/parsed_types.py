"""The types that a model gives in a simpler form than the one that tools take."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from bot.calls.flat_filters import FlatFilters, FlatTopics, filters_from
from bot.intents.question_parser import parse_question
from bot.intents.understanding import name_query, search_query
from bot.search.filters import Filters
from bot.search.query import Query, Topics
from bot.search.question import Question
from bot.tools.actor import Actor
from bot.tools.refusals import InvalidArgument
from bot.tools.visibility import papers_with_ids, snapshot_of


@dataclass(frozen=True)
class ParsedType:
    given_as: Any
    # It takes the actor, the parameter's name and the given value.
    parse: Callable[[Actor, str, Any], Any]


def _query(actor: Actor, parameter: str, text: str) -> Query:
    """A parameter that is called `name` names one paper. Any other is a search."""
    if parameter == "name":
        return name_query(text, snapshot_of(actor))
    return search_query(text, snapshot_of(actor))


def _filters(actor: Actor, _parameter: str, given: FlatFilters) -> Filters:
    return filters_from(given, snapshot_of(actor).catalogue)


def _question(_actor: Actor, parameter: str, text: str) -> Question:
    if not text.strip():
        raise InvalidArgument(f"{parameter} is empty. Ask one thing, such as “which optimizer is used?”.")
    return parse_question(text)


def _topics(actor: Actor, parameter: str, given: FlatTopics) -> Topics:
    filters = _filters(actor, parameter, given)
    if given.like_id is None:
        return Topics(given.names, filters)
    if given.names:
        raise InvalidArgument(f"{parameter} takes names or like_id, and not both.")
    [paper] = papers_with_ids(snapshot_of(actor, [given.like_id]), [given.like_id])
    return Topics.like_paper(paper.id, paper.label, filters)


PARSED_TYPES: dict[Any, ParsedType] = {
    Query: ParsedType(str, _query),
    Question: ParsedType(str, _question),
    Topics: ParsedType(FlatTopics, _topics),
    Filters: ParsedType(FlatFilters, _filters),
}
