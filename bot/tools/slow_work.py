"""Work that takes too long for one call. The tool says "pending", and is called again when it is done."""

from collections.abc import Sequence

from bot.tasks.kinds import Task, TaskOutcome
from bot.tools.actor import Actor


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
