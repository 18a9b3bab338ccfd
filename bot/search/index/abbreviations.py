"""What abbreviations stand for, as the library's own abstracts define them: "long form (LF)"."""

import re
from collections import Counter, defaultdict

from bot.papers.normalization import words
from bot.papers.terms import STOP_WORDS, terms

_DEFINITION = re.compile(r" \(([A-Za-z][A-Za-z-]{0,8}[A-Z])s?[);,]")
_MOST_SENSES = 6
_CHARACTERS_BEFORE = 120


class AbbreviationsBuilder:
    def __init__(self) -> None:
        self._uses: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
        self._wording: dict[tuple[str, ...], str] = {}

    def add(self, text: str) -> None:
        for match in _DEFINITION.finditer(text):
            short = match[1].lower().replace("-", "")
            start = max(0, match.start() - _CHARACTERS_BEFORE)
            long = _long_form(short, words(text[start : match.start()]))
            if long is None:
                continue
            sense = tuple(terms(long))
            if sense:
                self._wording.setdefault(sense, long)
                self._uses[short][sense] += 1

    def build(self) -> dict[str, list[str]]:
        """Each abbreviation's senses, commonest first."""
        senses = {}
        for short, uses in self._uses.items():
            senses[short] = [self._wording[sense] for sense, _ in uses.most_common(_MOST_SENSES)]
        return senses


def _long_form(short: str, before: list[str]) -> str | None:
    """The words that spell the abbreviation: by their initials if they can, else by letters in order."""
    exact = before[-len(short) :]
    if "".join(word[0] for word in exact) == short:
        return " ".join(exact)
    for length in range(1, min(len(before), len(short) + 3) + 1):
        candidate = before[-length:]
        first_word = candidate[0]
        if first_word[0] != short[0] or first_word in STOP_WORDS or short in candidate:
            continue
        if _has_letters_in_order("".join(candidate), short):
            return " ".join(candidate)
    return None


def _has_letters_in_order(text: str, letters: str) -> bool:
    position = 0
    for letter in letters:
        position = text.find(letter, position)
        if position < 0:
            return False
        position += 1
    return True
