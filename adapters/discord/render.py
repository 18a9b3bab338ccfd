"""A Reply as Discord messages, within every limit: discord.py itself checks none.

Discord draws a message's content first, then its embeds, then its controls. So text before the first card
is content, a card is an embed, and text after a card is an embed too, which keeps the order.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from io import BytesIO
from itertools import pairwise
from typing import Any

import discord

from adapters.discord.controls import ROWS_PER_MESSAGE, Row, rows_of, view_of
from adapters.discord.markup import escape, escape_title, markdown, safe_url
from adapters.printable import printable
from adapters.truncation import cut, cut_spans, split_spans, utf16_length
from bot.chat.reply import (
    Block,
    Buttons,
    Card,
    File,
    Paragraph,
    Reply,
    SideBySide,
    Span,
    Text,
    bold,
    note,
    plain,
    text,
)

_CONTENT = 2000
_TITLE = 256
_DESCRIPTION = 4096
_EMBEDS = 10
_COLUMNS = 3
_FIELD = 1024
_EMBED_TOTAL = 6000
_FILES = 10
_ALT_TEXT = 1024
_CARD_COLOUR = 0x3B6EA5


@dataclass(frozen=True)
class Allowance:
    """What the bot may put into a message at one place."""

    embeds: bool = True
    upload_bytes: int = 10 * 2**20


@dataclass
class Page:
    """One message."""

    content: str = ""
    embeds: list[discord.Embed] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    files: list[File] = field(default_factory=list)

    def arguments(self, files_as: str = "files") -> dict[str, Any]:
        """For discord.py's ways to send. Its ways to edit want `files_as="attachments"`."""
        uploads = [
            discord.File(
                BytesIO(file.content),
                file.name,
                description=cut(printable(file.description), _ALT_TEXT) or None,
            )
            for file in self.files
        ]
        return {
            "content": self.content or None,
            "embeds": self.embeds,
            "view": view_of(self.rows),
            "allowed_mentions": discord.AllowedMentions.none(),
            files_as: uploads,
        }


def render(reply: Reply, allowance: Allowance) -> list[Page]:
    """As many messages as it takes to lose nothing. Files and controls come last."""
    blocks, files = _prepared(reply, allowance)
    pages = _Layout(allowance.embeds).of(blocks)
    pages[-1].files = files
    for row in rows_of(blocks):
        if len(pages[-1].rows) == ROWS_PER_MESSAGE:
            pages.append(Page())
        pages[-1].rows.append(row)
    return pages


def render_one(reply: Reply, allowance: Allowance) -> Page:
    """One message, whatever the length: the longest passages are cut until all fit."""
    blocks, files = _prepared(reply, allowance)
    pages = _Layout(allowance.embeds).of(blocks)
    limit = _DESCRIPTION
    while len(pages) > 1 and limit > 30:
        pages = _Layout(allowance.embeds, cut_at=limit).of(blocks)
        limit = limit * 2 // 3
    return replace(pages[0], rows=rows_of(blocks)[:ROWS_PER_MESSAGE], files=files)


def _prepared(reply: Reply, allowance: Allowance) -> tuple[list[Block], list[File]]:
    blocks = _numbered(reply.blocks)
    files: list[File] = []
    room = allowance.upload_bytes
    for file in reply.files:
        if len(file.content) < room and len(files) < _FILES:
            files.append(file)
            room -= len(file.content)
        elif not file.is_picture:
            # A chart only repeats the text, but an export is the answer itself.
            cause = "it is too large for Discord" if allowance.upload_bytes else "I lack Attach Files here"
            blocks.append(note(f"I could not attach {file.name}: {cause}."))
    return blocks, files


def _numbered(blocks: tuple[Block, ...]) -> list[Block]:
    """Controls stand below all cards, so where several cards have their own, a number ties them together."""
    numbered = list(blocks)
    owners = [
        (place, card, row)
        for place, (card, row) in enumerate(pairwise(blocks))
        if isinstance(card, Card) and isinstance(row, Buttons)
    ]
    for number, (place, card, row) in enumerate(owners if len(owners) > 1 else (), start=1):
        buttons = tuple(replace(button, label=f"{number} · {button.label}") for button in row.buttons)
        numbered[place : place + 2] = replace(card, title=f"{number} · {card.title}"), Buttons(buttons)
    return numbered


class _Layout:
    """Fills messages with text and cards, top to bottom."""

    def __init__(self, embeds: bool, cut_at: int | None = None) -> None:
        self._embeds = embeds
        self._cut_at = cut_at
        self._pages = [Page()]

    def of(self, blocks: Iterable[Block]) -> list[Page]:
        after_card = False
        for block in blocks:
            if isinstance(block, Card):
                self._add_card(block)
                after_card = True
            elif isinstance(block, SideBySide):
                self._add_columns(block)
            elif isinstance(block, Paragraph):
                # Small print may share a card's box; anything else would read as part of the paper.
                self._add_paragraph(block, apart=after_card and block.style != "note")
                after_card = after_card and block.style == "note"
        if self._pages == [Page()]:
            self._pages[0].content = "Done."
        return self._pages

    def _add_card(self, card: Card) -> None:
        title = " ".join(card.title.split())
        if self._embeds:
            starts = split_spans(text(title), _TITLE - 1, lambda spans: utf16_length(escape(plain(spans))))
            start = plain(starts[0]) if starts else ""
            rest = title.removeprefix(start).strip()
            self._open_card(escape_title(start) + ("…" if rest else ""), safe_url(card.url))
            heading = text(bold(rest))
        else:
            heading = text(Span(title, bold=True, url=card.url))
        for paragraph in (
            Paragraph(heading),
            Paragraph(text(card.byline)),
            Paragraph(card.quote, "quote"),
            note(card.note),
            Paragraph(card.links),
        ):
            self._add_paragraph(paragraph, apart=False)

    def _add_columns(self, block: SideBySide) -> None:
        cells = [markdown(Paragraph(cell)) for cell in block.cells]
        if not self._embeds or len(cells) > _COLUMNS or max(map(utf16_length, cells)) > _FIELD:
            self._add_paragraph(block.stacked, apart=False)
            return
        embed = discord.Embed(title=escape_title(block.heading))
        for name, cell in zip(block.names, cells, strict=True):
            embed.add_field(name=escape(name), value=cell)
        if not self._has_room(_length(embed), new_embed=True):
            self._pages.append(Page())
        self._pages[-1].embeds.append(embed)

    def _open_card(self, title: str, url: str | None) -> None:
        # Room for a few lines, so that no title stands alone at the end of a message.
        if not self._has_room(utf16_length(title) + min(self._cut_at or 500, 500), new_embed=True):
            self._pages.append(Page())
        embeds = self._pages[-1].embeds
        # Of embeds that share an address, Discord shows only the first.
        if url and any(embed.url == url for embed in embeds):
            url = safe_url(f"{url.partition('#')[0]}#{len(embeds)}")
        embeds.append(discord.Embed(title=title or "…", url=url, colour=_CARD_COLOUR))

    def _add_paragraph(self, paragraph: Paragraph, apart: bool) -> None:
        for piece in self._pieces(paragraph):
            if not self._place(piece, apart):
                self._pages.append(Page())
                self._place(piece, apart)
            apart = False

    def _pieces(self, paragraph: Paragraph) -> Iterator[str]:
        def measure(spans: Text) -> int:
            return utf16_length(markdown(replace(paragraph, spans=spans)))

        spans = cut_spans(paragraph.spans, self._cut_at, measure) if self._cut_at else paragraph.spans
        for piece in split_spans(spans, _DESCRIPTION if self._embeds else _CONTENT, measure):
            if marked := markdown(replace(paragraph, spans=piece)):
                yield marked

    def _place(self, piece: str, apart: bool) -> bool:
        """Put the text at the end of the last message, if there is room."""
        page = self._pages[-1]
        if not page.embeds and utf16_length(content := _joined(page.content, piece)) <= _CONTENT:
            page.content = content
            return True
        if not self._embeds:
            return False
        if page.embeds and not apart and not page.embeds[-1].fields:
            description = _joined(page.embeds[-1].description, piece)
            if utf16_length(description) <= _DESCRIPTION and self._has_room(utf16_length(piece) + 1):
                page.embeds[-1].description = description
                return True
        if not self._has_room(utf16_length(piece), new_embed=True):
            return False
        page.embeds.append(discord.Embed(description=piece))
        return True

    def _has_room(self, length: int, new_embed: bool = False) -> bool:
        embeds = self._pages[-1].embeds
        used = sum(map(_length, embeds))
        return used + length <= _EMBED_TOTAL and len(embeds) + new_embed <= _EMBEDS


def _length(embed: discord.Embed) -> int:
    fields = (part for field in embed.fields for part in (field.name, field.value))
    return sum(utf16_length(part or "") for part in (embed.title, embed.description, *fields))


def _joined(above: str | None, below: str) -> str:
    return f"{above}\n{below}" if above else below
