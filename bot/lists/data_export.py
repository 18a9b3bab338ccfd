"""Everything that is kept about one person, in a form that they can read."""

from collections.abc import Iterable
from typing import Any

from sqlmodel import Session, SQLModel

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

_TABLES_OF_A_DM: dict[str, type[InChannel]] = {
    "subscriptions": Subscription,
    "follows": Follow,
    "spotlights": Pick,
    "deliveries": Delivery,
    "nominations": Nomination,
}


def data_of(session: Session, library: Papers, person: Person) -> dict[str, list[Any]]:
    """Ready for JSON. A shared channel's subscriptions and queue are the channel's, and name nobody."""
    channels = direct_channels(session, person)
    added = added_by(session, person)
    data: dict[str, list[Any]] = {
        "saved": _as_json(saved_by(session, person)),
        "interests": _as_json(interests_of(session, person)),
        "votes": _votes_with_titles(session, library, person),
        "added": _as_json(added),
        "shares": _as_json(shares_of(session, [row.id for row in added])),
        "waiting": waiting_requests(session, person),
        "task_results": task_results(session, person),
        "searches": queries_of(session, person),
        "conversations": channels_spoken_in(session, person),
        "tokens": tokens_of(session, person),
        "direct_channels": [channel.id for channel in channels],
    }
    for name, table in _TABLES_OF_A_DM.items():
        data[name] = []
        for channel in channels:
            data[name] += _as_json(rows_in(session, table, channel))
    return data


def _votes_with_titles(session: Session, library: Papers, person: Person) -> list[dict[str, Any]]:
    votes = _as_json(votes_by(session, person))
    papers = library.papers([vote["paper_id"] for vote in votes])
    titles = {paper_id: paper.label for paper_id, paper in papers.items()}
    for vote in votes:
        vote["label"] = titles.get(vote["paper_id"])
    return votes


def _as_json(rows: Iterable[SQLModel]) -> list[dict[str, Any]]:
    return [row.model_dump(mode="json") for row in rows]
