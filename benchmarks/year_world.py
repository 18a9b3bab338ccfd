"""The simulated year's platforms and replicas. The delivery code and its SQLite database are real."""

import random
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from sqlalchemy import func, select
from sqlmodel import Session

from bot.chat.button_ids import button
from bot.chat.daily.wording import day_label
from bot.chat.reply import Buttons, Reply, paragraph
from bot.jobs.outbox import Outbox
from bot.jobs.post_writer import ChatPosts
from bot.jobs.sender import HistoryUnreadable, OutcomeUnknown, Sender, TryLater
from bot.store.deliveries import Ticket
from bot.store.scope import Channel
from bot.store.tables.posts_and_lists import Delivery, DeliveryState, Subscription
from bot.tools.backend import Backend

Span = tuple[datetime, datetime]

PLATFORM = "simulated"

_TICK = timedelta(seconds=3)
# Chances at each step, and for each kind of fault in a request.
_CRASH = 0.002
_STALL = 0.002
_FAULT = 0.01
_STALL_SECONDS = (1, 15, 30, 90, 600)
_SEND_FAULTS = ("429", "5xx or dropped, not posted", "5xx or dropped, posted", "time-out, posted later")
_NEXT_DUE = select(
    select(func.min(Subscription.next_at)).scalar_subquery(),
    select(func.min(Delivery.next_try_at)).filter_by(state=DeliveryState.OPEN).scalar_subquery(),
)


class Post(NamedTuple):
    at: datetime
    # As its heading names it.
    day: str
    # The parts of its buttons' ids.
    marks: tuple[str, ...]
    papers: tuple[str, ...]


@dataclass
class Room:
    zone: ZoneInfo
    at: time
    days: str
    readable: bool
    # Else its posts are a bare heading and a button, which spares the simulation most of its work.
    gets_papers: bool
    outages: list[Span]
    posts: list[Post] = field(default_factory=list)


class Crash(BaseException):
    """No handler of the product's sees it, as with SIGKILL."""


class World:
    def __init__(
        self, backend: Backend, rooms: dict[Channel, Room], downtime: list[Span], seed: int, pressure: float
    ) -> None:
        self.backend, self.rooms, self.downtime, self.pressure = backend, rooms, downtime, pressure
        self.now = backend.clock()
        self.random = random.Random(seed)
        self.events = Counter[str]()
        self.stalled: int | None = None
        self._replicas: dict[int, Replica] = {}

    def run_until(self, end: datetime) -> None:
        """Wakes a replica only when something is due."""
        while self.now < end:
            if back_at := end_of(self.downtime, self.now):
                self._replicas.clear()
                self.now = min(back_at, end)
                continue
            number = self.random.choice([number for number in (0, 1) if number != self.stalled])
            replica = self._replicas.pop(number, None) or Replica(self, number)
            with suppress(Crash):
                replica.run_due()
                self._replicas[number] = replica
            with self.backend.database.read() as session:
                due = min(filter(None, session.connection().execute(_NEXT_DUE).one()))
            self.now = max(self.now, min(max(due, self.now + _TICK), end))

    def happens(self, event: str, chance: float) -> bool:
        if happens := self.random.random() < chance * self.pressure:
            self.events[event] += 1
        return happens


class Replica:
    """One process. It stands between the real outbox and both its database and its platform."""

    def __init__(self, world: World, number: int) -> None:
        self._world, self._number = world, number
        self._database = world.backend.database
        self.url, self.is_sqlite = self._database.url, True
        backend = replace(world.backend, database=self, clock=lambda: world.now)
        self._outbox = Outbox(
            self, backend.clock, {PLATFORM: self}, SomePosts(world.rooms, ChatPosts(backend))
        )

    def run_due(self) -> None:
        for ticket in self._outbox.due():
            if self._outbox.attempt(ticket) == "found":
                self._world.events["found in history"] += 1

    @contextmanager
    def read(self) -> Iterator[Session]:
        with self._database.read() as session:
            yield session
        self._step()

    @contextmanager
    def write(self, *, durable: bool = True) -> Iterator[Session]:
        self._step()
        with self._database.write(durable=False) as session:
            yield session
            self._step(may_stall=False)
        self._step()

    def serves(self, channel: Channel) -> bool:
        return True

    def send(self, channel: Channel, reply: Reply, delivery_id: str, seconds: float) -> str:
        world, room = self._world, self._world.rooms[channel]
        deadline = world.now + timedelta(seconds=seconds)
        self._step()
        if world.now >= deadline or end_of(room.outages, world.now):
            raise TryLater("no request was made")
        fault = next((fault for fault in _SEND_FAULTS if world.happens(fault, _FAULT)), "")
        if fault == "429":
            raise TryLater(fault, world.random.choice((1, 30, 60)))
        if "not posted" not in fault:
            at = deadline + timedelta(seconds=world.random.uniform(0, 30)) if "later" in fault else world.now
            ids = [one.id for block in reply.blocks if isinstance(block, Buttons) for one in block.buttons]
            papers = reply.conversation.papers if reply.conversation else ()
            marks = tuple({part for packed in ids for part in packed.split(":")})
            room.posts.append(Post(at, reply.summary.split(" · ")[-1], marks, papers))
        self._step()
        if fault:
            raise OutcomeUnknown(fault)
        return str(world.now)

    def find(self, channel: Channel, delivery_id: str, since: datetime) -> str | None:
        world, room = self._world, self._world.rooms[channel]
        if end_of(room.outages, world.now) or world.happens("failed reading of history", 3 * _FAULT):
            raise TryLater("no answer")
        if not room.readable:
            raise HistoryUnreadable("no permission")
        found = [post for post in room.posts if since <= post.at <= world.now and delivery_id in post.marks]
        self._step()
        return str(found[0].at) if found else None

    def _step(self, *, may_stall: bool = True) -> None:
        """The process may die here, or sleep while the other one carries on."""
        world = self._world
        if world.happens("crash", _CRASH):
            raise Crash
        if may_stall and world.stalled is None and world.happens("stall", _STALL):
            world.stalled = self._number
            world.run_until(world.now + timedelta(seconds=world.random.choice(_STALL_SECONDS)))
            world.stalled = None


@dataclass(frozen=True)
class SomePosts:
    """The real posts for the rooms that get papers."""

    rooms: dict[Channel, Room]
    real: ChatPosts

    def write(self, ticket: Ticket, delivery: Delivery, sender: Sender) -> Reply | None:
        if self.rooms[ticket.channel].gets_papers:
            return self.real.write(ticket, delivery, sender)
        return Reply((paragraph(day_label(delivery.day)), Buttons((button("👍", "vote", ticket.id),))))

    def posted(self, ticket: Ticket, delivery: Delivery, anchor: str, reply: Reply | None) -> None:
        if self.rooms[ticket.channel].gets_papers:
            self.real.posted(ticket, delivery, anchor, reply)


def end_of(spans: list[Span], moment: datetime) -> datetime | None:
    """Of a span that holds the moment."""
    return next((end for start, end in spans if start <= moment < end), None)
