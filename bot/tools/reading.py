"""Answers, summaries and comparisons, all in the papers' own words."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated

from annotated_types import Ge, Le, Len

from bot.answers.answer import Answer, count
from bot.answers.mentions import mentions_among, mentions_anywhere
from bot.answers.metadata_answers import Detail
from bot.answers.question_answering import Fetch, from_record
from bot.answers.summaries import Aspect
from bot.answers.written_answers import Genre
from bot.papers.record import Paper
from bot.search.filters import Filters
from bot.search.query import Query
from bot.search.question import Question
from bot.search.snapshot import IndexSnapshot
from bot.tools.actor import Actor
from bot.tools.filter_support import NO_FILTERS, supported
from bot.tools.full_texts import TextPassage, fetch_texts
from bot.tools.refusals import InvalidArgument
from bot.tools.registry import CHAT_ONLY, SHORT_ABSTRACTS, Effect, tool
from bot.tools.search import SearchResults, search_results_of
from bot.tools.visibility import papers_with_ids, snapshot_of

MOST_COMPARED = 5
_CAUSES_TOLD = 3


@dataclass(frozen=True)
class LibraryAnswer:
    answer: Answer
    # The search behind it, if there was one.
    search: SearchResults | None = None


@dataclass(frozen=True)
class MentionsFound:
    summary: Annotated[str, "How many mention it, and how many full texts could be read."]
    papers: Annotated[tuple[Paper, ...], SHORT_ABSTRACTS]
    passages: Annotated[tuple[TextPassage, ...], "One for each paper, the authors' own use first."]
    total: Annotated[int, "How many papers have the name's words, on all pages."]
    next_offset: Annotated[int | None, "Set if there is more: call again with this offset."]
    answer: Annotated[Answer, CHAT_ONLY]


@tool(Effect.READS)
def find_mentions(
    actor: Actor,
    name: Annotated[str, "A method, data set or model, as papers spell it: 'GSM8K'."],
    ids: Annotated[Sequence[str], "Look only in these papers.", Len(0, 50)] = (),
    filters: Filters = NO_FILTERS,
    limit: Annotated[int, "How many papers to read.", Ge(1), Le(50)] = 10,
    offset: Annotated[int, "How many papers to pass over.", Ge(0)] = 0,
) -> MentionsFound:
    """Find the papers that use or mention something, each with the sentence.

    It reads all abstracts, and the full texts that are here already. It fetches none.
    """
    if not name.strip():
        raise InvalidArgument("Give the name to look for, such as GSM8K.")
    snapshot = snapshot_of(actor, ids)
    texts = actor.backend.answerer.texts
    next_offset = None
    if ids:
        answer = mentions_among(texts, snapshot, name, papers_with_ids(snapshot, ids))
        total = len(answer.citations)
    else:
        page = mentions_anywhere(texts, snapshot, name, filters, slice(offset, offset + limit))
        answer = page.answer
        total = page.candidates
        if offset + limit < total:
            next_offset = offset + limit
    passages = []
    for citation in answer.citations:
        paper_id, quote, place = citation.paper.id, citation.quote or "", citation.place
        if place:
            passages.append(TextPassage(paper_id, quote, place.section, place.page, place.url))
        else:
            passages.append(TextPassage(paper_id, quote, "Abstract", None))
    return MentionsFound(answer.text, tuple(answer.papers), tuple(passages), total, next_offset, answer)


def ask_paper(actor: Actor, paper_id: str, question: Question, *, whole: bool = False) -> Answer:
    """The text is fetched unless the abstract plainly answers, and `whole` is not asked for."""
    snapshot = snapshot_of(actor, [paper_id])
    [paper] = papers_with_ids(snapshot, [paper_id])
    return actor.backend.answerer.fact(snapshot, question, paper, _fetcher(actor, snapshot), whole=whole)


def ask_library(actor: Actor, query: Query, question: Question) -> LibraryAnswer:
    """For a question that names no paper."""
    snapshot = snapshot_of(actor)
    checked = supported(query, snapshot.catalogue)
    answer = actor.backend.answerer.research(snapshot, checked.query, question, _fetcher(actor, snapshot))
    search = search_results_of(snapshot, answer.results) if answer.results else None
    return LibraryAnswer(replace(answer, caveats=checked.warnings), search)


def summarize_papers(actor: Actor, ids: Sequence[str], aspect: Aspect, name: str = "") -> Answer:
    """`name` is what the paper was asked for by. Of several papers, it gives a sentence each."""
    snapshot = snapshot_of(actor, ids)
    papers = papers_with_ids(snapshot, ids)
    return actor.backend.answerer.summary(snapshot, papers, aspect, name, _fetcher(actor, snapshot))


def look_up_detail(actor: Actor, ids: Sequence[str], detail: Detail) -> Answer:
    snapshot = snapshot_of(actor, ids)
    papers = papers_with_ids(snapshot, ids)
    if detail is Detail.CODE:
        fetch = _fetcher(actor, snapshot) if len(papers) == 1 else None
        papers = [actor.backend.answerer.with_code(snapshot, paper, fetch) for paper in papers]
    return from_record(papers, detail)


def compare_papers(
    actor: Actor, ids: Sequence[str], question: Question, names: Mapping[str, str], *, whole: bool = False
) -> Answer:
    """`names` are what the papers were asked for by. With `whole`, their texts are fetched first."""
    answerer = actor.backend.answerer
    snapshot = snapshot_of(actor, ids)
    papers = papers_with_ids(snapshot, ids)
    caveats = []
    if whole and actor.backend.fetches:
        lacking = [paper for paper in papers if not answerer.text_of(snapshot, paper)[0]]
        causes = Counter(fetch_texts(actor, snapshot, lacking).values())
        for cause, number in causes.most_common(_CAUSES_TOLD):
            caveats.append(f"I couldn't read the full text of {count(number)}, as {cause}.")
    if len(papers) > MOST_COMPARED:
        caveats.insert(0, f"I set up to {MOST_COMPARED} papers side by side, so here is a line on each.")
        answer = answerer.summary(snapshot, papers, Aspect.ONE_LINE)
    elif len(papers) > 1:
        answer = answerer.side_by_side(snapshot, papers, names)
    else:
        # The one paper's abstract may itself say how it differs.
        answer = answerer.fact(snapshot, question, papers[0])
        if not answer.answered:
            answer = answerer.summary(snapshot, papers, Aspect.GIST)
    return replace(answer, caveats=tuple(caveats))


def with_written_paragraph(actor: Actor, answer: Answer, asked: str, genre: Genre) -> Answer:
    """If there is a language model, and it keeps to the papers."""
    return actor.backend.answerer.with_writing(answer, asked, genre)


def _fetcher(actor: Actor, snapshot: IndexSnapshot) -> Fetch | None:
    if not actor.backend.fetches:
        return None
    return lambda paper: fetch_texts(actor, snapshot, [paper]).get(paper.id)
