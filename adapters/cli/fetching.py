"""`paperbot fetch`."""

from adapters.cli.output import json_result, remark, result
from adapters.cli.wiring import wired
from bot.answers.answer import count
from bot.errors import PaperbotError
from bot.intents.understanding import search_query
from bot.jobs.bulk_fetching import fetch_all
from bot.papers.record import Paper
from bot.search.paper_search import find
from bot.search.snapshot import IndexSnapshot


def fetch(query: str, as_json: bool) -> int:
    """It fails only if no text could be had."""
    with wired() as parts:
        if not parts.settings.paperbot_fetch:
            raise PaperbotError("PAPERBOT_FETCH is false, so nothing is fetched.")
        snapshot, texts, worker = parts.library.snapshot(), parts.texts, parts.task_worker()
        papers, held = _selected(snapshot, query), texts.rows_with(snapshot)
        lacking = [paper for paper in papers if snapshot.catalogue.row_of(paper.id) not in held]
        remark(f"{count(len(lacking))} to fetch. The archives' rate limits allow 10 to 20 a minute.")
        failed = []
        for number, (paper, problem) in enumerate(fetch_all(worker, lacking), 1):
            remark(f"{number}. {paper.label}" + (f": {problem}." if problem else ""))
            failed += [{"id": paper.id, "title": paper.label, "problem": problem}] if problem else []
    counts = {
        "fetched": len(lacking) - len(failed),
        "present": len(papers) - len(lacking),
        "failed": len(failed),
    }
    if as_json:
        json_result({**counts, "problems": failed})
    else:
        result(", ".join(f"{number:,} {name}" for name, number in counts.items()) + ".")
    return int(len(failed) == len(papers))


def _selected(snapshot: IndexSnapshot, query: str) -> list[Paper]:
    if not query:
        return snapshot.papers(range(len(snapshot.catalogue)))
    results = find(snapshot, search_query(query, snapshot), len(snapshot.catalogue))
    if not results.confident:
        raise PaperbotError("No paper in the library matches that.")
    return results.papers[: 1 if results.named else results.length]
