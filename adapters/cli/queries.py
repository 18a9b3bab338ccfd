"""`paperbot search`, `ask` and `area`. They call the same tools as chat."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from adapters.cli.output import input_lines, json_result, remark, result
from adapters.cli.wiring import Parts, wired
from bot.answers.answer import AnswerKind, Citation, count
from bot.chat.paper.questions import answer_text
from bot.errors import PaperbotError
from bot.intents.query_parser import QueryError, parse_query
from bot.intents.understanding import search_query
from bot.papers.export import paper_json
from bot.papers.links import find_references
from bot.papers.record import Paper
from bot.tools.actor import Actor
from bot.tools.library import coverage_of, describe_library
from bot.tools.papers import known_papers, linked_papers
from bot.tools.reading import LibraryAnswer
from bot.tools.refusals import NotInLibrary
from bot.tools.search import search_papers
from bot.tools.slow_work import Pending
from bot.tools.topics import largest_areas, list_areas, topic_papers
from bot.tools.visibility import snapshot_of

_AUTHORS_SHOWN = 4
_KINDS_WITH_A_BASIS = (AnswerKind.FACT, AnswerKind.NOT_STATED, AnswerKind.SUMMARY)


@dataclass(frozen=True)
class Printed:
    as_json: dict[str, Any]
    as_lines: list[str]


def search(text: str, limit: int, as_json: bool) -> int:
    empty = {"confident": False, "papers": []}
    return _for_each(text, "query", lambda actor, query: _search(actor, query, limit), empty, as_json)


def ask(text: str, about: str | None, as_json: bool) -> int:
    empty = {"answered": False, "answer": "", "citations": []}
    return _for_each(text, "question", lambda actor, question: _ask(actor, question, about), empty, as_json)


def area(text: str, as_json: bool) -> int:
    return _for_each(text, "topic", _area, {"papers": []}, as_json)


def _search(actor: Actor, text: str, limit: int) -> Printed:
    query = search_query(text, snapshot_of(actor))
    try:
        results = search_papers(actor, query, limit)
    except NotInLibrary as absence:
        values = {"confident": False, "filters": query.filters.describe(), "papers": []}
        return Printed(values, [str(absence)])
    lines = []
    if results.filters:
        lines.append(f"Filters: {results.filters}")
    lines += results.warnings
    if not results.confident and results.papers:
        lines.append("Nothing really matches. These are only near:")
    elif not results.confident:
        lines.append("Nothing really matches.")
    papers = []
    for number, hit in enumerate(results.papers, 1):
        lines += _entry(number, hit.paper, hit.quote)
        papers.append({**paper_json(hit.paper), "quote": hit.quote})
    return Printed({"confident": results.confident, "filters": results.filters, "papers": papers}, lines)


def _ask(actor: Actor, question: str, about: str | None) -> Printed:
    paper_id = _paper_id(actor, about) if about else None
    found = answer_text(actor, question, paper_id)
    answer = found.answer
    words = " ".join([*answer.caveats, answer.written or answer.text])
    if answer.kind is AnswerKind.NOTHING:
        words = f"{words} {coverage_of(actor)}"
    citations = answer.citations if answer.answered else ()
    nearest = [] if answer.answered else _papers_behind(found)
    values = {
        "answered": answer.answered,
        "answer": words,
        "doubtful": answer.doubtful,
        "full_text": answer.from_full_text,
        "full_text_problem": answer.unread_because,
        "citations": [_citation_json(citation) for citation in citations],
        "nearest": [paper_json(paper) for paper in nearest],
    }
    lines = [words]
    if nearest:
        lines.append("Only near:")
    places = dict.fromkeys(citation.place for citation in citations)
    lines += [f"({place})" for place in places if place]
    if answer.kind in _KINDS_WITH_A_BASIS:
        lines.append(answer.basis)
    if answer.doubtful:
        lines.append("(I am not sure that this answers it.)")
    for number, paper in enumerate(dict.fromkeys(_papers_behind(found)), 1):
        lines += _entry(number, paper)
    return Printed(values, lines)


def _papers_behind(found: LibraryAnswer) -> list[Paper]:
    if found.answer.citations or not found.search:
        return [citation.paper for citation in found.answer.citations]
    return found.search.found


def _area(actor: Actor, topic: str) -> Printed:
    if not topic:
        return _all_areas(actor)
    papers = topic_papers(actor, parse_query(topic, snapshot_of(actor).catalogue))
    lines = [f"{topic}: {count(len(papers))}"]
    for number, paper in enumerate(papers, 1):
        lines += _entry(number, paper)
    return Printed({"papers": [paper_json(paper) for paper in papers]}, lines)


def _all_areas(actor: Actor) -> Printed:
    field_of = {}
    for field in list_areas(actor).fields:
        for each in field.areas:
            field_of[each.name] = field.name
    areas = []
    lines = []
    for each in largest_areas(actor):
        areas.append({"name": each.name, "count": each.papers, "field": field_of[each.name]})
        lines.append(f"{each.papers:>6,}  {each.name}")
    return Printed({"topic": None, "papers": [], "areas": areas}, lines)


def _paper_id(actor: Actor, given: str) -> str:
    """An arXiv id, a DOI or a link will do too."""
    papers = known_papers(actor, [given])
    for linked in linked_papers(actor, find_references(given)).values():
        papers += linked
    if not papers:
        raise PaperbotError(f"No paper has the id {given}. paperbot search --json gives ids.")
    return papers[0].id


def _citation_json(citation: Citation) -> dict[str, Any]:
    values: dict[str, Any] = {
        "paper": paper_json(citation.paper),
        "quote": citation.quote or "",
        "section": None,
        "page": None,
    }
    if citation.place:
        values |= {"section": citation.place.section or None, "page": citation.place.page}
    if citation.heads:
        values |= {"caption": citation.caption, "columns": citation.heads}
    return values


def _for_each(
    text: str, name: str, run: Callable[[Actor, str], Printed], empty: dict[str, Any], as_json: bool
) -> int:
    """From standard input a bad line still gets its result line, so that results match their queries."""
    status = 0
    last_caveat = None
    from_input = text == "-"
    with wired() as parts:
        for query in input_lines() if from_input else [text]:
            parts.library.refresh()
            caveat = _caveat(parts.operator)
            if caveat and caveat != last_caveat:
                remark(caveat)
                last_caveat = caveat
            try:
                printed = _run_to_the_end(parts, run, query)
            except QueryError as error:
                remark(f"paperbot: {error}")
                status = 1
                printed = Printed({**empty, "error": str(error)}, [])
            if as_json:
                json_result({name: query, **printed.as_json})
            elif printed.as_lines:
                result("\n".join(printed.as_lines) + ("\n" if from_input else ""))
    return status


def _caveat(actor: Actor) -> str | None:
    library = describe_library(actor)
    return library.caveat if library.size else coverage_of(actor)


def _run_to_the_end(parts: Parts, run: Callable[[Actor, str], Printed], query: str) -> Printed:
    actor = parts.operator
    while True:
        try:
            return run(actor, query)
        except Pending as pending:
            remark(pending.status)
            outcomes = parts.task_worker().run_now(pending.tasks)
            actor = replace(actor, finished={**actor.finished, **outcomes})


def _entry(number: int, paper: Paper, quote: str | None = None) -> list[str]:
    authors = ", ".join(paper.authors[:_AUTHORS_SHOWN])
    if len(paper.authors) > _AUTHORS_SHOWN:
        authors += " et al."
    facts = " · ".join(filter(None, [authors, paper.conference or paper.feed, paper.track, paper.url]))
    lines = [f"{number}. {paper.label}"]
    if facts:
        lines.append(f"   {facts}")
    if quote:
        lines.append(f"   > {quote}")
    return lines
