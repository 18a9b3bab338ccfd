"""The one step from what someone typed to what they want. It changes nothing, and runs no search."""

import difflib
from dataclasses import replace
from datetime import date

from bot.answers.summaries import Aspect
from bot.errors import PaperbotError
from bot.intents import action_builders, search_builders
from bot.intents.actions import Action, Nominate, Save
from bot.intents.classification import Words
from bot.intents.commands import COMMANDS, Options, paper_command
from bot.intents.compound_requests import requests_in
from bot.intents.conversation import Conversation, Stage
from bot.intents.intent import Ask, ById, Cite, Clarify, Find, Intent, LookUp, Named, Show, Summarize
from bot.intents.label_priors import priors
from bot.intents.message import Message
from bot.intents.query_builder import query_of
from bot.intents.query_parser import EXACT_FILTER, check_length, parse_query
from bot.intents.tokens import looks_like_name
from bot.papers.normalization import normalize_key
from bot.papers.terms import terms
from bot.search.query import Query
from bot.search.snapshot import IndexSnapshot

_OnPapers = Save | Nominate | Cite | Summarize | LookUp | Show

_BUILDERS = search_builders.BUILDERS | action_builders.BUILDERS
# Below this an action is offered, not taken.
_SURE_ACTION = 0.5
# Two readings are close if the second has this share of the first's probability.
_CLOSE = 0.9
# A longer text is something pasted, and so a description of a paper.
_MOST_WORDS = 70
_SHORTEST_QUOTATION = 5
_QUOTED_PAPERS = 5
# In terms: "key numbers", "how does it work".
_BRIEF = 2


def understand(text: str, conversation: Conversation, snapshot: IndexSnapshot, today: date) -> list[Intent]:
    """One intent, or two in the order in which they are to be carried out. Raises PaperbotError."""
    check_length(text)
    text = " ".join(text.split())
    if exact := paper_command(text) or _exact_search(text, snapshot):
        return [exact]
    words = Words.of(text, conversation.stage, snapshot)

    def build(part: Words, label: str) -> Intent:
        return _BUILDERS[label](Message(part.tagged(label), conversation, snapshot, today))

    if requests := requests_in(words):
        intents = [build(part, label) for part, label in requests]
        # "Save and cite Orchid" names its paper once.
        one, other = intents
        if len(requests[0][0].tokens) == 1 and isinstance(one, _OnPapers) and isinstance(other, _OnPapers):
            intents = [replace(one, papers=other.papers), other]
    else:
        first, second, *_ = words.labels(priors(words, conversation, snapshot))
        intents = [build(words, first[0])]
        if _is_doubtful(first, second) or (isinstance(intents[0], Action) and first[1] < _SURE_ACTION):
            other = build(words, second[0])
            intents = [Clarify((intents[0], other))] if type(other) is not type(intents[0]) else intents
    if any(isinstance(each, Action | Clarify) for each in intents) and _quotes_a_paper(text, snapshot):
        return [Find(parse_query(text, snapshot.catalogue))]
    return intents


def understand_command(
    command: str,
    text: str,
    options: Options,
    conversation: Conversation,
    snapshot: IndexSnapshot,
    today: date,
) -> list[Intent]:
    if command == "paper":
        return understand(text, conversation, snapshot, today)
    if command not in COMMANDS:
        likely = difflib.get_close_matches(command, ["paper", *COMMANDS], 1)
        raise PaperbotError(f"There is no /{command}. Try /{likely[0] if likely else 'paper help'}.")
    return [COMMANDS[command](" ".join(text.split()), options, snapshot.catalogue)]


def question_about(text: str, paper_id: str, snapshot: IndexSnapshot, today: date) -> Intent:
    """For a text that is known to ask about this paper."""
    intent, paper = understand(text, Conversation().about(paper_id), snapshot, today)[0], (ById(paper_id),)
    # A question that names a thing, or a kind of fact, wants that and no summary.
    is_specific = (
        isinstance(intent, Summarize) and intent.aspect is not Aspect.LIMITS and len(terms(text)) > _BRIEF
    )
    is_of_paper = isinstance(intent, Summarize | LookUp) and not any(
        isinstance(r, Named) for r in intent.papers
    )
    if isinstance(intent, Summarize | LookUp) and is_of_paper and not is_specific:
        return replace(intent, papers=paper)
    return Ask(text, paper)


def search_query(text: str, snapshot: IndexSnapshot) -> Query:
    """For a text that is known to be a search."""
    whole = parse_query(text, snapshot.catalogue)
    if not whole.text or _exact_search(whole.text, snapshot):
        return whole
    words = Words.of(whole.text, Stage.NONE, snapshot)
    labels = [label for label, _ in words.labels() if label in ("find", "paper", "question")]
    query = query_of(words.tagged(labels[0] if labels else "find"), snapshot.catalogue)
    return query if query.topic or query.filters or query.order else whole


def name_query(text: str, snapshot: IndexSnapshot) -> Query:
    """For a text that is known to name a paper."""
    return parse_query(text, snapshot.catalogue)


def _exact_search(text: str, snapshot: IndexSnapshot) -> Intent | None:
    """Links, filters, a title or a name in its own capitals mean that, whatever the words might say."""
    catalogue, query = snapshot.catalogue, parse_query(text, snapshot.catalogue)
    if len(text.split()) > _MOST_WORDS or len(catalogue.names.by_title(text)):
        return Find(query)
    if query.filters and not EXACT_FILTER.sub("", text).strip():
        return Find(query)
    if query.references and not terms(query.topic) and len(text.split()) == len(query.references):
        return Show(tuple(Named(replace(query, references=(link,))) for link in query.references))
    heads = catalogue.names.by_title_part(text) if text and looks_like_name(text) else ()
    return Find(query) if any(text in catalogue.labels[row] for row in heads) else None


def _is_doubtful(first: tuple[str, float], second: tuple[str, float]) -> bool:
    """Between two ways to look for papers it picks one: either reply is one to go on from."""
    (label, share), (other, other_share) = first, second
    is_close = other_share > _CLOSE * share
    return is_close and not {label, other} <= {*search_builders.BUILDERS, "recommend"}


def _quotes_a_paper(text: str, snapshot: IndexSnapshot) -> bool:
    if len(text.split()) < _SHORTEST_QUOTATION or not terms(text):
        return False
    rows = snapshot.catalogue.keywords.rows_with_all(terms(text))[:_QUOTED_PAPERS]
    return any(normalize_key(text) in normalize_key(paper.passage) for paper in snapshot.papers(rows))
