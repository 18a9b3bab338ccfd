"""`paperbot search`, `ask` and `area`."""

from collections.abc import Callable
from typing import Any

from adapters.cli.output import input_lines, json_result, remark, result
from adapters.cli.wiring import Parts, wired
from bot.answers.answer import AnswerKind, Citation, count, coverage
from bot.chat.paper.questions import answer_text
from bot.errors import PaperbotError
from bot.intents.query_parser import QueryError, parse_query
from bot.intents.understanding import search_query
from bot.papers.export import paper_json
from bot.papers.links import find_references
from bot.papers.record import Paper
from bot.search.areas.area_map import library_areas
from bot.search.areas.groups import library_groups
from bot.search.areas.membership import topic_rows
from bot.search.paper_search import find
from bot.search.snapshot import IndexSnapshot

# A query's result as JSON, and as lines for people.
Outcome = tuple[dict[str, Any], list[str]]


def search(text: str, limit: int, as_json: bool) -> int:
    def run(parts: Parts, snapshot: IndexSnapshot, query: str) -> Outcome:
        results = find(snapshot, search_query(query, snapshot), limit)
        filters = results.query.filters.describe()
        papers = [{**paper_json(paper), "quote": results.sentence(paper)} for paper in results.papers]
        lines = [f"Filters: {filters}"] if filters else []
        if not results.confident:
            lines.append("Nothing really matches." + (" These are only near:" if papers else ""))
        for number, (paper, shown) in enumerate(zip(results.papers, papers, strict=True), 1):
            lines += _entry(number, paper, shown["quote"])
        return {"confident": results.confident, "filters": filters or None, "papers": papers}, lines

    return _for_each(text, "query", run, {"confident": False, "papers": []}, as_json)


def ask(text: str, about: str | None, as_json: bool) -> int:
    def run(parts: Parts, snapshot: IndexSnapshot, question: str) -> Outcome:
        def fetch(paper: Paper) -> str | None:
            remark(f"Reading the full text of “{paper.label}”…")
            return parts.task_worker().fetch_now(paper)

        paper_id = _paper_id(snapshot, about) if about else None
        answer = answer_text(
            question, snapshot, parts.answerer, fetch if parts.settings.paperbot_fetch else None, paper_id
        )
        cited = answer.citations if answer.answered else ()
        near = [citation.paper for citation in answer.citations] or (
            answer.results.papers if answer.results else []
        )
        words = " ".join([*answer.caveats, answer.written or answer.text])
        if answer.shape is AnswerKind.NOTHING:
            words = f"{words} {coverage(snapshot.catalogue)}"
        lines = [words, *([] if answer.answered or not near else ["Only near:"])]
        lines += [f"({place})" for place in dict.fromkeys(citation.place for citation in cited) if place]
        lines += (
            [answer.basis]
            if answer.shape in (AnswerKind.FACT, AnswerKind.NOT_STATED, AnswerKind.SUMMARY)
            else []
        )
        lines += ["(I am not sure that this answers it.)"] if answer.doubtful else []
        for number, paper in enumerate(dict.fromkeys(c.paper for c in cited) or near, 1):
            lines += _entry(number, paper)
        return {
            "answered": answer.answered,
            "answer": words,
            "doubtful": answer.doubtful,
            "full_text": answer.from_full_text,
            "full_text_problem": answer.unread_because,
            "citations": [_citation_json(citation) for citation in cited],
            "nearest": [] if answer.answered else [paper_json(paper) for paper in near],
        }, lines

    return _for_each(text, "question", run, {"answered": False, "answer": "", "citations": []}, as_json)


def area(text: str, as_json: bool) -> int:
    def run(parts: Parts, snapshot: IndexSnapshot, topic: str) -> Outcome:
        if not topic:
            field_of = {each.name: group.name for group in library_groups(snapshot) for each in group.areas}
            areas = [
                {"name": found.name, "count": len(found.rows), "field": field_of[found.name]}
                for found in library_areas(snapshot)
            ]
            return {"topic": None, "papers": [], "areas": areas}, [
                f"{a['count']:>6,}  {a['name']}" for a in areas
            ]
        papers = snapshot.papers(topic_rows(snapshot, parse_query(topic, snapshot.catalogue)))
        lines = [line for number, paper in enumerate(papers, 1) for line in _entry(number, paper)]
        return {"papers": [paper_json(paper) for paper in papers]}, [f"{topic}: {count(len(papers))}", *lines]

    return _for_each(text, "topic", run, {"papers": []}, as_json)


def _paper_id(snapshot: IndexSnapshot, given: str) -> str:
    """An arXiv id, a DOI or a link will do too."""
    linked = (row for key in find_references(given) for row in snapshot.catalogue.names.by_reference(key))
    if paper := next(iter([*snapshot.by_id([given]).values(), *snapshot.papers(linked)]), None):
        return paper.id
    raise PaperbotError(f"No paper has the id {given}. paperbot search --json gives ids.")


def _citation_json(citation: Citation) -> dict[str, Any]:
    place = citation.place
    table = {"caption": citation.caption, "columns": citation.heads} if citation.heads else {}
    where = {"section": (place.section or None) if place else None, "page": place.page if place else None}
    return {"paper": paper_json(citation.paper), "quote": citation.quote or "", **where, **table}


def _for_each(
    text: str,
    name: str,
    run: Callable[[Parts, IndexSnapshot, str], Outcome],
    empty: dict[str, Any],
    as_json: bool,
) -> int:
    """From standard input a bad line still gets its result line, so that results match their queries."""
    status, said = 0, None
    with wired() as parts:
        for query in input_lines() if text == "-" else [text]:
            snapshot = parts.library.refresh()
            caveat = snapshot.caveat if len(snapshot.catalogue) else coverage(snapshot.catalogue)
            if caveat and caveat != said:
                remark(said := caveat)
            try:
                values, lines = run(parts, snapshot, query)
            except QueryError as error:
                remark(f"paperbot: {error}")
                status, values, lines = 1, {**empty, "error": str(error)}, []
            if as_json:
                json_result({name: query, **values})
            elif lines:
                result("\n".join(lines) + ("\n" if text == "-" else ""))
    return status


def _entry(number: int, paper: Paper, quote: str | None = None) -> list[str]:
    authors = ", ".join(paper.authors[:4]) + (" et al." if len(paper.authors) > 4 else "")
    facts = " · ".join(filter(None, [authors, paper.conference or paper.feed, paper.track, paper.url]))
    return [f"{number}. {paper.label}", *(f"   {line}" for line in (facts, quote and f"> {quote}") if line)]
