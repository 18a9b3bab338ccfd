"""Joins a section's lines into paragraphs, across columns, pages and whatever stands in between."""

import re
from dataclasses import dataclass, replace

from bot.papers.full_text import Block, BlockKind
from bot.sources.texts.pdf_lines import PdfLine
from bot.sources.texts.typography import Typography, is_tabular, is_wordy

_SENTENCE_END = re.compile(r"[.!?:][\"”’)\]\d,]{0,4}$")
_FOOTNOTE_MARK = re.compile(r"\d{1,2} ?[A-Za-z]|[*∗†‡§]")
_BULLETS = ("•", "◦", "▪")
# Footnotes stand below this share of the page's height.
_FOOT = 0.7


@dataclass
class _OpenBlock:
    """A paragraph or footnote that the next line may carry on."""

    index: int
    last_line: PdfLine


def paragraphs_of(items: list[PdfLine | Block], typography: Typography) -> list[Block]:
    """Floats and footnotes follow the paragraph that they interrupt. The words of figures are left out."""
    section_size = _usual_size(items, typography)
    blocks: list[Block] = []
    paragraph: _OpenBlock | None = None
    footnote: _OpenBlock | None = None

    def begin(line: PdfLine, kind: BlockKind) -> _OpenBlock:
        blocks.append(Block(line.text, kind, line.page))
        return _OpenBlock(len(blocks) - 1, line)

    def carry_on(open_block: _OpenBlock, line: PdfLine) -> None:
        blocks[open_block.index] = _extended(blocks[open_block.index], line, typography)
        open_block.last_line = line

    for item in items:
        if isinstance(item, Block):
            blocks.append(item)
        elif typography.is_body_size(item) or item.size == section_size:
            is_next = paragraph and _is_next(paragraph.last_line, item, 2.2 * typography.leading)
            if not is_wordy(item) and not is_next and not _SENTENCE_END.search(item.text):
                continue
            if paragraph and _continues(paragraph.last_line, item, typography):
                carry_on(paragraph, item)
            else:
                paragraph = begin(item, BlockKind.PARAGRAPH)
        elif _is_footnote(item):
            footnote = begin(item, BlockKind.FOOTNOTE)
        elif footnote and _is_next(footnote.last_line, item, 1.5 * item.size):
            carry_on(footnote, item)
        elif is_wordy(item) and item.width > 0.6 * typography.width and not is_tabular(item):
            footnote = begin(item, BlockKind.FOOTNOTE)
    return blocks


def _usual_size(items: list[PdfLine | Block], typography: Typography) -> float:
    """An abstract or an appendix may have a size of its own."""
    sizes = []
    for item in items:
        if isinstance(item, PdfLine) and is_wordy(item) and not is_tabular(item):
            sizes.append(item.size)
    return max(set(sizes), key=sizes.count, default=typography.size)


def _is_footnote(line: PdfLine) -> bool:
    is_text = is_wordy(line) or "/" in line.text
    return line.y > _FOOT * line.page_height and is_text and bool(_FOOTNOTE_MARK.match(line.text))


def _is_next(last: PdfLine, line: PdfLine, reach: float) -> bool:
    return (
        line.page == last.page and -last.size < line.y - last.y < reach and line.left < last.right + last.size
    )


def _continues(last: PdfLine, line: PdfLine, typography: Typography) -> bool:
    if line.text.startswith(_BULLETS):
        return False
    if not _SENTENCE_END.search(last.text):
        has_run_in_heading = line.words[0].is_bold and not last.words[-1].is_bold and line.text[0].isupper()
        return not has_run_in_heading or _is_next(last, line, 1.15 * typography.leading)
    if line.text[0].islower():
        return True
    if not _is_next(last, line, 1.22 * typography.leading):
        return False
    is_indented = line.left > last.left + 0.6 * line.size and not last.text.startswith(_BULLETS)
    return not is_indented and last.right > line.right - 2 * line.size


def _extended(block: Block, line: PdfLine, typography: Typography) -> Block:
    text = typography.joined(block.text, line.text)
    turns = block.page_turns
    if line.page != block.page_at(len(text)):
        turns = (*turns, (len(text) - len(line.text), line.page))
    return replace(block, text=text, page_turns=turns)
