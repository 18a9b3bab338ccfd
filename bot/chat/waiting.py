"""Requests that need slow work. They are stored, and taken up again when their tasks are done."""

import secrets
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from datetime import timedelta

from bot.chat import memory
from bot.chat.context import Context
from bot.chat.request import Kind, Lookups, Request
from bot.intents.actions import Action
from bot.intents.intent import Intent
from bot.intents.packing import pack, unpack
from bot.store.scope import Channel, Person, Readers
from bot.store.tables.tasks import WaitingReply
from bot.tasks import queue
from bot.tasks.kinds import Attachment, ForPerson, Outcome, Task

# The answer must not overtake the message that announces it, unless that one never went out.
_ANNOUNCING = timedelta(seconds=15)
_TEXT_FIELDS = (
    *("command", "text", "button", "anchor", "parent_channel", "address"),
    *("on_private_message", "is_confidential"),
)


class NeedsTasks(Exception):
    """A handler raises it before it changes anything, and is called again when the tasks are done."""

    def __init__(self, tasks: Sequence[Task], status: str) -> None:
        self.tasks, self.status = tasks, status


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


def outcomes_of(request: Request, tasks: Sequence[Task], status: str) -> list[Outcome]:
    """Raises NeedsTasks unless the request has waited for them all."""
    if waiting := [task for task in tasks if task.key not in request.finished]:
        raise NeedsTasks(waiting, status)
    return [request.finished[task.key] for task in tasks]


def postpone(context: Context, request: Request, intents: Sequence[Intent], tasks: Sequence[Task]) -> str:
    """Starts the tasks, and returns the id of the reply that is to come."""
    asked, known = request.lookups, _Remembered()
    if any(isinstance(intent, Action) for intent in intents):
        rights = asked.may_manage_channel(), asked.is_moderator(), asked.is_operator()
        known = _Remembered(asked.timezone(), asked.posting_problem(), *rights)
    if not request.channel.direct and any(isinstance(task, ForPerson) for task in tasks):
        known = replace(known, read_by=asked.readers())
    data = {
        "request": {name: getattr(request, name) for name in _TEXT_FIELDS},
        "kind": request.kind.name,
        "channel": asdict(request.channel),
        "person": asdict(request.person),
        "attachments": [asdict(file) for file in request.attachments],
        "lookups": asdict(known),
        "conversation": memory.packed(request.conversation),
        "intents": [pack(intent) for intent in intents],
        "outcomes": {key: asdict(outcome) for key, outcome in request.finished.items()},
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


def channel_of(row: WaitingReply) -> Channel:
    return Channel(**row.data["channel"])


def taken_up(context: Context, row: WaitingReply) -> tuple[Request, list[Intent]]:
    with context.database.read() as session:
        finished = queue.outcomes_for(session, row, context.clock())
    request = Request(
        **row.data["request"],
        kind=Kind[row.data["kind"]],
        channel=channel_of(row),
        person=Person(**row.data["person"]),
        attachments=tuple(Attachment(**file) for file in row.data["attachments"]),
        lookups=_Remembered(**row.data["lookups"]),
        conversation=memory.restored(context, row.data["conversation"]),
        finished=finished,
    )
    return request, [unpack(packed) for packed in row.data["intents"]]
