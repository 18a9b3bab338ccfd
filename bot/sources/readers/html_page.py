"""Saved HTML. It is rewritten as simple Markdown, and read as any other page."""

import re
from typing import Any

import lxml.html
from lxml import etree

from bot.sources.collector import Collector
from bot.sources.columns import field_named
from bot.sources.document import Document
from bot.sources.listing import SourceError
from bot.sources.pages.papers import add_page

_HIDDEN = ("script", "style", "nav", "footer", "noscript", "template", "svg", "select", "head", "annotation")
_BLOCK = re.compile(
    "p|div|li|d[tdl]|t[dhr]|[uo]l|table|section|article|header|main|aside|details|summary|blockquote|pre|"
    "button|label|caption|figure"
)
_PART_CLASS = re.compile(r"(?i)title|authors(?![-_ ]?name)|abstract|d-block")
_ONE_AUTHOR = re.compile(r"(?i)author(?!s)")
_BARRIER = re.compile(
    r"(?i)verifying your browser|just a moment|captcha|\b(?:log|sign)[ -]?in\b|access denied"
)


def read(document: Document, collector: Collector) -> str | None:
    if not document.is_html:
        if document.xml is not None:
            raise SourceError("it is XML, but neither the ACL Anthology's nor a feed from arXiv.")
        return None
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True)
    try:
        root = lxml.html.document_fromstring(document.text.replace("\0", "").encode(errors="replace"), parser)
    except etree.ParserError:
        raise SourceError("it is an empty web page.") from None
    if any(error.level_name == "FATAL" for error in parser.error_log):
        raise SourceError("its HTML is nested too deeply, or holds a text that is too long.")
    title = " ".join((root.findtext(".//title") or "").split())
    has_login = _BARRIER.search(title) or root.xpath("//input[@type='password']")
    base_url = _base_url(root, document)
    etree.strip_elements(root, *_HIDDEN, with_tail=False)
    layout = add_page(_markdown(root), collector, markdown=False, base_url=base_url, title=title)
    if layout:
        return f"HTML ({layout})"
    if has_login:
        raise SourceError(
            "it is a login page or a browser check. Log in with a browser, and save the list from there."
        )
    raise SourceError(
        "it is a web page in which no titles with authors or abstracts repeat. "
        "If a script fills in the list, copy the page's text into a file and load that."
    )


def _base_url(root: Any, document: Document) -> str | None:
    stated = root.xpath("//base/@href | //link[@rel='canonical']/@href | //meta[@property='og:url']/@content")
    saved = re.findall(r"saved from url=\(\d+\)(\S+)", document.text[:1000])
    return next((url for url in (document.url, *stated, *saved) if url and url.startswith("http")), None)


def _markdown(element: Any) -> str:
    tag = element.tag
    if tag in ("br", "hr"):
        return "\n" if tag == "br" else "\n\n---\n\n"
    if re.search(r"(?i)\bbib(?:ref|tex)\b", element.get("class", "")):
        return ""
    if tag == "table" and (table := _table(element)):
        return table
    parts = [_spaced(element.text)]
    for child in element:
        parts += [_markdown(child), _spaced(child.tail)]
    inner = "".join(parts)
    text = inner.strip()
    if not text:
        return inner
    is_one_line = "\n" not in text
    if re.fullmatch("h[1-6]", tag):
        return f"\n\n{'#' * int(tag[1])} {' '.join(text.split())}\n\n"
    if tag == "a" and element.get("href") and is_one_line and not text.startswith("http"):
        inner = inner.replace(
            text, f"[{text.strip('[]')}]({element.get('href').strip().replace(' ', '%20')})"
        )
    elif tag in ("b", "strong") and is_one_line and "**" not in text:
        inner = inner.replace(text, f"**{text}**")
    elif tag in ("sub", "sup"):
        inner = f"<{tag}>{inner}</{tag}>"
    if (
        _ONE_AUTHOR.search(element.get("class", ""))
        and len(text.split()) < 6
        and not re.search("[,;:]| and ", text)
    ):
        return f"{inner}, " if not (element.tail or "").strip() else inner
    if _BLOCK.fullmatch(tag) or _PART_CLASS.search(element.get("class", "")):
        return f"\n\n{inner}\n\n"
    return inner


def _spaced(text: str | None) -> str:
    return re.sub(r"\s+", " ", text or "")


def _table(table: Any) -> str | None:
    """A table whose first row names its columns. Other tables only lay out the page."""
    rows = [row.xpath("th | td") for row in table.xpath("tr | */tr")]
    names = [cell.text_content().strip() for cell in rows[0]] if rows else []
    if (
        len(names) < 2
        or "title" not in map(field_named, names)
        or any(len(name) > 40 or name.endswith(":") for name in names)
    ):
        return None
    if sum(len(row) == len(names) for row in rows) < 0.7 * len(rows) or table.xpath(".//table"):
        return None
    lines = [
        " | ".join(" ".join(_markdown(cell).split()).replace("|", "\\|") for cell in row) for row in rows
    ]
    lines.insert(1, " | ".join("---" for _ in names))
    return "\n\n" + "".join(f"| {line} |\n" for line in lines) + "\n"
