"""Sends one delivery at most once, however many replicas try and wherever one of them dies.

Before each send, a claim is written that requires a duplicate check. Only a known outcome lifts that. Whoever
finds it after the claim has expired looks in the channel's history first. A send may start only in the
first part of its claim, so one that was stalled gives up before anyone else looks.
"""

import logging
from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any, Protocol

from bot.chat.reply import Reply
from bot.clock import Clock
from bot.jobs.rollback_detection import RollbackDetector
from bot.jobs.sender import (
    ChannelUnusable,
    HistoryUnreadable,
    MessageRefused,
    OutcomeUnknown,
    Sender,
    SendError,
    TryLater,
    WorkspaceUnusable,
)
from bot.store import deliveries
from bot.store.database import Database
from bot.store.deliveries import Ticket
from bot.store.scope import Channel
from bot.store.tables.posts_and_lists import Delivery, DeliveryState, DuplicateCheck, Pause
from bot.subscriptions.pausing import pause_for_fault, retry_workspaces
from bot.subscriptions.planning import plan
from bot.subscriptions.restoring import mark_restored

log = logging.getLogger(__name__)

SEND_TIME = timedelta(seconds=20)
# The rest of it is for a request to land on the platform, and for replicas' clocks to differ.
CLAIM_TIME = timedelta(seconds=75)

_LEAST_SEND_SECONDS = 2
_LONGEST_WAIT_SECONDS = 300
_TIDY_EVERY = timedelta(hours=1)


class Posts(Protocol):
    def write(self, ticket: Ticket, delivery: Delivery, sender: Sender) -> Reply | None:
        """None if there is nothing to say. May raise TryLater."""

    def posted(self, ticket: Ticket, delivery: Delivery, anchor: str, reply: Reply | None) -> None:
        """`reply` is None for a post that was found in history."""


class Outbox:
    def __init__(self, database: Database, clock: Clock, senders: Mapping[str, Sender], posts: Posts) -> None:
        self._database = database
        self._clock = clock
        self._senders = senders
        self._posts = posts
        self._started_at = clock()
        self._tidied_at: datetime | None = None
        self._rollback_detector = RollbackDetector(database)

    def due(self) -> list[Ticket]:
        """Oldest first, and only where this process is the one to post."""
        self._tidy()
        plan(self._database, self._clock())
        with self._database.read() as session:
            tickets = deliveries.due_tickets(session, self._clock())
        return [ticket for ticket in tickets if self._serves(ticket.channel)]

    def attempt(self, ticket: Ticket) -> str | None:
        """The outcome, or None if the delivery turned out to be someone else's."""
        with self._database.read() as session:
            delivery = deliveries.delivery_if_due(session, ticket, self._clock())
        if delivery is None:
            return None
        sender = self._senders[ticket.channel.platform]
        try:
            if anchor := self._find_in_history(ticket, delivery, sender):
                self._record_sent(ticket, delivery, anchor, None)
                return "found"
            if self._clock() >= delivery.expires_at:
                return self._close(ticket, delivery, DeliveryState.MISSED, delivery.problem)
            reply = self._posts.write(ticket, delivery, sender)
        except HistoryUnreadable as error:
            return self._close(ticket, delivery, DeliveryState.UNCONFIRMED, str(error))
        except TryLater as error:
            return self._retry_later(ticket, delivery, error)
        except Exception:
            log.exception("Cannot prepare the post for %s", ticket.channel)
            return self._retry_later(ticket, delivery, TryLater("the bot hit an error; its log says which"))
        if reply is None:
            return self._close(ticket, delivery, DeliveryState.SKIPPED, None)
        return self._send(ticket, delivery, sender, reply)

    def _serves(self, channel: Channel) -> bool:
        sender = self._senders.get(channel.platform)
        return sender is not None and sender.serves(channel)

    def _tidy(self) -> None:
        database = self._database
        now = self._clock()
        if self._tidied_at is None:
            # The operator may have restarted to fix a token.
            retry_workspaces(database, now)
            if self._rollback_detector.was_rolled_back():
                log.warning(
                    "The database is older than the last post, so it is treated as a restored backup."
                )
                mark_restored(database, now)
                self._rollback_detector.clear()
        elif now - self._tidied_at < _TIDY_EVERY:
            return
        with database.write(durable=False) as session:
            deliveries.close_expired(session, now)
        self._tidied_at = now

    def _find_in_history(self, ticket: Ticket, delivery: Delivery, sender: Sender) -> str | None:
        # What was due before this process began may be from a database that was copied back.
        if delivery.doubt == DuplicateCheck.NONE and delivery.due_at >= self._started_at:
            return None
        try:
            return sender.find(ticket.channel, ticket.id, delivery.look_from)
        except HistoryUnreadable:
            if delivery.doubt == DuplicateCheck.REQUIRED:
                raise
            return None

    def _send(self, ticket: Ticket, delivery: Delivery, sender: Sender, reply: Reply) -> str | None:
        claimed_at = self._clock()
        if claimed_at >= delivery.expires_at:
            return self._close(ticket, delivery, DeliveryState.MISSED, delivery.problem)
        if not self._update_if_untouched(
            ticket, delivery, doubt=DuplicateCheck.REQUIRED, next_try_at=claimed_at + CLAIM_TIME
        ):
            return None
        try:
            seconds = (claimed_at + SEND_TIME - self._clock()).total_seconds()
            if seconds < _LEAST_SEND_SECONDS:
                raise TryLater("the bot was too busy")
            anchor = sender.send(ticket.channel, reply, ticket.id, seconds)
        except SendError as error:
            return self._record_failure(ticket, delivery, error)
        self._rollback_detector.note(ticket, delivery.attempts + 1)
        self._record_sent(ticket, delivery, anchor, reply)
        return "sent"

    def _record_failure(self, ticket: Ticket, delivery: Delivery, error: SendError) -> str:
        now = self._clock()
        values: dict[str, Any] = {"problem": str(error), "doubt": DuplicateCheck.NONE, "next_try_at": now}
        with self._database.write(durable=False) as session:
            match error:
                case TryLater():
                    outcome = "retry"
                    values["next_try_at"] = _next_try(delivery, now, error.retry_after)
                case ChannelUnusable() | WorkspaceUnusable():
                    cause = Pause.CHANNEL if isinstance(error, ChannelUnusable) else Pause.WORKSPACE
                    pause_for_fault(session, ticket.channel, cause, str(error))
                    outcome = "paused"
                case MessageRefused():
                    outcome = DeliveryState.REFUSED
                    values["state"] = DeliveryState.REFUSED
                case _:
                    assert isinstance(error, OutcomeUnknown)
                    outcome = "unknown"
                    values["doubt"] = DuplicateCheck.REQUIRED
                    values["next_try_at"] = max(now + CLAIM_TIME, _next_try(delivery, now))
            deliveries.release(session, ticket, delivery.attempts + 1, **values)
        level = logging.DEBUG if outcome == "retry" else logging.WARNING
        log.log(level, "Post to %s: %s, as %s", ticket.channel, outcome, error)
        return outcome

    def _record_sent(self, ticket: Ticket, delivery: Delivery, anchor: str, reply: Reply | None) -> None:
        # In this order, a crash in between leaves both to whoever finds the post.
        try:
            self._posts.posted(ticket, delivery, anchor, reply)
        except Exception:
            log.exception("Cannot note what the post in %s was about", ticket.channel)
        with self._database.write(durable=False) as session:
            deliveries.mark_sent(session, ticket)

    def _retry_later(self, ticket: Ticket, delivery: Delivery, error: TryLater) -> str | None:
        next_try_at = _next_try(delivery, self._clock(), error.retry_after)
        if not self._update_if_untouched(ticket, delivery, next_try_at=next_try_at, problem=str(error)):
            return None
        return "retry"

    def _close(
        self, ticket: Ticket, delivery: Delivery, state: DeliveryState, problem: str | None
    ) -> str | None:
        if not self._update_if_untouched(ticket, delivery, state=state, problem=problem):
            return None
        return state

    def _update_if_untouched(self, ticket: Ticket, delivery: Delivery, **values: Any) -> bool:
        with self._database.write() as session:
            return deliveries.change_if_untouched(session, ticket, delivery.attempts, **values)


def _next_try(delivery: Delivery, now: datetime, retry_after: float = 0) -> datetime:
    """When the platform asked for. Otherwise twice as long each time, but sooner as the day runs out."""
    if retry_after:
        return now + timedelta(seconds=max(retry_after, 1))
    wait = min(2 * 2 ** min(delivery.attempts, 10), _LONGEST_WAIT_SECONDS)
    seconds_left = (delivery.expires_at - now).total_seconds()
    if seconds_left > 0:
        wait = min(wait, int(seconds_left / 4) + 2)
    return now + timedelta(seconds=wait)
