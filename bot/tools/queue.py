"""A channel's reading queue: nominating papers, voting for them, and taking them off it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from typing import Annotated

from annotated_types import Ge, Le
from sqlmodel import Session

from bot.lists import queue
from bot.lists.queue import QueueEntry
from bot.lists.votes import cast
from bot.papers.record import Paper
from bot.search.snapshot import IndexSnapshot
from bot.tools.actor import Actor
from bot.tools.channel_access import enter_channel
from bot.tools.refusals import InvalidArgument, NotAllowed, NotFound
from bot.tools.registry import CHAT_ONLY, Effect, tool
from bot.tools.visibility import papers_with_ids, snapshot_of


class QueueAction(StrEnum):
    VOTE = "vote"
    TAKE_BACK_VOTE = "take_back_vote"
    MARK_DISCUSSED = "mark_discussed"
    # Back in the queue, with its votes.
    MARK_NOT_DISCUSSED = "mark_not_discussed"
    DROP = "drop"


@dataclass(frozen=True)
class QueuedPaper:
    paper: Paper
    votes: int
    has_your_vote: bool
    posted: Annotated[bool, "A scheduled post has announced it."]
    discussed_on: date | None

    @property
    def votes_of_others(self) -> int:
        return self.votes - self.has_your_vote


@dataclass(frozen=True)
class QueuePage:
    total: int
    entries: tuple[QueuedPaper, ...]


@dataclass(frozen=True)
class QueueUpdate:
    entries: Annotated[
        tuple[QueuedPaper, ...], "These papers as they are now, without any that were dropped."
    ]
    waiting: Annotated[int, "How many papers the queue has now."]
    # By paper id. A paper that was neither waiting nor discussed is not in it.
    before: Annotated[dict[str, QueuedPaper], CHAT_ONLY]


@tool(Effect.READS)
def get_queue(
    actor: Actor,
    discussed: Annotated[bool, "List the papers that were discussed instead, the latest first."] = False,
    offset: Annotated[int, "How many to skip.", Ge(0)] = 0,
    limit: Annotated[int, "How many papers.", Ge(1), Le(100)] = 20,
) -> QueuePage:
    """List this channel's reading queue: the papers nominated for its reading group, most votes first."""
    entries = whole_queue(actor, discussed=discussed)
    return QueuePage(len(entries), tuple(entries[offset : offset + limit]))


@tool(Effect.DESTROYS)
def nominate_papers(actor: Actor, ids: Sequence[str]) -> QueueUpdate:
    """Put papers in this channel's reading queue, with your vote. One that is there just gets the vote.

    Everyone in the channel sees the queue. A paper that was discussed comes back without its old votes.
    """
    actor = enter_channel(actor)
    snapshot = snapshot_of(actor)
    papers = _papers(snapshot, ids)
    with actor.backend.database.write() as session:
        before = _entries_of(actor, session, snapshot, papers)
        for paper in papers:
            queue.nominate(session, snapshot, actor.channel, actor.person, paper, actor.now)
        return _update(actor, session, snapshot, papers, before)


@tool(Effect.DESTROYS)
def update_queue(actor: Actor, ids: Sequence[str], action: QueueAction) -> QueueUpdate:
    """Vote for queued papers or take your vote back, mark papers as discussed or not, or drop them.

    Dropping deletes a paper's votes. If others have voted for it, dropping and marking need the right to
    manage the channel. To add a paper, use nominate_papers.
    """
    actor = enter_channel(actor)
    snapshot = snapshot_of(actor)
    papers = _papers(snapshot, ids)
    # The platform may be slow to tell, and must not hold up other writers.
    may_manage = action in (QueueAction.VOTE, QueueAction.TAKE_BACK_VOTE) or actor.may_manage_channel
    with actor.backend.database.write() as session:
        before = _entries_of(actor, session, snapshot, papers)
        for paper in papers:
            _check(paper, before.get(paper.id), action, may_manage)
            _apply(actor, session, snapshot, paper, action)
        return _update(actor, session, snapshot, papers, before)


def whole_queue(actor: Actor, *, discussed: bool = False) -> list[QueuedPaper]:
    actor = enter_channel(actor)
    snapshot = snapshot_of(actor)
    with actor.backend.database.read() as session:
        if discussed:
            entries = queue.discussed_in(session, snapshot, actor.channel)
        else:
            entries = queue.queue_of(session, snapshot, actor.channel)
    return [queued_paper(entry, actor.person.id) for entry in entries]


def votes_lost_by_dropping(actor: Actor, ids: Sequence[str]) -> int:
    """Other people's. It refuses whatever dropping these papers would refuse."""
    actor = enter_channel(actor)
    snapshot = snapshot_of(actor)
    papers = _papers(snapshot, ids)
    with actor.backend.database.read() as session:
        entries = _entries_of(actor, session, snapshot, papers)
    for paper in papers:
        _check(paper, entries.get(paper.id), QueueAction.DROP, actor.may_manage_channel)
    return sum(entry.votes_of_others for entry in entries.values())


def queued_paper(entry: QueueEntry, person_id: str) -> QueuedPaper:
    discussed_on = None
    if entry.discussed_at:
        discussed_on = entry.discussed_at.date()
    return QueuedPaper(entry.paper, len(entry.voters), person_id in entry.voters, entry.posted, discussed_on)


def _papers(snapshot: IndexSnapshot, ids: Sequence[str]) -> list[Paper]:
    if not ids:
        raise InvalidArgument("Give the id of at least one paper.")
    return papers_with_ids(snapshot, ids)


def _check(paper: Paper, entry: QueuedPaper | None, action: QueueAction, may_move_others: bool) -> None:
    is_discussed = entry is not None and entry.discussed_on is not None
    if action is QueueAction.MARK_DISCUSSED:
        if is_discussed:
            raise InvalidArgument(f"“{paper.label}” is marked as discussed already.")
    elif entry is None or (is_discussed and action is not QueueAction.MARK_NOT_DISCUSSED):
        raise NotFound(f"“{paper.label}” is not in this channel's queue.")
    if entry and entry.votes_of_others and not may_move_others:
        raise NotAllowed(
            "Others have voted for that, so moving it off or onto the queue needs the Manage Channels "
            "permission."
        )


def _apply(
    actor: Actor, session: Session, snapshot: IndexSnapshot, paper: Paper, action: QueueAction
) -> None:
    channel = actor.channel
    match action:
        case QueueAction.VOTE:
            cast(session, snapshot, channel, "queue", actor.person, paper.id, 1, actor.now)
        case QueueAction.TAKE_BACK_VOTE:
            cast(session, snapshot, channel, "queue", actor.person, paper.id, 0, actor.now)
        case QueueAction.MARK_DISCUSSED:
            queue.mark_discussed(session, snapshot, channel, paper, actor.now)
        case QueueAction.MARK_NOT_DISCUSSED:
            queue.reopen(session, snapshot, channel, paper.id)
        case QueueAction.DROP:
            queue.drop(session, snapshot, channel, paper.id)


def _entries_of(
    actor: Actor, session: Session, snapshot: IndexSnapshot, papers: Sequence[Paper]
) -> dict[str, QueuedPaper]:
    """By paper id, whether they wait or were discussed."""
    ids = {paper.id for paper in papers}
    entries = {}
    for entry in queue.all_entries(session, snapshot, actor.channel):
        if entry.paper.id in ids:
            entries[entry.paper.id] = queued_paper(entry, actor.person.id)
    return entries


def _update(
    actor: Actor,
    session: Session,
    snapshot: IndexSnapshot,
    papers: Sequence[Paper],
    before: dict[str, QueuedPaper],
) -> QueueUpdate:
    entries = _entries_of(actor, session, snapshot, papers)
    waiting = queue.queue_of(session, snapshot, actor.channel)
    return QueueUpdate(tuple(entries.values()), len(waiting), before)
