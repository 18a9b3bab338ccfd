"""Parses, once, the text in which subscriptions and alerts were stored before schema 0012."""

import logging
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

from sqlmodel import col, select

from bot.intents.query_parser import QueryError, parse_topics
from bot.models.lazy_loading import Provider
from bot.search.index.catalogue import Catalogue
from bot.search.library import Library
from bot.search.query import LIKE_PREFIX, Topics
from bot.store.added_papers import listed_ids
from bot.store.channels import update_in
from bot.store.database import Database
from bot.store.erasing import forget_example_title
from bot.store.personal_data import viewer_in
from bot.store.scope import Channel
from bot.store.tables.posts_and_lists import Follow, Subscription
from bot.subscriptions.topics import topic_columns

log = logging.getLogger(__name__)


def parse_stored_topics(
    database: Database, index_dir: Path, open_sample: Callable[[], Database] | None = None
) -> None:
    """Call it before a database is used. It needs no model, and is quick when nothing is left to parse."""
    with database.read() as session:
        subscriptions = session.exec(select(Subscription).where(col(Subscription.criteria).is_(None))).all()
        follows = session.exec(select(Follow).where(col(Follow.criteria).is_(None))).all()
    rows: list[Subscription | Follow] = [*subscriptions, *follows]
    if not rows:
        return
    no_model: Provider[Any] = Provider(lambda: None)
    with closing(Library(database, index_dir, no_model, open_sample=open_sample)) as library:
        parsed = [_parse(row.topics, _catalogue_of(library, row.place)) for row in rows]
    with database.write() as session:
        for row, topics in zip(rows, parsed, strict=True):
            table = type(row)
            # Another process may have done it meanwhile.
            unparsed = (col(table.topics) == row.topics, col(table.criteria).is_(None))
            update_in(session, table, row.place, *unparsed, criteria=topic_columns(topics)["criteria"])
        for row, topics in zip(rows, parsed, strict=True):
            if topics.like == "":
                log.warning("Posts or alerts in %s were for papers like one that is gone", row.place.id)
                forget_example_title(session, row)


def _catalogue_of(library: Library, channel: Channel) -> Catalogue:
    """What the channel's posts draw on, added papers included."""
    with library.database.read() as session:
        viewer = viewer_in(session, channel)
        listed = listed_ids(session, viewer)
    return library.seen_by(viewer, listed).snapshot().catalogue


def _parse(text: str, catalogue: Catalogue) -> Topics:
    try:
        return parse_topics(text, catalogue)
    except QueryError:
        if text.startswith(LIKE_PREFIX):
            return Topics(like="")
        return Topics((text,))
