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
    notes = [
        "The listing gave no title; this is how its abstract begins." if not paper.title else "",
        "A summary, not the authors' words." if paper.is_summary else "",
    ]
    return Card(
        title=paper.label,
        url=paper.url,
        byline=" · ".join(filter(None, [authors(paper), *_origin(paper)])),
        quote=text(takeaway(paper) or "") if quote is None else quote,
        note=" ".join(filter(None, notes)),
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
    first_author = f"{paper.authors[0]} et al." if len(paper.authors) > 2 else " and ".join(paper.authors)
    facts = " · ".join(filter(None, [first_author, *_origin(paper)]))
    if detail and len(detail) > _LINE_QUOTE_CHARACTERS:
        detail = detail[:_LINE_QUOTE_CHARACTERS].rsplit(" ", 1)[0] + "…"
    return Paragraph(
        text(
            f"{number}. ",
            Span(paper.label, bold=True, url=paper.url),
            f" · {facts}" if facts else "",
            "\n" if detail else "",
            Span(detail, italic=True) if detail else "",
        ),
        paper=paper,
    )


def near_lines(papers: Sequence[Paper]) -> list[Block]:
    lines = (replace(line(number, paper), is_near=True) for number, paper in enumerate(papers, 1))
    return [note("Only near, not a match:"), *lines, open_menu(papers)] if papers else []


def open_menu(papers: Sequence[Paper], first_number: int = 1) -> Menu:
    """Opens the card of any paper in a list."""
    numbered = enumerate(papers[:_MENU_CHOICES], first_number)
    return Menu(
        "Open a paper", tuple(button(f"{n}. {paper.label}", "card", paper.id) for n, paper in numbered)
    )


def authors(paper: Paper) -> str:
    if len(paper.authors) <= _AUTHORS_SHOWN + 1:
        return ", ".join(paper.authors)
    return f"{', '.join(paper.authors[:_AUTHORS_SHOWN])} and {len(paper.authors) - _AUTHORS_SHOWN} more"


def links(paper: Paper) -> Text:
    known = [Span(label, url=url) for label, url in (("PDF", paper.pdf), ("Code", paper.code)) if url]
    if not paper.url and not paper.pdf:
        phrase = " ".join((paper.title or paper.abstract or "").split()[:_SEARCH_WORDS])[:200]
        known.append(
            Span("Search the web", url=f"https://scholar.google.com/scholar?{urlencode({'q': phrase})}")
        )
    return text(*[part for link in known for part in (" · ", link)][1:])


def _origin(paper: Paper) -> list[str | None]:
    where = paper.conference or " ".join(str(part) for part in (paper.feed, paper.year) if part)
    return [
        where,
        paper.track.capitalize() if paper.track else None,
        f"🏆 {paper.award}" if paper.award else None,
    ]
