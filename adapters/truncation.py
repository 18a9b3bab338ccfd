"""Fit text into a platform's limits, at a word.

Limits apply to text as it is sent, so callers pass a `measure` that escapes and marks up a candidate
and gives its length. Cuts fall in the plain text, and so never inside an escape or a link.
"""

import unicodedata
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import replace

from bot.chat.reply import Span, Text, plain

Measure = Callable[[Text], int]

_ELLIPSIS = "…"
_JOINER = "\u200d"


def utf16_length(words: str) -> int:
    """The stricter way to count characters: an emoji is two."""
    return len(words.encode("utf-16-le", "surrogatepass")) // 2


def cut(words: str, limit: int, measure: Callable[[str], int] = utf16_length) -> str:
    """The words if they fit, else their start and an ellipsis."""
    return plain(cut_spans((Span(words),), limit, lambda spans: measure(plain(spans))))


def cut_spans(spans: Text, limit: int, measure: Measure) -> Text:
    """The spans if they fit, else their start and an ellipsis."""
    if measure(spans) <= limit:
        return spans
    head, rest = _split_at_limit(spans, limit, lambda start: measure((*start, Span(_ELLIPSIS))))
    if not rest:
        return head
    return (*head, Span(_ELLIPSIS))


def split_spans(spans: Text, limit: int, measure: Measure) -> list[Text]:
    """Pieces that each fit. Only the white space between two pieces is lost."""
    pieces = []
    while plain(spans).strip():
        head, spans = _split_at_limit(spans, limit, measure)
        if plain(head).strip():
            pieces.append(head)
    return pieces


def _split_at_limit(spans: Text, limit: int, measure: Measure) -> tuple[Text, Text]:
    """The longest start that fits and ends well, and the rest."""
    words = plain(spans)
    if len(words) <= limit and measure(spans) <= limit:
        return spans, ()
    lengths = range(1, min(len(words), limit) + 1)
    fitting = bisect_right(lengths, limit, key=lambda length: measure(_slice(spans, 0, length)))
    if fitting == 0:
        first, *others = _slice(spans, 0, len(words))
        if first.url is None:
            raise ValueError(f"no text fits into {limit} characters")
        # The address alone is over the limit: keep its label.
        return _split_at_limit((replace(first, url=None), *others), limit, measure)
    end = _break_position(words, fitting)
    head_end = len(words[:end].rstrip())
    rest_start = len(words) - len(words[end:].lstrip())
    return _slice(spans, 0, head_end), _slice(spans, rest_start, len(words))


def _break_position(words: str, fitting: int) -> int:
    """A line's end, else a word's, unless that wastes half the room, as in text without spaces."""
    if fitting == len(words):
        return fitting
    for separator in "\n ":
        end = words.rfind(separator, fitting // 2, fitting + 1)
        if end > 0:
            return end
    for end in range(fitting, fitting // 2, -1):
        if not _continues_character(words[end]) and words[end - 1] != _JOINER:
            return end
    return fitting


def _continues_character(character: str) -> bool:
    """Accents, emoji joiners and skin tones belong to what stands before them."""
    return character == _JOINER or unicodedata.category(character) in ("Mn", "Mc", "Me", "Sk")


def _slice(spans: Text, start: int, end: int) -> Text:
    kept = []
    offset = 0
    for span in spans:
        part = span.text[max(start - offset, 0) : max(end - offset, 0)]
        if part:
            kept.append(replace(span, text=part))
        offset += len(span.text)
    return tuple(kept)
