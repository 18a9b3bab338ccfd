"""The types that a model gives in a simpler form than the one that tools take."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

from bot.calls.flat_filters import FlatFilters, filters_from
from bot.intents.query_parser import parse_topics
from bot.intents.question_parser import parse_question
from bot.intents.understanding import name_query, search_query
from bot.search.filters import Filters
from bot.search.query import Query, Topics
from bot.search.question import Question
from bot.tools.actor import Actor
from bot.tools.refusals import InvalidArgument
from bot.tools.visibility import snapshot_of

_TopicsText = Annotated[
    str,
    'Topics parted by commas, with any filters: "diffusion, protein design at ICML 2024", "orals", '
    'author:"Li Sun". Or "like: " and the exact title of a paper.',
]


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


def _topics(actor: Actor, _parameter: str, text: str) -> Topics:
    return parse_topics(text, snapshot_of(actor).catalogue)


PARSED_TYPES: dict[Any, ParsedType] = {
    Query: ParsedType(str, _query),
    Question: ParsedType(str, _question),
    Topics: ParsedType(_TopicsText, _topics),
    Filters: ParsedType(FlatFilters, _filters),
}
