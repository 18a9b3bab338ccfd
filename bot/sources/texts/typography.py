"""How a paper's running text is set, by which everything else on its pages is told from it."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from statistics import mode
from typing import Self

from bot.sources.texts.pdf_lines import PdfLine

_LOWER_CASE_WORD = re.compile(r"\b[a-z]{2,}\b")
_LETTERS = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
# Before a hyphen at the end of a line, these are mostly meant with it.
_COMPOUND_STARTS = {"self", "non", "well", "cross", "state", "high", "low", "end", "zero", "few", "fine"}
_MINOR_WORDS = {
    "a",
    "an",
    "and",
    "as",
    "at",
    "by",
    "for",
    "from",
    "in",
    "of",
    "on",
    "or",
    "the",
    "to",
    "via",
    "with",
}


@dataclass(frozen=True)
class Typography:
    size: float
    # Of a full line.
    width: float
    # From one baseline to the next.
    leading: float
    # How often each word stands whole within a line.
    vocabulary: Counter[str]
    # Names such as "LoRA", by their capitals.
    names: dict[str, str]

    @classmethod
    def of(cls, lines: list[PdfLine]) -> Self:
        prose = list(filter(is_wordy, lines)) or lines
        # The first pages, as references and appendices can outweigh the body.
        early = [line for line in prose if line.page <= prose[0].page + 4]
        size = mode(line.size for line in early)
        body = [line for line in early if line.size == size]
        width = mode(round(line.width / 4) * 4 for line in body)
        steps = [round(after.y - line.y) for line, after in pairwise(body) if after.y > line.y]
        leading = mode(steps) if steps else 1.2 * size
        return cls(size, width, leading, _vocabulary(lines), _names_by_capitals(prose))

    def in_mixed_case(self, text: str) -> str:
        """For a title or heading in capitals. Names keep the spelling that the running text gives them."""
        if not text.isupper():
            return text

        def recased(found: re.Match[str]) -> str:
            word = found[0]
            if word in self.names:
                return self.names[word]
            before = text[: found.start()].strip()
            is_first = not before or before.endswith(":")
            if word.lower() in _MINOR_WORDS and not is_first:
                return word.lower()
            return word.capitalize()

        return re.sub(r"\w+(?:['’]S\b)?", recased, text)

    def text_of(self, lines: Iterable[PdfLine]) -> str:
        text = ""
        for line in lines:
            text = self.joined(text, line.text)
        return text

    def is_body_size(self, line: PdfLine) -> bool:
        return abs(line.size - self.size) <= 0.055 * self.size

    def joined(self, text: str, more: str) -> str:
        """The next line added, with a word that was broken across the two mended."""
        if not text:
            return more
        in_link = "://" in text[-120:].rpartition(" ")[2]
        before_hyphen = re.search(r"([^\W\d_]+)-$", text[-60:])
        after_hyphen = _LETTERS.match(more)
        if before_hyphen and after_hyphen and not in_link:
            if self._keeps_hyphen(before_hyphen[1], after_hyphen[0]):
                return text + more
            return text.removesuffix("-") + more
        if in_link and _link_goes_on(text, more):
            return text + more
        if text.endswith(("http:", "https:")) or re.search(r"\w[-–]$", text[-2:]):
            return text + more
        return f"{text} {more}"

    def _keeps_hyphen(self, before: str, after: str) -> bool:
        """As the paper spells the word elsewhere, or else by its halves."""
        first = before.lower()
        second = after.lower()
        without_hyphen = self.vocabulary[first + second]
        with_hyphen = self.vocabulary[f"{first}-{second}"]
        if without_hyphen or with_hyphen:
            return with_hyphen > without_hyphen
        if self._is_word(first) and self._is_word(second):
            return True
        if first in _COMPOUND_STARTS or "-" in second:
            return True
        return after[0].isupper() and not before[-1].isupper()

    def _is_word(self, letters: str) -> bool:
        return len(letters) > 3 and letters in self.vocabulary


def _vocabulary(lines: list[PdfLine]) -> Counter[str]:
    """A line's first and last word may be halves."""
    vocabulary: Counter[str] = Counter()
    for line in lines:
        inner_words = line.text.split(" ")[1:-1]
        vocabulary.update(_LETTERS.findall(" ".join(inner_words).lower()))
    return vocabulary


def _names_by_capitals(prose: list[PdfLine]) -> dict[str, str]:
    spellings: Counter[str] = Counter()
    for line in prose:
        spellings.update(re.findall(r"\w+", line.text))
    commonest: dict[str, str] = {}
    for word, _ in spellings.most_common():
        commonest.setdefault(word.upper(), word)
    return {capitals: word for capitals, word in commonest.items() if _has_inner_capital(word)}


def _has_inner_capital(word: str) -> bool:
    rest = word[1:]
    return rest != rest.lower()


def _link_goes_on(text: str, more: str) -> bool:
    if text.endswith(("/", "_")) and not more[0].isupper():
        return True
    next_word = more.partition(" ")[0]
    return "/" in next_word


def is_wordy(line: PdfLine) -> bool:
    return len(_LOWER_CASE_WORD.findall(line.text)) >= 4


def is_tabular(line: PdfLine) -> bool:
    """A loosely justified line has wide gaps too, but only words between them."""
    cells = line.cells
    if len(cells) < 2:
        return False
    widest_gap = max(word.left - before.right for before, word in pairwise(line.words))
    is_loose_prose = (
        is_wordy(line) and widest_gap < 2 * line.size and sum(cell[-1].isdigit() for cell in cells) < 2
    )
    return not is_loose_prose
