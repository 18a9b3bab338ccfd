"""What kind of thing a question about a paper wants: a number, a data set, or what it names."""

import re

_QUESTION_WORD = re.compile(
    r"^(?:is|are|was|were|do|does|did|can|has|have)\b"
    r"|\b(?:wh(?:at|ich|o|y|en|ere|ether)s?|hows?|if|you)\b",
    re.I,
)
_ASKED_FOR = re.compile(
    r"\b(?:what|which|how many|how much) (.*?) ?\b(?:is|are|was|were|do|does|did|has|have|can)\b"
    r"|\b(?:what|which|how many|how much) (\S+(?: \S+)?)$",
    re.I,
)
# Words for a kind of answer, which an abstract gives without naming the kind.
_KINDS_OF_ANSWER = re.compile(
    r"\b(?:fraction|share|percent(?:age)?|factor|kind|sort|type|name|method|technique|approach|new)s?\b", re.I
)
_AMOUNT = re.compile(
    r"\bhow (?:many|much|few|long|large|big|small|fast|often|low|high|accurate)\b|\bnumber of\b"
    r"|\bwhat (?:\S+ ){0,2}"
    r"(?:fraction|share|percent(?:age)?|factor|accuracy|error|speed-?up|score|rate|size)\b",
    re.I,
)
_DATA = re.compile(
    r"\b(?:which|what) (?:\S+ ){0,2}(?:data ?sets?|benchmarks?|corpus|corpora)\b"
    r"|\bwhat\b.* (?:evaluat|test)\w* (?:it )?on$",
    re.I,
)


def is_question(typed: str) -> bool:
    return "?" in typed or bool(_QUESTION_WORD.search(typed))


def without_remarks(typed: str) -> str:
    """The one sentence that asks, if others only give reasons."""
    asking = [sentence for sentence in re.split(r"(?<=[.!?]) +", typed) if sentence.endswith("?")]
    return asking[0] if len(asking) == 1 and len(asking[0].split()) > 2 else typed


def as_question(typed: str) -> str:
    """The reader knows only whole questions, and people type fragments: "speedup?"."""
    typed = typed.rstrip("?!. ")
    is_whole = is_question(typed)
    return f"{typed[:1].upper()}{typed[1:]}?" if is_whole else f"What is the {typed}?"


def asked_for(question: str) -> str:
    """The words that say what is wanted, if any: the "batch size" of "what batch size do they use?"."""
    match = _ASKED_FOR.search(question.rstrip("?!. "))
    return _KINDS_OF_ANSWER.sub("", match[1] or match[2] or "") if match else ""


def wants_number(question: str) -> bool:
    return bool(_AMOUNT.search(question))


def wants_data(question: str) -> bool:
    return bool(_DATA.search(question.rstrip("?!. ")))


def wants_explanation(question: str) -> bool:
    return bool(re.match(r"(?:why|how (?:do|does|did|is|are))\b", question, re.I))


def is_yes_or_no(question: str) -> bool:
    return bool(re.match(r"(?:is|are|was|were|do|does|did|can|could|has|have|will|would)\b", question, re.I))
