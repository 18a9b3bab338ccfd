"""Splits an abstract into sentences that can be quoted word for word."""

import re

_BREAK = re.compile(r"""[.!?…]["'”’)\]]*\s+(?=\S)""")
_NEVER_LAST = re.compile(
    r"(?<![\w.])(?:e\.? ?g|i\.? ?e|vs|v\.s|cf|viz|resp|approx|incl|w\.r\.t|a\.k\.a|s\.t|"
    r"figs?|eqs?|eqn|thm|prof|dr|mr|mrs|ms|st)\.$",
    re.IGNORECASE,
)
# These end a sentence only if a new one plainly starts.
_SELDOM_LAST = re.compile(
    r"(?<![\w.-])(?:al|etc|[Nn]o|[Ss]ec|[Vv]ol|pp|Inc|Jr|[A-Z]|(?:[A-Za-z]\.)+[A-Za-z])\.$"
)
_MIXED_CASE_NAME = re.compile(r"[a-z]+-?[A-Z]")
OPENING_WORD = re.compile(
    r"(?:We|Our|The|This|These|Those|That|It|Its|In|To|For|On|By|As|At|"
    r"An|A(?= [a-z])|With|Here|However|Yet|But|"
    r"Moreover|Furthermore|Finally|Thus|Hence|While|When|Although|Despite|They|Their|There|Such|Using|Based|"
    r"Experiments|Experimental|Extensive|Results|Specifically|Additionally|First|Second|Then|Code)\b"
)


def split_sentences(text: str) -> list[str]:
    """The sentences in order, each a verbatim substring of the text."""
    sentences = []
    start = 0
    for gap in _BREAK.finditer(text):
        if _ends_sentence(text, gap):
            sentences.append(text[start : gap.end()].strip())
            start = gap.end()
    if last := text[start:].strip():
        sentences.append(last)
    return sentences


def sentence_places(text: str) -> list[tuple[int, int]]:
    """Where each sentence starts and ends."""
    places = []
    end = 0
    for sentence in split_sentences(text):
        start = text.index(sentence, end)
        end = start + len(sentence)
        places.append((start, end))
    return places


def _ends_sentence(text: str, gap: re.Match[str]) -> bool:
    following = text[gap.end()]
    if following.isascii() and following.islower() and not _MIXED_CASE_NAME.match(text, gap.end()):
        return False
    window = (max(0, gap.start() - 12), gap.start() + 1)
    if following in ",;:" or _NEVER_LAST.search(text, *window):
        return False
    if gap[0][1].isspace() and _SELDOM_LAST.search(text, *window):
        return bool(OPENING_WORD.match(text, gap.end()))
    return True
