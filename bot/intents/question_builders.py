"""Builds the intents that ask what papers say: facts, summaries and comparisons."""

import re
from collections.abc import Callable

from bot.answers.metadata_answers import Detail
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
from bot.intents.question_parser import numbered_part
from bot.intents.slots import SUBJECT
from bot.papers.terms import terms
from bot.search.name_evidence import is_everyday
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
    if _only_compares(message):
        return _compare(message)
    links = [token for token in message.tagged.tokens if token.kind == "link"]
    words = message.tagged.without(links).split()
    return Ask(" ".join(words), _asked_about(message))


def _only_compares(message: Message) -> bool:
    """As "how does it compare to ResNet?" and "is LoRA or QLoRA better?" do."""
    tagged = message.tagged
    subjects = message.subjects()
    mentioned = message.named("mention")
    if mentioned and not subjects and tagged.says(*_COMPARING):
        other_words = {token.word for token in tagged.outside(*SUBJECT, "ref") if terms(token.text)}
        if other_words <= _COMPARING:
            return True
    names_several = len(subjects) + len(mentioned) > 1
    return names_several and not _paper_pointers(message) and tagged.says("or") and tagged.says("better")


def _asked_about(message: Message) -> tuple[PaperRef, ...]:
    """The likeliest subject first."""
    links = message.links()
    subjects = message.subjects()
    mentioned = message.named("mention")
    if links:
        return (*links, *subjects, *mentioned)
    has_context = message.conversation.focus or message.conversation.absent
    if has_context and _points_back(message):
        return _paper_pointers(message)[:1] or (IT,)
    if not subjects:
        return (IT, *mentioned)
    return (*subjects, *mentioned)


def _points_back(message: Message) -> bool:
    """Names after "it" are only mentioned: "does it beat ResNet?". After "they", they may be the subject."""
    spans = message.tagged.spans("ref", "name", "title", "desc")
    if spans and spans[0].kind == "ref" and spans[0].text.lower() not in THE_AUTHORS:
        return True
    if message.subjects():
        return False
    return bool(_paper_pointers(message)) or message.tagged.says("than", "vs", "versus")


def _paper_pointers(message: Message) -> tuple[Pointer, ...]:
    """In a question, "Table 2" is not the second paper of the list."""
    if numbered_part(message.tagged.text):
        return tuple(pointer for pointer in message.pointers() if not pointer.places)
    return message.pointers()


def _summarize(message: Message) -> Intent:
    tagged = message.tagged
    if tagged.spans("topic") and not tagged.spans("name", "title", "ref"):
        if tagged.says("paper"):
            return Summarize(message.papers())
        return Research(message.query)
    for aspect, words in _ASPECTS.items():
        if tagged.says(*words):
            return Summarize(message.papers(), aspect)
    return Summarize(message.papers())


def _authors(message: Message) -> Intent:
    # "First" may also be a part of the pointer: "who wrote the first one?".
    words = {token.word for token in message.tagged.outside(*SUBJECT, "ref")}
    if words & {"first", "lead", "1st"}:
        return LookUp(message.papers(), Detail.FIRST_AUTHOR)
    if words & {"last", "senior"}:
        return LookUp(message.papers(), Detail.LAST_AUTHOR)
    return LookUp(message.papers(), Detail.AUTHORS)


def _venue(message: Message) -> Intent:
    if message.tagged.says("award", "awards", "prize", "win", "won"):
        return LookUp(message.papers(), Detail.AWARD)
    if message.tagged.says("oral", "spotlight", "poster", "track"):
        return LookUp(message.papers(), Detail.TRACK)
    return LookUp(message.papers(), Detail.VENUE)


def _compare(message: Message) -> Intent:
    return Compare(_compared_papers(message), message.tagged.text)


def _compared_papers(message: Message) -> tuple[PaperRef, ...]:
    papers: tuple[PaperRef, ...] = (*message.pointers(), *message.links(), *_compared_names(message))
    if not papers:
        return (Pointer(Pointing.ALL),)
    if len(papers) > 1:
        return papers
    (paper,) = papers
    if paper == IT:
        return (Pointer(Pointing.BOTH),)
    if isinstance(paper, Pointer):
        return papers
    if message.conversation.stage is Stage.COMPARISON:
        return (Pointer(Pointing.ALL), paper)
    return (IT, paper)


def _compared_names(message: Message) -> list[Named]:
    # In "which is better for long documents?", the last words are no third paper.
    names = [ref for ref in message.named(*SUBJECT) if not _is_purpose(message, ref.query.topic)]
    # A method's name may be somebody's surname too.
    for person in message.tagged.spans("person"):
        if " " not in person.text and _is_listed(message, person.start):
            names.append(Named(Query(person.text, person.text)))
    return names


def _is_listed(message: Message, start: int) -> bool:
    before = [token.text for token in message.tagged.tokens if token.end <= start]
    if not before or message.tagged.says("by"):
        return False
    return before[-1] in (*BETWEEN_NAMES, *_COMPARING)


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
