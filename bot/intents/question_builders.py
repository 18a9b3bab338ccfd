"""Builds the intents that ask what papers say: facts, summaries and comparisons."""

import re
from collections.abc import Callable

from bot.answers.metadata_answers import Detail
from bot.answers.sections import part_named
from bot.answers.summaries import Aspect
from bot.intents.conversation import Stage
from bot.intents.intent import (
    IT,
    Abstract,
    Ask,
    Compare,
    Intent,
    LookUp,
    Named,
    PaperRef,
    Pointer,
    Pointing,
    Research,
    Summarize,
)
from bot.intents.message import BETWEEN_NAMES, THE_AUTHORS, Message
from bot.intents.slots import SUBJECT
from bot.papers.terms import terms
from bot.search.name_lookup import is_everyday
from bot.search.query import Query

_COMPARING = {"compare", "compared", "compares", "differ", "different", "difference", "vs", "versus"}


_ASPECTS = {
    Aspect.SIMPLE: ("eli5", "simply", "simple", "plain", "layman", "beginner", "five", "undergrad"),
    Aspect.WORTH: ("worth", "bother", "should", "good"),
    Aspect.ONE_LINE: ("line", "liner", "sentence", "each"),
    Aspect.LIMITS: ("limitations", "limitation", "limits", "weaknesses", "catch", "downsides", "drawbacks"),
    Aspect.RESULTS: ("results", "result", "numbers", "findings", "find", "found", "conclusion", "conclude"),
    Aspect.METHOD: ("method", "approach", "work", "works", "architecture", "algorithm"),
}


def _ask(message: Message) -> Intent:
    """Names after "it" are only mentioned: "does it beat ResNet?". After "they", they may be the subject."""
    tagged = message.tagged
    # "Table 2" is not the second paper of the list.
    pointers = tuple(each for each in message.pointers() if not (each.places and part_named(tagged.text)))
    named, mentioned = message.subjects(), message.named("mention")
    asked = {token.word for token in tagged.outside(*SUBJECT, "ref") if terms(token.text)}
    if mentioned and not named and tagged.says(*_COMPARING) and asked <= _COMPARING:
        return _compare(message)
    if len(named) + len(mentioned) > 1 and not pointers and tagged.says("or") and tagged.says("better"):
        return _compare(message)
    first = next(iter(tagged.spans("ref", "name", "title", "desc")), None)
    points_first = first and first.kind == "ref" and first.text.lower() not in THE_AUTHORS
    leans = points_first or (not named and (pointers or tagged.says("than", "vs", "versus")))
    about = (*message.links(), *named, *mentioned) or (IT,)
    if leans and not message.links() and (message.conversation.focus or message.conversation.absent):
        about = pointers[:1] or (IT,)
    elif not named and not message.links() and mentioned:
        about = (IT, *mentioned)
    links = (token for token in tagged.tokens if token.kind == "link")
    return Ask(" ".join(tagged.without(links).split()), about)


def _summarize(message: Message) -> Intent:
    if message.tagged.spans("topic") and not message.tagged.spans("name", "title", "ref"):
        return Summarize(message.papers()) if message.tagged.says("paper") else Research(message.query)
    aspect = next((aspect for aspect, words in _ASPECTS.items() if message.tagged.says(*words)), Aspect.GIST)
    return Summarize(message.papers(), aspect)


def _authors(message: Message) -> Intent:
    # "First" may also be a part of the pointer: "who wrote the first one?".
    said = {token.word for token in message.tagged.outside(*SUBJECT, "ref")}
    if said & {"first", "lead", "1st"}:
        return LookUp(message.papers(), Detail.FIRST_AUTHOR)
    return LookUp(message.papers(), Detail.LAST_AUTHOR if said & {"last", "senior"} else Detail.AUTHORS)


def _venue(message: Message) -> Intent:
    if message.tagged.says("award", "awards", "prize", "win", "won"):
        return LookUp(message.papers(), Detail.AWARD)
    is_track = message.tagged.says("oral", "spotlight", "poster", "track")
    return LookUp(message.papers(), Detail.TRACK if is_track else Detail.VENUE)


def _compare(message: Message) -> Intent:
    # In "which is better for long documents?", the last words are no third paper.
    named = [ref for ref in message.named(*SUBJECT) if not _is_purpose(message, ref.query.topic)]
    # A method's name may be somebody's surname too.
    listed = [each.text for each in message.tagged.spans("person") if _is_listed(message, each.start)]
    named += [Named(Query(name, name)) for name in listed if " " not in name]
    papers: tuple[PaperRef, ...] = (*message.pointers(), *message.links(), *named)
    if message.conversation.stage is Stage.COMPARISON and len(papers) == 1 and not message.pointers():
        papers = (Pointer(Pointing.ALL), *papers)
    elif len(papers) == 1 and not (isinstance(papers[0], Pointer) and papers[0] != IT):
        papers = (IT, *papers) if papers != (IT,) else (Pointer(Pointing.BOTH),)
    return Compare(papers or (Pointer(Pointing.ALL),), message.tagged.text)


def _is_listed(message: Message, place: int) -> bool:
    before = [token.text for token in message.tagged.tokens if token.end <= place]
    return bool(before) and before[-1] in (*BETWEEN_NAMES, *_COMPARING) and not message.tagged.says("by")


def _is_purpose(message: Message, words: str) -> bool:
    follows_for = re.search(rf"\bfor (?:\w+ ){{0,2}}{re.escape(words)}", message.tagged.text)
    return bool(follows_for) and is_everyday(message.snapshot, words)


QUESTION_BUILDERS: dict[str, Callable[[Message], Intent]] = {
    "ask": _ask,
    "summarize": _summarize,
    "abstract": lambda message: Abstract(message.papers()[0]),
    "authors": _authors,
    "venue": _venue,
    "session": lambda message: LookUp(message.papers(), Detail.SESSION),
    "code": lambda message: LookUp(message.papers(), Detail.CODE),
    "compare": _compare,
    "discuss": lambda message: Summarize(message.papers(), Aspect.DISCUSSION),
}
