"""Posts all that is due. Workspaces take turns, so that a slow or limited one holds up no other."""

import logging
import time
from collections import Counter, deque
from collections.abc import Collection, Iterable, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from threading import Event, Lock

from bot.admission import Admission
from bot.jobs.allowlist import GatedPosts
from bot.jobs.outbox import Outbox, Posts
from bot.jobs.post_writer import ChatPosts
from bot.jobs.sender import Sender
from bot.store.deliveries import Ticket
from bot.subscriptions.alerts import AlertWatcher
from bot.tools.backend import Backend

log = logging.getLogger(__name__)

# A platform and a workspace's id. A DM that is in no workspace counts as one.
Workspace = tuple[str, str]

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
        backend: Backend,
        senders: Mapping[str, Sender],
        per_second: float = _PER_SECOND,
        admission: Admission | None = None,
    ) -> None:
        """Without `admission` it posts anywhere, as the terminal does."""
        posts: Posts = ChatPosts(backend)
        if admission:
            posts = GatedPosts(posts, admission, backend.database)
        self._outbox = Outbox(backend.database, backend.clock, senders, posts)
        self._alerts = AlertWatcher(backend.database, backend.library, backend.clock)
        self._foreground = backend.foreground
        self._seconds_between_sends = 1 / per_second
        self._running = Lock()
        self._outcomes_lock = Lock()
        self._stopping = Event()
        self._outcomes: Counter[tuple[str, str]] = Counter()

    def run_due(self) -> None:
        """Returns when nothing is due, or at once if another call is at it."""
        if not self._running.acquire(blocking=False):
            return
        try:
            if not self._stopping.is_set():
                self._send_all_due()
            if not self._stopping.is_set() and self._alerts.open_digests():
                self._send_all_due()
        finally:
            self._running.release()

    def stop(self) -> None:
        """Starts no more sends, and waits for those under way."""
        self._stopping.set()
        with self._running:
            pass

    def outcomes(self) -> dict[tuple[str, str], int]:
        """Attempts so far, by platform and outcome."""
        with self._outcomes_lock:
            return dict(self._outcomes)

    def _send_all_due(self) -> None:
        """One send at a time in each workspace."""
        waiting = self._due_by_workspace()
        checked_at = time.monotonic()
        busy: dict[Future[None], Workspace] = {}
        with ThreadPoolExecutor(_WORKERS, "post") as pool:
            while (waiting or busy) and not self._stopping.is_set():
                workspace = _first_free(waiting, busy.values())
                if workspace and len(busy) < _WORKERS:
                    tickets = waiting.pop(workspace)
                    future = pool.submit(self._attempt, tickets.popleft())
                    busy[future] = workspace
                    if tickets:
                        # To the back of the line.
                        waiting[workspace] = tickets
                    self._stopping.wait(self._seconds_between_sends)
                else:
                    wait(busy, _IDLE_SECONDS, FIRST_COMPLETED)
                for future in list(busy):
                    if future.done():
                        del busy[future]
                check_after = _BUSY_SECONDS if workspace else _IDLE_SECONDS
                if time.monotonic() - checked_at > check_after:
                    due = self._due_by_workspace()
                    # Those that were waiting keep their turn.
                    waiting = {key: due[key] for key in waiting if key in due}
                    waiting.update(due)
                    checked_at = time.monotonic()

    def _due_by_workspace(self) -> dict[Workspace, deque[Ticket]]:
        tickets: dict[Workspace, deque[Ticket]] = {}
        for ticket in self._outbox.due():
            channel = ticket.channel
            workspace = (channel.platform, channel.workspace or channel.id)
            tickets.setdefault(workspace, deque()).append(ticket)
        return tickets

    def _attempt(self, ticket: Ticket) -> None:
        self._foreground.give_way()
        try:
            outcome = self._outbox.attempt(ticket)
        except Exception:
            # As after a crash: any claim expires, and history is read before the next send.
            log.exception("The post to %s was interrupted", ticket.channel)
            outcome = "error"
        if outcome:
            with self._outcomes_lock:
                self._outcomes[ticket.channel.platform, str(outcome)] += 1


def _first_free(waiting: Iterable[Workspace], busy: Collection[Workspace]) -> Workspace | None:
    for workspace in waiting:
        if workspace not in busy:
            return workspace
    return None
