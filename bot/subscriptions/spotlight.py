"""A channel's picks for one day. They are made once and stored, so every asker and replica sees the same."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from typing import Any
from zoneinfo import ZoneInfo

from sqlalchemy.exc import IntegrityError
from sqlmodel import Session

from bot.lists.queue import queue_of
from bot.papers.record import Paper
from bot.search.aliases import rows_now
from bot.search.caching import per_snapshot
from bot.search.library import Papers
from bot.search.query import Topics
from bot.search.similar_papers import similar_rows
from bot.search.snapshot import IndexSnapshot
from bot.store.channels import delete_in, key_of, update_in
from bot.store.database import Database
from bot.store.picks import add_picks, picked_ids, picks_of, picks_today
from bot.store.scope import Channel
from bot.store.tables.posts_and_lists import NoSubscription, Pick, Subscription
from bot.subscriptions.feedback import Feedback, feedback_in
from bot.subscriptions.picking import Choice, choose, prestige_reason, topic_of, unseen
from bot.subscriptions.planning import post_id
from bot.subscriptions.schedule import Schedule
from bot.subscriptions.topics import TopicRows, rows_by_topic, topics_in

_RELATED = 2
_TRIES = 4
_PAPERS_KEPT = 4096


@dataclass(frozen=True)
class Slot:
    """One post of one channel, and what it should hold."""

    channel: Channel
    # The subscription's, or NoSubscription.ON_REQUEST.
    number: int
    day: date
    zone: ZoneInfo
    topics: Topics = field(default_factory=Topics)
    count: int = 1
    widened: bool = False
    from_queue: bool = False

    @classmethod
    def of(cls, row: Subscription, day: date) -> "Slot":
        zone = ZoneInfo(row.zone)
        return cls(row.place, row.number, day, zone, topics_in(row), row.count, row.widened, row.from_queue)

    @property
    def post(self) -> str:
        return post_id(self.channel, self.number, self.day)


@dataclass(frozen=True)
class _Draft:
    paper: Paper
    reason: str
    was_shown: bool = False


def picks_for(database: Database, library: Papers, slot: Slot, now: datetime) -> Sequence[Pick]:
    """Rows of Pick; none if nothing is left. Picks whose papers have all left the library are made anew."""
    snapshot = library.snapshot()
    for _ in range(_TRIES):
        with database.read() as session:
            stored = picks_of(session, slot.channel, slot.post)
            if stored and library.papers([pick.paper_id for pick in stored]):
                return stored
            asked = None
            if slot.number != NoSubscription.ON_REQUEST:
                asked = asked_for_today(session, slot.channel, now)
            drafts: list[_Draft] | None
            if slot.from_queue:
                drafts = _from_queue(session, snapshot, slot)
            else:
                drafts = _from_library(session, snapshot, slot, asked)
        if drafts is None:
            snapshot = library.refresh()
            continue
        if not drafts:
            return []
        picks = [_pick(snapshot, slot, position, draft) for position, draft in enumerate(drafts)]
        replaced = list(stored)
        if asked and drafts[0].was_shown:
            # The spotlight that was asked for has moved into this post.
            replaced.append(asked)
        try:
            return _store(database, slot, picks, replaced)
        except IntegrityError:
            # Another thread or replica has just filled this slot, or taken one of these papers.
            continue
    raise RuntimeError(f"the picks for {slot.channel} kept changing")


def asked_for_today(session: Session, channel: Channel, now: datetime) -> Pick | None:
    """The spotlight that someone asked for outside any subscription. It lasts until their midnight."""
    for pick in picks_today(session, channel, now):
        if pick.number == NoSubscription.ON_REQUEST:
            return pick
    return None


def set_aside(database: Database, slot: Slot, shown: Sequence[Pick]) -> None:
    """Empties the slot. Those picks that the channel turns out to have had stay on record as such."""
    with database.write(durable=False) as session:
        for pick in shown:
            this = (Pick.post == slot.post, Pick.paper_id == pick.paper_id)
            update_in(
                session,
                Pick,
                slot.channel,
                *this,
                post=post_id(slot.channel, pick.paper_id),
                number=NoSubscription.SET_ASIDE,
            )
        delete_in(session, Pick, slot.channel, Pick.post == slot.post)


def forget_picks(session: Session, slot: Slot) -> None:
    delete_in(session, Pick, slot.channel, Pick.post == slot.post)


def papers_left(
    session: Session, snapshot: IndexSnapshot, channel: Channel, topics: list[TopicRows], now: datetime
) -> int:
    """Those that no post has had, today's unscheduled spotlight included: it may yet be posted."""
    posted = _posted_rows(session, snapshot, channel, but=asked_for_today(session, channel, now))
    return len(unseen(topics, posted))


def _posted_rows(
    session: Session, snapshot: IndexSnapshot, channel: Channel, but: Pick | None = None
) -> list[int]:
    """Newest first."""
    ids = picked_ids(session, channel)
    if but:
        ids = [paper_id for paper_id in ids if paper_id != but.paper_id]
    return list(rows_now(snapshot, ids).values())


def _from_library(
    session: Session, snapshot: IndexSnapshot, slot: Slot, asked: Pick | None
) -> list[_Draft] | None:
    """None if the snapshot turns out to be out of date."""
    topics = rows_by_topic(snapshot, slot.topics, widened=slot.widened)
    posted = _posted_rows(session, snapshot, slot.channel)
    feedback = feedback_in(session, snapshot, slot.channel)
    # What the channel was shown earlier today stays its spotlight, if it fits.
    kept = []
    if asked:
        for row in rows_now(snapshot, [asked.paper_id]).values():
            topic = topic_of(topics, row)
            if topic is not None:
                kept.append(Choice(row, topic, None))
    choices = kept + choose(snapshot, topics, slot.count - len(kept), slot.post, posted, feedback.scores)
    papers = snapshot.papers(choice.row for choice in choices)
    if [paper.id for paper in papers] != [snapshot.catalogue.ids[choice.row] for choice in choices]:
        return None
    drafts = []
    for paper, choice in zip(papers, choices, strict=True):
        reason = _reason(snapshot, slot, paper, choice, feedback)
        drafts.append(_Draft(paper, reason, was_shown=choice in kept))
    return drafts


def _from_queue(session: Session, snapshot: IndexSnapshot, slot: Slot) -> list[_Draft]:
    waiting = [entry for entry in queue_of(session, snapshot, slot.channel) if not entry.posted]
    drafts = []
    for entry in waiting[: slot.count]:
        votes = f"{len(entry.voters)} votes"
        if len(entry.voters) == 1:
            votes = "1 vote"
        drafts.append(_Draft(entry.paper, f"Next in the reading queue, with {votes}."))
    return drafts


def _reason(snapshot: IndexSnapshot, slot: Slot, paper: Paper, choice: Choice, feedback: Feedback) -> str:
    reasons = []
    if choice.liked_row is not None:
        reasons.append(f"close to {_liked_paper(snapshot, slot.channel, choice.liked_row, feedback)}")
    if choice.topic and slot.widened:
        reasons.append(f"near your topic “{choice.topic}”")
    elif choice.topic:
        reasons.append(f"on your topic “{choice.topic}”")
    prestige = prestige_reason(paper)
    if prestige:
        reasons.append(prestige)
    line = "; ".join(reasons) or _plain_reason(slot, paper)
    return f"{line[0].upper()}{line[1:]}."


def _liked_paper(snapshot: IndexSnapshot, channel: Channel, row: int, feedback: Feedback) -> str:
    """It is named only if the whole channel has seen that it was liked."""
    if row not in feedback.voted_for:
        if channel.direct:
            return "a paper you saved"
        return "a paper that was saved here"
    title = snapshot.catalogue.labels[row]
    if channel.direct:
        return f"“{title}”, which you liked"
    return f"“{title}”, which this channel liked"


def _plain_reason(slot: Slot, paper: Paper) -> str:
    reason = "not yet shown here"
    if slot.topics.label:
        reason = "fits your filters"
    origin = paper.conference or paper.feed
    if origin:
        return f"from {origin}, and {reason}"
    return reason


def _pick(snapshot: IndexSnapshot, slot: Slot, position: int, draft: _Draft) -> dict[str, Any]:
    paper = draft.paper
    once: str | None = paper.id
    if slot.from_queue:
        once = None
    return key_of(slot.channel) | {
        "post": slot.post,
        "position": position,
        "number": slot.number,
        "day": slot.day,
        "day_ends_at": Schedule(slot.zone).end_of(slot.day),
        "paper_id": paper.id,
        "once": once,
        "label": paper.label,
        "reason": draft.reason,
        "related": _related(snapshot, paper),
    }


# Many channels get the same paper.
@per_snapshot(_PAPERS_KEPT)
def _related(snapshot: IndexSnapshot, paper: Paper) -> list[str]:
    # One to spare, as an untitled paper's label tells little.
    rows = similar_rows(snapshot, paper, _RELATED + 1).tolist()
    rows.sort(key=lambda row: not snapshot.catalogue.facts["titled"][row])
    return [snapshot.catalogue.ids[row] for row in rows[:_RELATED]]


def _store(
    database: Database, slot: Slot, picks: list[dict[str, Any]], replaced: list[Pick]
) -> Sequence[Pick]:
    with database.write(durable=False) as session:
        for old in replaced:
            delete_in(session, Pick, slot.channel, Pick.post == old.post, Pick.paper_id == old.paper_id)
        add_picks(session, picks)
        return picks_of(session, slot.channel, slot.post)


def unscheduled(slot: Slot) -> Slot:
    """One paper on the same topics, for a day on which the subscription posts nothing."""
    return replace(slot, number=NoSubscription.ON_REQUEST, count=1)
