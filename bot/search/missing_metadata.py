"""Filters that cannot be applied, because a conference was loaded without tracks, awards or sessions."""

from dataclasses import dataclass, replace

import numpy as np

from bot.search.filters import Filters
from bot.search.index.catalogue import NO_TRACK, Catalogue
from bot.search.snapshot import Mask


@dataclass(frozen=True)
class Gap:
    # "tracks", "awards" or "sessions".
    fact: str
    # The collections, among those asked about, that were loaded without it.
    collections: tuple[str, ...]
    # None of those asked about has it, so the filter would leave nothing.
    is_total: bool


def gaps(filters: Filters, catalogue: Catalogue) -> tuple[Filters, list[Gap]]:
    """The filters that can be applied, and what is lacking."""
    facts = catalogue.facts
    found: list[Gap] = []
    if not (filters.tracks or filters.awarded or filters.days or filters.sessions):
        return filters, found
    scope = Filters(venues=filters.venues, years=filters.years).mask(catalogue)
    collections = facts["collection"]
    asked = np.unique(collections)
    if scope is not None:
        asked = np.unique(collections[scope])

    def is_applicable(fact: str, is_recorded: Mask) -> bool:
        lacking = np.setdiff1d(asked, collections[is_recorded])
        if not len(lacking):
            return True
        names = tuple(sorted(catalogue.collections[index].name for index in lacking))
        is_total = len(lacking) == len(asked)
        found.append(Gap(fact, names, is_total))
        return not is_total

    if filters.tracks and not is_applicable("tracks", facts["track"] != NO_TRACK):
        filters = replace(filters, tracks=())
    if filters.awarded and not is_applicable("awards", facts["award"]):
        filters = replace(filters, awarded=False)
    if (filters.days or filters.sessions) and not is_applicable("sessions", facts["session"] > 0):
        filters = replace(filters, days=(), sessions=())
    return filters, found
