"""Posts all that is due. Workspaces take turns, so that a slow or limited one holds up no other."""

import logging
import time
from collections import Counter, deque
from collections.abc import Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from threading import Event, Lock

from bot.admission import Admission
from bot.chat.context import Context
from bot.jobs.allowlist import GatedPosts
from bot.jobs.outbox import Outbox, Posts
from bot.jobs.post_writer import ChatPosts
from bot.jobs.sender import Sender
from bot.store.deliveries import Ticket
from bot.subscriptions.alerts import AlertWatcher

log = logging.getLogger(__name__)

Lane = tuple[str, str]

# Most of them are waiting for an answer, some until it times out.
_WORKERS = 24
# Under Discord's 50 requests a second, and it leaves most of a core for commands.
_PER_SECOND = 18.0
# How often a round that is under way looks for more: when threads are idle, and in any case.
_IDLE_SECONDS = 2
_BUSY_SECONDS = 30


class DeliveryWorker:
    def __init__(
        self,
        context: Context,
        senders: Mapping[str, Sender],
        per_second: float = _PER_SECOND,
        admission: Admission | None = None,
    ) -> None:
        """Without `admission` it posts anywhere, as the terminal does."""
        posts: Posts = ChatPosts(context)
        if admission:
            posts = GatedPosts(posts, admission, context.database)
        self._outbox = Outbox(context.database, context.clock, senders, posts)
        self._watch = AlertWatcher(context.database, context.shared, context.clock)
        self._foreground = context.foreground
        self._limiter = 1 / per_second
        self._running, self._counting = Lock(), Lock()
        self._stopping = Event()
        self._outcomes = Counter[tuple[str, str]]()

    def run_due(self) -> None:
        """Returns when nothing is due, or at once if another call is at it."""
        if not self._running.acquire(blocking=False):
            return
        try:
            if not self._stopping.is_set():
                self._drain()
            if not self._stopping.is_set() and self._watch.open_digests():
                self._drain()
        finally:
            self._running.release()

    def stop(self) -> None:
        """Starts no more sends, and waits for those under way."""
        self._stopping.set()
        with self._running:
            pass

    def outcomes(self) -> dict[tuple[str, str], int]:
        """Attempts so far, by platform and outcome."""
        with self._counting:
            return dict(self._outcomes)

    def _drain(self) -> None:
        """One send at a time in each workspace."""
        lanes, looked_at = self._lanes(), time.monotonic()
        busy: dict[Future[None], Lane] = {}
        with ThreadPoolExecutor(_WORKERS, "post") as pool:
            while (lanes or busy) and not self._stopping.is_set():
                lane = next((lane for lane in lanes if lane not in busy.values()), None)
                if lane and len(busy) < _WORKERS:
                    tickets = lanes.pop(lane)
                    busy[pool.submit(self._attempt, tickets.popleft())] = lane
                    if tickets:
                        lanes[lane] = tickets
                    self._stopping.wait(self._limiter)
                else:
                    wait(busy, _IDLE_SECONDS, FIRST_COMPLETED)
                busy = {future: lane for future, lane in busy.items() if not future.done()}
                if time.monotonic() - looked_at > (_BUSY_SECONDS if lane else _IDLE_SECONDS):
                    # Those that were waiting keep their turn.
                    fresh = self._lanes()
                    lanes = {lane: fresh[lane] for lane in lanes if lane in fresh} | fresh
                    looked_at = time.monotonic()

    def _lanes(self) -> dict[Lane, deque[Ticket]]:
        lanes: dict[Lane, deque[Ticket]] = {}
        for ticket in self._outbox.due():
            channel = ticket.channel
            lanes.setdefault((channel.platform, channel.workspace or channel.id), deque()).append(ticket)
        return lanes

    def _attempt(self, ticket: Ticket) -> None:
        self._foreground.give_way()
        try:
            outcome = self._outbox.attempt(ticket)
        except Exception:
            # As after a crash: any claim expires, and history is read before the next send.
            log.exception("The post to %s was interrupted", ticket.channel)
            outcome = "error"
        if outcome:
            with self._counting:
                self._outcomes[ticket.channel.platform, str(outcome)] += 1
