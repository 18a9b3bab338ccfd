"""Saved HTML."""

import re
from typing import Any

from bot.sources.collector import Collector
from bot.sources.document import Document
from bot.sources.listing import SourceError
from bot.sources.pages.html_lines import parse_html, tree_lines
from bot.sources.pages.list_detection import page_lines
from bot.sources.pages.records import add_page

_LOGIN_TITLE = re.compile(
    r"(?i)verifying your browser|just a moment|captcha|\b(?:log|sign)[ -]?in\b|access denied"
)


def read(document: Document, collector: Collector) -> str | None:
    if not (document.is_html or collector.options.format):
        if document.xml is not None:
            raise SourceError(
                "it is XML, but neither arXiv's nor the ACL Anthology's, DBLP's, EndNote's or PubMed's."
            )
        return None
    root = parse_html(document.text)
    title = " ".join((root.findtext(".//title") or "").split())
    has_login = _LOGIN_TITLE.search(title) or root.xpath("//input[@type='password']")
    base_url = _base_url(root, document)
    lines = page_lines(document.text, lambda part: tree_lines(parse_html(part), collector.options.columns))
    layout = add_page(lines, collector, base_url=base_url, title=title)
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
    for url in (document.url, *stated, *saved):
        if url and url.startswith("http"):
            return url
    return None
