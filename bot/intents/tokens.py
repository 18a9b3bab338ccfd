"""Splits a message into words and into spans that are read exactly or that the library knows."""

import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from bot.intents.query_parser import EXACT_FILTER, venue_names
from bot.intents.schedule import DAY_WORD, TIME_WORD
from bot.intents.time_zones import zone_spans
from bot.papers.citation_styles import CSL_FILES
from bot.papers.links import reference_spans
from bot.papers.normalization import fold, normalize_key
from bot.papers.terms import stem
from bot.search.authors import find_authors
from bot.search.index.catalogue import Catalogue

_WORD = re.compile(
    r"['’]s\b|[^\W_]+(?:(?:[-.+]|['’](?!s\b))[^\W_]+)*(?:\++|#(?!\w))?|:[a-z_+1-]{2,}:|[^\w\s]"
)
_STYLES = "|".join(style for style in CSL_FILES if style not in ("acl", "nature"))
_EXACT = (
    ("time", re.compile(rf"(?<![\w.-])(?:{TIME_WORD})(?![\w-])", re.I)),
    ("day", re.compile(rf"\b(?:{DAY_WORD})\b", re.I)),
    ("year", re.compile(r"(?<![\w.])(?:19|20)\d\d\b")),
    ("track", re.compile(r"\b(?:orals?|spotlights|posters)\b", re.I)),
    ("style", re.compile(rf"\b(?:{_STYLES})\b", re.I)),
)
_LONGEST_NAME = 3
# A title is looked for where it leaves at most this many words on either side.
_AROUND_TITLE = 9
# An abbreviation that more papers define is a topic.
_MOST_CLAIMS = 3
# In lower case, a word that more papers use is just that word: "peak".
_FEW_USES = 8


@dataclass(frozen=True)
class Token:
    start: int
    end: int
    text: str
    # Such as "link" or "venue"; "title", "name" or "person" for what the library knows; "" for a word.
    kind: str = ""

    @property
    def word(self) -> str:
        return fold(self.text).replace("'", "").replace("’", "")


def tokenize(text: str, known: Iterable[Token] = (), catalogue: Catalogue | None = None) -> list[Token]:
    """A known title wins over all that it holds."""
    known = list(known)
    titles = [token for token in known if token.kind == "title"]
    spans: list[Token] = []
    for token in (*titles, *_exact_spans(text, catalogue), *known):
        if all(token.end <= other.start or other.end <= token.start for other in spans):
            spans.append(token)
    tokens = []
    position = 0
    for span in sorted(spans, key=lambda token: token.start):
        tokens += [*_words(text, position, span.start), span]
        position = span.end
    return tokens + _words(text, position, len(text))


def known_spans(text: str, catalogue: Catalogue, vocabulary: Container[str]) -> Iterator[Token]:
    """Titles, people and methods. Everyday words are no name unless their capitals say so."""
    words = [token for token in _words(text, 0, len(text)) if token.text[0].isalnum()]
    yield from _titles(text, words, catalogue)
    yield from _people(text, catalogue, vocabulary)
    yield from _method_names(text, words, catalogue, vocabulary)


def looks_like_name(word: str) -> bool:
    """Such as "LoRA" or "phi-2"."""
    after_initial = word[1:]
    if after_initial != after_initial.lower():
        return True
    return word[0].isalpha() and any(map(str.isdigit, word))


def _titles(text: str, words: list[Token], catalogue: Catalogue) -> Iterator[Token]:
    """At most one: the earliest, and of those the longest."""
    candidates = []
    for first in range(min(len(words), _AROUND_TITLE)):
        earliest_last = max(first + 1, len(words) - _AROUND_TITLE)
        for last in reversed(range(earliest_last, len(words))):
            candidates.append(_span(text, words[first].start, words[last].end, "title"))
    index = catalogue.names.title_among([normalize_key(candidate.text) for candidate in candidates])
    if index is not None:
        yield candidates[index]


def _people(text: str, catalogue: Catalogue, vocabulary: Container[str]) -> Iterator[Token]:
    for mention in find_authors(text, catalogue)[0]:
        if not len(mention.rows):
            # "Et al" makes a person of a name that the library lacks.
            cited = re.search(rf"{re.escape(mention.name)} et\.? al\b", text)
            if cited:
                yield _span(text, cited.start(), cited.end(), "person")
        elif not all(fold(word) in vocabulary for word in mention.name.split()):
            start = text.index(mention.name)
            yield _span(text, start, start + len(mention.name), "person")


def _method_names(
    text: str, words: list[Token], catalogue: Catalogue, vocabulary: Container[str]
) -> Iterator[Token]:
    """Longest first."""
    keys = [normalize_key(token.text) for token in words]
    is_unusual = [token.word not in vocabulary or looks_like_name(token.text) for token in words]
    for length in range(_LONGEST_NAME, 0, -1):
        for first in range(len(words) - length + 1):
            end = first + length
            if not any(is_unusual[first:end]):
                continue
            first_word = words[first].text
            # Any word may have a capital at the start of a message.
            is_capitalized = not first_word.islower() and (first > 0 or looks_like_name(first_word))
            if _is_name("".join(keys[first:end]), catalogue, capitalized=is_capitalized):
                yield _span(text, words[first].start, words[end - 1].end, "name")


def _is_name(key: str, catalogue: Catalogue, *, capitalized: bool) -> bool:
    claims = len(catalogue.names.by_title_part(key)) or len(catalogue.names.by_method_name(key))
    if len(key) <= 2 or not 0 < claims <= _MOST_CLAIMS:
        return False
    if capitalized:
        return True
    return catalogue.keywords.count(stem(key)) <= max(_FEW_USES, len(catalogue) // 400)


def _span(text: str, start: int, end: int, kind: str) -> Token:
    return Token(start, end, text[start:end], kind)


def _words(text: str, start: int, end: int) -> list[Token]:
    return [Token(*match.span(), match[0]) for match in _WORD.finditer(text, start, end)]


def _exact_spans(text: str, catalogue: Catalogue | None) -> Iterator[Token]:
    """Where two overlap, the earlier one counts."""
    for start, end in reference_spans(text):
        yield _span(text, start, end, "link")
    for start, end in zone_spans(text):
        yield _span(text, start, end, "zone")
    venues = _venues(tuple(venue_names(catalogue)))
    for kind, pattern in (("filter", EXACT_FILTER), ("venue", venues), *_EXACT):
        for match in pattern.finditer(text):
            yield _span(text, match.start(), match.end(), kind)


@lru_cache(maxsize=4)
def _venues(names: tuple[str, ...]) -> re.Pattern[str]:
    venues = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return re.compile(rf"(?<![\w-])(?:{venues})(?:[ -]?(?:19|20)\d\d|\s?['’]?\d\d)?(?![\w-])", re.I)
