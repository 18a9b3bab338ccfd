"""What identifies a record: the keys under which duplicates are found, and the id that it is given."""

import base64
import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product

from bot.papers.normalization import name_words, normalize_key, surname, words
from bot.papers.record import Record

_ID_LENGTH = 8
# An abstract's opening identifies it even where a listing cut off its end.
_OPENING_LENGTH = 160
_SHORTEST_OPENING = 100
_AUTHORS_SOUGHT = 3
# Part of a name, as in "C++" and "PointNet++"; not of "A + B".
_NAME_SIGN = re.compile(r"(?<=\w)(?:\++|#)(?!\w)")


@dataclass(frozen=True)
class KeyedRecord:
    """A cleaned record under its stored id."""

    id: str
    record: Record

    @cached_property
    def title(self) -> str:
        return normalize_key(self.record.title or "")

    @cached_property
    def signs(self) -> list[str]:
        return _NAME_SIGN.findall(self.record.title or "")

    @cached_property
    def opening(self) -> str:
        opening = normalize_key((self.record.abstract or "")[: 2 * _OPENING_LENGTH])[:_OPENING_LENGTH]
        # A short abstract may be a placeholder that many papers share.
        if self.title and len(opening) < _SHORTEST_OPENING:
            return ""
        return opening

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        return frozenset(words(self.record.abstract or ""))

    @cached_property
    def surnames(self) -> frozenset[str]:
        return frozenset(surname(author) for author in self.record.authors)

    @cached_property
    def identifiers(self) -> dict[str, str]:
        record = self.record
        known = {"arxiv": record.arxiv_id, "doi": record.doi, "openreview": record.openreview_id}
        return {kind: value for kind, value in known.items() if value}

    @cached_property
    def twin_key(self) -> str:
        """Equal for records that differ in nothing by which papers are told apart."""
        record = self.record
        content = (self.title, self.signs, record.authors, record.abstract, record.venue, record.year)
        return f"twin:{digest(repr((content, self.identifiers)))}"

    @cached_property
    def unique_keys(self) -> set[str]:
        """What only one paper should have. Where many do, it is boilerplate."""
        keys = {f"{kind}:{value}" for kind, value in self.identifiers.items()}
        if self.opening:
            keys.add(f"opening:{self.opening}")
        if self.title:
            keys.add(f"title:{self.title}")
        if self.title and self.record.authors:
            # Still tells papers apart where a title, such as "Preface", is boilerplate.
            keys.add(f"title:{self.title} by:{surname(self.record.authors[0])}")
        return {digest(key) for key in keys}

    @cached_property
    def _author_keys(self) -> set[str]:
        keys = set()
        for author in self.record.authors[:_AUTHORS_SOUGHT]:
            name = name_words(author)
            if name:
                initial = name[0][0]
                family = name[-1][:40]
                keys.add(f"{initial}.{family}")
        return keys

    @property
    def keys(self) -> set[str]:
        """What this record is filed under."""
        kind = "by" if self.title else "untitled"
        return self.unique_keys | {self.twin_key} | {f"{kind}:{author}" for author in self._author_keys}

    @property
    def sought_keys(self) -> set[str]:
        """Where its duplicates may be filed. Authors have many papers, so one side must be untitled."""
        keys = self.unique_keys | {self.twin_key}
        for author in self._author_keys:
            keys.add(f"untitled:{author}")
            if not self.title:
                keys.add(f"by:{author}")
        return keys

    def propose_id(self, attempt: int = 0) -> str:
        """The same paper gets the same id when it is loaded again, so saved lists outlive a reload."""
        return _id(
            self.title, self.opening, sorted(self.surnames), self.record.year, self.identifiers, attempt
        )

    def earlier_ids(self) -> Iterator[str]:
        """Its ids without its abstract, authors, year or some identifiers, or in a near year."""
        openings = {self.opening, ""}
        author_lists: list[list[str]] = [sorted(self.surnames), []]
        years: set[int | None] = {None}
        if self.record.year:
            years.update(range(self.record.year - 2, self.record.year + 3))
        subsets: list[dict[str, str]] = []
        for size in range(len(self.identifiers) + 1):
            subsets += map(dict, combinations(self.identifiers.items(), size))
        for opening, surnames, year, identifiers in product(openings, author_lists, years, subsets):
            if self.title or opening:
                yield _id(self.title, opening, surnames, year, identifiers, 0)


def _id(*seed: object) -> str:
    return digest(repr(seed), _ID_LENGTH)


def digest(text: str, length: int = 16) -> str:
    hashed = hashlib.blake2b(text.encode(), digest_size=20).digest()
    return base64.b32encode(hashed)[:length].decode().lower()
