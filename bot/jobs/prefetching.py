"""Has the texts of today's picks and of queued papers fetched before anyone asks."""

from bot.chat.context import Context
from bot.store.database import chunks
from bot.store.picks import ids_in_demand
from bot.store.texts import stored_texts
from bot.tasks import queue
from bot.tasks.kinds import FetchText

# So that a question never queues behind many.
_AT_ONCE = 10


def prefetch(context: Context) -> None:
    if not context.fetches:
        return
    now = context.clock()
    with context.database.read() as session:
        in_demand = ids_in_demand(session, now)
        stored = {text.paper_id for text in stored_texts(session, in_demand)}
    tasks = [FetchText(paper_id) for paper_id in sorted(in_demand - stored)]
    for batch in chunks(tasks, _AT_ONCE):
        with context.database.read() as session:
            tried = queue.outcomes(session, [task.key for task in batch], now)
        untried = [task for task in batch if task.key not in tried]
        if untried:
            with context.database.write(durable=False) as session:
                for task in untried:
                    queue.enqueue(session, task, now, is_awaited=False)
            return
