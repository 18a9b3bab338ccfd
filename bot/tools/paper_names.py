"""What the library makes of a name, for deciding which paper a message is about."""

from dataclasses import dataclass

from bot.answers.mentions import best_mention
from bot.answers.question_answering import CLEAR_LEAD
from bot.papers.record import Paper
from bot.search.filters import Filters
from bot.search.name_evidence import is_everyday
from bot.search.name_lookup import claims, identify, is_seldom_used, speaks_of
from bot.search.paper_search import find
from bot.search.query import Query
from bot.tools.actor import Actor
from bot.tools.search import SearchResults, search_results_of
from bot.tools.visibility import snapshot_of


@dataclass(frozen=True)
class BestMatch:
    paper: Paper
    is_confident: bool
    is_clearly_ahead: bool


def identify_paper(actor: Actor, query: Query, called: str = "") -> SearchResults:
    """The paper is the first hit, unless they are not confident. `called` came with a description."""
    snapshot = snapshot_of(actor)
    return search_results_of(snapshot, identify(snapshot, query, called))


def best_match(actor: Actor, words: str, filters: Filters) -> BestMatch | None:
    results = find(snapshot_of(actor), Query("", words, filters), 1)
    if not results.papers:
        return None
    return BestMatch(results.papers[0], results.confident, results.lead >= CLEAR_LEAD)


def is_everyday_phrase(actor: Actor, name: str) -> bool:
    return is_everyday(snapshot_of(actor), name)


def is_rare_name(actor: Actor, name: str) -> bool:
    return is_seldom_used(snapshot_of(actor), name)


def paper_claims(actor: Actor, paper: Paper, name: str) -> bool:
    """Whether it presents the name as its own."""
    return claims(snapshot_of(actor), paper, name)


def abstract_mentions(paper: Paper, name: str) -> bool:
    return speaks_of(paper, name)


def text_mentions(actor: Actor, paper: Paper, name: str) -> bool:
    """In its abstract, or in its full text if that is here already."""
    text, _ = actor.backend.answerer.text_of(snapshot_of(actor), paper)
    return best_mention(paper, text, name) is not None
