"""From a PDF's bytes to its full text. Run it through `pdf.read_pdf`, which sets limits."""

import re
from dataclasses import replace

import pypdfium2

from bot.papers.full_text import Block, BlockKind, FullText, Section
from bot.sources.texts.code_link import own_repository
from bot.sources.texts.errors import UnreadableText
from bot.sources.texts.floats import find_floats
from bot.sources.texts.front_page import abstract_start, authors_of, title_lines, title_of
from bot.sources.texts.headers_and_footers import without_furniture
from bot.sources.texts.headings import REFERENCES, Heading, find_headings
from bot.sources.texts.paragraphs import paragraphs_of
from bot.sources.texts.pdf_lines import PdfLine, lines_of, link_targets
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
        raise UnreadableText("it is encrypted with a password" if is_locked else "it is damaged") from None
    _require_text(pages)
    lines = without_furniture(pages)
    type_ = Typography.of(lines)
    first_page = [line for line in lines if line.page == lines[0].page]
    title = title_lines(first_page, type_)
    below = first_page[first_page.index(title[-1]) + 1 :] if title else first_page
    byline = below[: abstract_start(below)]
    start = len(first_page) - len(below) + len(byline)
    abstract, sections = _split_abstract(_sections(lines[start:], type_))
    doi = _OWN_DOI.search(" ".join(line.text for line in pages[0] if line.size < type_.size))
    text = FullText(
        title=title_of(title, type_),
        authors=authors_of(byline),
        abstract=abstract,
        arxiv_id=stamp[1] if stamp else None,
        doi=doi[1] if doi else None,
        sections=tuple(sections),
    )
    return replace(text, code=own_repository(text, " ".join(line.text for line in byline), links))


def _require_text(pages: list[list[PdfLine]]) -> None:
    words = [word.text for page in pages for line in page for word in line.words]
    if len(words) < _FEWEST_WORDS * len(pages):
        raise UnreadableText("it is a scan, with pictures of its pages and no text")
    if sum(bool(_PLAIN_WORD.fullmatch(word)) and len(word) > 1 for word in words) < _PLAIN_WORDS * len(words):
        raise UnreadableText(
            "its text comes out as gibberish, as its fonts don't say which letters they draw"
        )


def _sections(lines: list[PdfLine], type_: Typography) -> list[Section]:
    headings = find_headings(lines, type_)
    heading_lines = {line for heading in headings for line in heading.lines}
    floats = find_floats(lines, type_, heading_lines)
    opening: dict[PdfLine, Heading | Block] = {heading.lines[0]: heading for heading in headings}
    opening |= {each.lines[0]: each.block for each in floats}
    taken = heading_lines | {line for each in floats for line in each.lines}
    parts: list[tuple[Heading, list[PdfLine | Block]]] = [(Heading("", "", 1, ()), [])]
    for line in lines:
        opened = opening.get(line)
        if isinstance(opened, Heading):
            parts.append((opened, []))
        elif opened or line not in taken:
            parts[-1][1].append(opened or line)
    sections, is_appendix = list[Section](), False
    for heading, items in parts:
        if REFERENCES.fullmatch(heading.text):
            # Floats of the last section, or of an appendix, can land among the references.
            stray = tuple(item for item in items if isinstance(item, Block))
            sections[-1], is_appendix = replace(sections[-1], blocks=sections[-1].blocks + stray), True
        else:
            blocks = tuple(paragraphs_of(items, type_))
            name = type_.in_mixed_case(heading.text)
            sections.append(Section(name, heading.number, heading.level, blocks, is_appendix))
    return [section for section in sections if section.heading or section.blocks]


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
