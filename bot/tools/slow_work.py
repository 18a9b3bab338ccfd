"""Work that takes too long for one call. The tool says "pending", and is called again when it is done."""

from collections.abc import Collection, Sequence

from bot.store.tables.tasks import WaitingReply
from bot.tasks import queue
from bot.tasks.kinds import Task
from bot.tasks.kinds import TaskOutcome as TaskOutcome
from bot.tools.actor import Actor
from bot.tools.backend import Backend


class Pending(Exception):
    """A tool raises it before it changes anything. Its caller starts the tasks."""

    def __init__(self, tasks: Sequence[Task], status: str) -> None:
        super().__init__(status)
        self.tasks = tasks
        self.status = status


def outcomes_of(actor: Actor, tasks: Sequence[Task], status: str) -> list[TaskOutcome]:
    """Raises Pending unless the call has waited for them all."""
    waiting = [task for task in tasks if task.key not in actor.finished]
    if waiting:
        raise Pending(waiting, status)
    return [actor.finished[task.key] for task in tasks]


def start_tasks(
    backend: Backend,
    tasks: Sequence[Task],
    *,
    reply: WaitingReply | None = None,
    reusable: Collection[str] = (),
) -> None:
    """Queues a Pending's tasks. One that was done lately is done again, unless its key is `reusable`.

    A reply that waits for them is stored in the same transaction.
    """
    now = backend.clock()
    with backend.database.write() as session:
        done = queue.outcomes(session, reusable, now)
        for task in tasks:
            if task.key not in done:
                queue.enqueue(session, task, now)
        if reply:
            session.add(reply)


def finished_tasks(backend: Backend, reply: WaitingReply) -> dict[str, TaskOutcome]:
    """For `Actor.finished`, when the request is taken up again."""
    with backend.database.read() as session:
        return queue.outcomes_for(session, reply, backend.clock())
