"""How a paper's running text is set, by which everything else on its pages is told from it."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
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
        prose = [line for line in lines if is_wordy(line)] or lines
        # The first pages, as references and appendices can outweigh the body.
        early = [line for line in prose if line.page <= prose[0].page + 4]
        size = Counter(line.size for line in early).most_common(1)[0][0]
        body = [line for line in early if line.size == size]
        width = Counter(round(line.width / 4) * 4 for line in body).most_common(1)[0][0]
        steps = Counter(round(after.y - line.y) for line, after in pairwise(body) if after.y > line.y)
        inner = " ".join(line.text.partition(" ")[2].rpartition(" ")[0] for line in lines)
        vocabulary = Counter(_LETTERS.findall(inner.lower()))
        spellings = Counter(word for line in prose for word in re.findall(r"\w+", line.text))
        commonest = {word.upper(): word for word, _ in reversed(spellings.most_common())}
        names = {capitals: word for capitals, word in commonest.items() if word[1:] != word[1:].lower()}
        return cls(size, width, steps.most_common(1)[0][0] if steps else 1.2 * size, vocabulary, names)

    def in_mixed_case(self, text: str) -> str:
        """For a title or heading in capitals. Names keep the spelling that the running text gives them."""

        def recased(word: re.Match[str]) -> str:
            is_minor = word[0].lower() in _MINOR_WORDS and text[: word.start()].strip()[-1:] not in ("", ":")
            return self.names.get(word[0]) or (word[0].lower() if is_minor else word[0].capitalize())

        return re.sub(r"\w+(?:['’]S\b)?", recased, text) if text.isupper() else text

    def is_body_size(self, line: PdfLine) -> bool:
        return abs(line.size - self.size) <= 0.055 * self.size

    def joined(self, text: str, more: str) -> str:
        """The next line added, with a word that was broken across the two mended."""
        before, after = re.search(r"([^\W\d_]+)-$", text[-60:]), _LETTERS.match(more)
        in_address = "://" in text[-120:].rpartition(" ")[2]
        if not before or not after or in_address:
            is_address = in_address and (
                (text.endswith(("/", "_")) and not more[0].isupper()) or "/" in more.partition(" ")[0]
            )
            is_glued = is_address or text.endswith(("http:", "https:")) or re.search(r"\w[-–]$", text[-2:])
            return text + more if is_glued or not text else f"{text} {more}"
        first, second = before[1].lower(), after[0].lower()
        whole, compound = self.vocabulary[first + second], self.vocabulary[f"{first}-{second}"]
        if whole or compound:
            keeps_hyphen = compound > whole
        else:
            are_words = (
                len(first) > 3 and self.vocabulary[first] and len(second) > 3 and self.vocabulary[second]
            )
            keeps_hyphen = bool(are_words or first in _COMPOUND_STARTS or "-" in second)
            keeps_hyphen |= more[0].isupper() and not text[-2].isupper()
        return text + more if keeps_hyphen else text[:-1] + more


def is_wordy(line: PdfLine) -> bool:
    return len(_LOWER_CASE_WORD.findall(line.text)) >= 4


def is_tabular(line: PdfLine) -> bool:
    """A loosely justified line has wide gaps too, but only words between them."""
    cells = line.cells
    if len(cells) < 2:
        return False
    gaps = sorted(word.left - before.right for before, word in pairwise(line.words))
    is_loose_prose = (
        is_wordy(line) and gaps[-1] < 2 * line.size and sum(cell[-1].isdigit() for cell in cells) < 2
    )
    return not is_loose_prose
