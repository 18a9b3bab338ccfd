"""Which of a query's filters the library can apply, and why not the others."""

from dataclasses import dataclass, replace

from bot.search.filters import Filters
from bot.search.index.catalogue import Catalogue
from bot.search.missing_metadata import Gap, gaps
from bot.search.query import Query
from bot.tools.actor import Actor
from bot.tools.refusals import NotInLibrary
from bot.tools.visibility import snapshot_of

NO_FILTERS = Filters()
ALL_PAPERS = Query("", "")

_COLLECTIONS_NAMED = 3


@dataclass(frozen=True)
class SupportedQuery:
    query: Query
    # A sentence for each filter that was left out, or that leaves out a whole conference.
    warnings: tuple[str, ...]


def supported_query(actor: Actor, query: Query) -> SupportedQuery:
    return supported(query, snapshot_of(actor).catalogue)


def supported(query: Query, catalogue: Catalogue, more: Filters = NO_FILTERS) -> SupportedQuery:
    """With `more` on top of its own filters. Raises NotInLibrary for an author who has no paper here."""
    filters = query.filters
    if more:
        filters = filters.narrowed(more)
    _require_authors(filters, catalogue)
    filters, missing = gaps(filters, catalogue)
    return SupportedQuery(replace(query, filters=filters), tuple(map(_describe_gap, missing)))


def unloaded_venues(filters: Filters, catalogue: Catalogue) -> str | None:
    """A sentence, if some venue that is asked for has no papers here."""
    missing = []
    for venue in filters.venues:
        only_this = Filters(venues=(venue,))
        mask = only_this.mask(catalogue)
        if mask is not None and not mask.any():
            missing.append(only_this.describe())
    if not missing:
        return None
    verb = "is" if len(missing) == 1 else "are"
    return f"{' and '.join(missing)} {verb} not in this library."


def _require_authors(filters: Filters, catalogue: Catalogue) -> None:
    for entry in filters.authors:
        if not any(len(catalogue.names.by_author(name)) for name in entry.split(" or ")):
            raise NotInLibrary(f"{entry} is not in this library: no paper here has that author.")


def _describe_gap(gap: Gap) -> str:
    names = " and ".join(gap.collections)
    if len(gap.collections) > _COLLECTIONS_NAMED:
        names = f"{len(gap.collections)} collections"
    outcome = "I can't filter by them" if gap.is_total else "those papers are left out"
    return f"I don't have {gap.fact} for {names}, as the source gave none, so {outcome}."
