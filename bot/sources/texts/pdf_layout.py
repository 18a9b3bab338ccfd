"""From a PDF's bytes to its full text. Run it through `pdf.read_pdf`, which sets limits."""

import re
from dataclasses import replace
from itertools import chain

import pypdfium2

from bot.papers.full_text import Block, BlockKind, FullText, Section
from bot.sources.texts.code_link import own_repository
from bot.sources.texts.errors import UnreadableText
from bot.sources.texts.figures_and_tables import find_floats
from bot.sources.texts.front_page import abstract_start, authors_of, title_lines, title_of
from bot.sources.texts.headers_and_footers import without_headers_and_footers
from bot.sources.texts.headings import REFERENCES, Heading, find_headings
from bot.sources.texts.paragraphs import paragraphs_of
from bot.sources.texts.pdf_lines import PdfLine, Word, lines_of, link_targets
from bot.sources.texts.typography import Typography

MAX_PAGES = 300
# On an average page.
_FEWEST_WORDS = 15
# Of all that stands between spaces, running text has at least this share of plain words.
_PLAIN_WORDS = 0.25
_PLAIN_WORD = re.compile(r"\W?(?:[A-Z]?[a-z]*[aeiouy][a-z]*|[^\W\d_a-zA-Z\x80-\xff]{2,})\W?")
_ARXIV_STAMP = re.compile(r"arXiv:(\S+?)v\d+ +\[[\w.-]+\] +\d")
_OWN_DOI = re.compile(r"\b(?:DOI:? ?|doi\.org/)(10\.\d{4,9}/\S*\w)", re.I)
_ABSTRACT_LABEL = re.compile(r"abstract\b[\s.:—–-]*", re.I)
_AFTER_ABSTRACT = re.compile(
    r"\s*(?:Keywords|Key words|Index Terms|CCS Concepts|Categories and Subject)\b.*", re.S
)


def full_text_of(content: bytes) -> FullText:
    """Raises UnreadableText."""
    try:
        document = pypdfium2.PdfDocument(content)
        if len(document) > MAX_PAGES:
            raise UnreadableText(f"it has {len(document):,} pages, and the limit is {MAX_PAGES}")
        pages = [lines_of(page, number) for number, page in enumerate(document, 1)]
        links = link_targets(document)
        stamp = _ARXIV_STAMP.search(document[0].get_textpage().get_text_range())
    except pypdfium2.PdfiumError as error:
        is_locked = error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
        if is_locked:
            raise UnreadableText("it is encrypted with a password") from None
        raise UnreadableText("it is damaged") from None
    _require_text(pages)
    lines = without_headers_and_footers(pages)
    typography = Typography.of(lines)
    first_page = [line for line in lines if line.page == lines[0].page]
    title = title_lines(first_page, typography)
    byline_start = 0
    if title:
        byline_start = first_page.index(title[-1]) + 1
    body_start = byline_start + abstract_start(first_page[byline_start:])
    byline = first_page[byline_start:body_start]
    abstract, sections = _split_abstract(_sections(lines[body_start:], typography))
    small_print = " ".join(line.text for line in pages[0] if line.size < typography.size)
    doi = _OWN_DOI.search(small_print)
    text = FullText(
        title=title_of(title, typography),
        authors=authors_of(byline),
        abstract=abstract,
        arxiv_id=stamp[1] if stamp else None,
        doi=doi[1] if doi else None,
        sections=tuple(sections),
    )
    return replace(text, code=own_repository(text, " ".join(line.text for line in byline), links))


def _require_text(pages: list[list[PdfLine]]) -> None:
    words: list[Word] = []
    for line in chain(*pages):
        words += line.words
    if len(words) < _FEWEST_WORDS * len(pages):
        raise UnreadableText("it is a scan, with pictures of its pages and no text")
    plain_words = [word for word in words if len(word.text) > 1 and _PLAIN_WORD.fullmatch(word.text)]
    if len(plain_words) < _PLAIN_WORDS * len(words):
        raise UnreadableText(
            "its text comes out as gibberish, as its fonts don't say which letters they draw"
        )


def _sections(lines: list[PdfLine], typography: Typography) -> list[Section]:
    sections: list[Section] = []
    is_appendix = False
    for heading, items in _split_at_headings(lines, typography):
        if REFERENCES.fullmatch(heading.text):
            # Floats of the last section, or of an appendix, can land among the references.
            stray_floats = tuple(item for item in items if isinstance(item, Block))
            sections[-1] = replace(sections[-1], blocks=sections[-1].blocks + stray_floats)
            is_appendix = True
        else:
            blocks = tuple(paragraphs_of(items, typography))
            name = typography.in_mixed_case(heading.text)
            sections.append(Section(name, heading.number, heading.level, blocks, is_appendix))
    return [section for section in sections if section.heading or section.blocks]


def _split_at_headings(
    lines: list[PdfLine], typography: Typography
) -> list[tuple[Heading, list[PdfLine | Block]]]:
    """Each heading with the lines and floats under it. The first has no text."""
    headings = {}
    taken: set[PdfLine] = set()
    for heading in find_headings(lines, typography):
        headings[heading.lines[0]] = heading
        taken.update(heading.lines)
    floats = {}
    for found in find_floats(lines, typography, taken):
        floats[found.lines[0]] = found.block
        taken.update(found.lines)
    items: list[PdfLine | Block] = []
    parts = [(Heading("", "", 1, ()), items)]
    for line in lines:
        if line in floats:
            items.append(floats[line])
        elif line in headings:
            items = []
            parts.append((headings[line], items))
        elif line not in taken:
            items.append(line)
    return parts


def _split_abstract(sections: list[Section]) -> tuple[str, list[Section]]:
    """The abstract stays in the text too, as a section of that name."""
    if not sections or sections[0].heading.lower() not in ("", "abstract"):
        return "", sections
    first, *others = sections
    blocks = list(first.blocks)
    if blocks and (label := _ABSTRACT_LABEL.match(blocks[0].text)):
        blocks[0] = replace(blocks[0], text=blocks[0].text[label.end() :])
    prose = [
        block.text for block in blocks if block.kind is BlockKind.PARAGRAPH and block.page == blocks[0].page
    ]
    # Without further headings, nothing shows where the abstract ends.
    if not others or len(prose) < len(blocks) / 3:
        return " ".join(prose[:1]), sections
    abstract = re.sub(r"(?<=\D\.)\d$", "", _AFTER_ABSTRACT.sub("", " ".join(prose)))
    return abstract, [Section("Abstract", blocks=tuple(blocks)), *others]
