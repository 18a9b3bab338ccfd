"""Reads the words of a question about a paper, once, into a `Question`."""

import re

from bot.papers.terms import terms
from bot.search.question import Cue, NamedSection, NumberedPart, Part, PartKind, Question, WholeAppendix

_END_MARKS = "?!. "
_SENTENCE_BREAK = re.compile(r"(?<=[.!?]) +")
# A shorter sentence, such as "any idea?", leans on the others.
_FEWEST_ASKING_WORDS = 3

_AUXILIARY = "is|are|was|were|do|does|did|can|could|has|have|will|would"
_YES_OR_NO = re.compile(rf"(?:{_AUXILIARY})\b", re.I)
_QUESTION_WORD = re.compile(r"\b(?:wh(?:at|ich|o|y|en|ere|ether)s?|hows?|if|you)\b", re.I)
_WANTS_EXPLANATION = re.compile(r"(?:why|how (?:do|does|did|is|are|was|were))\b", re.I)
_WANTS_LIST = re.compile(r"\b(?:which|what) (?:\w+ ){0,2}\w+s\b", re.I)
_QUANTITY = r"\b(?:fraction|share|percent(?:age)?|factor|accuracy|error|speed-?up|score|rate|size)\b"
_WANTS_NUMBER = re.compile(
    r"\bhow (?:many|much|few|long|large|big|small|fast|often|low|high|accurate|well)\b|\bnumber of\b"
    rf"|\bwhat(?:'s)? (?:\S+ ){{0,3}}(?:\w+-)?{_QUANTITY}",
    re.I,
)
_WANTS_DATA_SET = re.compile(
    r"\b(?:which|what) (?:\S+ ){0,2}(?:data ?sets?|benchmarks?|corpus|corpora)\b"
    r"|\bwhat\b.* (?:evaluat|test)\w* (?:it )?on\W*$",
    re.I,
)

_WHAT = r"\b(?:what|which|how many|how much)"
_FOCUS_BEFORE_VERB = re.compile(rf"{_WHAT} (.*?) ?\b(?:{_AUXILIARY})\b", re.I)
_FOCUS_AT_END = re.compile(rf"{_WHAT} (\S+(?: \S+)?)$", re.I)
# A paper gives such a thing without naming its kind.
_KIND_OF_ANSWER = re.compile(
    r"\b(?:fraction|share|percent(?:age)?|factor|kind|sort|type|name|method|technique|approach|new)s?\b", re.I
)
# These say nothing of what is asked.
_FILLER_TERMS = frozenset(
    terms("use used author work actually exactly really kind type get many like thing go")
)

_NUMBERED_PART = re.compile(
    r"\b(?P<kind>table|tab|figure|fig|section|sec|appendix)\.? ?(?P<number>[A-Z]?\.?\d+(?:\.\d+)*|[A-Z])\b",
    re.I,
)
_PART_KINDS = {
    "table": PartKind.TABLE,
    "tab": PartKind.TABLE,
    "figure": PartKind.FIGURE,
    "fig": PartKind.FIGURE,
    "section": PartKind.SECTION,
    "sec": PartKind.SECTION,
    "appendix": PartKind.APPENDIX,
}
_SHOW_SECTION = re.compile(
    r"\b(?:show|read|quote)(?: me| us)? (?:the|its|their) ([\w -]+?)(?: section)?(?: (?:of|in|from) .*)?\W*$",
    re.I,
)
_THE_SECTION = re.compile(r"\bthe ([\w -]+?) section\b", re.I)
_IN_THE_APPENDIX = re.compile(r"\bin the appendix\W*$", re.I)

# Each pattern is looked for at the start of a word.
_CUE_WORDS = {
    Cue.OPTIMIZER: r"optimi[sz]er",
    Cue.LEARNING_RATE: r"learning.rate|lr\b|warm.?up",
    Cue.BATCH_SIZE: r"batch.?size|batches",
    Cue.EPOCHS: r"epochs|(?:many|of) (?:training )?(?:steps|iterations)",
    Cue.HARDWARE: r"hardware|[gtc]pus?\b|compute\b|what machine",
    Cue.DURATION: (
        r"how long (?:\w+ ){0,5}(?:take|train|run)"
        r"|(?:training|running|run|wall.clock) ?time|many (?:hours|days)"
    ),
    Cue.HYPERPARAMETERS: r"hyper.?param|settings|dropout|seeds?\b|temperature",
    Cue.DATA: (
        r"data ?sets?|corp(?:us|ora)|benchmarks?|(?:what|which|training|test) data"
        r"|(?:train|test|evaluat)\w* (?:\w+ )?on\W*$"
    ),
    Cue.SIZE: r"how (?:big|large|many|much data)|size of|(?:data ?set|corpus) size",
    Cue.BASELINES: (
        r"baselines?|compar\w+ (?:\w+ ){0,3}(?:against|with|to)\b|compared"
        r"|state.of.the.art (?:\w+ ){0,2}(?:do|are|is|were)"
        r"|(?:other|previous|existing) (?:models|methods|approaches|systems)"
    ),
    Cue.METRICS: r"metrics?|measured?|how (?:\w+ ){1,5}evaluat|evaluation (?:criteria|method)",
    Cue.RESULTS: (
        r"results?\b|how (?:well|good|accurate)|how much (?:better|faster|higher|improve)"
        r"|by how much|outperform|improve|performance|perform\w* (?:best|better|worse)"
        r"|best\b|accuracy|score|beat|gain"
    ),
    Cue.LIMITATIONS: (
        r"limitation|weakness|drawback|downside|shortcoming|caveat|catch\b|fail"
        r"|go(?:es)? wrong|struggle|admit"
    ),
    Cue.FUTURE_WORK: r"future|next steps|plan to|open (?:questions|problems)",
    Cue.LOSS: r"loss|objective",
    Cue.MODEL: (
        r"architecture|backbone|base model"
        r"|(?:what|which) (?:\w+ ){0,2}(?:models?|llms?|encoders?|classifiers?)\b"
    ),
    Cue.PARAMETERS: r"(?:many|of) (?:\w+ )?param|model size|how (?:big|large) is the (?:model|network)",
    Cue.ANNOTATION: r"annotat|label(?:l?ed|l?ers)|crowd|raters|human (?:eval|stud|judg)|agreement",
    Cue.LANGUAGES: r"(?:what|which|many|other) (?:\w+ )?languages?\b(?! model)|english",
    Cue.ABLATION: r"ablat|matters? most",
    Cue.FUNDING: r"fund|paid for|grant|sponsor",
}


def parse_question(text: str) -> Question:
    sentence = _asking_sentence(text)
    # The other sentences may name the place or the subject: "Look at Table 2. What does it show?".
    part = _part(text)
    cues = _cues(text)
    question_terms = terms(sentence)
    if isinstance(part, NumberedPart):
        # The 2 of "Table 2" is not to be looked for in its rows.
        question_terms = terms(_NUMBERED_PART.sub("", text))
    return Question(
        text=text,
        sentence=sentence,
        reader_text=_as_whole_question(sentence),
        terms=tuple(question_terms),
        keywords=_without_fillers(question_terms),
        name_terms=tuple(terms(_names(sentence))),
        focus_terms=_without_fillers(terms(_focus(sentence))),
        cues=cues,
        part=part,
        wants_number=_wants_number(sentence),
        wants_data_set=bool(_WANTS_DATA_SET.search(sentence)),
        wants_list=bool(_WANTS_LIST.search(sentence)),
        wants_explanation=bool(_WANTS_EXPLANATION.match(sentence)),
        is_yes_or_no=bool(_YES_OR_NO.match(sentence)),
    )


def is_question(text: str) -> bool:
    return "?" in text or bool(_YES_OR_NO.match(text) or _QUESTION_WORD.search(text))


def numbered_part(text: str) -> NumberedPart | None:
    match = _NUMBERED_PART.search(text)
    if not match:
        return None
    kind = _PART_KINDS[match["kind"].lower()]
    number = match["number"]
    # Neither "tables" nor "is the table a summary?" has a number.
    if number.isalpha() and number.islower() and kind is not PartKind.APPENDIX:
        return None
    return NumberedPart(kind, number.upper())


def _asking_sentence(text: str) -> str:
    """The one sentence that asks, if the others only give reasons."""
    asking = [sentence for sentence in _SENTENCE_BREAK.split(text) if sentence.endswith("?")]
    if len(asking) == 1 and len(asking[0].split()) >= _FEWEST_ASKING_WORDS:
        return asking[0]
    return text


def _as_whole_question(sentence: str) -> str:
    words = sentence.rstrip(_END_MARKS)
    if not is_question(words):
        return f"What is the {words}?"
    return f"{words[0].upper()}{words[1:]}?"


def _wants_number(sentence: str) -> bool:
    if _WANTS_NUMBER.search(sentence):
        return True
    is_fragment = not is_question(sentence.rstrip(_END_MARKS))
    return is_fragment and bool(re.search(_QUANTITY, sentence, re.I))


def _part(text: str) -> Part | None:
    numbered = numbered_part(text)
    if numbered:
        return numbered
    named = _SHOW_SECTION.search(text) or _THE_SECTION.search(text)
    if named:
        return NamedSection(frozenset(terms(named[1])))
    if _IN_THE_APPENDIX.search(text):
        return WholeAppendix()
    return None


def _cues(text: str) -> tuple[Cue, ...]:
    cues = []
    for cue, words in _CUE_WORDS.items():
        if re.search(rf"\b(?:{words})", text, re.I):
            cues.append(cue)
    return tuple(cues)


def _names(sentence: str) -> str:
    """The words with a capital or a digit. The first word has its capital anyway."""
    _, _, rest = sentence.partition(" ")
    names = []
    for word in rest.split():
        if word != word.lower() or re.search(r"\d", word):
            names.append(word)
    return " ".join(names)


def _focus(sentence: str) -> str:
    words = sentence.rstrip(_END_MARKS)
    match = _FOCUS_BEFORE_VERB.search(words) or _FOCUS_AT_END.search(words)
    if not match:
        return ""
    return _KIND_OF_ANSWER.sub("", match[1])


def _without_fillers(question_terms: list[str]) -> tuple[str, ...]:
    return tuple(term for term in question_terms if term not in _FILLER_TERMS)
