"""Finds the two requests in a message such as "save it and send me similar ones every Friday"."""

from bot.intents import action_builders
from bot.intents.classification import Words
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


def requests_in(words: Words) -> list[tuple[Words, str]] | None:
    """Each with its label, or None if it is one request."""
    candidates, joins = [], _joins(words)[:_MOST_JOINS]
    whole = words.labels()[0][0] if joins else ""
    for start, end in joins:
        first = words.part(0, start, words.stage)
        first_label, first_share = first.labels()[0]
        if first_label not in _FIRST or first_share < _FIRST_SURE:
            continue
        second = words.part(end, len(words.tokens), _STAGE_AFTER.get(first_label, Stage.PAPER))
        second_label, second_share = second.labels()[0]
        is_request = second_label in _SECOND and second_label != first_label and second_share >= _SECOND_SURE
        # Without an "and", what comes before a request is mostly its reason.
        is_reason = not _AND.intersection(words.symbols[start : end + 1]) and whole == second_label
        if (
            is_request
            and not (is_reason and first_share < _REQUEST_NOT_REASON)
            and _stands_alone(second, second_label)
        ):
            candidates.append((first_share * second_share, [(first, first_label), (second, second_label)]))
    return max(candidates, key=lambda candidate: candidate[0])[1] if candidates else None


def _joins(words: Words) -> list[tuple[int, int]]:
    """Runs of joining words, with other words on both sides."""
    joins: list[tuple[int, int]] = []
    for place, symbol in enumerate(words.symbols):
        if symbol in _JOINERS:
            start = joins.pop()[0] if joins and joins[-1][1] == place else place
            joins.append((start, place + 1))
    return [(start, end) for start, end in joins if start and end < len(words.symbols)]


def _stands_alone(words: Words, label: str) -> bool:
    """False for the end of a topic: "detect and remove backdoors", "pruning and summaries"."""
    if words.tagged(label).spans("ref") or label == "cite":
        return True
    known = [symbol for symbol in words.symbols if symbol[0].isalpha() or symbol in ("<day>", "<time>")]
    return len(known) >= 3 and len(known) > sum(symbol in UNKNOWN for symbol in words.symbols)
