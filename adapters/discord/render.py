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

from adapters.discord.components import ROWS_PER_MESSAGE, Row, rows_of, view_of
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

_MAX_CONTENT = 2000
_MAX_TITLE = 256
_MAX_DESCRIPTION = 4096
_MAX_EMBEDS = 10
_MAX_COLUMNS = 3
_MAX_FIELD = 1024
_MAX_EMBED_TOTAL = 6000
_MAX_FILES = 10
_MAX_ALT_TEXT = 1024
_CARD_COLOUR = 0x3B6EA5


@dataclass(frozen=True)
class MessageLimits:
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
                description=cut(printable(file.description), _MAX_ALT_TEXT) or None,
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


def render(reply: Reply, limits: MessageLimits) -> list[Page]:
    """As many messages as it takes to lose nothing. Files and controls come last."""
    blocks, files = _blocks_and_files(reply, limits)
    pages = _Layout(limits.embeds).pages_of(blocks)
    pages[-1].files = files
    for row in rows_of(blocks):
        if len(pages[-1].rows) == ROWS_PER_MESSAGE:
            pages.append(Page())
        pages[-1].rows.append(row)
    return pages


def render_one(reply: Reply, limits: MessageLimits) -> Page:
    """One message, whatever the length: the longest passages are cut until all fit."""
    blocks, files = _blocks_and_files(reply, limits)
    pages = _Layout(limits.embeds).pages_of(blocks)
    limit = _MAX_DESCRIPTION
    while len(pages) > 1 and limit > 30:
        pages = _Layout(limits.embeds, cut_at=limit).pages_of(blocks)
        limit = limit * 2 // 3
    return replace(pages[0], rows=rows_of(blocks)[:ROWS_PER_MESSAGE], files=files)


def _blocks_and_files(reply: Reply, limits: MessageLimits) -> tuple[list[Block], list[File]]:
    blocks = _numbered(reply.blocks)
    files: list[File] = []
    room = limits.upload_bytes
    for file in reply.files:
        if len(file.content) < room and len(files) < _MAX_FILES:
            files.append(file)
            room -= len(file.content)
        elif not file.is_picture:
            # A chart only repeats the text, but an export is the answer itself.
            cause = "it is too large for Discord" if limits.upload_bytes else "I lack Attach Files here"
            blocks.append(note(f"I could not attach {file.name}: {cause}."))
    return blocks, files


def _numbered(blocks: tuple[Block, ...]) -> list[Block]:
    """Controls stand below all cards, so where several cards have their own, a number ties them together."""
    numbered = list(blocks)
    cards_with_buttons = []
    for index, (card, row) in enumerate(pairwise(blocks)):
        if isinstance(card, Card) and isinstance(row, Buttons):
            cards_with_buttons.append((index, card, row))
    if len(cards_with_buttons) < 2:
        return numbered
    for number, (index, card, row) in enumerate(cards_with_buttons, start=1):
        buttons = tuple(replace(button, label=f"{number} · {button.label}") for button in row.buttons)
        numbered[index] = replace(card, title=f"{number} · {card.title}")
        numbered[index + 1] = Buttons(buttons)
    return numbered


class _Layout:
    """Fills messages with text and cards, top to bottom."""

    def __init__(self, embeds: bool, cut_at: int | None = None) -> None:
        self._embeds = embeds
        self._cut_at = cut_at
        self._pages = [Page()]

    def pages_of(self, blocks: Iterable[Block]) -> list[Page]:
        after_card = False
        for block in blocks:
            if isinstance(block, Card):
                self._add_card(block)
                after_card = True
            elif isinstance(block, SideBySide):
                self._add_columns(block)
            elif isinstance(block, Paragraph):
                # Small print may share a card's box; anything else would read as part of the paper.
                self._add_paragraph(block, in_new_embed=after_card and block.style != "note")
                after_card = after_card and block.style == "note"
        if self._pages == [Page()]:
            self._pages[0].content = "Done."
        return self._pages

    def _add_card(self, card: Card) -> None:
        title = " ".join(card.title.split())
        if self._embeds:
            start, rest = _split_title(title)
            embed_title = escape_title(start)
            if rest:
                embed_title += "…"
            self._open_card(embed_title, safe_url(card.url))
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
            self._add_paragraph(paragraph, in_new_embed=False)

    def _add_columns(self, block: SideBySide) -> None:
        cells = [markdown(Paragraph(cell)) for cell in block.cells]
        if not self._embeds or len(cells) > _MAX_COLUMNS or max(map(utf16_length, cells)) > _MAX_FIELD:
            self._add_paragraph(block.stacked, in_new_embed=False)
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

    def _add_paragraph(self, paragraph: Paragraph, in_new_embed: bool) -> None:
        for piece in self._pieces(paragraph):
            if not self._try_append(piece, in_new_embed):
                self._pages.append(Page())
                self._try_append(piece, in_new_embed)
            in_new_embed = False

    def _pieces(self, paragraph: Paragraph) -> Iterator[str]:
        def measure(spans: Text) -> int:
            return utf16_length(markdown(replace(paragraph, spans=spans)))

        spans = paragraph.spans
        if self._cut_at:
            spans = cut_spans(spans, self._cut_at, measure)
        limit = _MAX_DESCRIPTION if self._embeds else _MAX_CONTENT
        for piece in split_spans(spans, limit, measure):
            if marked := markdown(replace(paragraph, spans=piece)):
                yield marked

    def _try_append(self, piece: str, in_new_embed: bool) -> bool:
        """Put the text at the end of the last message, if there is room."""
        page = self._pages[-1]
        content = _joined(page.content, piece)
        if not page.embeds and utf16_length(content) <= _MAX_CONTENT:
            page.content = content
            return True
        if not self._embeds:
            return False
        if page.embeds and not in_new_embed and not page.embeds[-1].fields:
            description = _joined(page.embeds[-1].description, piece)
            if utf16_length(description) <= _MAX_DESCRIPTION and self._has_room(utf16_length(piece) + 1):
                page.embeds[-1].description = description
                return True
        if not self._has_room(utf16_length(piece), new_embed=True):
            return False
        page.embeds.append(discord.Embed(description=piece))
        return True

    def _has_room(self, length: int, new_embed: bool = False) -> bool:
        embeds = self._pages[-1].embeds
        if new_embed and len(embeds) >= _MAX_EMBEDS:
            return False
        return sum(map(_length, embeds)) + length <= _MAX_EMBED_TOTAL


def _split_title(title: str) -> tuple[str, str]:
    """What fits into an embed's title before an ellipsis, and the rest."""
    pieces = split_spans(text(title), _MAX_TITLE - 1, lambda spans: utf16_length(escape(plain(spans))))
    if not pieces:
        return "", title
    start = plain(pieces[0])
    return start, title.removeprefix(start).strip()


def _length(embed: discord.Embed) -> int:
    parts = [embed.title, embed.description]
    for column in embed.fields:
        parts += [column.name, column.value]
    return sum(utf16_length(part or "") for part in parts)


def _joined(above: str | None, below: str) -> str:
    if not above:
        return below
    return f"{above}\n{below}"
