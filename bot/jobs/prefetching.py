"""Has the texts of today's picks and of queued papers fetched before anyone asks."""

from bot.store.database import chunks
from bot.store.picks import ids_in_demand
from bot.store.texts import stored_texts
from bot.tasks import queue
from bot.tasks.kinds import FetchText
from bot.tools.backend import Backend

# So that a question never queues behind many.
_AT_ONCE = 10


def prefetch(backend: Backend) -> None:
    if not backend.fetches:
        return
    now = backend.clock()
    with backend.database.read() as session:
        in_demand = ids_in_demand(session, now)
        stored = {text.paper_id for text in stored_texts(session, in_demand)}
    tasks = [FetchText(paper_id) for paper_id in sorted(in_demand - stored)]
    for batch in chunks(tasks, _AT_ONCE):
        with backend.database.read() as session:
            tried = queue.outcomes(session, [task.key for task in batch], now)
        untried = [task for task in batch if task.key not in tried]
        if untried:
            with backend.database.write(durable=False) as session:
                for task in untried:
                    queue.enqueue(session, task, now, is_awaited=False)
            return
