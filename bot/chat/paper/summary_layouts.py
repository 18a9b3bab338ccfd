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
_BLANK = text("—")


def summary(answer: Answer) -> list[Block]:
    blocks: list[Block] = []
    parts = [list(part) for _, part in groupby(answer.citations, key=lambda citation: citation.label)]
    for part in parts:
        quotes = (_quote(each, _DETAIL if each.place and parts[1:] else None) for each in part)
        blocks.append(
            paragraph(bold(f"{part[0].label}:"), *(span for quote in quotes for span in text(" ", *quote)))
        )
    return [*blocks, note(answer.basis)]


def comparison(answer: Answer) -> list[Block]:
    papers = answer.papers
    said = {(each.paper.id, each.label): each for each in answer.citations if each.quote}
    # With many papers, there is room for less on each.
    wanted = [aspect for aspect in ASPECTS if aspect is not CitationLabel.HOW or len(papers) < 4]
    aspects = [aspect for aspect in wanted if any((paper.id, aspect) in said for paper in papers)]
    room = max(_ALL_CELLS // max(sum(label in aspects for _, label in said), 1), _SHORTEST_CELL)
    blocks: list[Block] = [cards.line(number, paper) for number, paper in enumerate(papers, 1)]
    for aspect in aspects:
        cells = (
            _quote(said[paper.id, aspect], room) if (paper.id, aspect) in said else _BLANK for paper in papers
        )
        blocks.append(SideBySide(aspect, answer.names, tuple(cells)))
    names = {paper.id: name for paper, name in zip(papers, answer.names, strict=True)}
    for remark in (each for each in answer.citations if each.label is CitationLabel.REMARK):
        blocks.append(
            paragraph(bold(f"{names[remark.paper.id]} on {remark.remark_on}: "), *_quote(remark, None))
        )
    is_mixed = not answer.from_full_text and any(each.place for each in answer.citations)
    return [
        *blocks,
        note("From the abstracts, and the full texts that I have." if is_mixed else answer.basis),
    ]


def _quote(citation: Citation, room: int | None) -> Text:
    words = citation.quote or ""
    if citation.label is CitationLabel.CODE:
        return text(Span(words, url=words), *page_of(citation.place))
    if room and len(words) > room:
        words = words[:room].rpartition(" ")[0] + "…"
    return text(words, *page_of(citation.place))
