"""`paperbot fetch`."""

from adapters.cli.output import json_result, remark, result
from adapters.cli.wiring import wired
from bot.answers.answer import count
from bot.errors import PaperbotError
from bot.intents.understanding import search_query
from bot.jobs.bulk_fetching import fetch_all
from bot.papers.record import Paper
from bot.tools.actor import Actor
from bot.tools.full_texts import without_texts
from bot.tools.papers import every_paper
from bot.tools.search import all_matches, search_papers
from bot.tools.visibility import snapshot_of


def fetch(query: str, as_json: bool) -> int:
    """It fails only if no text could be had."""
    with wired() as parts:
        if not parts.settings.paperbot_fetch:
            raise PaperbotError("PAPERBOT_FETCH is false, so nothing is fetched.")
        papers = _selected(parts.operator, query)
        lacking = without_texts(parts.operator, papers)
        remark(f"{count(len(lacking))} to fetch. The archives' rate limits allow 10 to 20 a minute.")
        failed = []
        for number, (paper, problem) in enumerate(fetch_all(parts.task_worker(), lacking), 1):
            if problem:
                remark(f"{number}. {paper.label}: {problem}.")
                failed.append({"id": paper.id, "title": paper.label, "problem": problem})
            else:
                remark(f"{number}. {paper.label}")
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


def _selected(actor: Actor, text: str) -> list[Paper]:
    if not text:
        return every_paper(actor)
    query = search_query(text, snapshot_of(actor))
    best = search_papers(actor, query, limit=1)
    if not best.confident:
        raise PaperbotError("No paper in the library matches that.")
    if best.is_named:
        return best.found
    return all_matches(actor, query)
