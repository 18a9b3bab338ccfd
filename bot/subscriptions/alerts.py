"""Followed topics and authors: one digest for a channel when papers that are new to the library fit them."""

from datetime import datetime, timedelta
from itertools import chain

import numpy as np
from sqlalchemy import update
from sqlmodel import Session, col, select

from bot.clock import Clock
from bot.errors import PaperbotError
from bot.search.index.keywords import Rows
from bot.search.library import Library
from bot.search.query import Topics
from bot.search.snapshot import IndexSnapshot
from bot.store.channels import add_if_new, delete_in, key_of, rows_in, update_in
from bot.store.database import Database
from bot.store.deliveries import open_deliveries
from bot.store.papers import has_papers, ids_added_between, library_state
from bot.store.scope import Channel
from bot.store.tables.posts_and_lists import DuplicateCheck, Follow, NoSubscription
from bot.subscriptions.planning import post_id
from bot.subscriptions.subscriptions import call_off
from bot.subscriptions.topics import rows_by_topic, topic_columns, topics_in

MOST_FOLLOWS = 20
# A load comes in many batches and perhaps several files. It is over once nothing has changed for this long.
SETTLE_TIME = timedelta(seconds=45)

# Topics are judged better with vectors, but a digest doesn't wait for them for ever.
_WAIT_FOR_VECTORS = timedelta(hours=3)
_DIGEST_LIFETIME = timedelta(days=3)
_LONGEST_LOOK = timedelta(days=30)
# So that subscriptions that fall due meanwhile don't wait long.
_FOLLOWS_AT_ONCE = 100


def follows_in(session: Session, channel: Channel) -> list[Follow]:
    return rows_in(session, Follow, channel, order=(Follow.topics,))


def follow(session: Session, channel: Channel, topics: Topics, now: datetime) -> bool:
    """False if the channel follows this already."""
    followed = follows_in(session, channel)
    if any(topics.selects_as(topics_in(row)) for row in followed):
        return False
    if len(followed) >= MOST_FOLLOWS:
        raise PaperbotError(f"A channel can follow {MOST_FOLLOWS} topics or authors. Unfollow one first.")
    row = Follow(
        **key_of(channel),
        **topic_columns(topics),
        direct=channel.direct,
        revision=_revision(session),
        checked_at=now,
    )
    return add_if_new(session, row)


def unfollow(session: Session, channel: Channel, label: str) -> None:
    delete_in(session, Follow, channel, Follow.topics == label)
    if not follows_in(session, channel):
        call_off(session, channel, NoSubscription.ALERT)


class AlertWatcher:
    """Follows the library's revisions, and opens a delivery for each channel that has news."""

    def __init__(self, database: Database, library: Library, clock: Clock) -> None:
        self._database = database
        self._library = library
        self._clock = clock
        self._started_at = self._changed_at = clock()
        self._stamp: str | None = None

    def open_digests(self) -> int:
        """How many it opened."""
        now = self._clock()
        with self._database.read() as session:
            state = library_state(session)
            if state.stamp != self._stamp:
                self._stamp = state.stamp
                self._changed_at = now
            if now - self._changed_at < SETTLE_TIME:
                return 0
            revision = _revision(session)
            behind = (col(Follow.revision).is_distinct_from(revision), col(Follow.paused_by).is_(None))
            follows = session.exec(select(Follow).where(*behind).limit(_FOLLOWS_AT_ONCE)).all()
        if not follows:
            return 0
        if revision is None:
            # The library was emptied, so the next load is a first one again.
            with self._database.write(durable=False) as session:
                session.exec(update(Follow).values(revision=None))
            return 0
        snapshot = self._library.refresh()
        if snapshot.stamp != self._stamp:
            return 0
        if _lacks_vectors(snapshot) and now - self._changed_at < _WAIT_FOR_VECTORS:
            return 0
        added: dict[int, Rows] = {}
        channels = {row.place for row in follows}
        return sum(self._open(snapshot, channel, added, now) for channel in channels)

    def _open(self, snapshot: IndexSnapshot, channel: Channel, added: dict[int, Rows], now: datetime) -> bool:
        """`added` keeps the rows added since each revision, for the next channel."""
        with self._database.read() as session:
            follows = [row for row in follows_in(session, channel) if _is_behind(row, snapshot)]
            for row in follows:
                if row.revision is not None and row.revision not in added:
                    ids = ids_added_between(session, row.revision, snapshot.revision)
                    added[row.revision] = snapshot.catalogue.rows_of(ids)
        news = {}
        for row in follows:
            if row.revision is None or (row.quiet_until and now < row.quiet_until):
                continue
            fitting = _fitting(snapshot, topics_in(row), added[row.revision])
            if fitting:
                news[row.topics] = fitting
        with self._database.write(durable=False) as session:
            for row in follows:
                # Of several replicas, the one that moves a follow on tells its news.
                if not _move_on(session, row, snapshot.revision, now):
                    news.pop(row.topics, None)
            if news:
                since = max(min(row.checked_at for row in follows), now - _LONGEST_LOOK)
                open_deliveries(session, [self._digest(channel, news, since, now)])
        return bool(news)

    def _digest(
        self, channel: Channel, news: dict[str, list[str]], since: datetime, now: datetime
    ) -> dict[str, object]:
        ids = set(chain.from_iterable(news.values()))
        check = DuplicateCheck.NONE
        if since < self._started_at:
            check = DuplicateCheck.BEST_EFFORT
        return key_of(channel) | {
            "direct": channel.direct,
            "id": post_id(channel, "alert", sorted(ids)),
            "number": NoSubscription.ALERT,
            "day": now.date(),
            "due_at": now,
            "next_try_at": now,
            "expires_at": now + _DIGEST_LIFETIME,
            "look_from": since,
            "doubt": check,
            "news": news,
        }


def _lacks_vectors(snapshot: IndexSnapshot) -> bool:
    return snapshot.embedder is not None and snapshot.embedded < len(snapshot.catalogue)


def _revision(session: Session) -> int | None:
    """None while there is no library to compare with."""
    if not has_papers(session):
        return None
    return library_state(session).revision


def _is_behind(row: Follow, snapshot: IndexSnapshot) -> bool:
    if row.paused_by:
        return False
    return row.revision is None or row.revision < snapshot.revision


def _move_on(session: Session, row: Follow, revision: int, now: datetime) -> bool:
    """False if another replica has done so."""
    unmoved = (Follow.topics == row.topics, col(Follow.revision).is_not_distinct_from(row.revision))
    return bool(update_in(session, Follow, row.place, *unmoved, revision=revision, checked_at=now))


def _fitting(snapshot: IndexSnapshot, topics: Topics, added: Rows) -> list[str]:
    """Best first."""
    if not len(added):
        return []
    rows = np.concatenate([topic.rows for topic in rows_by_topic(snapshot, topics)])
    rows = rows[np.isin(rows, added)]
    rows = rows[np.argsort(-snapshot.catalogue.prestige[rows], kind="stable")]
    return [snapshot.catalogue.ids[row] for row in dict.fromkeys(rows.tolist())]
