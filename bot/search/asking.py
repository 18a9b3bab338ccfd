"""Tells how people ask for papers ("could you point me to work on") from what they ask about."""

import re
from enum import Enum

_COURTESY = r"(?:(?:please|hey|hi|ok|so)\b[\s,]*)*"
_YOU = r"(?:can|could|would) you (?:please )?"
_WORKS = (
    r"(?:(?:research|academic|scholarly|scientific) )?"
    r"(?:papers?|works?|research|stud(?:y|ies)|literature|articles?|publications?)"
)
_SOME = r"(?:(?:all|any|some|the|an?|that|few) )*"
_GOOD = r"(?:(?:best|good|top|interesting|latest|newest|new|recent|relevant|existing|prior|published) )?"
_ADVISE = r"(?:recommend|suggest|share|provide|name|cite)(?: me| us)?(?: with)? "
_READ = r"(?:find|read(?: up)?|learn(?: more)?|see)"

# What follows any of these is what the person wants.
_REQUEST = "|".join(
    (
        rf"(?:{_YOU})?(?:find|show|list|give|get)(?: me| us) ",
        rf"(?:{_YOU})?(?:point|direct|refer|guide) (?:me|us) (?:to|towards?|at) ",
        rf"(?:{_YOU})?search for ",
        rf"{_YOU}(?:help me )?(?:find |{_ADVISE})",
        # Alone, such a verb may be the topic's own: "recommend films from few ratings".
        rf"(?:find |{_ADVISE})(?={_SOME}{_GOOD}{_WORKS} )",
        r"(?:i['’]m |i am )?looking for ",
        r"(?:i['’]m|i am) (?:searching for|interested in|after) ",
        rf"(?:i need|i want|i['’]d like|i would like) (?:to {_READ} |(?!to ))",
        rf"where (?:can|could|do|should|might) (?:i|we) {_READ} ",
        r"(?:do you know(?: of)?|are you aware of) (?=(?:any|some|an?) )",
        r"(?:(?:is|are) there|(?:has|have) there been) ",
        r"has (?:any|some)(?:one|body) ",
        # "What work does a decoder do?" asks for no paper.
        r"(?:(?:which|what) |(?:has|have) (?=any ))"
        rf"(?={_SOME}{_GOOD}{_WORKS} (?!(?:\S+ ){{0,2}}(?:do|does|did)\b|is |was ))",
    )
)
_TREATS = (
    r"(?:(?:explor|investigat|examin|analy[sz])(?:es?|ed|ing)|(?:discuss|address)(?:es|ed|ing)?"
    r"|stud(?:y|ies|ied|ying)|focus(?:es|ed|ing)? on|look(?:s|ed|ing)? (?:at|into)|deal(?:s|t|ing)? with) "
)
_ABOUT = r"(?:on|about|where|in which|into|regarding|concerning|related to) "
_AFTER_REQUEST = (
    rf"{_SOME}(?:{_GOOD}(?P<works>{_WORKS}|anything|something) )?"
    rf"(?:{_ABOUT}|(?:that |which )?(?:has |have )?(?:{_TREATS})?)"
)
_WITHOUT_REQUEST = (
    rf"(?:{_YOU})?(?:(?:all|any|some|the|a|that) )*"
    rf"(?:{_GOOD}(?:papers?|work|research|anything|something|one) (?:on|about|where) |(?:on|about) (?=\w))?"
)
_OPENING = re.compile(rf"{_COURTESY}(?:(?:{_REQUEST}){_AFTER_REQUEST}|{_WITHOUT_REQUEST})", re.I)
_LATEST = r"latest|newest|new|(?:most )?recent"
_BEST = (
    r"best|top(?:[- ](?:\d+|three|five|ten))?|good|great|outstanding|notable|must[- ]read"
    r"|(?:most )?(?:important|interesting)"
)
_IN_ORDER = re.compile(
    rf"{_COURTESY}(?:(?:what|which)(?:['’]s| is| are| was| were) )?{_SOME}"
    rf"(?:(?:{_LATEST})|(?P<best>{_BEST})) (?:papers?|work|research)(?: to read)?(?:\W*| (?P<by>by .+))"
    r"|what(?:['’]s| is) new\W*",
    re.I,
)
_ONLY_REQUEST = re.compile(rf"{_COURTESY}(?:{_REQUEST}|{_ADVISE})", re.I)
_LEADS_TO_CLAUSE = re.compile(r"\b(?:where|that|which|(?:any|some)(?:one|body)) $", re.I)


class Order(Enum):
    NEWEST = "newest first"
    BEST = "awards and orals first"


def without_opening(text: str) -> str:
    opening = _OPENING.match(text)
    return text[opening.end() :] if opening else text


def asks_for_works(text: str) -> bool:
    """True of "could you suggest papers on floods?", but not of "could you give me its batch size?"."""
    opening = _OPENING.match(text)
    return bool(opening and opening["works"])


def order_asked(text: str) -> tuple[Order, str] | None:
    """For "the latest papers" or "best work by Li Sun", which have no topic: the order, and whose papers."""
    request = _ONLY_REQUEST.match(text)
    asked = _IN_ORDER.fullmatch(text) or (request and _IN_ORDER.fullmatch(text, request.end()))
    return (Order.BEST if asked["best"] else Order.NEWEST, asked["by"] or "") if asked else None


def describes_work(text: str) -> bool:
    """What follows the opening tells what a paper says or does, and so is not its title."""
    opening = _OPENING.match(text)
    return bool(opening and _LEADS_TO_CLAUSE.search(opening[0]))
