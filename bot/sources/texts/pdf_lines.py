"""A PDF's lines of text, in the order in which they were set, each with its place and type."""

import ctypes
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import hypot
from typing import Any

import pypdfium2.raw as pdfium
from ftfy.fixes import fix_latin_ligatures

# PDFium's mark for a hyphen at the end of a line.
_LINE_END_HYPHEN = "\x02"
_WORD = re.compile(rf"[^\s\0{_LINE_END_HYPHEN}]+{_LINE_END_HYPHEN}?")
_BOLD_FONT = re.compile(r"bold|black|medi|demi|heavy|bx\d|cmb\d|libertine.b|biolinum.b|-b$", re.I)
_SUBSET_TAG = re.compile(r"^[A-Z]{6}\+")
# In ems. Justified prose seldom has wider spaces.
_CELL_GAP = 0.62
_ACCENTS = dict(zip("´`¨ˆ˜ˇ˘¸", "\u0301\u0300\u0308\u0302\u0303\u030c\u0306\u0327", strict=True))
_ACCENT_REACH = 100
_MAY_BE_POWER = re.compile(r"(?<=1)0(?=([−–-]?\d))")
# A font may give a ligature no letters. The word around it tells which it is; "fi" is the commonest.
_UNNAMED = re.compile(
    r"(?<=[A-Za-z])[\x02-\x08\x0e-\x1b\ue000-\ue0ff](?=[a-z])|^[\x02-\x08\ue000-\ue0ff](?=[a-z]{2})"
)
_LIGATURE_WORDS = {
    "ffi": re.compile(r"ffi(?:c[iua]e?[nlt]|c\b|x)"),
    "ff": re.compile(r"(?:di|e|o|a|su|bu)ff(?:er|ect|ort|us|ord|set)"),
    "fl": re.compile(r"fl(?:ect|ow|ex|oat|uen|op|ag|at|ip|y|uct|ash|aw|ict|ine)"),
}


@dataclass(frozen=True)
class Word:
    text: str
    left: float
    right: float
    # Of its baseline, from the top of the page.
    y: float
    size: float
    font: str

    @property
    def is_bold(self) -> bool:
        return bool(_BOLD_FONT.search(self.font))


@dataclass(frozen=True, eq=False)
class PdfLine:
    words: tuple[Word, ...]
    page: int
    page_height: float

    @cached_property
    def text(self) -> str:
        return _joined(self.words)

    @property
    def left(self) -> float:
        return self.words[0].left

    @property
    def right(self) -> float:
        return self.words[-1].right

    @property
    def width(self) -> float:
        return self.right - self.left

    @cached_property
    def size(self) -> float:
        sizes: Counter[float] = Counter()
        for word in self.words:
            sizes[word.size] += len(word.text)
        return sizes.most_common(1)[0][0]

    @property
    def largest(self) -> float:
        """Small capitals are smaller than the type that they belong to."""
        return max(word.size for word in self.words if word.text[0].isalnum() or word is self.words[0])

    @cached_property
    def y(self) -> float:
        return next(word.y for word in self.words if word.size == self.size)

    @cached_property
    def is_bold(self) -> bool:
        bold_characters = sum(len(word.text) for word in self.words if word.is_bold)
        return bold_characters > 0.75 * len(self.text.replace(" ", ""))

    def follows(self, other: "PdfLine", *, within: float) -> bool:
        """Whether it stands below the other line, on its page, and nearer than so many points."""
        return self.page == other.page and 0 < self.y - other.y < within

    @cached_property
    def cells(self) -> list[str]:
        """The stretches between wide gaps."""
        groups = [[self.words[0]]]
        for word in self.words[1:]:
            if word.left - groups[-1][-1].right > _CELL_GAP * self.size:
                groups.append([])
            groups[-1].append(word)
        return [_joined(tuple(group)) for group in groups]


def lines_of(page: Any, number: int) -> list[PdfLine]:
    """`page` is pypdfium2's. Text that is set sideways, such as a margin stamp, is left out."""
    height = page.get_height()
    lines: list[list[Word]] = []
    for word in _words(page.get_textpage(), height):
        if lines and _continues(lines[-1], word):
            lines[-1].append(word)
        else:
            lines.append([word])
    return [PdfLine(tuple(words), number, height) for words in lines]


def _continues(line: list[Word], word: Word) -> bool:
    """Indices and exponents stay in their line."""
    first = line[0]
    last = line[-1]
    size = max(first.size, last.size, word.size)
    is_level = min(abs(word.y - first.y), abs(word.y - last.y)) < 0.62 * size
    return is_level and word.left > last.left - size


def _words(text_page: Any, height: float) -> Iterator[Word]:
    handle = text_page.raw
    unicode_at = pdfium.FPDFText_GetUnicode
    characters = [chr(min(unicode_at(handle, index), 0x10FFFF)) for index in range(text_page.count_chars())]
    _place_accents(text_page, characters)
    _mark_exponents(text_page, characters)
    box = pdfium.FS_RECTF()
    matrix = pdfium.FS_MATRIX()
    name = ctypes.create_string_buffer(128)
    x = ctypes.c_double()
    y = ctypes.c_double()
    for found in _WORD.finditer(_indexable_text(characters)):
        first = found.start()
        last = found.end() - 1
        pdfium.FPDFText_GetMatrix(handle, first, matrix)
        size = abs(pdfium.FPDFText_GetFontSize(handle, first)) * hypot(matrix.c, matrix.d)
        written = _written("".join(characters[first : last + 1]))
        is_sideways = abs(matrix.b) > abs(matrix.a) / 4
        if is_sideways or not written:
            continue
        pdfium.FPDFText_GetCharOrigin(handle, first, x, y)
        pdfium.FPDFText_GetLooseCharBox(handle, last, box)
        name.value = b""
        pdfium.FPDFText_GetFontInfo(handle, first, name, len(name), None)
        font = _SUBSET_TAG.sub("", name.value.decode(errors="replace"))
        # A bitmap font states no size.
        if size <= 2:
            size = box.top - box.bottom
        yield Word(written, x.value, max(box.right, x.value), height - y.value, round(size, 1), font)


def _place_accents(text_page: Any, characters: list[str]) -> None:
    """TeX sets an accent apart from its letter, and PDFium may list it many characters later."""
    accents = [index for index, character in enumerate(characters) if character in _ACCENTS]
    for accent in accents:
        letter = _letter_under(accent, text_page, characters)
        if letter is not None:
            characters[letter] = characters[letter].replace("ı", "i") + _ACCENTS[characters[accent]]
            characters[accent] = " "


def _letter_under(accent: int, text_page: Any, characters: list[str]) -> int | None:
    accent_left, accent_bottom, accent_right, _ = text_page.get_charbox(accent)
    middle = (accent_left + accent_right) / 2
    nearby = range(max(accent - _ACCENT_REACH, 0), min(accent + 3, len(characters)))
    for index in reversed(nearby):
        if not characters[index].isalpha() or characters[index] in _ACCENTS:
            continue
        left, bottom, right, top = text_page.get_charbox(index)
        if left <= middle <= right and bottom - 1 < accent_bottom < top + 4:
            return index
    return None


def _mark_exponents(text_page: Any, characters: list[str]) -> None:
    """PDFium may run a digit and its exponent into one word: 10⁴ must not read as 104."""
    for found in _MAY_BE_POWER.finditer(_indexable_text(characters)):
        _, base_bottom, _, base_top = text_page.get_charbox(found.start())
        _, exponent_bottom, _, _ = text_page.get_charbox(found.end(1) - 1)
        base_height = base_top - base_bottom
        if base_height > 0 and exponent_bottom - base_bottom > 0.3 * base_height:
            characters[found.start()] += "^"


def _indexable_text(characters: list[str]) -> str:
    """One letter for each of PDFium's characters, so that places in the text are its indexes."""
    return "".join([character[0] for character in characters])


def _written(word: str) -> str:
    if _UNNAMED.search(word):
        word = _with_ligatures(word)
    word = word.replace(_LINE_END_HYPHEN, "-").replace("\xad", "-")
    if not word.isascii():
        word = word.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        word = unicodedata.normalize("NFC", fix_latin_ligatures(word))
    if not word.isprintable():
        word = "".join(filter(str.isprintable, word))
    return word


def _with_ligatures(word: str) -> str:
    for ligature, known_words in _LIGATURE_WORDS.items():
        candidate = _UNNAMED.sub(ligature, word)
        if known_words.search(candidate):
            return candidate
    return _UNNAMED.sub("fi", word)


def _joined(words: tuple[Word, ...]) -> str:
    """PDFium breaks a word at an accent, an index or an exponent."""
    parts = [words[0].text]
    for before, word in pairwise(words):
        touches = word.left - before.right < 0.1 * word.size
        # "10" and a raised "4" must not read as 104.
        is_power = (
            touches and word.y < before.y - 1 and before.text[-1].isdigit() and word.text[0] in "0123456789−"
        )
        if is_power:
            parts.append("^")
        elif not touches:
            parts.append(" ")
        parts.append(word.text)
    return "".join(parts)


def link_targets(document: Any) -> list[str]:
    """The addresses behind its links. Printed ones lose underscores, and gain footnote marks."""
    targets = []
    buffer = ctypes.create_string_buffer(2000)
    for page in document:
        place = ctypes.c_int(0)
        link = pdfium.FPDF_LINK()
        while pdfium.FPDFLink_Enumerate(page.raw, place, link):
            action = pdfium.FPDFLink_GetAction(link)
            if not action:
                continue
            length = pdfium.FPDFAction_GetURIPath(document.raw, action, buffer, len(buffer))
            if 0 < length <= len(buffer):
                targets.append(buffer.value.decode(errors="replace"))
    return targets
