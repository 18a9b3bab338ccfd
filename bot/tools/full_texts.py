"""Papers' full texts: fetching them, searching within them, and reading a section."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from annotated_types import Ge, Le, Len

from bot.answers.answer import count
from bot.papers.archives import own_pdf_addresses
from bot.papers.full_text import Block, Section
from bot.papers.record import Paper
from bot.papers.terms import terms
from bot.search.passages.ranking import rank_passages
from bot.search.passages.splitting import Passage
from bot.search.passages.texts import PaperText
from bot.search.question import Question
from bot.search.snapshot import IndexSnapshot
from bot.tasks import queue
from bot.tasks.kinds import FetchText
from bot.tools.actor import Actor
from bot.tools.refusals import InvalidArgument, NotFound
from bot.tools.registry import Effect, tool
from bot.tools.slow_work import Pending
from bot.tools.visibility import papers_with_ids, snapshot_of

_SECTION_CHARACTERS = 8000
_PARAGRAPH_CHARACTERS = 1500


@dataclass(frozen=True)
class TextPassage:
    paper_id: str
    text: Annotated[str, "Verbatim. A table has its caption, then a line for each row."]
    section: str
    page: int | None
    url: Annotated[str | None, "Of that page."] = None


@dataclass(frozen=True)
class UnreadPaper:
    paper_id: str
    cause: str


@dataclass(frozen=True)
class PassagesFound:
    passages: Annotated[tuple[TextPassage, ...], "Paper by paper, the best first."]
    unread: Annotated[tuple[UnreadPaper, ...], "Papers without a full text, whose abstract stands in."]


@dataclass(frozen=True)
class SectionText:
    passages: tuple[TextPassage, ...]
    next_offset: Annotated[int | None, "Set if there is more: call again with this offset."]
    sections: Annotated[tuple[str, ...], "All of the paper's headings, if no section was asked for."] = ()


@tool(Effect.READS, fetches=True)
def search_text(
    actor: Actor,
    ids: Annotated[Sequence[str], "The papers to search in.", Len(1, 10)],
    question: Annotated[Question, "One thing to find, such as 'which optimizer is used?'."],
    limit: Annotated[int, "Passages for each paper.", Ge(1), Le(10)] = 3,
) -> PassagesFound:
    """Find the passages of these papers' full texts that best fit a question, each with section and page.

    They are the nearest passages, and may not answer it. A text is fetched when it is first needed.
    """
    snapshot = snapshot_of(actor, ids)
    papers = papers_with_ids(snapshot, ids)
    texts, unread = _texts_of(actor, snapshot, papers)
    passages = []
    for paper in papers:
        if paper.id in texts:
            passages += _best_passages(actor, snapshot, texts[paper.id], question, limit)
        elif paper.abstract:
            passages.append(TextPassage(paper.id, paper.abstract, "Abstract", None))
    return PassagesFound(tuple(passages), unread)


@tool(Effect.READS, fetches=True)
def read_section(
    actor: Actor,
    id: Annotated[str, "The paper's id."],  # noqa: A002  A public name.
    section: Annotated[
        str, "A heading or its number, 'Table 2' or 'Figure 1'. Empty lists the headings."
    ] = "",
    offset: Annotated[int, "How many paragraphs to pass over.", Ge(0)] = 0,
) -> SectionText:
    """Read one section of a paper's full text with its subsections, or one table or caption."""
    snapshot = snapshot_of(actor, [id])
    [paper] = papers_with_ids(snapshot, [id])
    texts, unread = _texts_of(actor, snapshot, [paper])
    if unread:
        raise NotFound(f"I couldn't read the full text, as {unread[0].cause}. Its record has the abstract.")
    text = texts[paper.id]
    sections = text.content.text.sections
    headings = tuple(each.name for each in sections if each.name)
    if not section.strip():
        return SectionText((), None, headings)
    blocks = _captioned(sections, section) or _under_heading(sections, section)
    if not blocks:
        raise InvalidArgument(f"The text has no such part. Its sections are: {'; '.join(headings)}.")
    passages: list[TextPassage] = []
    characters = 0
    for place, (its_section, block) in enumerate(blocks[offset:], offset):
        words = "\n".join([block.text, *block.heads, *block.rows])
        characters += len(words)
        if passages and characters > _SECTION_CHARACTERS:
            return SectionText(tuple(passages), place)
        passages.append(TextPassage(paper.id, words, its_section.name, block.page, text.link_to(block.page)))
    return SectionText(tuple(passages), None)


def without_texts(actor: Actor, papers: Sequence[Paper]) -> list[Paper]:
    assert actor.backend.answerer.texts
    snapshot = snapshot_of(actor)
    held = actor.backend.answerer.texts.rows_with(snapshot)
    return [paper for paper in papers if snapshot.catalogue.row_of(paper.id) not in held]


def fetch_texts(actor: Actor, snapshot: IndexSnapshot, papers: Sequence[Paper]) -> dict[str, str]:
    """Why each that failed did, by its id. Raises Pending until all are done."""
    tasks = {paper.id: _task_for(snapshot, paper) for paper in papers}
    with actor.backend.database.read() as session:
        remembered = queue.outcomes(session, [task.key for task in tasks.values()], actor.now)
    outcomes = {key: outcome for key, outcome in remembered.items() if outcome.problem}
    outcomes.update(actor.finished)
    waiting = [task for task in tasks.values() if task.key not in outcomes]
    if waiting:
        what = f"“{papers[0].label}”" if len(papers) == 1 else count(len(papers))
        raise Pending(waiting, f"Reading the full text of {what}…")
    problems = {}
    for paper_id, task in tasks.items():
        if problem := outcomes[task.key].problem:
            problems[paper_id] = problem
    return problems


def _task_for(snapshot: IndexSnapshot, paper: Paper) -> FetchText:
    """A link that someone gave for a paper without one serves them, and nobody else."""
    if not own_pdf_addresses(paper):
        for alias, paper_id in snapshot.added_aliases.items():
            if paper_id == paper.id:
                return FetchText(alias)
    return FetchText(paper.id)


def _texts_of(
    actor: Actor, snapshot: IndexSnapshot, papers: Sequence[Paper]
) -> tuple[dict[str, PaperText], tuple[UnreadPaper, ...]]:
    texts = {}
    lacking = []
    for paper in papers:
        text, _ = actor.backend.answerer.text_of(snapshot, paper)
        if text:
            texts[paper.id] = text
        else:
            lacking.append(paper)
    if actor.backend.fetches:
        problems = fetch_texts(actor, snapshot, lacking)
    else:
        problems = dict.fromkeys([paper.id for paper in lacking], "fetching is turned off")
    unread = [UnreadPaper(paper.id, problems.get(paper.id, "it has no readable text")) for paper in lacking]
    return texts, tuple(unread)


def _best_passages(
    actor: Actor, snapshot: IndexSnapshot, text: PaperText, question: Question, limit: int
) -> list[TextPassage]:
    assert actor.backend.answerer.texts
    ranked = rank_passages(actor.backend.answerer.texts, snapshot.embedder, text, question)
    found: list[TextPassage] = []
    for number in ranked.numbers:
        passage = _in_its_paragraph(text, text.content.passages[number])
        if passage not in found:
            found.append(passage)
    return found[:limit]


def _in_its_paragraph(text: PaperText, passage: Passage) -> TextPassage:
    """The answer is often in the next sentence. A paragraph that runs over pages has no one page to cite."""
    block = passage.block
    words = passage.text
    page = block.page
    if not passage.is_table:
        page = block.page_at(passage.start)
        if not block.page_turns and len(block.text) <= _PARAGRAPH_CHARACTERS:
            words = block.text
    return TextPassage(text.paper.id, words, passage.section.name, page, text.link_to(page))


def _captioned(sections: Sequence[Section], name: str) -> list[tuple[Section, Block]]:
    """The table or figure whose caption begins with this kind and number."""
    kind, _, number = name.strip().lower().partition(" ")
    for section in sections:
        for block in section.blocks:
            opening = [word.strip(".:|") for word in block.text.lower().split()[1:2]]
            if block.kind == kind and opening == [number]:
                return [(section, block)]
    return []


def _under_heading(sections: Sequence[Section], name: str) -> list[tuple[Section, Block]]:
    start = _place_of(sections, name.strip().lower())
    if start is None:
        return []
    blocks = [(sections[start], block) for block in sections[start].blocks]
    for section in sections[start + 1 :]:
        if section.level <= sections[start].level:
            break
        blocks += [(section, block) for block in section.blocks]
    return blocks


def _place_of(sections: Sequence[Section], name: str) -> int | None:
    """The section of that very name or number, or else the first whose heading has all its words."""
    number = name.removeprefix("section").removeprefix("appendix").strip(" .")
    for place, section in enumerate(sections):
        if name in (section.name.lower(), section.heading.lower()):
            return place
        if section.number and number == section.number.lower():
            return place
    words = set(terms(name))
    for place, section in enumerate(sections):
        if words and words <= set(terms(section.name)):
            return place
    return None
