"""Lines typed words up with a title's, allowing for typos, spacing and abbreviations."""

import re
import unicodedata
from dataclasses import dataclass

from rapidfuzz.distance import OSA

from bot.papers.normalization import words
from bot.papers.terms import stem, terms
from bot.search.glossary import senses_of
from bot.search.index.keywords import Keywords

_TITLE_BREAK = re.compile(r"[:?!.]\s|\s[-–—]+\s")
# People drop and swap these. Other function words tell titles apart: "is all you need", "is not".
_LINKING = "a an the of for in on with via by to and from through using towards toward s"
_LINKING_WORDS = frozenset(_LINKING.split())
_SIGN = re.compile("[+α-ω]")
_VERSION_MARK = re.compile(r"\bv(?=\d)", re.I)
_MOST_JOINED = 4
_SHORTEST_MISTYPED = 3
_LONG_WORD = 8
# Among this many words, a typo may also have made a real word.
_ENOUGH_CONTEXT = 4
_RARE_USES = 2


@dataclass(frozen=True)
class Alignment:
    title_words: list[str]
    # For each typed word that the title has, its places there, in the order of typing.
    places: list[int]
    # The typed words that the title lacks.
    missing: list[str]

    @property
    def coverage(self) -> float:
        return len(self.places) / len(self.title_words)

    @property
    def is_in_order(self) -> bool:
        return self.places == sorted(self.places)

    @property
    def is_opening(self) -> bool:
        return self.places == list(range(len(self.places)))

    @property
    def is_whole(self) -> bool:
        return self.is_opening and self.coverage == 1 and not self.missing

    @property
    def is_contiguous(self) -> bool:
        return self.places == list(range(min(self.places), max(self.places) + 1))

    @property
    def phrase(self) -> str:
        """The typed words, as the title spells them."""
        return " ".join(self.title_words[place] for place in self.places)


def title_words(text: str) -> list[str]:
    spelt_out = _SIGN.sub(_name_of_sign, _VERSION_MARK.sub("", text))
    return [word for word in words(spelt_out) if word not in _LINKING_WORDS]


def _name_of_sign(match: re.Match[str]) -> str:
    if match[0] == "+":
        return " plus "
    # "GREEK SMALL LETTER ALPHA"
    return f" {unicodedata.name(match[0]).split()[-1]} "


def title_and_parts(title: str) -> list[str]:
    """A title is also cited by what stands before or after its colon."""
    parts = [part for part in _TITLE_BREAK.split(title) if title_words(part)]
    return list(dict.fromkeys([title, *parts]))


def align(typed: list[str], title: str, keywords: Keywords) -> Alignment:
    written = title_words(title)
    places: list[int] = []
    missing = []
    position = 0
    while position < len(typed):
        match = _next_match(typed, position, written, places, keywords)
        if match is None:
            missing.append(typed[position])
            position += 1
            continue
        typed_count, matched_places = match
        position += typed_count
        places.extend(matched_places)
    return Alignment(written, places, missing)


def _next_match(
    typed: list[str], position: int, written: list[str], taken: list[int], keywords: Keywords
) -> tuple[int, range] | None:
    """How many typed words from this position stand for which of the title's. Later places come first."""
    start = taken[-1] + 1 if taken else 0
    free = [place for place in (*range(start, len(written)), *range(start)) if place not in taken]
    word = typed[position]
    for place in free:
        if _is_same_word(word, written[place], len(typed), keywords):
            return 1, range(place, place + 1)
        for count in range(2, _MOST_JOINED + 1):
            span = range(place, place + count)
            if set(span) <= set(free) and _stands_for(word, written[place : place + count]):
                return 1, span
            typed_words = typed[position : position + count]
            if len(typed_words) == count and _stands_for(written[place], typed_words):
                return count, range(place, place + 1)
    return None


def _stands_for(word: str, phrase: list[str]) -> bool:
    """The phrase in one word, or its abbreviation."""
    if word[0] != phrase[0][0]:
        return False
    singular = word.removesuffix("s")
    initials = "".join(part[0] for part in phrase)
    if word == "".join(phrase) or initials in (word, singular):
        return True
    return terms(" ".join(phrase)) in [terms(sense) for sense in senses_of(singular)]


def _is_same_word(typed: str, written: str, typed_count: int, keywords: Keywords) -> bool:
    if typed.removesuffix("s") == written.removesuffix("s"):
        return True
    if typed_count > _ENOUGH_CONTEXT and stem(typed) == stem(written):
        return True
    is_clipped = len(typed) >= _SHORTEST_MISTYPED and written.startswith(typed) and written.isalpha()
    if is_clipped and typed_count > 2 and keywords.count(stem(typed)) <= _RARE_USES:
        return True
    return _is_typo(typed, written, keywords, typed_count >= _ENOUGH_CONTEXT)


def _is_typo(typed: str, written: str, keywords: Keywords, has_context: bool) -> bool:
    if len(typed) < _SHORTEST_MISTYPED or not (typed + written).isalpha():
        return False
    distance = OSA.distance(typed, written, score_cutoff=2)
    if distance > 2:
        return False
    if keywords.count(stem(typed)) > _RARE_USES:
        return (has_context or len(typed) >= _LONG_WORD) and distance == 1 and typed[0] == written[0]
    if len(written) >= _LONG_WORD:
        return distance == 1 or typed[0] == written[0]
    return distance == 1
