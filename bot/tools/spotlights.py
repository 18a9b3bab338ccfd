"""A channel's papers of the day: today's, earlier ones, and the votes on them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Annotated
from zoneinfo import ZoneInfo

from annotated_types import Ge, Le

from bot.answers.summaries import main_result
from bot.lists.votes import Tally, cast, tallies, votes_in
from bot.papers.record import Paper
from bot.search.snippets import takeaway
from bot.store.deliveries import deliveries_by_id
from bot.store.picks import history_of, picks_of, picks_today
from bot.store.tables.posts_and_lists import NoSubscription, Pick, Subscription
from bot.subscriptions.schedule import Schedule
from bot.subscriptions.spotlight import Slot, asked_for_today, picks_for, unscheduled
from bot.subscriptions.subscriptions import subscriptions_in
from bot.tools.actor import Actor
from bot.tools.channel_access import enter_channel
from bot.tools.refusals import InvalidArgument, NotFound
from bot.tools.registry import CHAT_ONLY, Effect, tool
from bot.tools.subscription_checks import zone_of_person
from bot.tools.subscription_status import PostOutcome, outcome_of
from bot.tools.visibility import PaperGone, library_of, papers_with_ids, snapshot_of


class NoPaperLeft(NotFound):
    def __init__(self, *, is_library_empty: bool) -> None:
        message = "This channel has had every paper in the library."
        if is_library_empty:
            message = "The library is empty."
        super().__init__(message)
        self.is_library_empty = is_library_empty


@dataclass(frozen=True)
class PickedPaper:
    paper: Paper
    reason: Annotated[str, "Why it was picked."]
    votes: Tally
    related: Annotated[tuple[Paper, ...], CHAT_ONLY]
    takeaway: Annotated[str | None, CHAT_ONLY]
    main_result: Annotated[str | None, CHAT_ONLY]


@dataclass(frozen=True)
class Spotlight:
    day: date
    picks: tuple[PickedPaper, ...]
    from_queue: Annotated[bool, "They are the top of the reading queue."]
    post_id: Annotated[str, CHAT_ONLY]
    sample_caveat: Annotated[str | None, "Set while the library is only the built-in sample."]


@dataclass(frozen=True)
class PaperRating:
    paper: Paper
    votes: Annotated[Tally, "Everyone's in this channel, yours included."]
    earlier_value: Annotated[int, "Your vote before this one."]


@dataclass(frozen=True)
class PastPick:
    # None if it has left the library.
    paper: Paper | None
    label: str
    day: date
    # None if it was only shown on request.
    outcome: PostOutcome | None
    votes: Tally


@tool(Effect.SETS)
def todays_papers(actor: Actor) -> Spotlight:
    """Get this channel's papers of the day, each with why it was picked and its votes.

    They are the scheduled post's, or else one paper picked on the first call of the day. They stay the same
    until midnight, and the channel never gets them again. Nothing is posted.
    """
    actor = enter_channel(actor)
    library = library_of(actor)
    for slot in _slots_today(actor):
        picks = picks_for(actor.backend.database, library, slot, actor.now)
        if picks:
            return spotlight_of(actor, picks)
    raise NoPaperLeft(is_library_empty=not len(library.snapshot().catalogue))


@tool(Effect.DESTROYS)
def rate_paper(
    actor: Actor,
    paper_id: str,
    value: Annotated[int, "1 for thumbs up, -1 for thumbs down, 0 to take the vote back.", Ge(-1), Le(1)],
) -> PaperRating:
    """Vote on a paper in this channel, in place of any earlier vote. Later picks here follow the votes."""
    actor = enter_channel(actor)
    if value not in (1, 0, -1):
        raise InvalidArgument("A vote is 1 for thumbs up, -1 for thumbs down, or 0 to take it back.")
    snapshot = snapshot_of(actor)
    channel = actor.channel
    (paper,) = papers_with_ids(snapshot, [paper_id])
    with actor.backend.database.write(durable=False) as session:
        earlier = votes_in(session, snapshot, channel, "post", [paper.id])[paper.id]
        cast(session, snapshot, channel, "post", actor.person, paper.id, value, actor.now)
        votes = tallies(session, snapshot, channel, [paper.id])[paper.id]
    return PaperRating(paper, votes, earlier.get(actor.person.id, 0))


def spotlight_with(actor: Actor, post_id: str, paper_id: str) -> Spotlight | None:
    """The post as it is now. None unless this channel has it on record, with that paper."""
    actor = actor.for_channel()
    with actor.backend.database.read() as session:
        picks = picks_of(session, actor.channel, post_id)
    papers = snapshot_of(actor).by_id([pick.paper_id for pick in picks])
    if not any(paper.id == paper_id for paper in papers.values()):
        return None
    return spotlight_of(actor, picks)


def spotlight_of(actor: Actor, picks: Sequence[Pick]) -> Spotlight:
    snapshot = snapshot_of(actor)
    ids = []
    for pick in picks:
        ids += [pick.paper_id, *pick.related]
    papers = snapshot.by_id(ids)
    # Two picks may have become one paper since.
    pick_of = {}
    for pick in picks:
        if pick.paper_id in papers:
            pick_of[papers[pick.paper_id].id] = pick
    if not pick_of:
        raise PaperGone([pick.paper_id for pick in picks])
    with actor.backend.database.read() as session:
        votes = tallies(session, snapshot, actor.channel, pick_of)
    picked = []
    for paper_id, pick in pick_of.items():
        paper = papers[pick.paper_id]
        related = _related(pick, papers)
        picked.append(
            PickedPaper(paper, pick.reason, votes[paper_id], related, takeaway(paper), main_result(paper))
        )
    caveat = None
    if snapshot.is_sample:
        caveat = snapshot.caveat
    first = picks[0]
    return Spotlight(first.day, tuple(picked), first.once is None, first.post, caveat)


def past_pick_ids(actor: Actor) -> list[str]:
    """The papers of all of this channel's spotlights, newest first."""
    with actor.backend.database.read() as session:
        return [pick.paper_id for pick in history_of(session, actor.channel)]


def past_picks(actor: Actor, offset: int, limit: int) -> list[PastPick]:
    """Newest first."""
    actor = enter_channel(actor)
    snapshot = snapshot_of(actor)
    with actor.backend.database.read() as session:
        picks = history_of(session, actor.channel)[offset : offset + limit]
        ids = [pick.paper_id for pick in picks]
        deliveries = deliveries_by_id(session, actor.channel, [pick.post for pick in picks])
        votes = tallies(session, snapshot, actor.channel, ids)
    papers = snapshot.by_id(ids)
    past = []
    for pick in picks:
        outcome = None
        if pick.post in deliveries:
            outcome = outcome_of(deliveries[pick.post], actor.now)
        past.append(PastPick(papers.get(pick.paper_id), pick.label, pick.day, outcome, votes[pick.paper_id]))
    return past


def _related(pick: Pick, papers: dict[str, Paper]) -> tuple[Paper, ...]:
    related = {}
    for paper_id in pick.related:
        if paper_id in papers:
            related[papers[paper_id].id] = papers[paper_id]
    related.pop(papers[pick.paper_id].id, None)
    return tuple(related.values())


def _slots_today(actor: Actor) -> list[Slot]:
    """In order of preference: the scheduled picks, else one on the channel's topics, else any."""
    channel = actor.channel
    now = actor.now
    with actor.backend.database.read() as session:
        subscriptions = subscriptions_in(session, channel)
        picked = {pick.post: pick for pick in picks_today(session, channel, now) if pick.number > 0}
        asked = asked_for_today(session, channel, now)
    if subscriptions:
        zone = ZoneInfo(subscriptions[0].zone)
    else:
        zone = ZoneInfo(zone_of_person(actor) or "UTC")
    day = Schedule(zone).day_of(now)
    if asked:
        day = asked.day
    # The day's first post, so that later ones don't change the answer.
    subscriptions.sort(key=lambda row: (row.from_queue, Schedule.of(row).moment_on(day)))
    scheduled = []
    on_topics = []
    for row in subscriptions:
        slot = Slot.of(row, Schedule.of(row).day_of(now))
        if slot.post in picked or _is_coming(row, slot):
            scheduled.append(slot)
        if not row.from_queue:
            on_topics.append(replace(unscheduled(slot), day=day))
    # Those of a subscription that has ended or moved since.
    earlier = [Slot(channel, pick.number, pick.day, zone) for pick in picked.values()]
    return [*scheduled, *earlier, *on_topics, Slot(channel, NoSubscription.ON_REQUEST, day, zone)]


def _is_coming(subscription: Subscription, slot: Slot) -> bool:
    """The queue's top is settled only when its post is due."""
    is_today = Schedule.of(subscription).day_of(subscription.next_at) == slot.day
    return is_today and not subscription.paused_by and not subscription.from_queue
