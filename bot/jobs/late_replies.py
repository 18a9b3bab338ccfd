"""Sends the replies whose tasks are done. Each goes out at most once, from whichever replica gets to it."""

import logging
from collections.abc import Mapping
from datetime import timedelta

from bot.chat.context import Context
from bot.chat.reply import Reply
from bot.chat.router import Chat
from bot.chat.store.deferred_requests import request_of
from bot.jobs.sender import LateSender
from bot.jobs.task_worker import TaskWorker
from bot.store.deferred_requests import awaited_keys, due_replies, set_due, take_reply
from bot.store.tables.tasks import WaitingReply
from bot.tasks import queue

log = logging.getLogger(__name__)

# If this process ends while it works out a reply, another takes over after this long.
_ANSWERING = timedelta(minutes=2)


class LateReplies:
    def __init__(self, context: Context, chat: Chat, senders: Mapping[str, LateSender]) -> None:
        self._context, self._chat, self._senders = context, chat, senders

    def send_ready(self) -> None:
        database, now = self._context.database, self._context.clock()
        with database.read() as session:
            rows = due_replies(
                session, [name for name, sender in self._senders.items() if sender.is_ready], now
            )
            ready = [row for row in rows if not queue.unfinished(session, awaited_keys(row))]
        for row in ready:
            with database.write(durable=False) as session:
                is_mine = set_due(session, row.id, self._context.clock() + _ANSWERING, if_due_at=row.due_at)
            if is_mine and (reply := self._resumed(row)):
                self._send(row, reply)

    def wait_for(self, reply_id: str, worker: TaskWorker) -> Reply | None:
        """For a terminal, which does the work itself."""
        with self._context.database.read() as session:
            keys = awaited_keys(session.get_one(WaitingReply, reply_id))
        worker.finish(keys)
        with self._context.database.read() as session:
            row = session.get_one(WaitingReply, reply_id)
        return self._resumed(row)

    def _resumed(self, row: WaitingReply) -> Reply | None:
        reply = self._chat.resume(row)
        with self._context.database.write() as session:
            return reply if take_reply(session, row.id) else None

    def _send(self, row: WaitingReply, reply: Reply) -> None:
        try:
            # The person knows already that work is under way.
            if not reply.waiting or reply.blocks[1:]:
                request = request_of(row)
                self._senders[row.platform].answer(request.channel, request.address, reply)
        except Exception as error:
            log.warning("A reply on %s could not be sent: %s", row.platform, type(error).__name__)
        if reply.waiting:
            self._chat.shown(reply)
