"""What a query is limited to, and which papers pass."""

from dataclasses import dataclass, fields, replace
from datetime import datetime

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
            " or ".join(f"{venue} {year or ''}".strip() for venue, year in self.venues),
            " or ".join(_describe_years(*years) for years in self.years),
            " or ".join(f"{track}s" for track in self.tracks),
            " or ".join(f"day {day}" for day in self.days),
            " or ".join(f"session {session}" for session in self.sessions),
            "with an award" if self.awarded else "",
            "with a link to code" if self.with_code else "",
            " and ".join(f"by {author}" for author in self.authors),
            " and ".join(f"“{phrase}” in the title" for phrase in self.in_title),
            ", ".join(f"without {word}" for word in self.excluded),
            ", ".join(f"not {filters.describe()}" for filters in self.negated),
        ]
        return " · ".join(filter(None, parts))

    def typed(self) -> str:
        """The same filters as they could be typed, which is how a subscription stores them."""
        return " ".join(self._typed_parts())

    def narrowed(self, added: "Filters") -> "Filters":
        """A venue or a year takes the place of the earlier one; exclusions add up."""
        given = {field.name: value for field in fields(added) if (value := getattr(added, field.name))}
        earlier = self
        if added.years and not added.venues:
            earlier = replace(self, venues=tuple(dict.fromkeys((venue, None) for venue, _ in self.venues)))
        elif any(year for _, year in added.venues):
            earlier = replace(self, years=())
        given["excluded"] = tuple(dict.fromkeys((*self.excluded, *added.excluded)))
        given["negated"] = tuple(dict.fromkeys((*self.negated, *added.negated)))
        return replace(earlier, **given)

    def mask(self, catalogue: Catalogue) -> Mask | None:
        """Which papers pass; None where there is no filter."""
        if not self:
            return None
        facts = catalogue.facts
        passing = np.ones(len(catalogue), dtype=bool)
        if self.venues:
            wanted = [self._has_venue(collection) for collection in catalogue.collections]
            passing &= np.array(wanted, dtype=bool)[facts["collection"]]
        if self.years:
            passing &= np.any([(facts["year"] >= a) & (facts["year"] <= b) for a, b in self.years], axis=0)
        if self.tracks:
            passing &= np.isin(facts["track"], [TRACKS.index(track) for track in self.tracks])
        if self.days or self.sessions:
            passing &= np.array([self._has_session(*session) for session in catalogue.sessions])[
                facts["session"]
            ]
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
            if (unwanted_rows := filters.mask(catalogue)) is not None:
                passing &= ~unwanted_rows
        for phrase in self.excluded:
            if unwanted := terms(phrase):
                passing[catalogue.keywords.rows_with_all(unwanted)] = False
        return passing

    def _typed_parts(self) -> list[str]:
        parts = [f'venue:"{venue} {year}"' if year else f'venue:"{venue}"' for venue, year in self.venues]
        parts += [f"year:{first}" if first == last else f"year:{first}-{last}" for first, last in self.years]
        named = {
            "track": self.tracks,
            "day": self.days,
            "session": self.sessions,
            "author": self.authors,
            "intitle": self.in_title,
        }
        parts += [f'{name}:"{value}"' for name, values in named.items() for value in values]
        parts += [f"{name}:yes" for name, on in (("award", self.awarded), ("code", self.with_code)) if on]
        parts += [f'-"{word}"' for word in self.excluded]
        return parts + [f"-{part}" for filters in self.negated for part in filters._typed_parts()]

    def _has_venue(self, collection: Collection) -> bool:
        for venue, year in self.venues:
            wanted = normalize_key(venue)
            if (
                collection.venue
                and normalize_key(collection.venue) == wanted
                and year in (None, collection.year)
            ):
                return True
            if collection.feed and normalize_key(collection.feed).startswith(_FEED_NAMES.get(wanted, wanted)):
                return True
        return False

    def _has_session(self, name: str | None, starts: str | None) -> bool:
        in_session = any(set(words(wanted)) <= set(words(name or "")) for wanted in self.sessions)
        on_day = starts is not None and any(_is_day(day, datetime.fromisoformat(starts)) for day in self.days)
        return (in_session or not self.sessions) and (on_day or not self.days)


def _is_day(typed: str, moment: datetime) -> bool:
    """By the venue's own clock: "tue", "12 dec", "december 12" or "2023-12-12"."""
    if typed == moment.date().isoformat():
        return True
    names = moment.strftime("%A %B").lower().split()
    return all(
        int(word) in (moment.day, moment.year) if word.isdecimal() else any(n.startswith(word) for n in names)
        for word in words(typed)
    )


def _describe_years(first: int, last: int) -> str:
    if first == last:
        return str(first)
    if last == LAST_YEAR:
        return f"since {first}"
    return f"up to {last}" if first == FIRST_YEAR else f"{first}–{last}"
