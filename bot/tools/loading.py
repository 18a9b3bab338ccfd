"""Lets an admin load a conference or a listing for everyone."""

from dataclasses import dataclass

from bot.answers.answer import count
from bot.tasks.kinds import Attachment, EmbedPapers, LoadListing
from bot.tools.actor import Actor
from bot.tools.backend import Backend
from bot.tools.refusals import InvalidArgument, NotAllowed, Refusal
from bot.tools.slow_work import outcomes_of


@dataclass(frozen=True)
class ListingSummary:
    # As in "12 papers, 3 of them new".
    counts: str
    # Its first titles, and what looks wrong in it.
    details: tuple[str, ...]


class AdminsOnly(NotAllowed):
    def __init__(self) -> None:
        super().__init__("Loading changes the library for everyone, so only an admin can.")


def name_of_source(source: str | Attachment) -> str:
    if isinstance(source, Attachment):
        return source.name
    return source


def preview_listing(actor: Actor, source: str | Attachment) -> ListingSummary:
    """`source` is a live one, such as "neurips:2024", or a file."""
    task = LoadListing(actor.channel, source, dry_run=True)
    return _run(actor, task, f"Having a look at {name_of_source(source)}…")


def load_listing(actor: Actor, source: str | Attachment) -> ListingSummary:
    task = LoadListing(actor.channel, source, dry_run=False)
    return _run(actor, task, f"Loading {name_of_source(source)}…")


def finish_indexing(actor: Actor) -> int:
    """Has the loaded papers embedded, and returns how many there are."""
    snapshot = actor.backend.library.snapshot()
    total = len(snapshot.catalogue)
    if snapshot.embedded < total:
        status = f"Indexing {count(total - snapshot.embedded)} by meaning. I'll say when that is done…"
        [outcome] = outcomes_of(actor, [EmbedPapers()], status)
        if outcome.problem:
            raise Refusal(f"I couldn't index them by meaning yet: {outcome.problem}.")
    return total


def loading_caveat(backend: Backend) -> str | None:
    """What to say under every reply for now, such as that indexing is unfinished."""
    return backend.library.snapshot().caveat


def _run(actor: Actor, task: LoadListing, status: str) -> ListingSummary:
    name = name_of_source(task.source)
    if actor.person.id not in actor.backend.admins and not actor.lookups.is_operator():
        raise AdminsOnly
    if isinstance(task.source, str) and not actor.backend.fetches:
        raise NotAllowed(f"Fetching is turned off here. On the command line: paperbot ingest {name}")
    [outcome] = outcomes_of(actor, [task], status)
    if outcome.problem:
        raise InvalidArgument(f"I couldn't read {name}: {outcome.problem}.")
    counts, *details = outcome.notes
    return ListingSummary(counts, tuple(details))
