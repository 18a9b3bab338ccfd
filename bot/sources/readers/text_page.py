"""Text copied from a page."""

from bot.sources.collector import Collector
from bot.sources.document import Document
from bot.sources.pages.line_preparation import text_lines
from bot.sources.pages.list_detection import page_lines
from bot.sources.pages.records import add_page


def read(document: Document, collector: Collector) -> str | None:
    if document.is_markdown and not collector.options.format:
        return None
    layout = add_page(page_lines(document.page_text, text_lines), collector, base_url=document.url)
    return layout and f"Page text ({layout})"
