"""Has papers' full texts fetched, while the person who asked is told so."""

from collections.abc import Sequence

from bot.answers.answer import count
from bot.answers.answerer import Fetch
from bot.chat.context import Context
from bot.chat.request import Request
from bot.papers.archives import own_pdf_addresses
from bot.papers.record import Paper
from bot.search.snapshot import IndexSnapshot
from bot.tasks import queue
from bot.tasks.kinds import FetchText
from bot.tools.slow_work import Pending


def fetcher(context: Context, request: Request) -> Fetch | None:
    return (lambda paper: fetch_texts(context, request, [paper]).get(paper.id)) if context.fetches else None


def fetch_texts(context: Context, request: Request, papers: Sequence[Paper]) -> dict[str, str]:
    """Why each that failed did, by its id. Raises Pending until all are done."""
    tasks = {paper.id: _task_for(context.library.snapshot(), paper) for paper in papers}
    with context.database.read() as session:
        remembered = queue.outcomes(session, [task.key for task in tasks.values()], context.clock())
    known = {key: outcome for key, outcome in remembered.items() if outcome.problem} | dict(request.finished)
    if waiting := [task for task in tasks.values() if task.key not in known]:
        what = count(len(papers)) if papers[1:] else f"“{papers[0].label}”"
        raise Pending(waiting, f"Reading the full text of {what}…")
    return {paper_id: problem for paper_id, task in tasks.items() if (problem := known[task.key].problem)}


def _task_for(snapshot: IndexSnapshot, paper: Paper) -> FetchText:
    """A link that someone gave for a paper without one serves them, and nobody else."""
    linked = (alias for alias, meant in snapshot.added_aliases.items() if meant == paper.id)
    return FetchText(paper.id if own_pdf_addresses(paper) else next(linked, paper.id))
