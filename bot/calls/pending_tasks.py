"""Starts the slow tasks that a call needs, and waits for them. A repeated call finds the same tasks."""

import time
from collections.abc import Collection, Sequence
from typing import Protocol

from bot.tasks import queue
from bot.tasks.kinds import Lane, Task, TaskOutcome
from bot.tools.actor import Actor
from bot.tools.slow_work import start_tasks
from bot.tools.visibility import snapshot_of

_POLL_SECONDS = 0.05


class TaskStarter(Protocol):
    def start_next(self, lane: Lane, keys: Collection[str] | None = None) -> bool:
        """Starts one of these tasks on a thread, unless a worker has them all already."""


def wait_for_tasks(
    actor: Actor, tasks: Sequence[Task], worker: TaskStarter, deadline: float
) -> dict[str, TaskOutcome] | None:
    """Their outcomes by key, or None if some are still under way at the monotonic `deadline`."""
    keys = {task.key for task in tasks}
    _start_unless_done(actor, tasks)
    while True:
        with actor.backend.database.read() as session:
            outcomes = queue.outcomes(session, keys, actor.now)
        if outcomes.keys() == keys:
            return outcomes
        for lane in Lane:
            while worker.start_next(lane, keys):
                pass
        if time.monotonic() >= deadline:
            return None
        time.sleep(_POLL_SECONDS)


def _start_unless_done(actor: Actor, tasks: Sequence[Task]) -> None:
    keys = {task.key for task in tasks}
    with actor.backend.database.read() as session:
        remembered = queue.outcomes(session, keys, actor.now)
    outdated = {key for key, outcome in remembered.items() if _has_lost_papers(actor, outcome)}
    start_tasks(actor.backend, tasks, reusable=keys - outdated)


def _has_lost_papers(actor: Actor, outcome: TaskOutcome) -> bool:
    """A paper that was added and then removed can be added again."""
    found = snapshot_of(actor).by_id(outcome.papers)
    return any(paper_id not in found for paper_id in outcome.papers)
