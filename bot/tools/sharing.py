"""A private paper goes to a channel only when whoever added it says so."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

from bot.papers.record import Paper
from bot.search.aliases import names_of
from bot.search.snapshot import IndexSnapshot
from bot.store.added_papers import added_rows, share
from bot.store.scope import Person
from bot.store.tables.library import AddedPaper
from bot.store.texts import Origin, stored_texts
from bot.tools.actor import Actor
from bot.tools.refusals import NotAllowed
from bot.tools.visibility import PaperGone, in_channel, in_private, snapshot_of


class Audience(Enum):
    """Who sees an added paper."""

    PERSON = "person"
    CHANNEL = "channel"
    WORKSPACE = "workspace"


@dataclass(frozen=True)
class Gift:
    """Private papers, and whom they go to."""

    ids: tuple[str, ...]
    titles: tuple[str, ...]
    # See bot.store.scope.
    owner: str
    audience: Audience


def audience_of(actor: Actor, owner: str) -> Audience:
    if owner == actor.person.owner:
        return Audience.PERSON
    if owner == actor.channel.workspace_owner:
        return Audience.WORKSPACE
    return Audience.CHANNEL


def gift_needed(actor: Actor, ids: Sequence[str], *, quotes_texts: bool) -> Gift | None:
    """What the channel must be given before these papers are shown in it. None if it has them all."""
    private_view = snapshot_of(in_private(actor))
    channel_view = snapshot_of(in_channel(actor))
    copies = []
    for paper in private_view.by_id(ids).values():
        copies += _copies_to_give(actor, private_view, channel_view, paper, quotes_texts=quotes_texts)
    if not copies:
        return None
    _require_added_by(actor.person, copies)
    return _gift(actor, copies, actor.owner_of_additions)


def give_papers(actor: Actor, ids: Sequence[str], owner: str = "") -> Gift:
    """Without an owner, they go to the audience of a paper that is added here."""
    owner = owner or actor.owner_of_additions
    with actor.backend.database.write() as session:
        copies = added_rows(session, ids)
        if len(copies) < len(ids):
            raise PaperGone(ids)
        _require_added_by(actor.person, copies)
        for copy in copies:
            share(session, copy, owner, actor.channel)
        return _gift(actor, copies, owner)


def withdrawn_file(actor: Actor, paper_id: str) -> str | None:
    """The id of the actor's own file of this paper, if an upgrade took it from their workspace."""
    snapshot = snapshot_of(actor)
    if paper_id not in snapshot.added and paper_id not in snapshot.added_aliases.values():
        return None
    with actor.backend.database.read() as session:
        copies = added_rows(session, names_of(snapshot, paper_id))
    for copy in reversed(copies):
        if copy.is_withdrawn and copy.owner == actor.person.owner:
            return copy.id
    return None


def _copies_to_give(
    actor: Actor,
    private_view: IndexSnapshot,
    channel_view: IndexSnapshot,
    paper: Paper,
    *,
    quotes_texts: bool,
) -> list[AddedPaper]:
    ids = list(names_of(private_view, paper.id))
    visible = channel_view.by_id(ids)
    if paper.id in visible and not quotes_texts:
        return []
    hidden = [paper_id for paper_id in ids if paper_id not in visible]
    with actor.backend.database.read() as session:
        if paper.id in visible:
            # The channel has the paper, but an answer may have quoted a private file of it.
            texts = stored_texts(session, hidden)
            hidden = [text.paper_id for text in texts if text.origin == Origin.UPLOADED]
        copies = added_rows(session, hidden)
    # Their own copy will do, though they may have saved a colleague's too.
    own_copies = [copy for copy in copies if _was_added_by(actor.person, copy)]
    return own_copies or copies


def _require_added_by(person: Person, copies: Sequence[AddedPaper]) -> None:
    for copy in copies:
        if not _was_added_by(person, copy):
            raise NotAllowed("That paper is private, and only whoever added it can share it here.")


def _was_added_by(person: Person, copy: AddedPaper) -> bool:
    if copy.platform != person.platform or copy.person != person.id:
        return False
    return not person.workspace or person.workspace == copy.workspace


def _gift(actor: Actor, copies: Sequence[AddedPaper], owner: str) -> Gift:
    ids = tuple(dict.fromkeys(copy.id for copy in copies))
    titles = tuple(dict.fromkeys(Paper.from_json(copy.data).label for copy in copies))
    return Gift(ids, titles, owner, audience_of(actor, owner))
