"""Good papers for one person to read now. The channel's daily picks are left alone."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
from annotated_types import Ge, Le

from bot.lists.interests import topics_of_interest
from bot.lists.read_next import read_next
from bot.lists.saved import saved_ids
from bot.papers.record import Paper
from bot.search.aliases import rows_now
from bot.search.areas.membership import topic_rows
from bot.search.paper_search import find
from bot.search.query import Order, Query
from bot.search.snapshot import IndexSnapshot
from bot.search.snippets import takeaway
from bot.subscriptions.feedback import feedback_in
from bot.subscriptions.picking import Choice, choose, choose_in_turns, prestige_reason
from bot.subscriptions.topics import TopicRows
from bot.tools.actor import Actor
from bot.tools.filter_support import ALL_PAPERS, supported
from bot.tools.reading_list import papers_in, saved_entries
from bot.tools.refusals import InvalidArgument, NotFound
from bot.tools.registry import CHAT_ONLY, Effect, tool
from bot.tools.visibility import in_private, snapshot_of

_SAVES_WEIGHED = 50
_SEARCHED = 10


@dataclass(frozen=True)
class Recommendation:
    paper: Paper
    takeaway: Annotated[str | None, "The sentence of its abstract that says what is new."]
    topic: Annotated[str | None, "The topic or interest that it was picked for."] = None
    fits_interests: Annotated[bool, "No topic was given, and it was picked for an interest."] = False
    is_like_liked_papers: Annotated[bool, "It is close to papers that were liked or saved."] = False
    because_saved: Annotated[str | None, "The title of the saved paper that led to it."] = None
    distinction: Annotated[str | None, "Its award, or that it was an oral or a spotlight."] = None


@dataclass(frozen=True)
class Recommendations:
    papers: Annotated[tuple[Recommendation, ...], "Empty if no paper that fits is left."]
    warnings: tuple[str, ...] = ()
    # As it was run.
    query: Annotated[Query, CHAT_ONLY] = ALL_PAPERS


@tool(Effect.READS)
def recommend_papers(
    actor: Actor,
    query: Annotated[
        Query, 'A topic, which may name a conference or a year: "diffusion at ICML".'
    ] = ALL_PAPERS,
    limit: Annotated[int, "How many papers.", Ge(1), Le(10)] = 3,
    like_reading_list: Annotated[bool, "In place of a topic: papers like those that were saved."] = False,
    exclude_ids: Annotated[Sequence[str], "Papers to leave out, such as those recommended already."] = (),
) -> Recommendations:
    """Pick good papers for the person to read next, none of which they have saved.

    Without a topic it goes by their interests, or else the whole library. It favours awards, orals, recent
    work, variety and what they have saved. To find particular papers, or all on a topic, use search_papers.
    """
    if like_reading_list:
        if query.topic or query.filters:
            raise InvalidArgument("Give a topic or like_reading_list, and not both.")
        saved = papers_in(saved_entries(actor))
        if not saved:
            raise NotFound("The reading list has no papers to go by. Give a topic, or save some first.")
        return Recommendations(like_saved_papers(actor, saved, limit, exclude_ids))

    snapshot = snapshot_of(actor)
    checked = supported(query, snapshot.catalogue)
    picks = _pick(actor, snapshot, checked.query, limit, exclude_ids)
    return Recommendations(picks, checked.warnings, checked.query)


def like_saved_papers(
    actor: Actor, saved: Sequence[Paper], limit: int, exclude_ids: Sequence[str] = ()
) -> tuple[Recommendation, ...]:
    """For a caller that has read the list already."""
    snapshot = snapshot_of(in_private(actor))
    found = []
    for suggestion in read_next(snapshot, saved, limit, rows_now(snapshot, exclude_ids).values()):
        paper = suggestion.paper
        found.append(
            Recommendation(
                paper,
                takeaway(paper),
                is_like_liked_papers=True,
                because_saved=suggestion.because_saved.label,
                distinction=prestige_reason(paper),
            )
        )
    return tuple(found)


def _pick(
    actor: Actor, snapshot: IndexSnapshot, query: Query, limit: int, exclude_ids: Sequence[str]
) -> tuple[Recommendation, ...]:
    interests = []
    with actor.backend.database.read() as session:
        if not query.topic:
            interests = topics_of_interest(session, actor.person)
        saved = saved_ids(session, actor.person)
        channel_opinions = feedback_in(session, snapshot, actor.channel).scores
    saved_rows = list(rows_now(snapshot, saved).values())
    excluded_rows = [*rows_now(snapshot, exclude_ids).values(), *saved_rows]
    opinions = dict.fromkeys(saved_rows[:_SAVES_WEIGHED], 1.0) | channel_opinions
    seed = f"{actor.person.id} {actor.now.date()}"

    def choose_on(names: Sequence[str]) -> list[Choice]:
        topics = [_topic(snapshot, replace(query, text=name, topic=name)) for name in names]
        if len(topics) == 1:
            return choose(snapshot, topics, limit, seed, excluded_rows, opinions)
        return choose_in_turns(snapshot, topics, limit, seed, excluded_rows, opinions)

    choices = []
    if interests:
        choices = choose_on(interests)
    if not choices:
        choices = choose_on([query.topic])

    picks = []
    for choice in choices:
        # It is gone if it was removed just now.
        for paper in snapshot.papers([choice.row]):
            picks.append(_explained(actor, paper, choice, interests))
    return tuple(picks)


def _explained(actor: Actor, paper: Paper, choice: Choice, interests: Sequence[str]) -> Recommendation:
    fits_interests = choice.topic in interests
    topic = choice.topic or None
    # A person's interests are not named where others read along.
    if fits_interests and not actor.channel.direct:
        topic = None
    return Recommendation(
        paper,
        takeaway(paper),
        topic=topic,
        fits_interests=fits_interests,
        is_like_liked_papers=choice.liked_row is not None,
        distinction=prestige_reason(paper),
    )


def _topic(snapshot: IndexSnapshot, query: Query) -> TopicRows:
    rows = topic_rows(snapshot, query)
    # A wish in a sentence is no field with members, but a search can still meet it.
    if not len(rows) and query.topic:
        results = find(snapshot, query, _SEARCHED)
        if results.confident:
            rows = snapshot.catalogue.rows_of(paper.id for paper in results.papers[: results.length])
    if query.order is Order.NEWEST and len(rows):
        years = snapshot.catalogue.facts["year"][rows]
        rows = rows[years == np.max(years)]
    return TopicRows(query.topic, rows)
