"""Everything that is kept about one person, in a form that they can read."""

from typing import Any

from sqlmodel import Session

from bot.search.library import Papers
from bot.store.access_tokens import tokens_of
from bot.store.added_papers import added_by, shares_of
from bot.store.channels import rows_in
from bot.store.chat import channels_spoken_in, queries_of
from bot.store.personal_data import (
    direct_channels,
    interests_of,
    saved_by,
    task_results,
    votes_by,
    waiting_requests,
)
from bot.store.scope import Person
from bot.store.tables.posts_and_lists import Delivery, Follow, InChannel, Nomination, Pick, Subscription

_OF_A_DM: dict[str, type[InChannel]] = {
    "subscriptions": Subscription,
    "follows": Follow,
    "spotlights": Pick,
    "deliveries": Delivery,
    "nominations": Nomination,
}


def data_of(session: Session, library: Papers, person: Person) -> dict[str, list[Any]]:
    """Ready for JSON. A shared channel's subscriptions and queue are the channel's, and name nobody."""
    votes = votes_by(session, person)
    papers = library.papers([vote.paper_id for vote in votes])
    titles = {paper_id: paper.label for paper_id, paper in papers.items()}
    channels = direct_channels(session, person)
    added = added_by(session, person)
    own: dict[str, list[Any]] = {
        "saved": [row.model_dump(mode="json") for row in saved_by(session, person)],
        "interests": [row.model_dump(mode="json") for row in interests_of(session, person)],
        "votes": [vote.model_dump(mode="json") | {"label": titles.get(vote.paper_id)} for vote in votes],
        "added": [row.model_dump(mode="json") for row in added],
        "shares": [row.model_dump(mode="json") for row in shares_of(session, [row.id for row in added])],
        "waiting": waiting_requests(session, person),
        "task_results": task_results(session, person),
        "searches": queries_of(session, person),
        "conversations": channels_spoken_in(session, person),
        "tokens": tokens_of(session, person),
        "direct_channels": [channel.id for channel in channels],
    }
    return own | {
        name: [
            row.model_dump(mode="json") for channel in channels for row in rows_in(session, table, channel)
        ]
        for name, table in _OF_A_DM.items()
    }
