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
_MOST_NAME_WORDS = 6
_INITIALS_LENGTHS = range(4, 6)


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
        """The index of the first of these normalised texts that is a title."""
        if not keys or not len(self.hashes):
            return None
        hashes = np.array([_hash("title", key) for key in keys], dtype=np.uint64)
        positions = np.minimum(self.hashes.searchsorted(hashes), len(self.hashes) - 1)
        is_title = self.hashes[positions] == hashes
        if not is_title.any():
            return None
        return int(is_title.argmax())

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
        if len(rows):
            return rows
        # The surname may have been given first.
        return self._find("author", f"{parts[-1]} {parts[0]}")

    def _find(self, kind: str, key: str) -> Rows:
        key_hash = np.uint64(_hash(kind, key))
        start = self.hashes.searchsorted(key_hash)
        if start == len(self.hashes) or self.hashes[start] != key_hash:
            return self.rows[:0]
        return self.rows[start : self.hashes.searchsorted(key_hash, "right")]


@dataclass(frozen=True)
class PatchedNames(Names):
    """The names of a few papers, over those of the rest."""

    base: Names
    replaced: Rows

    def title_among(self, keys: Sequence[str]) -> int | None:
        in_patch = super().title_among(keys)
        in_base = self.base.title_among(keys)
        if in_patch is None:
            return in_base
        if in_base is None:
            return in_patch
        return min(in_patch, in_base)

    def _find(self, kind: str, key: str) -> Rows:
        base_rows = self.base._find(kind, key)
        if len(base_rows) and len(self.replaced):
            base_rows = base_rows[~np.isin(base_rows, self.replaced)]
        patch_rows = super()._find(kind, key)
        if not len(patch_rows):
            return base_rows
        return np.union1d(base_rows, patch_rows)


class NamesBuilder:
    def __init__(self) -> None:
        self._hashes = array("Q")
        self._rows = array("i")
        self._author_hashes = cache(_author_hashes)

    def add(self, row: int, paper: Paper) -> None:
        hashes = {_hash(kind, key) for kind, key in _keys(paper) if key}
        for author in paper.authors:
            hashes.update(self._author_hashes(author))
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
    yield "title", normalize_key(paper.title or paper.label)
    title_parts = _TITLE_BREAK.split(paper.title or "")
    if len(title_parts) > 1:
        for part in title_parts:
            yield "part", normalize_key(part)
    all_initials = "".join(word[0] for word in content_words(paper.title or ""))
    without_first_word = all_initials[1:]
    for initials in (all_initials, without_first_word):
        if len(initials) in _INITIALS_LENGTHS:
            yield "initials", initials
    for abbreviation, name, second_word in _COINED.findall(paper.passage):
        yield "coined", normalize_key(abbreviation or name + second_word)
    if paper.code:
        yield "reference", link_key(paper.code)
    for reference in references_of(paper):
        yield "reference", reference


def _author_hashes(author: str) -> list[int]:
    return [_hash(kind, key) for kind, key in _author_keys(author)]


def _author_keys(author: str) -> Iterator[tuple[str, str]]:
    parts = name_words(author)[:_MOST_NAME_WORDS]
    surnames = parts
    if len(parts) > 1:
        # Any later word may be the surname that people know: "Hernández-Lobato", "van de Weijer".
        surnames = parts[1:]
    for surname in surnames:
        if len(surname) > 1:
            yield "surname", surname
    for first, last in combinations(parts, 2):
        yield "author", f"{first} {last}"
    if len(parts) > 1:
        *given_names, surname = parts
        initial = given_names[0][0]
        yield "author", f"{initial} {surname}"
        yield "author", f"{''.join(given_names)} {surname}"


def _hash(kind: str, key: str) -> int:
    return int.from_bytes(hashlib.blake2b(f"{kind}:{key}".encode(errors="replace"), digest_size=8).digest())
