"""Removes a paper that was added in chat, for whoever added it or a moderator."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from bot.lists.erasing import remove_papers
from bot.papers.record import Paper
from bot.search.aliases import names_of
from bot.store.added_papers import added_rows, shares_of, unshare
from bot.store.tables.library import AddedPaper
from bot.tools.actor import Actor
from bot.tools.refusals import NotAllowed
from bot.tools.registry import Effect, tool
from bot.tools.visibility import papers_with_ids, snapshot_of


@dataclass(frozen=True)
class PaperRemoval:
    paper: Paper
    is_deleted: Annotated[bool, "False if it is only no longer shared here, and whoever added it keeps it."]
    another_copy_stays: bool


@dataclass(frozen=True)
class _RemovalPlan:
    paper: Paper
    ids_to_delete: set[str]
    ids_to_unshare: set[str]

    @property
    def removal(self) -> PaperRemoval:
        return PaperRemoval(self.paper, bool(self.ids_to_delete), self.paper.id not in self.ids_to_delete)


@tool(Effect.DESTROYS)
def remove_paper(
    actor: Actor,
    id: Annotated[str, "The id of a paper that was added."],  # noqa: A002  A public name.
) -> PaperRemoval:
    """Delete an added paper from the library for good, with its text. Ask the person first.

    Only whoever added it, or a moderator, can. Papers that the operator loaded cannot be removed. To take a
    paper off the reading list, use unsave_papers.
    """
    plan = _plan(actor, id)
    with actor.backend.database.write() as session:
        unshare(session, plan.ids_to_unshare, actor.viewer.place_owners)
    remove_papers(actor.backend.library, plan.ids_to_delete)
    return plan.removal


def preview_removal(actor: Actor, paper_id: str) -> PaperRemoval:
    """What remove_paper would do, or its refusal."""
    return _plan(actor, paper_id).removal


def _plan(actor: Actor, paper_id: str) -> _RemovalPlan:
    snapshot = snapshot_of(actor, [paper_id])
    [paper] = papers_with_ids(snapshot, [paper_id])
    with actor.backend.database.read() as session:
        copies = added_rows(session, names_of(snapshot, paper.id))
        shares = shares_of(session, [copy.id for copy in copies])
    if not copies:
        raise NotAllowed("That paper was not added in chat, so only whoever runs this bot can remove it.")
    shared_here = {share.paper_id for share in shares if share.owner in actor.viewer.place_owners}

    # A copy that they keep elsewhere is not meant, if there is one here.
    copies_here = []
    for copy in copies:
        if _was_added_here(actor, copy) or (copy.id in shared_here and not actor.channel.direct):
            copies_here.append(copy)

    ids_to_delete = set()
    ids_to_unshare = set()
    for copy in _removable(actor, copies_here or copies, shared_here):
        if copy.id in shared_here and not _was_added_here(actor, copy):
            ids_to_unshare.add(copy.id)
        else:
            ids_to_delete.add(copy.id)
    return _RemovalPlan(paper, ids_to_delete, ids_to_unshare)


def _was_added_here(actor: Actor, copy: AddedPaper) -> bool:
    if actor.channel.direct:
        return copy.owner == actor.person.owner
    return copy.owner in actor.viewer.place_owners


def _removable(actor: Actor, copies: Sequence[AddedPaper], shared_here: set[str]) -> list[AddedPaper]:
    removable = [copy for copy in copies if copy.person == actor.person.id]
    if len(removable) < len(copies) and actor.lookups.is_moderator():
        for copy in copies:
            if copy.owner in actor.viewer.place_owners or copy.id in shared_here:
                removable.append(copy)
    if not removable:
        raise NotAllowed("Only whoever added that paper, or a moderator, can remove it.")
    return removable
