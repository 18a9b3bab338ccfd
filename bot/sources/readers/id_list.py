"""A text file of links, DOIs or arXiv ids. Its papers are looked up afterwards."""

import re

from bot.papers.links import find_references, remove_references
from bot.sources.collector import Collector
from bot.sources.document import Document
from bot.sources.field_types import share
from bot.sources.limits import MAX_REFERENCES
from bot.sources.listing import SourceError

_SAMPLE_CHARACTERS = 20_000


def read(document: Document, collector: Collector) -> str | None:
    sample = [line for _, line in _lines(document.text[:_SAMPLE_CHARACTERS])]
    bare = [line for line in sample if find_references(line) and len(_other_words(line)) < 2]
    has_ids = any(not key.startswith("url:") for line in bare for key in find_references(line))
    if not (collector.options.format or (has_ids and share(line in bare for line in sample) >= 0.5)):
        return None
    for number, line in _lines(document.page_text):
        keys = find_references(line)
        collector.listing.references += [(f"line {number}", key) for key in keys]
        # A heading, or a column's name, is no fault.
        if not keys and re.search(r"\d", line):
            collector.refuse(f"line {number}", f"{line[:60]!r} is no link, DOI or arXiv id")
    if len(collector.listing.references) > MAX_REFERENCES:
        raise SourceError(f"it names more papers than the limit of {MAX_REFERENCES:,} to look up. Split it.")
    return "Links and ids" if collector.listing.references else None


def _lines(text: str) -> list[tuple[int, str]]:
    lines = enumerate((line.strip() for line in text.split("\n")), 1)
    return [(number, line) for number, line in lines if line and not line.startswith("#")]


def _other_words(line: str) -> list[str]:
    return re.findall(r"[^\W\d_]{2,}", remove_references(line.partition(" #")[0]))
