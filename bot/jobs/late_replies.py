"""Sends the replies whose tasks are done. Each goes out at most once, from whichever replica gets to it."""

import logging
from collections.abc import Mapping
from datetime import timedelta

from bot.chat.reply import Reply
from bot.chat.router import Chat
from bot.chat.store.deferred_requests import request_of
from bot.jobs.sender import LateSender
from bot.jobs.task_worker import TaskWorker
from bot.store.deferred_requests import awaited_keys, due_replies, set_due, take_reply
from bot.store.tables.tasks import WaitingReply
from bot.tasks import queue
from bot.tools.backend import Backend

log = logging.getLogger(__name__)

# If this process ends while it works out a reply, another takes over after this long.
_CLAIM_TIME = timedelta(minutes=2)


class LateReplies:
    def __init__(self, backend: Backend, chat: Chat, senders: Mapping[str, LateSender]) -> None:
        self._backend = backend
        self._chat = chat
        self._senders = senders

    def send_ready(self) -> None:
        database = self._backend.database
        platforms = [name for name, sender in self._senders.items() if sender.is_ready]
        with database.read() as session:
            rows = due_replies(session, platforms, self._backend.clock())
            ready = [row for row in rows if not queue.unfinished(session, awaited_keys(row))]
        for row in ready:
            with database.write(durable=False) as session:
                is_claimed = set_due(
                    session, row.id, self._backend.clock() + _CLAIM_TIME, if_due_at=row.due_at
                )
            if not is_claimed:
                continue
            if reply := self._resumed(row):
                self._send(row, reply)

    def wait_for(self, reply_id: str, worker: TaskWorker) -> Reply | None:
        """For a terminal, which does the work itself."""
        with self._backend.database.read() as session:
            keys = awaited_keys(session.get_one(WaitingReply, reply_id))
        worker.finish(keys)
        with self._backend.database.read() as session:
            row = session.get_one(WaitingReply, reply_id)
        return self._resumed(row)

    def _resumed(self, row: WaitingReply) -> Reply | None:
        reply = self._chat.resume(row)
        with self._backend.database.write() as session:
            is_taken = take_reply(session, row.id)
        if not is_taken:
            return None
        return reply

    def _send(self, row: WaitingReply, reply: Reply) -> None:
        try:
            # The person knows already that work is under way.
            if not reply.waiting or len(reply.blocks) > 1:
                request = request_of(row)
                self._senders[row.platform].answer(request.channel, request.address, reply)
        except Exception as error:
            log.warning("A reply on %s could not be sent: %s", row.platform, type(error).__name__)
        if reply.waiting:
            self._chat.shown(reply)
