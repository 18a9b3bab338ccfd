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
    html = storable(document.text).replace("\xa0", " ")
    if not document.is_html:
        html = MarkdownIt("commonmark", {"html": False}).enable("table").render(_FRONT_MATTER.sub("", html))
    root = lxml.html.document_fromstring(f"<html>{html}".encode(), lxml.html.HTMLParser(encoding="utf-8"))
    root = next(iter(root.find_class("ltx_document")), root)
    for element in root.xpath(_NOT_TEXT):
        element.drop_tree()
    for formula in root.iter("math"):
        formula[:], formula.text = [], clean_text(f"${formula.get('alttext', '')}$")
    for line_break in root.iter("br"):
        line_break.text = "\n"
    title = next(root.iter(*_HEADINGS), None)
    if title is None or _text(title).lower() == "abstract":
        raise UnreadableText("its first heading must be the paper's title, and is not")
    sections = _sections(root, title)
    if not any(section.blocks for section in sections):
        raise UnreadableText("it has a title, but no text")
    bylines = (name.text_content().strip().partition("\n")[0] for name in root.find_class("ltx_personname"))
    abstract = next((section.blocks for section in sections if section.heading.lower() == "abstract"), ())
    text = FullText(
        title=_text(title),
        authors=tuple(name for byline in bylines for name in split_authors(byline)) or _names_under(title),
        abstract=" ".join(block.text for block in abstract if block.kind is BlockKind.PARAGRAPH),
        sections=tuple(sections),
    )
    return replace(text, code=own_repository(text))


def _names_under(title: Element) -> tuple[str, ...]:
    below = title.getnext()
    names = tuple(split_authors(_text(below))) if below is not None and below.tag == "p" else ()
    return names if all(map(is_name, names)) else ()


def _sections(root: Element, title: Element) -> list[Section]:
    parts: list[tuple[Section, list[Block]]] = [(Section(""), [])]
    depths = [int(each.tag[1]) for each in root.iter(*_HEADINGS) if each is not title]
    is_appendix = False
    for element in _elements(root):
        if element is title:
            parts = [(Section(""), [])]
        elif element.tag in _HEADINGS and "ltx_runin" not in element.get("class", ""):
            name = _text(element)
            numbered = _NUMBERED.fullmatch(name)
            number, heading = (numbered[1].rstrip(".:"), numbered[2]) if numbered else ("", name.rstrip(".:"))
            level = 1 if heading.lower() == "abstract" else int(element.tag[1]) - min(depths) + 1
            is_appendix |= bool(REFERENCES.fullmatch(heading)) or name.startswith("Appendix")
            parts.append((Section(heading, number, level, is_appendix=is_appendix), []))
        elif element.tag not in _HEADINGS:
            _add(parts[-1][1], element)
    return [
        replace(section, blocks=tuple(blocks))
        for section, blocks in parts
        if (section.heading or blocks) and not REFERENCES.fullmatch(section.heading)
    ]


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
    last = blocks[-1] if blocks and blocks[-1].kind is BlockKind.TABLE else None
    if element.tag == "table" and "ltx_equation" not in element.get("class", ""):
        rows = [CELL_BREAK.join(map(_text, row.iterchildren("td", "th"))) for row in element.iter("tr")]
        caption = blocks.pop().text if last and not last.heads else ""
        blocks.append(Block(caption, BlockKind.TABLE, heads=tuple(rows[:1]), rows=tuple(rows[1:])))
    elif caption_of := _CAPTION.match(text := _text(element)):
        if caption_of[1] == "Table" and last and not last.text:
            blocks[-1] = replace(last, text=text)
        else:
            blocks.append(Block(text, BlockKind.TABLE if caption_of[1] == "Table" else BlockKind.FIGURE))
    elif text:
        blocks.append(Block(text))
    blocks += [Block(_text(note), BlockKind.FOOTNOTE) for note in notes]


def _text(element: Element) -> str:
    return " ".join(element.text_content().split())
