"""A text file of links, DOIs or arXiv ids. Its papers are looked up afterwards."""

import re

from bot.papers.links import find_references, remove_references
from bot.sources.collector import Collector
from bot.sources.document import Document
from bot.sources.limits import MAX_REFERENCES
from bot.sources.listing import SourceError

_SAMPLE_CHARACTERS = 20_000


def read(document: Document, collector: Collector) -> str | None:
    if not collector.options.format and not _is_list_of_ids(document.text[:_SAMPLE_CHARACTERS]):
        return None
    references = collector.listing.references
    for number, line in _lines(document.page_text).items():
        keys = find_references(line)
        for key in keys:
            references.append((f"line {number}", key))
        # A heading, or a column's name, is no fault.
        if not keys and re.search(r"\d", line):
            collector.refuse(f"line {number}", f"{line[:60]!r} is no link, DOI or arXiv id")
    if len(references) > MAX_REFERENCES:
        raise SourceError(f"it names more papers than the limit of {MAX_REFERENCES:,} to look up. Split it.")
    if not references:
        return None
    return "Links and ids"


def _is_list_of_ids(text: str) -> bool:
    """Half of its lines are little but a link or id, and not all of those lead to unknown sites."""
    lines = _lines(text).values()
    bare_lines = 0
    has_ids = False
    for line in lines:
        keys = find_references(line)
        if keys and len(_other_words(line)) < 2:
            bare_lines += 1
            has_ids = has_ids or any(not key.startswith("url:") for key in keys)
    return has_ids and 2 * bare_lines >= len(lines)


def _lines(text: str) -> dict[int, str]:
    """By number, without empty lines and comments."""
    lines = {}
    for number, line in enumerate(text.split("\n"), 1):
        line = line.strip()
        if line and not line.startswith("#"):
            lines[number] = line
    return lines


def _other_words(line: str) -> list[str]:
    return re.findall(r"[^\W\d_]{2,}", remove_references(line.partition(" #")[0]))
