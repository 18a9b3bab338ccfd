"""Joins a section's lines into paragraphs, across columns, pages and whatever stands in between."""

import re
from dataclasses import replace

from bot.papers.full_text import Block, BlockKind
from bot.sources.texts.pdf_lines import PdfLine
from bot.sources.texts.typography import Typography, is_tabular, is_wordy

_SENTENCE_END = re.compile(r"[.!?:][\"”’)\]\d,]{0,4}$")
_FOOTNOTE_MARK = re.compile(r"\d{1,2} ?[A-Za-z]|[*∗†‡§]")
_BULLETS = ("•", "◦", "▪")
# Footnotes stand below this share of the page's height.
_FOOT = 0.7


def paragraphs_of(items: list[PdfLine | Block], type_: Typography) -> list[Block]:
    """Floats and footnotes follow the paragraph that they interrupt. The words of figures are left out."""
    lines = [item for item in items if isinstance(item, PdfLine)]
    # An abstract or an appendix may have a size of its own.
    wordy = [line.size for line in lines if is_wordy(line) and not is_tabular(line)]
    usual = max(set(wordy), key=wordy.count, default=type_.size)
    blocks: list[Block] = []
    body: tuple[int, PdfLine] | None = None
    aside: tuple[int, PdfLine] | None = None
    for item in items:
        if isinstance(item, Block):
            blocks.append(item)
        elif type_.is_body_size(item) or item.size == usual:
            is_next = bool(body and _is_next(body[1], item, 2.2 * type_.leading))
            if not is_wordy(item) and not is_next and not _SENTENCE_END.search(item.text):
                continue
            if body and _continues(body[1], item, type_):
                blocks[body[0]] = _extended(blocks[body[0]], item, type_)
                body = body[0], item
            else:
                body = len(blocks), item
                blocks.append(Block(item.text, page=item.page))
        elif aside and _is_next(aside[1], item, 1.5 * item.size) and not _is_footnote(item):
            blocks[aside[0]] = _extended(blocks[aside[0]], item, type_)
            aside = aside[0], item
        elif _is_footnote(item) or (
            is_wordy(item) and item.width > 0.6 * type_.width and not is_tabular(item)
        ):
            aside = len(blocks), item
            blocks.append(Block(item.text, BlockKind.FOOTNOTE, item.page))
    return blocks


def _is_footnote(line: PdfLine) -> bool:
    is_text = is_wordy(line) or "/" in line.text
    return line.y > _FOOT * line.page_height and is_text and bool(_FOOTNOTE_MARK.match(line.text))


def _is_next(last: PdfLine, line: PdfLine, reach: float) -> bool:
    return (
        line.page == last.page and -last.size < line.y - last.y < reach and line.left < last.right + last.size
    )


def _continues(last: PdfLine, line: PdfLine, type_: Typography) -> bool:
    if line.text.startswith(_BULLETS):
        return False
    if not _SENTENCE_END.search(last.text):
        return not (line.words[0].is_bold and not last.words[-1].is_bold and line.text[0].isupper()) or (
            _is_next(last, line, 1.15 * type_.leading)
        )
    if line.text[0].islower():
        return True
    if not _is_next(last, line, 1.22 * type_.leading):
        return False
    is_indented = line.left > last.left + 0.6 * line.size and not last.text.startswith(_BULLETS)
    return not is_indented and last.right > line.right - 2 * line.size


def _extended(block: Block, line: PdfLine, type_: Typography) -> Block:
    text, turns = type_.joined(block.text, line.text), block.page_turns
    if line.page != block.page_at(len(text)):
        turns = (*turns, (len(text) - len(line.text), line.page))
    return replace(block, text=text, page_turns=turns)
