"""Exact look-ups: titles, method names, authors, links and ids."""

import hashlib
import re
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from bot.papers.links import link_key, references_of
from bot.papers.normalization import name_words, normalize_key
from bot.papers.record import Paper
from bot.papers.terms import content_words
from bot.search.index.keywords import Rows

_TITLE_BREAK = re.compile(r"[:?!]\s|\s[-–—]+\s")
NAMING_CUE = (
    r"\b(?:(?:propose|present|introduce|develop|release)s?|called|named|namely|dubbed|termed|coined"
    r"|(?:call|name|dub|term)(?: it| (?:this|our|the) \w+)?)(?: as)?[,:]? (?:the )?[\"“‘'*]*"
)
# "Name Of A Method (NOAM)", or "we propose NOAM".
_COINED = re.compile(
    r"\(([A-Z][\w+-]*?[A-Z0-9][\w+-]*?)(?:(?<=[A-Z])s)?\)"
    rf"|{NAMING_CUE}([A-Z][\w+-]+)(?: ([A-Z0-9][\w+-]*))?"
)
_NAME_WORDS = 6
_INITIALS = range(4, 6)


@dataclass(frozen=True)
class Names:
    """Hashed keys in order, each beside its paper's row."""

    hashes: NDArray[np.uint64]
    rows: Rows

    def by_title(self, text: str) -> Rows:
        return self._find("title", normalize_key(text))

    def by_title_part(self, text: str) -> Rows:
        """Papers whose title has this before or after its colon."""
        return self._find("part", normalize_key(text))

    def by_method_name(self, text: str) -> Rows:
        """Papers whose abstract gives something this name."""
        return self._find("coined", normalize_key(text))

    def by_initials(self, text: str) -> Rows:
        """Papers whose short title, perhaps without its first word, is abbreviated so."""
        return self._find("initials", normalize_key(text))

    def title_among(self, keys: Sequence[str]) -> int | None:
        """The place of the first of these normalised texts that is a title."""
        if not keys or not len(self.hashes):
            return None
        wanted = np.array([_hash("title", key) for key in keys], dtype=np.uint64)
        found = self.hashes[np.minimum(self.hashes.searchsorted(wanted), len(self.hashes) - 1)] == wanted
        return int(found.argmax()) if found.any() else None

    def by_reference(self, reference: str) -> Rows:
        return self._find("reference", reference)

    def by_surname(self, folded: str) -> Rows:
        return self._find("surname", folded)

    def by_author(self, name: str) -> Rows:
        """By a surname, "Philip Yu", "P. Yu" or "Philip S. Yu"; middle names need not agree."""
        parts = name_words(name)
        if len(parts) < 2:
            return self.by_surname("".join(parts))
        rows = self._find("author", f"{parts[0]} {parts[-1]}")
        return rows if len(rows) else self._find("author", f"{parts[-1]} {parts[0]}")

    def _find(self, kind: str, key: str) -> Rows:
        wanted = np.uint64(_hash(kind, key))
        start = self.hashes.searchsorted(wanted)
        if start == len(self.hashes) or self.hashes[start] != wanted:
            return self.rows[:0]
        return self.rows[start : self.hashes.searchsorted(wanted, "right")]


@dataclass(frozen=True)
class PatchedNames(Names):
    """The names of a few papers, over those of the rest."""

    base: Names
    replaced: Rows

    def title_among(self, keys: Sequence[str]) -> int | None:
        places = (super().title_among(keys), self.base.title_among(keys))
        return min((place for place in places if place is not None), default=None)

    def _find(self, kind: str, key: str) -> Rows:
        earlier, own = self.base._find(kind, key), super()._find(kind, key)
        if len(earlier) and len(self.replaced):
            earlier = earlier[~np.isin(earlier, self.replaced)]
        return np.union1d(earlier, own) if len(own) else earlier


class NamesBuilder:
    def __init__(self) -> None:
        self._hashes, self._rows = array("Q"), array("i")
        self._of_author = cache(lambda name: [_hash(*key) for key in _author_keys(name)])

    def add(self, row: int, paper: Paper) -> None:
        hashes = {_hash(kind, key) for kind, key in _keys(paper) if key}
        hashes.update(*map(self._of_author, paper.authors))
        self._hashes.extend(hashes)
        self._rows.extend([row] * len(hashes))

    def add_references(self, row: int, paper: Paper) -> None:
        references = references_of(paper)
        self._hashes.extend(_hash("reference", reference) for reference in references)
        self._rows.extend([row] * len(references))

    def build(self) -> Names:
        hashes = np.array(self._hashes, dtype=np.uint64)
        order = np.argsort(hashes, kind="stable")
        return Names(hashes[order], np.array(self._rows, dtype=np.int32)[order])


def _keys(paper: Paper) -> Iterator[tuple[str, str]]:
    yield "title", normalize_key(paper.label if not paper.title else paper.title)
    parts = _TITLE_BREAK.split(paper.title or "")
    if len(parts) > 1:
        yield from (("part", normalize_key(part)) for part in parts)
    initials = "".join(word[0] for word in content_words(paper.title or ""))
    yield from (("initials", each) for each in (initials, initials[1:]) if len(each) in _INITIALS)
    for abbreviation, name, second_word in _COINED.findall(paper.passage):
        yield "coined", normalize_key(abbreviation or name + second_word)
    if paper.code:
        yield "reference", link_key(paper.code)
    yield from (("reference", reference) for reference in references_of(paper))


def _author_keys(author: str) -> Iterator[tuple[str, str]]:
    parts = name_words(author)[:_NAME_WORDS]
    # Any later word may be the surname that people know: "Hernández-Lobato", "van de Weijer".
    yield from (("surname", part) for part in parts[1:] or parts if len(part) > 1)
    yield from (("author", f"{first} {last}") for first, last in combinations(parts, 2))
    if len(parts) > 1:
        yield "author", f"{parts[0][0]} {parts[-1]}"
        yield "author", f"{''.join(parts[:-1])} {parts[-1]}"


def _hash(kind: str, key: str) -> int:
    return int.from_bytes(hashlib.blake2b(f"{kind}:{key}".encode(errors="replace"), digest_size=8).digest())
