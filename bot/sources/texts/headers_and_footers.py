"""Takes out what a page has around its text: running heads, page numbers and line numbers."""

import re
from collections import Counter
from dataclasses import replace
from itertools import chain

from bot.sources.texts.pdf_lines import PdfLine, Word

# The shares of a page's height in which heads and feet stand.
_HEAD = 0.125
_FOOT = 0.88
_FEWEST_LINE_NUMBERS = 15
# In points.
_COLUMN_WIDTH = 8
_PAGE_NUMBER = re.compile(r"(?:page )?\d{1,5}(?: of \d+)?", re.I)


def without_headers_and_footers(pages: list[list[PdfLine]]) -> list[PdfLine]:
    pages = list(map(_without_line_numbers, pages))
    repeats: Counter[tuple[str, int]] = Counter()
    for page in pages:
        repeats.update({_key(line) for line in page if _is_at_edge(line)})
    # Left and right pages may have heads of their own.
    enough = max(2, len(pages) // 4)

    def is_header_or_footer(line: PdfLine) -> bool:
        if not _is_at_edge(line):
            return False
        return repeats[_key(line)] >= enough or bool(_PAGE_NUMBER.fullmatch(line.text))

    return [line for line in chain(*pages) if not is_header_or_footer(line)]


def _is_at_edge(line: PdfLine) -> bool:
    return not _HEAD < line.y / line.page_height < _FOOT


def _key(line: PdfLine) -> tuple[str, int]:
    return re.sub(r"\d+", "", line.text), round(line.y / 4)


def _without_line_numbers(page: list[PdfLine]) -> list[PdfLine]:
    line_numbers = _line_numbers(page)
    if not line_numbers:
        return page
    kept = []
    for line in page:
        words = tuple(word for word in line.words if word not in line_numbers)
        if words:
            kept.append(replace(line, words=words))
    return kept


def _line_numbers(page: list[PdfLine]) -> set[Word]:
    """They count up by one, down a margin."""
    counting = _counting_numbers(page)
    other_words = []
    for line in page:
        other_words += [word for word in line.words if word not in counting]
    margins = set()
    for column, count in Counter(map(_column, counting)).items():
        if count < _FEWEST_LINE_NUMBERS:
            continue
        # A table may count its rows too, but it stands within the text's width.
        x = _COLUMN_WIDTH * column
        crossing = [word for word in other_words if word.left < x < word.right + _COLUMN_WIDTH]
        if len(crossing) < 3:
            margins.add(column)
    return {word for word in counting if _column(word) in margins}


def _counting_numbers(page: list[PdfLine]) -> set[Word]:
    """Those at either end of a line that have the next or the previous number in their column."""
    numbers = set()
    seen = set()
    for line in page:
        for word in (line.words[0], line.words[-1]):
            if word.text.isdecimal() and len(word.text) < 6:
                numbers.add(word)
                for slack in (-1, 0, 1):
                    seen.add((int(word.text), _column(word) + slack))
    counting = set()
    for word in numbers:
        value = int(word.text)
        if (value - 1, _column(word)) in seen or (value + 1, _column(word)) in seen:
            counting.add(word)
    return counting


def _column(word: Word) -> int:
    return round(word.right / _COLUMN_WIDTH)
