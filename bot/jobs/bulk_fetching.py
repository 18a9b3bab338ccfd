"""Fetches many papers' texts: from all archives at once, and from each one paper at a time."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from urllib.parse import urlsplit

from bot.jobs.task_worker import TaskWorker
from bot.papers.archives import own_pdf_addresses
from bot.papers.record import Paper


def fetch_all(worker: TaskWorker, papers: Sequence[Paper]) -> Iterator[tuple[Paper, str | None]]:
    """Each paper as it is done, with the cause if it failed. The worker is stopped at the end."""
    waiting: dict[str, deque[Paper]] = defaultdict(deque)
    for paper in papers:
        waiting[_first_host(paper)].append(paper)
    with ThreadPoolExecutor(len(waiting) or 1, "fetching") as pool:
        try:
            running = {
                pool.submit(worker.fetch_now, host_papers[0]): host_papers for host_papers in waiting.values()
            }
            while running:
                for done in wait(running, return_when=FIRST_COMPLETED).done:
                    host_papers = running.pop(done)
                    yield host_papers.popleft(), done.result()
                    if host_papers:
                        running[pool.submit(worker.fetch_now, host_papers[0])] = host_papers
        finally:
            # After Ctrl-C, this ends the threads that the pool waits for.
            worker.stop()


def _first_host(paper: Paper) -> str:
    addresses = own_pdf_addresses(paper)
    if not addresses:
        return "arxiv.org"
    return urlsplit(addresses[0]).netloc
