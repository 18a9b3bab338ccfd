"""A summary and a comparison as blocks."""

from itertools import groupby

from bot.answers.answer import Answer, Citation, CitationLabel
from bot.answers.comparisons import ASPECTS
from bot.chat import cards
from bot.chat.paper.quotations import page_of
from bot.chat.reply import Block, SideBySide, Span, Text, bold, note, paragraph, text

# In characters: a sentence from the full text in a summary, and all the cells of a comparison.
_DETAIL = 260
_ALL_CELLS = 2400
_SHORTEST_CELL = 150
# With this many papers, there is room for less on each.
_PAPERS_WITHOUT_HOW = 4
_BLANK = text("—")


def summary(answer: Answer) -> list[Block]:
    blocks: list[Block] = []
    has_several_parts = len({citation.label for citation in answer.citations}) > 1
    for label, citations in groupby(answer.citations, key=lambda citation: citation.label):
        spans: list[Span] = []
        for citation in citations:
            room = _DETAIL if citation.place and has_several_parts else None
            spans += text(" ", *_quote(citation, room))
        blocks.append(paragraph(bold(f"{label}:"), *spans))
    return [*blocks, note(answer.basis)]


def comparison(answer: Answer) -> list[Block]:
    lines = [cards.line(number, paper) for number, paper in enumerate(answer.papers, 1)]
    basis = answer.basis
    if not answer.from_full_text and any(citation.place for citation in answer.citations):
        basis = "From the abstracts, and the full texts that I have."
    return [*lines, *_rows(answer), *_remarks(answer), note(basis)]


def _rows(answer: Answer) -> list[Block]:
    aspects = list(ASPECTS)
    if len(answer.papers) >= _PAPERS_WITHOUT_HOW:
        aspects.remove(CitationLabel.HOW)
    quoted = {}
    for citation in answer.citations:
        if citation.quote and citation.label in aspects:
            quoted[citation.paper.id, citation.label] = citation
    room = max(_ALL_CELLS // max(len(quoted), 1), _SHORTEST_CELL)
    rows: list[Block] = []
    for aspect in aspects:
        citations = [quoted.get((paper.id, aspect)) for paper in answer.papers]
        if any(citations):
            cells = tuple(_cell(citation, room) for citation in citations)
            rows.append(SideBySide(aspect, answer.names, cells))
    return rows


def _cell(citation: Citation | None, room: int) -> Text:
    if citation is None:
        return _BLANK
    return _quote(citation, room)


def _remarks(answer: Answer) -> list[Block]:
    """What one of the papers says about another."""
    names = {paper.id: name for paper, name in zip(answer.papers, answer.names, strict=True)}
    blocks: list[Block] = []
    for citation in answer.citations:
        if citation.label is CitationLabel.REMARK:
            heading = bold(f"{names[citation.paper.id]} on {citation.remark_on}: ")
            blocks.append(paragraph(heading, *_quote(citation, None)))
    return blocks


def _quote(citation: Citation, room: int | None) -> Text:
    words = citation.quote or ""
    if citation.label is CitationLabel.CODE:
        return text(Span(words, url=words), *page_of(citation.place))
    if room and len(words) > room:
        words = words[:room].rpartition(" ")[0] + "…"
    return text(words, *page_of(citation.place))
