"""A paper as a card, or as a line of a list."""

from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import urlencode

from bot.answers.answer import count as count
from bot.chat.button_ids import button
from bot.chat.reply import Block, Button, Buttons, Card, Menu, Paragraph, Span, Text, note, text
from bot.papers.record import Paper
from bot.search.snippets import takeaway

MOST_CARDS = 3

_AUTHORS_SHOWN = 4
_LINE_QUOTE_CHARACTERS = 170
_SEARCH_WORDS = 20
_MENU_CHOICES = 25


def card(paper: Paper, quote: Text | None = None) -> Card:
    """Without a quote, it shows the sentence that says what is new."""
    notes = []
    if not paper.title:
        notes.append("The listing gave no title; this is how its abstract begins.")
    if paper.is_summary:
        notes.append("A summary, not the authors' words.")
    if quote is None:
        quote = text(takeaway(paper) or "")
    return Card(
        title=paper.label,
        url=paper.url,
        byline=_byline(authors(paper), paper),
        quote=quote,
        note=" ".join(notes),
        links=links(paper),
        paper=paper,
    )


def card_buttons(paper: Paper, share: Button | None = None) -> Buttons:
    """`share` takes the place of the button that shares just this card."""
    return Buttons(
        (
            button("Abstract", "abstract", paper.id),
            button("Similar", "similar", paper.id),
            button("Ask", "ask", paper.id),
            button("Save", "save", paper.id),
            share or button("Share", "share", paper.id),
        )
    )


def line(number: int, paper: Paper, detail: str | None = None) -> Paragraph:
    """`detail` is a sentence to show under it, cut at a word if it is long."""
    parts: list[str | Span] = [f"{number}. ", Span(paper.label, bold=True, url=paper.url)]
    if byline := _byline(_first_authors(paper), paper):
        parts.append(f" · {byline}")
    if detail:
        if len(detail) > _LINE_QUOTE_CHARACTERS:
            detail = detail[:_LINE_QUOTE_CHARACTERS].rsplit(" ", 1)[0] + "…"
        parts += ["\n", Span(detail, italic=True)]
    return Paragraph(text(*parts), paper=paper)


def lines(papers: Sequence[Paper], first_number: int = 1, *, with_takeaways: bool = False) -> list[Block]:
    blocks: list[Block] = []
    for number, paper in enumerate(papers, first_number):
        blocks.append(line(number, paper, takeaway(paper) if with_takeaways else None))
    return blocks


def near_lines(papers: Sequence[Paper]) -> list[Block]:
    if not papers:
        return []
    near = [replace(line(number, paper), is_near=True) for number, paper in enumerate(papers, 1)]
    return [note("Only near, not a match:"), *near, open_menu(papers)]


def open_menu(papers: Sequence[Paper], first_number: int = 1) -> Menu:
    """Opens the card of any paper in a list."""
    choices = []
    for number, paper in enumerate(papers[:_MENU_CHOICES], first_number):
        choices.append(button(f"{number}. {paper.label}", "card", paper.id))
    return Menu("Open a paper", tuple(choices))


def authors(paper: Paper) -> str:
    if len(paper.authors) <= _AUTHORS_SHOWN + 1:
        return ", ".join(paper.authors)
    return f"{', '.join(paper.authors[:_AUTHORS_SHOWN])} and {len(paper.authors) - _AUTHORS_SHOWN} more"


def links(paper: Paper) -> Text:
    addresses = {"PDF": paper.pdf, "Code": paper.code}
    if not paper.url and not paper.pdf:
        phrase = " ".join((paper.title or paper.abstract or "").split()[:_SEARCH_WORDS])[:200]
        addresses["Search the web"] = f"https://scholar.google.com/scholar?{urlencode({'q': phrase})}"
    parts: list[str | Span] = []
    for label, url in addresses.items():
        if url and parts:
            parts.append(" · ")
        if url:
            parts.append(Span(label, url=url))
    return text(*parts)


def _first_authors(paper: Paper) -> str:
    if len(paper.authors) > 2:
        return f"{paper.authors[0]} et al."
    return " and ".join(paper.authors)


def _byline(names: str, paper: Paper) -> str:
    parts = [names, paper.conference or f"{paper.feed or ''} {paper.year or ''}".strip()]
    if paper.track:
        parts.append(paper.track.capitalize())
    if paper.award:
        parts.append(f"🏆 {paper.award}")
    return " · ".join(filter(None, parts))
