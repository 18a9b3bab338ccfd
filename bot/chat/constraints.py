"""Says which of a query's constraints the library cannot meet."""

from dataclasses import replace

from bot.intents.intent import UnsupportedFilters
from bot.search.filters import Filters
from bot.search.index.catalogue import Catalogue
from bot.search.missing_metadata import Gap, gaps
from bot.search.query import Query
from bot.tools.refusals import NotInLibrary

_COLLECTIONS_NAMED = 3


def supported(
    query: Query, catalogue: Catalogue, unsupported: UnsupportedFilters | None = None
) -> tuple[Query, list[str]]:
    """The query that can be run, and a sentence for each thing that it leaves out. Raises NotInLibrary."""
    _require_authors(query.filters, catalogue)
    filters, lacking = gaps(query.filters, catalogue)
    notes = [_gap(gap) for gap in lacking]
    if unsupported and unsupported.citations:
        notes.append("I don't have citation counts or other measures of popularity, so I can't go by them.")
    if unsupported and unsupported.affiliation:
        notes.append(
            f"I don't have affiliations, so I can't tell which papers are from {unsupported.affiliation}. "
            "An author's name works."
        )
    return replace(query, filters=filters), notes


def unloaded_venues(filters: Filters, catalogue: Catalogue) -> str | None:
    """A sentence, if some venue that is asked for has no papers here."""
    each = [Filters(venues=(venue,)) for venue in filters.venues]
    missing = [one.describe() for one in each if (mask := one.mask(catalogue)) is not None and not mask.any()]
    return (
        f"{' and '.join(missing)} {'are' if missing[1:] else 'is'} not in this library." if missing else None
    )


def _require_authors(filters: Filters, catalogue: Catalogue) -> None:
    for entry in filters.authors:
        if not any(len(catalogue.names.by_author(name)) for name in entry.split(" or ")):
            raise NotInLibrary(f"{entry} is not in this library: no paper here has that author.")


def _gap(gap: Gap) -> str:
    names = " and ".join(gap.collections)
    if len(gap.collections) > _COLLECTIONS_NAMED:
        names = f"{len(gap.collections)} collections"
    outcome = "I can't filter by them" if gap.is_total else "those papers are left out"
    return f"I don't have {gap.fact} for {names}, as the source gave none, so {outcome}."
