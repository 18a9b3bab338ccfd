"""Reads the state that an action depends on, and finds what has changed in it. It has no wording."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from sqlmodel import Session

from bot.lists.interests import topics_of_interest
from bot.lists.queue import QueueEntry, discussed_in, queue_of
from bot.papers.identity import digest
from bot.search.aliases import names_of
from bot.search.snapshot import IndexSnapshot
from bot.store.added_papers import added_by, added_rows
from bot.store.channels import rows_in
from bot.store.chat import rules_of
from bot.store.personal_data import direct_channels, saved_by, votes_by
from bot.store.scope import Channel, Person
from bot.store.tables.library import AddedPaper
from bot.store.tables.posts_and_lists import Follow, Nomination, Pause, Subscription, Vote
from bot.store.texts import Origin, stored_texts
from bot.subscriptions.alerts import follows_in
from bot.subscriptions.subscriptions import subscriptions_in


class StateKind(StrEnum):
    SUBSCRIPTIONS = "subscriptions"
    FOLLOWS = "follows"
    QUEUE = "queue"
    # The person's own votes, whatever others' are.
    QUEUE_VOTES = "queue_votes"
    RATINGS = "ratings"
    SAVED = "saved"
    INTERESTS = "interests"
    SETTINGS = "settings"
    ADDED_PAPERS = "added_papers"
    # All that "delete my data" would take, by kind.
    OWN_DATA = "own_data"


# Their items are named by paper id.
PAPER_AREAS = frozenset(
    {StateKind.QUEUE, StateKind.QUEUE_VOTES, StateKind.RATINGS, StateKind.SAVED, StateKind.ADDED_PAPERS}
)


@dataclass(frozen=True)
class Subject:
    area: StateKind
    # A subscription's number, a topic in lower case, a paper's id or a setting. None for the whole area.
    name: str | None = None


@dataclass(frozen=True)
class Item:
    value: Any
    # A digest of what people have set. It leaves out what the bot changes as it posts.
    signature: str


@dataclass(frozen=True)
class StateChange:
    area: StateKind
    name: str
    is_new: bool
    # None if it is gone.
    value: Any


# By area, then by name. Being digests, they can be stored without copying anyone's data.
Signatures = dict[str, dict[str, str]]
Items = dict[str, Item]


@dataclass(frozen=True)
class StateReader:
    """What is stored for one person in one channel."""

    session: Session
    snapshot: IndexSnapshot
    channel: Channel
    person: Person

    def has(self, subject: Subject) -> bool:
        return bool(self._items(subject.area, [subject]))

    def signatures(self, subjects: Sequence[Subject]) -> Signatures:
        signatures: Signatures = {}
        for area in _areas_of(subjects):
            items = self._items(area, subjects)
            signatures[area] = {name: item.signature for name, item in items.items()}
        return signatures

    def changes(self, subjects: Sequence[Subject], earlier: Signatures) -> list[StateChange]:
        changes = []
        for area in _areas_of(subjects):
            before, items = earlier[area], self._items(area, subjects)
            for name in before:
                if name not in items:
                    changes.append(StateChange(area, name, is_new=False, value=None))
            for name, item in items.items():
                if item.signature != before.get(name):
                    changes.append(StateChange(area, name, is_new=name not in before, value=item.value))
        return changes

    def _items(self, area: StateKind, subjects: Sequence[Subject]) -> Items:
        """Under the names that were asked for, though a paper may have another id by now."""
        names = [subject.name for subject in subjects if subject.area is area and subject.name is not None]
        if area is StateKind.ADDED_PAPERS:
            return _added_papers(self, names)
        items = _READERS[area](self)
        if Subject(area) in subjects:
            return items
        current = {name: name for name in names}
        if area in PAPER_AREAS:
            current = names_of(self.snapshot, *names)
        return {name: items[current[name]] for name in names if current[name] in items}


def _areas_of(subjects: Iterable[Subject]) -> list[StateKind]:
    return list(dict.fromkeys(subject.area for subject in subjects))


def _item(value: Any, *essentials: object) -> Item:
    return Item(value, digest(repr(essentials)))


def _pause_of(row: Subscription | Follow) -> str:
    """A pause for a fault comes and goes without anyone's word, so it doesn't count."""
    if row.paused_by != Pause.PERSON:
        return "running"
    if row.paused_until is None:
        return "paused"
    return f"paused until {row.paused_until.timestamp()}"


def _subscription(row: Subscription) -> Item:
    settings = (row.time, row.zone, row.days, row.topics, row.count, row.from_queue, row.widened)
    return _item(row, settings, _pause_of(row))


def _subscriptions(state: StateReader) -> Items:
    return {str(row.number): _subscription(row) for row in subscriptions_in(state.session, state.channel)}


def _follows(state: StateReader) -> Items:
    return {
        row.topics.lower(): _item(row, _pause_of(row)) for row in follows_in(state.session, state.channel)
    }


def _entries(state: StateReader) -> list[QueueEntry]:
    place = (state.session, state.snapshot, state.channel)
    return [*queue_of(*place), *discussed_in(*place)]


def _queue(state: StateReader) -> Items:
    items = {}
    for entry in _entries(state):
        items[entry.paper.id] = _item(entry, bool(entry.discussed_at), sorted(entry.voters))
    return items


def _queue_votes(state: StateReader) -> Items:
    items = {}
    for entry in _entries(state):
        items[entry.paper.id] = _item(entry, bool(entry.discussed_at), state.person.id in entry.voters)
    return items


def _ratings(state: StateReader) -> Items:
    own = (Vote.ballot == "post", Vote.person == state.person.id)
    votes = rows_in(state.session, Vote, state.channel, *own, order=(Vote.cast_at,))
    current = names_of(state.snapshot, *(vote.paper_id for vote in votes))
    return {current[vote.paper_id]: _item(vote.value, vote.value) for vote in votes}


def _saved(state: StateReader) -> Items:
    rows = saved_by(state.session, state.person)
    current = names_of(state.snapshot, *(row.paper_id for row in rows))
    return {current[row.paper_id]: _item(row) for row in rows}


def _interests(state: StateReader) -> Items:
    return {topic.lower(): _item(topic) for topic in topics_of_interest(state.session, state.person)}


def _settings(state: StateReader) -> Items:
    rules = rules_of(state.session, state.channel)
    names = ("channels", "private_only", "cooldown_seconds")
    return {name: _item(rules, getattr(rules, name)) for name in names}


def _added_papers(state: StateReader, paper_ids: Sequence[str]) -> Items:
    items = {}
    for paper_id in paper_ids:
        if rows := added_rows(state.session, list(names_of(state.snapshot, paper_id))):
            items[paper_id] = _item(rows, _versions(state.session, rows))
    return items


def _versions(session: Session, rows: Sequence[AddedPaper]) -> list[tuple[str, str]]:
    """Each id with its file's digest. A text that was fetched meanwhile is no change."""
    texts = stored_texts(session, [row.id for row in rows])
    uploads = {text.paper_id: text.digest for text in texts if text.origin == Origin.UPLOADED}
    return [(row.id, uploads.get(row.id, "")) for row in rows]


def _own_data(state: StateReader) -> Items:
    """Without searches and posts, which come with every message and every day."""
    session, person = state.session, state.person
    own: dict[str, list[Any]] = {
        "saved": [row.paper_id for row in saved_by(session, person)],
        "interests": topics_of_interest(session, person),
        "votes": [(row.channel, row.ballot, row.paper_id, row.value) for row in votes_by(session, person)],
        "added": _versions(session, added_by(session, person)),
        "subscriptions": [],
        "follows": [],
        "nominations": [],
    }
    for channel in direct_channels(session, person):
        own["subscriptions"] += [_subscription(row).signature for row in subscriptions_in(session, channel)]
        own["follows"] += [row.topics for row in follows_in(session, channel)]
        own["nominations"] += [row.paper_id for row in rows_in(session, Nomination, channel)]
    return {kind: _item(len(rows), sorted(rows)) for kind, rows in own.items()}


_READERS: dict[StateKind, Callable[[StateReader], Items]] = {
    StateKind.SUBSCRIPTIONS: _subscriptions,
    StateKind.FOLLOWS: _follows,
    StateKind.QUEUE: _queue,
    StateKind.QUEUE_VOTES: _queue_votes,
    StateKind.RATINGS: _ratings,
    StateKind.SAVED: _saved,
    StateKind.INTERESTS: _interests,
    StateKind.SETTINGS: _settings,
    StateKind.OWN_DATA: _own_data,
}
