"""Takes out what a page has around its text: running heads, page numbers and line numbers."""

import re
from collections import Counter
from dataclasses import replace

from bot.sources.texts.pdf_lines import PdfLine

# The shares of a page's height in which heads and feet stand.
_HEAD = 0.125
_FOOT = 0.88
_FEWEST_LINE_NUMBERS = 15
_PAGE_NUMBER = re.compile(r"(?:page )?\d{1,5}(?: of \d+)?", re.I)


def without_furniture(pages: list[list[PdfLine]]) -> list[PdfLine]:
    pages = [_without_line_numbers(page) for page in pages]
    repeats = Counter(key for page in pages for key in {_key(line) for line in page if _is_at_edge(line)})
    # Left and right pages may have heads of their own.
    enough = max(2, len(pages) // 4)

    def is_furniture(line: PdfLine) -> bool:
        return _is_at_edge(line) and (
            repeats[_key(line)] >= enough or bool(_PAGE_NUMBER.fullmatch(line.text))
        )

    return [line for page in pages for line in page if not is_furniture(line)]


def _is_at_edge(line: PdfLine) -> bool:
    return not _HEAD < line.y / line.page_height < _FOOT


def _key(line: PdfLine) -> tuple[str, int]:
    return re.sub(r"\d+", "", line.text), round(line.y / 4)


def _without_line_numbers(page: list[PdfLine]) -> list[PdfLine]:
    """They count up by one, down a margin."""
    numbers = [
        word
        for line in page
        for word in dict.fromkeys([line.words[0], line.words[-1]])
        if word.text.isdecimal() and len(word.text) < 6
    ]
    places = {(int(word.text), round(word.right / 8) + slack) for word in numbers for slack in (-1, 0, 1)}
    counting = {
        word
        for word in numbers
        if any((int(word.text) + step, round(word.right / 8)) in places for step in (-1, 1))
    }
    columns = Counter(round(word.right / 8) for word in counting)
    others = [word for line in page for word in line.words if word not in counting]
    # A table may count its rows too, but it stands within the text's width.
    margins = {
        column
        for column, numbers in columns.items()
        if numbers >= _FEWEST_LINE_NUMBERS and sum(w.left < 8 * column < w.right + 8 for w in others) < 3
    }
    counting = {word for word in counting if round(word.right / 8) in margins}
    if not counting:
        return page
    kept = ((line, tuple(word for word in line.words if word not in counting)) for line in page)
    return [replace(line, words=words) for line, words in kept if words]
