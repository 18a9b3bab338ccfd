"""Filters that cannot be applied, because a conference was loaded without tracks, awards or sessions."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bot.search.filters import Filters
from bot.search.index.catalogue import NO_TRACK, Catalogue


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
    asked = np.unique(facts["collection"] if scope is None else facts["collection"][scope])
    needs: tuple[tuple[str, Any, dict[str, Any]], ...] = (
        ("tracks", facts["track"] != NO_TRACK, {"tracks": ()}),
        ("awards", facts["award"], {"awarded": False}),
        ("sessions", facts["session"] > 0, {"days": (), "sessions": ()}),
    )
    for fact, recorded, unset in needs:
        lacking = np.setdiff1d(asked, facts["collection"][recorded])
        if len(lacking) and replace(filters, **unset) != filters:
            names = tuple(sorted(catalogue.collections[index].name for index in lacking))
            found.append(Gap(fact, names, is_total=len(lacking) == len(asked)))
            if found[-1].is_total:
                filters = replace(filters, **unset)
    return filters, found
