"""The one step from what someone typed to what they want. It changes nothing, and runs no search."""

import difflib
from collections.abc import Callable
from dataclasses import replace
from datetime import date

from bot.answers.summaries import Aspect
from bot.errors import PaperbotError
from bot.intents import action_builders, search_builders
from bot.intents.actions import Action, Nominate, Save
from bot.intents.citation_parser import parse_citation
from bot.intents.classification import Prediction, Utterance
from bot.intents.commands import COMMANDS, Options, paper_command
from bot.intents.compound_requests import TwoRequests, two_requests_in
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
# Makes the intent that an utterance has under a label.
_Build = Callable[[Utterance, str], Intent]

_BUILDERS = search_builders.BUILDERS | action_builders.BUILDERS
# Below this an action is offered, not taken.
_SURE_ACTION = 0.5
# Two labels are close if the second has this share of the first's probability.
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
    exact = paper_command(text) or _exact_search(text, snapshot)
    if exact:
        return [exact]
    utterance = Utterance.of(text, conversation.stage, snapshot)

    def build(part: Utterance, label: str) -> Intent:
        return _BUILDERS[label](Message(part.tagged(label), conversation, snapshot, today))

    requests = two_requests_in(utterance)
    if requests:
        intents = _two_intents(requests, build)
    else:
        predictions = utterance.predictions(priors(utterance, conversation, snapshot))
        intents = [_one_intent(utterance, predictions, build)]
    if any(isinstance(intent, Action | Clarify) for intent in intents) and _quotes_a_paper(text, snapshot):
        return [Find(parse_query(text, snapshot.catalogue))]
    return intents


def _two_intents(requests: TwoRequests, build: _Build) -> list[Intent]:
    first = build(requests.first.utterance, requests.first.label)
    second = build(requests.second.utterance, requests.second.label)
    # "Save and cite Orchid" names its paper once.
    is_bare_verb = len(requests.first.utterance.tokens) == 1
    if is_bare_verb and isinstance(first, _OnPapers) and isinstance(second, _OnPapers):
        first = replace(first, papers=second.papers)
    return [first, second]


def _one_intent(utterance: Utterance, predictions: list[Prediction], build: _Build) -> Intent:
    best, runner_up, *_ = predictions
    intent = build(utterance, best.label)
    is_unsure_action = isinstance(intent, Action) and best.probability < _SURE_ACTION
    if not is_unsure_action and not _is_doubtful(best, runner_up):
        return intent
    alternative = build(utterance, runner_up.label)
    if type(alternative) is type(intent):
        return intent
    return Clarify((intent, alternative))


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
        suggestion = likely[0] if likely else "paper help"
        raise PaperbotError(f"There is no /{command}. Try /{suggestion}.")
    return [COMMANDS[command](" ".join(text.split()), options, snapshot.catalogue)]


def question_about(text: str, paper_id: str, snapshot: IndexSnapshot, today: date) -> Intent:
    """For a text that is known to ask about this paper."""
    paper = (ById(paper_id),)
    intent = understand(text, Conversation().about(paper_id), snapshot, today)[0]
    if not isinstance(intent, Summarize | LookUp):
        return Ask(text, paper)
    if any(isinstance(reference, Named) for reference in intent.papers):
        return Ask(text, paper)
    # A question that names a thing, or a kind of fact, wants that and no summary.
    if isinstance(intent, Summarize) and intent.aspect is not Aspect.LIMITS and len(terms(text)) > _BRIEF:
        return Ask(text, paper)
    return replace(intent, papers=paper)


def search_query(text: str, snapshot: IndexSnapshot) -> Query:
    """For a text that is known to be a search."""
    whole = parse_query(text, snapshot.catalogue)
    if not whole.text or _exact_search(whole.text, snapshot):
        return whole
    utterance = Utterance.of(whole.text, Stage.NONE, snapshot)
    query = query_of(utterance.tagged(_search_label(utterance)), snapshot.catalogue)
    if query.topic or query.filters or query.order:
        return query
    return whole


def _search_label(utterance: Utterance) -> str:
    for prediction in utterance.predictions():
        if prediction.label in ("find", "paper", "question"):
            return prediction.label
    return "find"


def name_query(text: str, snapshot: IndexSnapshot) -> Query:
    """For a text that is known to name a paper."""
    return parse_citation(text, snapshot.catalogue)


def _exact_search(text: str, snapshot: IndexSnapshot) -> Intent | None:
    """Links, filters, a title or a name in its own capitals mean that, whatever the words might say."""
    catalogue = snapshot.catalogue
    query = parse_query(text, catalogue)
    if len(text.split()) > _MOST_WORDS or len(catalogue.names.by_title(text)):
        return Find(query)
    if query.filters and not EXACT_FILTER.sub("", text).strip():
        return Find(query)
    if query.references and not terms(query.topic) and len(text.split()) == len(query.references):
        return Show(tuple(Named(replace(query, references=(link,))) for link in query.references))
    if text and looks_like_name(text):
        for row in catalogue.names.by_title_part(text):
            if text in catalogue.labels[row]:
                return Find(query)
    return None


def _is_doubtful(best: Prediction, runner_up: Prediction) -> bool:
    """Between two ways to look for papers it picks one: either reply is one to go on from."""
    is_close = runner_up.probability > _CLOSE * best.probability
    are_both_searches = {best.label, runner_up.label} <= {*search_builders.BUILDERS, "recommend"}
    return is_close and not are_both_searches


def _quotes_a_paper(text: str, snapshot: IndexSnapshot) -> bool:
    if len(text.split()) < _SHORTEST_QUOTATION or not terms(text):
        return False
    rows = snapshot.catalogue.keywords.rows_with_all(terms(text))[:_QUOTED_PAPERS]
    return any(normalize_key(text) in normalize_key(paper.passage) for paper in snapshot.papers(rows))
