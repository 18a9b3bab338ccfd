"""Requests that need slow work. They are stored, and taken up again when their tasks are done."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

from bot.chat.context import Context
from bot.chat.request import Request
from bot.intents.actions import Action
from bot.intents.intent import Intent
from bot.store.scope import Readers
from bot.store.tables.tasks import WaitingReply
from bot.stored_values import decode, encode, stored
from bot.tasks import queue
from bot.tasks.kinds import ForPerson, Task
from bot.tools.actor import Lookups

# The answer must not overtake the message that announces it, unless that one never went out.
_ANNOUNCING = timedelta(seconds=15)


@stored("lookups", "zone problem manages moderates operates read_by")
@dataclass(frozen=True)
class _Remembered(Lookups):
    zone: str | None = None
    problem: str | None = None
    manages: bool = False
    moderates: bool = False
    operates: bool = False
    read_by: str = Readers.MEMBERS

    def timezone(self) -> str | None:
        return self.zone

    def posting_problem(self) -> str | None:
        return self.problem

    def readers(self) -> Readers:
        return Readers(self.read_by)

    def may_manage_channel(self) -> bool:
        return self.manages

    def is_moderator(self) -> bool:
        return self.moderates

    def is_operator(self) -> bool:
        return self.operates


def postpone(context: Context, request: Request, intents: Sequence[Intent], tasks: Sequence[Task]) -> str:
    """Starts the tasks, and returns the id of the reply that is to come."""
    asked, known = request.lookups, _Remembered()
    if any(isinstance(intent, Action) for intent in intents):
        rights = asked.may_manage_channel(), asked.is_moderator(), asked.is_operator()
        known = _Remembered(asked.timezone(), asked.posting_problem(), *rights)
    if not request.channel.direct and any(isinstance(task, ForPerson) for task in tasks):
        known = replace(known, read_by=asked.readers())
    data = {
        "request": encode(replace(request, lookups=known, finished={})),
        "intents": encode(intents),
        "outcomes": encode(request.finished),
    }
    now, channel = context.clock(), request.channel
    keys = [*request.finished, *(task.key for task in tasks)]
    place = {"platform": channel.platform, "workspace": channel.workspace, "person": request.person.id}
    row = WaitingReply(id=secrets.token_hex(8), tasks=keys, data=data, due_at=now + _ANNOUNCING, **place)
    with context.database.write() as session:
        for task in tasks:
            queue.enqueue(session, task, now)
        session.add(row)
    return row.id


def request_of(row: WaitingReply) -> Request:
    request: Request = decode(row.data["request"])
    return request


def taken_up(context: Context, row: WaitingReply) -> tuple[Request, list[Intent]]:
    with context.database.read() as session:
        finished = queue.outcomes_for(session, row, context.clock())
    return replace(request_of(row), finished=finished), list(decode(row.data["intents"]))
