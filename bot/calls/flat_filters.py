"""Filters as the small, flat object that a model gives."""

import re
from dataclasses import dataclass
from typing import Annotated

from annotated_types import Ge, Le

from bot.intents.query_parser import venue_names
from bot.papers.record import Track
from bot.search.filters import FIRST_YEAR, LAST_YEAR, Filters
from bot.search.index.catalogue import Catalogue
from bot.tools.refusals import InvalidArgument

_VENUE_AND_YEAR = re.compile(r"(.+?)[ :-]?((?:19|20)\d\d)")
_VENUES_SHOWN = 30

Year = Annotated[int, Ge(FIRST_YEAR), Le(LAST_YEAR)]


@dataclass(frozen=True)
class FlatFilters:
    venues: Annotated[tuple[str, ...], 'Any of these, such as "ICLR 2024", or "ICML" for every year.'] = ()
    year_from: Year | None = None
    year_to: Year | None = None
    tracks: tuple[Track, ...] = ()
    authors: Annotated[tuple[str, ...], "All of these are among the authors."] = ()
    awarded: Annotated[bool, "Only papers with an award."] = False
    with_code: Annotated[bool, "Only papers with a link to code."] = False
    without: Annotated[tuple[str, ...], "Words or phrases that a paper must not hold."] = ()


def filters_from(given: FlatFilters, catalogue: Catalogue) -> Filters:
    return Filters(
        venues=tuple(_venue(name.strip(), catalogue) for name in given.venues),
        years=_years(given),
        tracks=given.tracks,
        authors=given.authors,
        awarded=given.awarded,
        with_code=given.with_code,
        excluded=given.without,
    )


def _years(given: FlatFilters) -> tuple[tuple[int, int], ...]:
    if given.year_from is None and given.year_to is None:
        return ()
    first = given.year_from or FIRST_YEAR
    last = given.year_to or LAST_YEAR
    if first > last:
        raise InvalidArgument(f"year_from, {first}, is after year_to, {last}. Swap them.")
    return ((first, last),)


def _venue(name: str, catalogue: Catalogue) -> tuple[str, int | None]:
    """A well-known venue need not be loaded, so that an alert can wait for it."""
    known = venue_names(catalogue)
    for collection in catalogue.collections:
        if collection.feed:
            known[collection.feed.lower()] = collection.feed
    if name.lower() in known:
        return known[name.lower()], None
    with_year = _VENUE_AND_YEAR.fullmatch(name)
    if with_year and with_year[1].lower() in known:
        return known[with_year[1].lower()], int(with_year[2])
    loaded = [collection.name for collection in catalogue.collections if collection.venue or collection.feed]
    choices = ", ".join(loaded[:_VENUES_SHOWN]) or "none"
    raise InvalidArgument(f"There is no venue “{name}”. Leave it out, or use one that is loaded: {choices}.")
