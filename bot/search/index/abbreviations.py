"""What abbreviations stand for, as the library's own abstracts define them: "long form (LF)"."""

import re
from collections import Counter, defaultdict

from bot.papers.normalization import words
from bot.papers.terms import STOP_WORDS, terms

_DEFINED = re.compile(r" \(([A-Za-z][A-Za-z-]{0,8}[A-Z])s?[);,]")
_SENSES = 6


class AbbreviationsBuilder:
    def __init__(self) -> None:
        self._uses: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
        self._wording: dict[tuple[str, ...], str] = {}

    def add(self, text: str) -> None:
        for match in _DEFINED.finditer(text):
            short = match[1].lower().replace("-", "")
            before = words(text[max(0, match.start() - 120) : match.start()])
            if (long := _long_form(short, before)) and (sense := tuple(terms(long))):
                self._wording.setdefault(sense, long)
                self._uses[short][sense] += 1

    def build(self) -> dict[str, list[str]]:
        """Each abbreviation's senses, commonest first."""
        return {
            short: [self._wording[sense] for sense, _ in uses.most_common(_SENSES)]
            for short, uses in self._uses.items()
        }


def _long_form(short: str, before: list[str]) -> str | None:
    """The words that spell the abbreviation: by their initials if they can, else by letters in order."""
    exact = before[-len(short) :]
    if "".join(word[0] for word in exact) == short:
        return " ".join(exact)
    for length in range(1, min(len(before), len(short) + 3) + 1):
        candidate = before[-length:]
        letters = iter("".join(candidate))
        spelt = candidate[0][0] == short[0] and all(letter in letters for letter in short)
        if spelt and candidate[0] not in STOP_WORDS and short not in candidate:
            return " ".join(candidate)
    return None
