"""A paper's text from LaTeXML's HTML, or from Markdown, which is rendered as HTML first."""

import re
from collections.abc import Iterator
from dataclasses import replace

import lxml.html
from lxml.html import HtmlElement as Element
from markdown_it import MarkdownIt

from bot.papers.author_names import split_authors
from bot.papers.cleaning import clean_text
from bot.papers.full_text import CELL_BREAK, Block, BlockKind, FullText, Section
from bot.papers.sanitizing import storable
from bot.sources.document import Document
from bot.sources.field_types import is_name
from bot.sources.texts.code_link import own_repository
from bot.sources.texts.errors import UnreadableText
from bot.sources.texts.headings import REFERENCES

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_NUMBERED = re.compile(
    r"(?:Appendix )?(\d{1,2}(?:\.\d+)*\.?|[IVX]+\.|[IVX]{2,}|[IVX]+(?:\.\d+)+|I(?= Intro)"
    r"|[A-Z](?:\.\d+)+\.?|(?<=x )[A-Z]:?) +(.+)"
)
_CAPTION = re.compile(r"(Table|Figure|Fig\.) ?[A-Z]?\d+ ?[:.]")
_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.S)
_NOT_TEXT = (
    "//script | //style | //nav | //footer | //head | //*[contains(@class, 'ltx_bibliography')]"
    " | //*[contains(@class, 'ltx_note_mark') or contains(@class, 'ltx_tag_note')]"
    " | //*[contains(@class, 'ltx_ERROR')]"
    " | //*[contains(@class, 'ltx_authors')]//*[self::math or self::sup or contains(@class, 'ltx_note')]"
    " | //h1//*[contains(@class, 'ltx_note')] | //*[contains(@class, 'ltx_classification')]"
)


def read_markup(document: Document) -> FullText:
    """The first heading is the title. Raises PaperbotError."""
    root = _paper_element(document)
    title = next(root.iter(*_HEADINGS), None)
    if title is None or _text(title).lower() == "abstract":
        raise UnreadableText("its first heading must be the paper's title, and is not")
    sections = _sections(root, title)
    if not any(section.blocks for section in sections):
        raise UnreadableText("it has a title, but no text")
    text = FullText(
        title=_text(title),
        authors=_marked_authors(root) or _names_under(title),
        abstract=_abstract(sections),
        sections=tuple(sections),
    )
    return replace(text, code=own_repository(text))


def _paper_element(document: Document) -> Element:
    """Without what is no text, and with its formulas as text."""
    html = storable(document.text).replace("\xa0", " ")
    if not document.is_html:
        html = MarkdownIt("commonmark", {"html": False}).enable("table").render(_FRONT_MATTER.sub("", html))
    root = lxml.html.document_fromstring(f"<html>{html}".encode(), lxml.html.HTMLParser(encoding="utf-8"))
    if articles := root.find_class("ltx_document"):
        root = articles[0]
    for element in root.xpath(_NOT_TEXT):
        element.drop_tree()
    for formula in root.iter("math"):
        del formula[:]
        formula.text = clean_text(f"${formula.get('alttext', '')}$")
    for line_break in root.iter("br"):
        line_break.text = "\n"
    return root


def _marked_authors(root: Element) -> tuple[str, ...]:
    names = []
    for byline in root.find_class("ltx_personname"):
        first_line = byline.text_content().strip().partition("\n")[0]
        names += split_authors(first_line)
    return tuple(names)


def _names_under(title: Element) -> tuple[str, ...]:
    below = title.getnext()
    if below is None or below.tag != "p":
        return ()
    names = split_authors(_text(below))
    if not all(map(is_name, names)):
        return ()
    return tuple(names)


def _abstract(sections: list[Section]) -> str:
    for section in sections:
        if section.heading.lower() == "abstract":
            return " ".join(block.text for block in section.blocks if block.kind is BlockKind.PARAGRAPH)
    return ""


def _sections(root: Element, title: Element) -> list[Section]:
    top_depth = min((_depth(heading) for heading in root.iter(*_HEADINGS) if heading is not title), default=1)
    blocks: list[Block] = []
    parts = [(Section(""), blocks)]
    is_appendix = False
    for element in _elements(root):
        if element is title:
            blocks = []
            parts = [(Section(""), blocks)]
        elif element.tag not in _HEADINGS:
            _add(blocks, element)
        elif "ltx_runin" not in element.get("class", ""):
            name = _text(element)
            number, heading = _number_and_heading(name)
            level = _depth(element) - top_depth + 1
            if heading.lower() == "abstract":
                level = 1
            if REFERENCES.fullmatch(heading) or name.startswith("Appendix"):
                is_appendix = True
            blocks = []
            parts.append((Section(heading, number, level, is_appendix=is_appendix), blocks))
    sections = []
    for section, blocks in parts:
        if (section.heading or blocks) and not REFERENCES.fullmatch(section.heading):
            sections.append(replace(section, blocks=tuple(blocks)))
    return sections


def _depth(heading: Element) -> int:
    return int(heading.tag.removeprefix("h"))


def _number_and_heading(name: str) -> tuple[str, str]:
    numbered = _NUMBERED.fullmatch(name)
    if not numbered:
        return "", name.rstrip(".:")
    number, heading = numbered.groups()
    return number.rstrip(".:"), heading


def _elements(parent: Element) -> Iterator[Element]:
    for child in parent.iterchildren("*"):
        is_item = child.tag == "li" and child.find(".//p") is None
        if child.tag in (*_HEADINGS, "p", "pre", "table", "figcaption") or is_item:
            yield child
        else:
            yield from _elements(child)


def _add(blocks: list[Block], element: Element) -> None:
    """A caption and its table become one block, whichever comes first."""
    notes = element.find_class("ltx_note_content")
    for note in notes:
        note.drop_tree()
    if element.tag == "table" and "ltx_equation" not in element.get("class", ""):
        _add_table(blocks, element)
    elif text := _text(element):
        _add_text(blocks, text)
    for note in notes:
        blocks.append(Block(_text(note), BlockKind.FOOTNOTE))


def _add_table(blocks: list[Block], table: Element) -> None:
    rows = tuple(CELL_BREAK.join(map(_text, row.iterchildren("td", "th"))) for row in table.iter("tr"))
    caption = ""
    if _ends_with_table(blocks) and not blocks[-1].heads:
        caption = blocks.pop().text
    blocks.append(Block(caption, BlockKind.TABLE, heads=rows[:1], rows=rows[1:]))


def _add_text(blocks: list[Block], text: str) -> None:
    if not _CAPTION.match(text):
        blocks.append(Block(text))
    elif not text.startswith("Table"):
        blocks.append(Block(text, BlockKind.FIGURE))
    elif _ends_with_table(blocks) and not blocks[-1].text:
        blocks[-1] = replace(blocks[-1], text=text)
    else:
        blocks.append(Block(text, BlockKind.TABLE))


def _ends_with_table(blocks: list[Block]) -> bool:
    return bool(blocks) and blocks[-1].kind is BlockKind.TABLE


def _text(element: Element) -> str:
    return " ".join(element.text_content().split())
