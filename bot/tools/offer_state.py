"""Reads the state that an offered action depends on, and finds what has changed in it since."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from sqlmodel import Session

from bot.lists.interests import topics_of_interest
from bot.lists.queue import QueueEntry, discussed_in, queue_of
from bot.lists.saved import saved_ids
from bot.papers.identity import digest
from bot.search.aliases import names_of
from bot.search.snapshot import IndexSnapshot
from bot.store.added_papers import added_by, added_rows
from bot.store.channels import rows_in
from bot.store.chat import rules_of
from bot.store.personal_data import direct_channels, votes_by
from bot.store.scope import Channel, Person
from bot.store.tables.library import AddedPaper
from bot.store.tables.posts_and_lists import Follow, Nomination, Pause, Subscription, Vote
from bot.store.texts import Origin, stored_texts
from bot.subscriptions.alerts import follows_in
from bot.subscriptions.subscriptions import subscriptions_in
from bot.tools.actor import Actor
from bot.tools.queue import queued_paper
from bot.tools.subscription_status import alert_info, subscription_info
from bot.tools.visibility import in_private, snapshot_of
from bot.tools.workspace_settings import settings_from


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
KINDS_BY_PAPER = frozenset(
    {StateKind.QUEUE, StateKind.QUEUE_VOTES, StateKind.RATINGS, StateKind.SAVED, StateKind.ADDED_PAPERS}
)


@dataclass(frozen=True)
class Subject:
    kind: StateKind
    # A subscription's number, a topic in lower case, a paper's id or a setting. None for the whole kind.
    name: str | None = None


@dataclass(frozen=True)
class _StateItem:
    value: Any
    # A digest of what people have set. It leaves out what the bot changes as it posts.
    signature: str


@dataclass(frozen=True)
class StateChange:
    kind: StateKind
    name: str
    is_new: bool
    # What it is now: a subscription, an alert, a queue entry, a vote, an interest, the settings, a number
    # of records, or just True. None if it is gone.
    value: Any


# By kind, then by name. Being digests, they can be stored without copying anyone's data.
Signatures = dict[str, dict[str, str]]
_Items = dict[str, _StateItem]


@dataclass(frozen=True)
class _StateReader:
    """What is stored for one person in one channel."""

    session: Session
    snapshot: IndexSnapshot
    channel: Channel
    person: Person

    def items(self, kind: StateKind, subjects: Sequence[Subject]) -> _Items:
        """Under the names that were asked for, though a paper may have another id by now."""
        names = [subject.name for subject in subjects if subject.kind is kind and subject.name is not None]
        if kind is StateKind.ADDED_PAPERS:
            return _added_papers(self, names)
        items = _READERS[kind](self)
        if Subject(kind) in subjects:
            return items
        current = {name: name for name in names}
        if kind in KINDS_BY_PAPER:
            current = names_of(self.snapshot, *names)
        return {name: items[current[name]] for name in names if current[name] in items}


def all_exist(actor: Actor, subjects: Sequence[Subject]) -> bool:
    with _reading(actor) as state:
        return all(state.items(subject.kind, [subject]) for subject in subjects)


def signatures_of(actor: Actor, subjects: Sequence[Subject]) -> Signatures:
    signatures: Signatures = {}
    with _reading(actor) as state:
        for kind in _kinds_of(subjects):
            items = state.items(kind, subjects)
            signatures[kind] = {name: item.signature for name, item in items.items()}
    return signatures


def changes_since(actor: Actor, subjects: Sequence[Subject], earlier: Signatures) -> list[StateChange]:
    changes = []
    with _reading(actor) as state:
        for kind in _kinds_of(subjects):
            before = earlier[kind]
            items = state.items(kind, subjects)
            for name in before:
                if name not in items:
                    changes.append(StateChange(kind, name, is_new=False, value=None))
            for name, item in items.items():
                if item.signature != before.get(name):
                    changes.append(StateChange(kind, name, is_new=name not in before, value=item.value))
    return changes


def visible_title(actor: Actor, paper_id: str) -> str | None:
    """None if the paper is gone, or is not this actor's to see."""
    paper = snapshot_of(actor).by_id([paper_id]).get(paper_id)
    if paper is None:
        return None
    return paper.label


@contextmanager
def _reading(actor: Actor) -> Iterator[_StateReader]:
    """Always through the same view, as an offer made in the open may be taken in private."""
    snapshot = snapshot_of(in_private(replace(actor, is_alone=True)))
    with actor.backend.database.read() as session:
        yield _StateReader(session, snapshot, actor.channel, actor.person)


def _kinds_of(subjects: Iterable[Subject]) -> list[StateKind]:
    return list(dict.fromkeys(subject.kind for subject in subjects))


def _item(value: Any, *essentials: object) -> _StateItem:
    return _StateItem(value, digest(repr(essentials)))


def _pause_of(row: Subscription | Follow) -> str:
    """A pause for a fault comes and goes without anyone's word, so it doesn't count."""
    if row.paused_by != Pause.PERSON:
        return "running"
    if row.paused_until is None:
        return "paused"
    return f"paused until {row.paused_until.timestamp()}"


def _subscription(row: Subscription) -> _StateItem:
    settings = (row.time, row.zone, row.days, row.topics, row.count, row.from_queue, row.widened)
    return _item(subscription_info(row), settings, _pause_of(row))


def _subscriptions(state: _StateReader) -> _Items:
    return {str(row.number): _subscription(row) for row in subscriptions_in(state.session, state.channel)}


def _follows(state: _StateReader) -> _Items:
    items = {}
    for row in follows_in(state.session, state.channel):
        items[row.topics.lower()] = _item(alert_info(row), _pause_of(row))
    return items


def _entries(state: _StateReader) -> list[QueueEntry]:
    waiting = queue_of(state.session, state.snapshot, state.channel)
    discussed = discussed_in(state.session, state.snapshot, state.channel)
    return [*waiting, *discussed]


def _queue(state: _StateReader) -> _Items:
    items = {}
    for entry in _entries(state):
        queued = queued_paper(entry, state.person.id)
        items[entry.paper.id] = _item(queued, bool(entry.discussed_at), sorted(entry.voters))
    return items


def _queue_votes(state: _StateReader) -> _Items:
    items = {}
    for entry in _entries(state):
        queued = queued_paper(entry, state.person.id)
        items[entry.paper.id] = _item(queued, bool(entry.discussed_at), queued.has_your_vote)
    return items


def _ratings(state: _StateReader) -> _Items:
    conditions = (Vote.ballot == "post", Vote.person == state.person.id)
    votes = rows_in(state.session, Vote, state.channel, *conditions, order=(Vote.cast_at,))
    current = names_of(state.snapshot, *(vote.paper_id for vote in votes))
    return {current[vote.paper_id]: _item(vote.value, vote.value) for vote in votes}


def _saved(state: _StateReader) -> _Items:
    ids = saved_ids(state.session, state.person)
    current = names_of(state.snapshot, *ids)
    return {current[paper_id]: _item(True) for paper_id in ids}


def _interests(state: _StateReader) -> _Items:
    return {topic.lower(): _item(topic) for topic in topics_of_interest(state.session, state.person)}


def _settings(state: _StateReader) -> _Items:
    rules = rules_of(state.session, state.channel)
    settings = settings_from(rules)
    return {
        "channels": _item(settings, rules.channels),
        "private_only": _item(settings, rules.private_only),
        "cooldown_seconds": _item(settings, rules.cooldown_seconds),
    }


def _added_papers(state: _StateReader, paper_ids: Sequence[str]) -> _Items:
    items = {}
    for paper_id in paper_ids:
        if rows := added_rows(state.session, list(names_of(state.snapshot, paper_id))):
            items[paper_id] = _item(True, _versions(state.session, rows))
    return items


def _versions(session: Session, rows: Sequence[AddedPaper]) -> list[tuple[str, str]]:
    """Each id with its file's digest. A text that was fetched meanwhile is no change."""
    texts = stored_texts(session, [row.id for row in rows])
    uploads = {text.paper_id: text.digest for text in texts if text.origin == Origin.UPLOADED}
    return [(row.id, uploads.get(row.id, "")) for row in rows]


def _own_data(state: _StateReader) -> _Items:
    """Without searches and posts, which come with every message and every day."""
    session = state.session
    person = state.person
    records: dict[str, list[Any]] = {
        "saved": saved_ids(session, person),
        "interests": topics_of_interest(session, person),
        "votes": [(row.channel, row.ballot, row.paper_id, row.value) for row in votes_by(session, person)],
        "added": _versions(session, added_by(session, person)),
        "subscriptions": [],
        "follows": [],
        "nominations": [],
    }
    for channel in direct_channels(session, person):
        records["subscriptions"] += [
            _subscription(row).signature for row in subscriptions_in(session, channel)
        ]
        records["follows"] += [row.topics for row in follows_in(session, channel)]
        records["nominations"] += [row.paper_id for row in rows_in(session, Nomination, channel)]
    return {kind: _item(len(rows), sorted(rows)) for kind, rows in records.items()}


_READERS: dict[StateKind, Callable[[_StateReader], _Items]] = {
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
