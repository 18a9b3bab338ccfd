"""Finds the two requests in a message such as "save it and send me similar ones every Friday"."""

from dataclasses import dataclass

from bot.intents import action_builders
from bot.intents.classification import Utterance
from bot.intents.conversation import Stage
from bot.intents.features import UNKNOWN

_AND = {"and", "then", "also", "plus", "&", "+"}
_JOINERS = {*_AND, ",", ".", ";", "?", "!"}
_MOST_JOINS = 4
_FIRST_SURE = 0.6
_REQUEST_NOT_REASON = 0.95
_SECOND_SURE = 0.7
# What can be asked for second. A search or a remark there is a part of the first request.
_SECOND = {
    *action_builders.BUILDERS.keys() - {"yes", "like", "dislike", "undo", "change"},
    *("cite", "summarize", "abstract", "similar", "authors", "venue", "session", "code", "compare", "share"),
}
_FIRST = {*_SECOND, "find", "paper", "exists", "ask", "refine", "change", "like", "dislike"}
_STAGE_AFTER = {
    "find": Stage.LIST,
    "refine": Stage.LIST,
    "similar": Stage.LIST,
    "recommend": Stage.PICK,
    "subscribe": Stage.SUBSCRIPTION,
    "saved": Stage.SAVED,
    "queue": Stage.QUEUE,
}


@dataclass(frozen=True)
class LabelledPart:
    utterance: Utterance
    label: str


@dataclass(frozen=True)
class TwoRequests:
    first: LabelledPart
    second: LabelledPart
    probability: float


def two_requests_in(utterance: Utterance) -> TwoRequests | None:
    """None if it is one request."""
    best = None
    for start, end in _joins(utterance)[:_MOST_JOINS]:
        candidate = _split_at(utterance, start, end)
        if candidate and (best is None or candidate.probability > best.probability):
            best = candidate
    return best


def _split_at(utterance: Utterance, start: int, end: int) -> TwoRequests | None:
    first_part = utterance.part(0, start, utterance.stage)
    first = first_part.likeliest()
    if first.label not in _FIRST or first.probability < _FIRST_SURE:
        return None

    second_part = utterance.part(end, len(utterance.tokens), _STAGE_AFTER.get(first.label, Stage.PAPER))
    second = second_part.likeliest()
    if second.label not in _SECOND or second.label == first.label or second.probability < _SECOND_SURE:
        return None

    # Without an "and", what comes before a request is mostly its reason.
    has_and = not _AND.isdisjoint(utterance.symbols[start : end + 1])
    may_be_reason = not has_and and utterance.likeliest().label == second.label
    if may_be_reason and first.probability < _REQUEST_NOT_REASON:
        return None
    if not _stands_alone(second_part, second.label):
        return None
    return TwoRequests(
        LabelledPart(first_part, first.label),
        LabelledPart(second_part, second.label),
        first.probability * second.probability,
    )


def _joins(utterance: Utterance) -> list[tuple[int, int]]:
    """The start and end of each run of joining words that has other words on both sides."""
    joins = []
    run_start = 0
    for index, symbol in enumerate(utterance.symbols):
        if symbol in _JOINERS:
            continue
        if 0 < run_start < index:
            joins.append((run_start, index))
        run_start = index + 1
    return joins


def _stands_alone(utterance: Utterance, label: str) -> bool:
    """False for the end of a topic: "detect and remove backdoors", "pruning and summaries"."""
    if utterance.tagged(label).spans("ref") or label == "cite":
        return True
    known_words = 0
    unknown_words = 0
    for symbol in utterance.symbols:
        if symbol[0].isalpha() or symbol in ("<day>", "<time>"):
            known_words += 1
        elif symbol in UNKNOWN:
            unknown_words += 1
    return known_words >= 3 and known_words > unknown_words
