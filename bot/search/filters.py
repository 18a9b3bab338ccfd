"""What a query is limited to, and which papers pass."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from datetime import datetime
from typing import Any

import numpy as np

from bot.papers.normalization import normalize_key, words
from bot.papers.record import TRACKS, Track
from bot.papers.terms import terms
from bot.search.index.catalogue import Catalogue, Collection
from bot.search.snapshot import Mask
from bot.stored_values import stored

FIRST_YEAR = 1900
LAST_YEAR = 2099

_FEED_NAMES = {"hf": "huggingface"}


@stored("filters", "venues years tracks days sessions awarded with_code authors in_title excluded negated")
@dataclass(frozen=True)
class Filters:
    # Each venue with the year that was given for it alone, if any. Any one of them will do.
    venues: tuple[tuple[str, int | None], ...] = ()
    # Ranges, both ends included. Any one will do, as with tracks, days and sessions.
    years: tuple[tuple[int, int], ...] = ()
    tracks: tuple[Track, ...] = ()
    days: tuple[str, ...] = ()
    sessions: tuple[str, ...] = ()
    awarded: bool = False
    with_code: bool = False
    # All of them. One entry may offer a choice: "Li Sun or Bo Ma".
    authors: tuple[str, ...] = ()
    in_title: tuple[str, ...] = ()
    # Phrases that a paper must not hold, and filters that it must not pass.
    excluded: tuple[str, ...] = ()
    negated: tuple["Filters", ...] = ()

    def __bool__(self) -> bool:
        return any(getattr(self, field.name) for field in fields(self))

    def describe(self) -> str:
        """For people: "ICML 2024 · orals · without GAN"."""
        parts = [
            " or ".join(_describe_venue(*venue) for venue in self.venues),
            " or ".join(_describe_years(*years) for years in self.years),
            _listed("{}s", self.tracks, " or "),
            _listed("day {}", self.days, " or "),
            _listed("session {}", self.sessions, " or "),
        ]
        if self.awarded:
            parts.append("with an award")
        if self.with_code:
            parts.append("with a link to code")
        parts += [
            _listed("by {}", self.authors, " and "),
            _listed("“{}” in the title", self.in_title, " and "),
            _listed("without {}", self.excluded, ", "),
            _listed("not {}", map(Filters.describe, self.negated), ", "),
        ]
        return " · ".join(filter(None, parts))

    def narrowed(self, added: "Filters") -> "Filters":
        """A venue or a year takes the place of the earlier one; exclusions add up."""
        changes: dict[str, Any] = {}
        if added.years and not added.venues:
            changes["venues"] = tuple(dict.fromkeys((venue, None) for venue, _ in self.venues))
        elif any(year for _, year in added.venues):
            changes["years"] = ()
        for field in fields(added):
            value = getattr(added, field.name)
            if value:
                changes[field.name] = value
        changes["excluded"] = tuple(dict.fromkeys(self.excluded + added.excluded))
        changes["negated"] = tuple(dict.fromkeys(self.negated + added.negated))
        return replace(self, **changes)

    def mask(self, catalogue: Catalogue) -> Mask | None:
        """None where there is no filter, which spares a search the masking."""
        if not self:
            return None
        return self.passing(catalogue)

    def passing(self, catalogue: Catalogue) -> Mask:
        facts = catalogue.facts
        passing = np.ones(len(catalogue), dtype=bool)
        if self.venues:
            by_collection = [self._has_venue(collection) for collection in catalogue.collections]
            passing &= np.array(by_collection, dtype=bool)[facts["collection"]]
        if self.years:
            in_range = np.zeros_like(passing)
            for first, last in self.years:
                in_range |= (facts["year"] >= first) & (facts["year"] <= last)
            passing &= in_range
        if self.tracks:
            passing &= np.isin(facts["track"], [TRACKS.index(track) for track in self.tracks])
        if self.days or self.sessions:
            by_session = [self._has_session(name) and self._has_day(at) for name, at in catalogue.sessions]
            passing &= np.array(by_session)[facts["session"]]
        if self.awarded:
            passing &= facts["award"]
        if self.with_code:
            passing &= facts["code"]
        for author in self.authors:
            wrote = np.zeros_like(passing)
            for name in author.split(" or "):
                wrote[catalogue.names.by_author(name)] = True
            passing &= wrote
        for phrase in self.in_title:
            titled = np.zeros_like(passing)
            titled[catalogue.rows_with_title_words(phrase)] = True
            passing &= titled
        for filters in self.negated:
            unwanted = filters.mask(catalogue)
            if unwanted is not None:
                passing &= ~unwanted
        for phrase in self.excluded:
            if terms(phrase):
                passing[catalogue.keywords.rows_with_all(terms(phrase))] = False
        return passing

    def _has_venue(self, collection: Collection) -> bool:
        for venue, year in self.venues:
            key = normalize_key(venue)
            if (
                collection.venue
                and normalize_key(collection.venue) == key
                and year in (None, collection.year)
            ):
                return True
            if collection.feed and normalize_key(collection.feed).startswith(_FEED_NAMES.get(key, key)):
                return True
        return False

    def _has_session(self, name: str | None) -> bool:
        if not self.sessions:
            return True
        name_words = set(words(name or ""))
        return any(name_words.issuperset(words(session)) for session in self.sessions)

    def _has_day(self, starts: str | None) -> bool:
        if not self.days:
            return True
        if starts is None:
            return False
        return any(_is_day(day, datetime.fromisoformat(starts)) for day in self.days)


def _is_day(day: str, moment: datetime) -> bool:
    """By the venue's own clock: "tue", "12 dec", "december 12" or "2023-12-12"."""
    if day == moment.date().isoformat():
        return True
    weekday, month = moment.strftime("%A %B").lower().split()
    for word in words(day):
        if word.isdecimal():
            fits = int(word) in (moment.day, moment.year)
        else:
            fits = weekday.startswith(word) or month.startswith(word)
        if not fits:
            return False
    return True


def _listed(template: str, values: Iterable[str], separator: str) -> str:
    return separator.join(map(template.format, values))


def _describe_venue(venue: str, year: int | None) -> str:
    if year:
        return f"{venue} {year}"
    return venue


def _describe_years(first: int, last: int) -> str:
    if first == last:
        return str(first)
    if last == LAST_YEAR:
        return f"since {first}"
    if first == FIRST_YEAR:
        return f"up to {last}"
    return f"{first}–{last}"
