"""Requests that need slow work. They are stored, and taken up again when their tasks are done."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

from bot.chat.request import Request
from bot.intents.actions import Action
from bot.intents.intent import Intent
from bot.store.deferred_requests import set_due
from bot.store.scope import Readers
from bot.store.tables.tasks import WaitingReply as WaitingReply
from bot.stored_values import decode, encode, stored
from bot.tasks.kinds import ForPerson, Task
from bot.tools.actor import Lookups
from bot.tools.backend import Backend
from bot.tools.slow_work import finished_tasks, start_tasks

# The answer must not overtake the message that announces it, unless that one never went out.
_ANNOUNCING = timedelta(seconds=15)


@stored("lookups", "zone problem manages moderates operates read_by")
@dataclass(frozen=True)
class _StoredLookups(Lookups):
    """What the platform said when the request came, as it cannot be asked later."""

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


def postpone(backend: Backend, request: Request, intents: Sequence[Intent], tasks: Sequence[Task]) -> str:
    """Starts the tasks, and returns the id of the reply that is to come."""
    lookups = _lookups_to_store(request, intents, tasks)
    data = {
        "request": encode(replace(request, lookups=lookups, finished={})),
        "intents": encode(intents),
        "outcomes": encode(request.finished),
    }
    row = WaitingReply(
        id=secrets.token_hex(8),
        platform=request.channel.platform,
        workspace=request.channel.workspace,
        person=request.person.id,
        tasks=[*request.finished, *(task.key for task in tasks)],
        data=data,
        due_at=backend.clock() + _ANNOUNCING,
    )
    start_tasks(backend, tasks, reply=row)
    return row.id


def mark_announced(backend: Backend, reply_id: str) -> None:
    """From now on the reply may be sent."""
    with backend.database.write(durable=False) as session:
        set_due(session, reply_id, backend.clock())


def request_of(row: WaitingReply) -> Request:
    request: Request = decode(row.data["request"])
    return request


def taken_up(backend: Backend, row: WaitingReply) -> tuple[Request, list[Intent]]:
    request = replace(request_of(row), finished=finished_tasks(backend, row))
    return request, list(decode(row.data["intents"]))


def _lookups_to_store(request: Request, intents: Sequence[Intent], tasks: Sequence[Task]) -> _StoredLookups:
    """Only those that will be needed, as each may be a call to the platform."""
    live = request.lookups
    lookups = _StoredLookups()
    if any(isinstance(intent, Action) for intent in intents):
        lookups = _StoredLookups(
            zone=live.timezone(),
            problem=live.posting_problem(),
            manages=live.may_manage_channel(),
            moderates=live.is_moderator(),
            operates=live.is_operator(),
        )
    if not request.channel.direct and any(isinstance(task, ForPerson) for task in tasks):
        lookups = replace(lookups, read_by=live.readers())
    return lookups
