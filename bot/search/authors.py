"""Spots authors in a query: "Kumar et al offline RL", "bernhard scholkopf", "anything by Yu"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from bot.papers.normalization import fold, words
from bot.papers.terms import STOP_WORDS, content_words, stem
from bot.search.index.catalogue import Catalogue
from bot.search.index.keywords import Rows

_WORD = re.compile(r"[^\W_]+")
_CUE_AFTER = re.compile(r"\s+(?:et\.?\s*al\b\.?|and colleagues\b|(?:['’]s\s+)?(?:group|lab)\b)", re.I)
_CUE_BEFORE = re.compile(r"(?:^|\b(?:papers?|work|anything|something|one|written)\s+)(?:by|from)\s+$", re.I)
_LONGEST_NAME = 5
_LONGEST_BYLINE = 5
# In a longer description, or in the middle of one, a word that is also a surname is rarely meant as one.
_SHORT_QUERY = 6


@dataclass(frozen=True)
class AuthorMention:
    name: str
    # Empty for someone who is plainly named as an author and has no paper here.
    rows: Rows


def find_authors(topic: str, catalogue: Catalogue) -> tuple[list[AuthorMention], str]:
    """The authors named, and the rest of the topic."""
    tokens = list(_WORD.finditer(topic))
    is_short = len(content_words(topic)) <= _SHORT_QUERY
    surnames = {word for word in set(words(topic)) if len(catalogue.names.by_surname(word))}
    mentions = []
    # The topic up to `kept_from`, without its authors.
    rest = ""
    kept_from = 0
    index = 0
    while index < len(tokens):
        length, rows = _full_name(tokens[index : index + _LONGEST_NAME], surnames, catalogue)
        start = tokens[index].start()
        end = tokens[index + length - 1].end()
        name = topic[start:end]
        cue_before = _CUE_BEFORE.search(topic, 0, start)
        cue_after = _CUE_AFTER.match(topic, end)
        is_cued = bool(cue_before or cue_after)
        if rows is None and fold(name) not in STOP_WORDS and (is_cued or fold(name) in surnames):
            is_first = not content_words(rest + topic[kept_from:start])
            is_last = index == len(tokens) - 1
            rows = _surname(name, catalogue, cued=is_cued, likely=is_short and (is_first or is_last))
            if rows is None and cue_after and "al" in words(cue_after[0]):
                rows = np.zeros(0, dtype=np.int32)
        if rows is not None:
            mentions.append(AuthorMention(name, rows))
            if cue_before:
                start = cue_before.start()
            if cue_after:
                end = cue_after.end()
            rest += topic[kept_from:start]
            kept_from = end
        index += length
    if not mentions:
        return [], topic
    return mentions, _without_leftovers(rest + topic[kept_from:])


def _without_leftovers(text: str) -> str:
    """Without the words and signs that joined the authors to the subject."""
    text = " ".join(re.sub(r"(?<!\w)['’]s\b|[,&]", " ", text).split())
    text = re.sub(r"^(?:(?:and|papers?|work|on|about)\b\W*)+", "", text, flags=re.I)
    if not content_words(text):
        return ""
    return text


def is_author(name: str, catalogue: Catalogue) -> bool:
    """Whether the library has such an author, and uses the words mostly for people."""
    authored = len(catalogue.names.by_author(name))
    return authored > 0 and _is_mostly_a_name(words(name), authored, catalogue)


def split_off_author(text: str, catalogue: Catalogue) -> Iterator[tuple[str, str]]:
    """Each author's name that the text may begin or end with, and the rest of it."""
    tokens = text.split()
    for length in range(min(len(tokens) - 1, _LONGEST_BYLINE), 0, -1):
        for byline, rest in ((tokens[:length], tokens[length:]), (tokens[-length:], tokens[:-length])):
            authors = re.split(r",? (?:and|&) |, ", " ".join(byline).strip("(),"))
            if all(len(catalogue.names.by_author(author)) for author in authors):
                yield authors[0], " ".join(rest).strip(" ,:(–-")


def _full_name(
    tokens: list[re.Match[str]], surnames: set[str], catalogue: Catalogue
) -> tuple[int, Rows | None]:
    """How many of these words, from the first, are one author's name."""
    typed = [fold(token[0]) for token in tokens]
    for length in range(len(typed), 1, -1):
        first, *middle, last = typed[:length]
        if surnames.isdisjoint((first, last)) and (length > 2 or catalogue.keywords.count(stem(last))):
            continue
        if last in STOP_WORDS and not tokens[length - 1][0].istitle() and first in STOP_WORDS:
            continue
        rows = catalogue.names.by_author(f"{first} {last}")
        if not len(rows) and length == 2 and not catalogue.keywords.count(stem(last)):
            rows = catalogue.names.by_author(f"{first} {catalogue.keywords.suggest_spelling(last) or last}")
        if not len(rows) or (first in STOP_WORDS and not tokens[0][0][0].isupper()):
            continue
        fits = all(len(word) == 1 or np.isin(catalogue.names.by_author(word), rows).any() for word in middle)
        if fits and _is_mostly_a_name([first, last], len(rows), catalogue):
            return length, rows
    return 1, None


def _is_mostly_a_name(name: list[str], authored: int, catalogue: Catalogue) -> bool:
    """False for "long short" or "max margin", even if someone is called that."""
    name_terms = [stem(word) for word in name if len(word) > 1 and word not in STOP_WORDS]
    if not name_terms:
        return True
    for word in name:
        if 2 * len(catalogue.names.by_author(word)) >= catalogue.keywords.count(stem(word)):
            return True
    return len(name_terms) > 1 and 4 * authored >= len(catalogue.keywords.rows_with_all(name_terms))


def _surname(name: str, catalogue: Catalogue, *, cued: bool, likely: bool) -> Rows | None:
    word = fold(name)
    rows = catalogue.names.by_author(word)
    uses = catalogue.keywords.count(stem(word))
    if cued and not uses:
        rows = catalogue.names.by_author(catalogue.keywords.suggest_spelling(word) or word)
    if not len(rows):
        return None
    # "Stein" and "Adam" are surnames too, but the library mostly uses them for methods.
    is_mostly_a_name = 5 * len(rows) >= 3 * uses and not name.isupper()
    if cued or (is_mostly_a_name and (likely or name.istitle())):
        return rows
    return None
