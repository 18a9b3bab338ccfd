"""What the library holds, and what the bot can do with it."""

from dataclasses import dataclass
from typing import Annotated

from bot.answers.answer import coverage
from bot.search.areas.trends import is_complete
from bot.search.filters import Filters
from bot.search.index.catalogue import Collection
from bot.store.chat import LIFETIME
from bot.tools.actor import Actor
from bot.tools.filter_support import unloaded_venues
from bot.tools.registry import CHAT_ONLY, Effect, tool
from bot.tools.visibility import snapshot_of

SEARCHES_KEPT_DAYS = LIFETIME.days
_ALL_CONFERENCES = 40


@dataclass(frozen=True)
class Conference:
    """One year of a venue, or a feed, or the papers of no known venue."""

    name: str
    size: Annotated[int, "How many of its papers the library has."]
    is_whole: Annotated[bool, "False for a feed, a selection, or fewer than 100 papers."]
    part: Annotated[str | None, "Which part was loaded, such as 'orals only', where that is plain."]
    venue: Annotated[str | None, CHAT_ONLY]
    year: Annotated[int | None, CHAT_ONLY]
    feed: Annotated[str | None, CHAT_ONLY]


@dataclass(frozen=True)
class LibraryDescription:
    size: Annotated[int, "How many papers you can see."]
    conferences: Annotated[tuple[Conference, ...], "The largest first."]
    fetches_papers: Annotated[bool, "Whether full texts are fetched, and papers can be added by link."]
    may_manage_posts: Annotated[bool, "Whether you may change the subscriptions here."]
    caveat: Annotated[str | None, "What to know about every result for now, such as unfinished indexing."]
    is_sample: Annotated[bool, CHAT_ONLY]
    has_language_model: Annotated[bool, CHAT_ONLY]


@dataclass(frozen=True)
class FilterCoverage:
    # None where there is no filter.
    passing: int | None
    unloaded_venues: str | None
    size: int
    every_conference: str


@tool(Effect.READS)
def describe_library(actor: Actor) -> LibraryDescription:
    """List the conferences in the library, with the size of each, and say what the bot can do here.

    Check this before you claim that a paper or a topic does not exist: the library is only these papers.
    It has no citation counts, reviews or affiliations.
    """
    snapshot = snapshot_of(actor)
    loaded = [collection for collection in snapshot.catalogue.collections if collection.count]
    loaded.sort(key=lambda collection: (-collection.count, collection.name))
    return LibraryDescription(
        size=len(snapshot.catalogue),
        conferences=tuple(map(conference_of, loaded)),
        fetches_papers=actor.backend.fetches,
        may_manage_posts=actor.may_manage_channel,
        caveat=actor.backend.library.snapshot().caveat,
        is_sample=snapshot.is_sample,
        has_language_model=actor.backend.answerer.writer is not None,
    )


def coverage_of(actor: Actor) -> str:
    """A sentence that names the largest conferences."""
    return coverage(snapshot_of(actor).catalogue)


def coverage_within(actor: Actor, filters: Filters) -> FilterCoverage:
    catalogue = snapshot_of(actor).catalogue
    passing = None
    if (mask := filters.mask(catalogue)) is not None:
        passing = int(mask.sum())
    return FilterCoverage(
        passing=passing,
        unloaded_venues=unloaded_venues(filters, catalogue),
        size=len(catalogue),
        every_conference=coverage(catalogue, _ALL_CONFERENCES),
    )


def conference_of(collection: Collection) -> Conference:
    return Conference(
        name=collection.name,
        size=collection.count,
        is_whole=is_complete(collection),
        part=collection.part,
        venue=collection.venue,
        year=collection.year,
        feed=collection.feed,
    )
