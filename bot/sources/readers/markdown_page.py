"""Markdown, with any HTML in it."""

import re

from bot.sources.collector import Collector
from bot.sources.document import Document
from bot.sources.pages.html_lines import parse_html, tree_lines
from bot.sources.pages.list_detection import page_lines
from bot.sources.pages.markdown import to_html
from bot.sources.pages.records import add_page

_FRONT_MATTER = re.compile(r"\A--- *\n(?:[\w-]+:.*\n|[ -] .*\n| *\n){1,30}?--- *\n")


def read(document: Document, collector: Collector) -> str | None:
    if not (document.is_markdown or collector.options.format):
        return None
    text = document.page_text
    title = ""
    front_matter = _FRONT_MATTER.match(text)
    if front_matter and not re.search(r"(?im)^abstract:", front_matter[0]):
        title = " ".join(re.findall("title:(.*)", front_matter[0]))
        # Empty lines in its place keep the line numbers right.
        text = "\n" * front_matter[0].count("\n") + text[front_matter.end() :]
    lines = page_lines(text, lambda part: tree_lines(parse_html(to_html(part)), collector.options.columns))
    layout = add_page(lines, collector, markdown=True, base_url=document.url, title=title)
    return layout and f"Markdown ({layout})"
