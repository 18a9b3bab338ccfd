"""The lines of a page's tree, each with its place in it. Navigation is set aside."""

import re
from collections.abc import Mapping
from typing import Any

import lxml.html
from lxml import etree

from bot.papers.sanitizing import storable
from bot.sources.column_names import field_named, match_columns, plain_name
from bot.sources.field_types import count_names, share, typical_words
from bot.sources.listing import SourceError
from bot.sources.pages.line import Mark, PageLine

_UNREAD = "script style nav footer noscript template svg select head annotation iframe textarea del strike"
_NAVIGATION = re.compile(
    r"(?i)(?:^|[ _-])(?:nav(?:bar|igation)?|menu|sidebar|footer|breadcrumbs?|toc)(?:$|[ _-])"
)
_NO_FIELD = re.compile(r"(?i)\bbib(?:ref|tex)\b|language-|^affiliations?$")
_BLOCK = re.compile(
    "p|div|li|d[tdl]|t[dhr]|[uo]l|table|section|article|header|main|aside|details|summary|blockquote|pre|"
    "button|label|caption|figure|h[1-6]|center"
)
_PART_CLASS = re.compile(r"(?i)title|authors(?![-_ ]?name)|abstract|d-block")
_ONE_AUTHOR = re.compile(r"(?i)author(?!s)")
_STYLES = {
    "b": "b",
    "strong": "b",
    "i": "i",
    "em": "i",
    "cite": "i",
    "a": "a",
    "code": "code",
    "small": "small",
}
_CSS_STYLES = {"b": r"font-weight: ?(?:bold|[6-9]00)", "i": "font-style: ?italic"}


def parse_html(text: str) -> Any:
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True)
    try:
        root = lxml.html.document_fromstring(storable(text).encode(), parser)
    except etree.ParserError:
        raise SourceError("it is an empty web page.") from None
    if any(error.level_name == "FATAL" for error in parser.error_log):
        raise SourceError("its HTML is nested too deeply, or holds a text that is too long.")
    return root


def tree_lines(root: Any, chosen_columns: Mapping[str, str]) -> list[PageLine]:
    etree.strip_elements(root, *_UNREAD.split(), with_tail=False)
    walk = _Walk(len(root.text_content()), chosen_columns)
    walk.visit(root)
    walk.end_line()
    return walk.lines


class _Walk:
    def __init__(self, page_length: int, chosen_columns: Mapping[str, str]) -> None:
        self.lines: list[PageLine] = []
        self._page_length = page_length
        self._chosen_columns = chosen_columns
        self._text = ""
        self._marks: list[Mark] = []
        self._styles: list[tuple[str, str]] = []
        self._path: list[Any] = []
        self._slots = [""]
        self._gap = 2
        self._number = 1
        # What a table's header says of each cell below it.
        self._cell_fields: dict[Any, str] = {}

    def visit(self, element: Any) -> None:
        tag = element.tag
        classes = element.get("class", "")
        if not isinstance(tag, str) or self._is_set_aside(element):
            return
        if tag in ("br", "hr"):
            is_blank = not self._text.strip()
            self.end_line()
            if tag == "hr":
                self._gap = 2
            elif is_blank and not element.get("soft"):
                self._gap = max(self._gap, 1)
        elif _BLOCK.fullmatch(tag) or _PART_CLASS.search(classes):
            self._block(element)
        else:
            self._inline(element)
            text = self._text[-60:].rpartition(",")[2]
            if _ONE_AUTHOR.search(classes) and 0 < len(text.split()) < 6 and not (element.tail or "").strip():
                self._write(", ")

    def _is_set_aside(self, element: Any) -> bool:
        if _NO_FIELD.search(element.get("class", "")):
            return True
        named = " ".join(element.get(name, "") for name in ("id", "class", "role"))
        # A class such as "has-sidebar" may stand on all of the content.
        is_named = element.tag == "aside" or _NAVIGATION.search(named)
        return bool(is_named) and len(element.text_content()) < self._page_length / 4

    def _block(self, element: Any) -> None:
        self._end_block()
        if element.tag == "table":
            self._cell_fields |= _cell_fields(element, self._chosen_columns)
        name = element.tag + "".join(re.findall(r"^[A-Za-z_-]+", element.get("class", "")))
        if element.tag in ("td", "th"):
            name = f"td{element.getparent().index(element)}"
        if line := element.get("data-line"):
            self._number = int(line)
        elif not self._path or self._path[0].tag != "main" or not self._path[0].get("data-line"):
            self._number = element.sourceline or self._number
        self._path.append(element)
        self._slots.append(name)
        self._inline(element)
        self._end_block()
        self._path.pop()
        self._slots.pop()

    def _inline(self, element: Any) -> None:
        tag = element.tag
        depth = len(self._styles)
        styles = [style for style, css in _CSS_STYLES.items() if re.search(css, element.get("style", ""))]
        if tag in _STYLES:
            styles.append(_STYLES[tag])
        elif tag == "span":
            classes = element.get("class", "").split() or ["span"]
            styles.append(classes[0])
        address = element.get("href", "").strip().replace(" ", "%20")
        self._styles += [(style, address if style == "a" else "") for style in styles]
        is_script = tag in ("sub", "sup")
        if is_script:
            self._write(f"<{tag}>")
        if tag == "a" and not element.text_content().strip() and element.find(".//img") is not None:
            self._write(" [link] ")
        self._write(element.text)
        for child in element:
            self.visit(child)
            self._write(child.tail)
        if is_script:
            self._write(f"</{tag}>")
        del self._styles[depth:]

    def _write(self, text: str | None) -> None:
        if text and self._path and self._path[-1].tag == "pre" and "\n" in text:
            for row in text.split("\n"):
                is_blank = not (self._text + row).strip()
                self._write(row)
                self.end_line()
                self._gap = max(self._gap, int(is_blank))
            return
        text = re.sub(r"\s+", " ", text or "")
        start = len(self._text)
        if not self._text or self._text.endswith(" "):
            text = text.lstrip()
        self._text += text
        if text.strip():
            self._marks += [Mark(start, len(self._text), *style) for style in self._styles]

    def _end_block(self) -> None:
        self.end_line()
        self._gap = max(self._gap, 1)

    def end_line(self) -> None:
        if self._text.strip(" \u200b"):
            headings = [int(block.tag[1]) for block in self._path if re.fullmatch(r"h\d", block.tag)]
            line = PageLine(self._number, self._text, self._gap, _merged(self._marks), tuple(self._path))
            line.slot = "/".join(self._slots[-3:])
            if not self._gap:
                line.slot += "+"
            if headings:
                line.heading = headings[0]
            # Only a cell's first line: authors may stand below a title.
            for cell in self._path:
                if cell in self._cell_fields:
                    line.field = self._cell_fields.pop(cell)
                    break
            self.lines.append(line.part(0))
            self._gap = 0
        self._text = ""
        self._marks = []


def _merged(marks: list[Mark]) -> list[Mark]:
    last: dict[tuple[str, str], int] = {}
    merged: list[Mark] = []
    for mark in marks:
        index = last.get((mark.style, mark.address))
        spans_spaces = mark.style in _CSS_STYLES or mark.address
        widest_gap = 1 if spans_spaces else 0
        if index is not None and mark.start - merged[index].end <= widest_gap:
            merged[index] = merged[index]._replace(end=mark.end)
        else:
            last[mark.style, mark.address] = len(merged)
            merged.append(mark)
    return merged


def _cell_fields(table: Any, chosen: Mapping[str, str]) -> dict[Any, str]:
    """For a table whose first row names a column of titles. Other tables only lay out the page."""
    all_rows = [row.xpath("th | td") for row in table.xpath("tr | */tr")]
    rows = [cells for cells in all_rows if len(cells) > 1]
    if not rows:
        return {}
    header, *body = rows
    names = [" ".join(cell.text_content().split()) for cell in header]
    if any(len(name) > 40 or name.endswith(":") for name in names):
        return {}
    plain_names = set(map(plain_name, names))
    chosen = {
        field: name for field, name in chosen.items() if name.isdecimal() or plain_name(name) in plain_names
    }
    columns = match_columns(names, chosen)
    if "title" not in columns:
        return {}
    body = [row for row in body if len(row) == len(names)]
    title_index = names.index(columns["title"][0])
    titles = [row[title_index].text_content() for row in body]
    if typical_words(titles) < 3 or share(count_names(title) > 0 for title in titles) > 0.7:
        return {}
    fields = {found[0]: field for field, found in columns.items() if field != "each_author"}
    cell_fields = dict.fromkeys(header, "other")
    for row in body:
        for cell, name in zip(row, names, strict=True):
            if name in fields:
                cell_fields[cell] = fields[name]
            # Without a column named for them, the authors may be in any unknown one.
            elif "authors" in columns or field_named(name):
                cell_fields[cell] = "other"
    return cell_fields
