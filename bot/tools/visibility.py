"""Which papers an actor sees. Every tool reads the library through here."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from bot.papers.record import Paper
from bot.search.library import LibraryView
from bot.search.snapshot import IndexSnapshot
from bot.store.added_papers import added_ids, is_external, listed_ids, set_external
from bot.store.personal_data import viewer_in
from bot.store.scope import Channel, Person, Readers
from bot.tools.actor import Actor
from bot.tools.backend import Backend
from bot.tools.refusals import NotAllowed, NotFound


def library_of(actor: Actor, ids: Collection[str] = ()) -> LibraryView:
    """A paper on the actor's list or in the channel's queue is in it while it is on screen or among `ids`."""
    meant = actor.on_screen.union(ids)
    listed: set[str] = set()
    if meant or actor.sees_lists:
        with actor.backend.database.read() as session:
            listed = listed_ids(session, actor.viewer)
    if not actor.sees_lists:
        listed &= meant
    return actor.backend.library.seen_by(actor.viewer, listed)


def snapshot_of(actor: Actor, ids: Collection[str] = ()) -> IndexSnapshot:
    return library_of(actor, ids).snapshot()


def papers_with_ids(snapshot: IndexSnapshot, ids: Sequence[str]) -> list[Paper]:
    """In order, and each once. A paper that the actor may not see is refused like one that is gone."""
    found = snapshot.by_id(ids)
    if missing := [paper_id for paper_id in ids if paper_id not in found]:
        raise PaperGone(missing)
    return list({found[paper_id].id: found[paper_id] for paper_id in ids}.values())


class PaperGone(NotFound):
    def __init__(self, ids: Sequence[str]) -> None:
        super().__init__("That paper is no longer in the library.")
        self.ids = ids


def in_private(actor: Actor) -> Actor:
    """For a person's own list, interests and data."""
    if actor.viewer.person is None:
        raise NotAllowed("That is private, so I show it only where nobody else reads along.")
    return replace(actor, sees_lists=True)


def in_channel(actor: Actor) -> Actor:
    """For what the whole channel sees or keeps, which has none of a person's own papers."""
    backend, channel = actor.backend, actor.channel
    if has_papers_to_hide(backend, channel) and actor.lookups.readers() is Readers.OUTSIDERS:
        note_outsiders(backend, channel, has_outsiders=True)
    return actor.for_channel()


def poster_in(backend: Backend, channel: Channel) -> Actor:
    """For posts that nobody has just asked for. It has no rights."""
    with backend.database.read() as session:
        person = viewer_in(session, channel).person
    nobody = Person(channel.platform, channel.workspace, "")
    return Actor(backend=backend, person=person or nobody, channel=channel, sees_lists=True)


def has_papers_to_hide(backend: Backend, channel: Channel) -> bool:
    """Only then is it worth asking the platform whether another organisation reads this channel."""
    if channel.direct:
        return False
    with backend.database.read() as session:
        return bool(added_ids(session, [channel.workspace_owner])[channel.workspace_owner])


def note_outsiders(backend: Backend, channel: Channel, *, has_outsiders: bool) -> None:
    """On record, as the platform does not say so with every request."""
    with backend.database.read() as session:
        if is_external(session, channel) == has_outsiders:
            return
    with backend.database.write() as session:
        set_external(session, channel, has_outsiders=has_outsiders)
