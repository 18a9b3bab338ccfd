"""A YAML list of papers, as the sites of many workshops keep one."""

import re

import yaml

from bot.sources.collector import Collector
from bot.sources.document import Document
from bot.sources.formats import read_table
from bot.sources.json_rows import find_rows
from bot.sources.limits import MAX_NESTING
from bot.sources.listing import SourceError

# Blank lines, comments and keys above, then a list's first item.
_START = re.compile(r"(?:(?:#.*|---|[\w -]+:| *)\n){0,30}+ *-\s+[a-z_]+: ")
_FENCE = re.compile(r"(?m)^```\w* *$")


def read(document: Document, collector: Collector) -> str | None:
    text = _FENCE.sub("", document.text).replace(":\xa0", ": ")
    if not (_START.match(text) and re.search(r"(?m)^[ -]+title: ", text[:20_000])):
        return None
    try:
        _refuse_depth_and_aliases(text)
        # The base loader makes only text, lists and dictionaries.
        rows = find_rows(yaml.load(text, yaml.BaseLoader))
    except yaml.YAMLError:
        if tab := re.search(r"(?m)^ *\t", text):
            line = text.count("\n", 0, tab.start()) + 1
            raise SourceError(
                f"line {line} is indented with a tab, which YAML forbids. Use spaces."
            ) from None
        # Markdown with labels looks alike.
        return None
    if not rows:
        return None
    return f"{read_table(rows, collector)} (YAML)"


def _refuse_depth_and_aliases(text: str) -> None:
    depth = 0
    for event in yaml.parse(text, yaml.BaseLoader):
        if isinstance(event, yaml.CollectionStartEvent):
            depth += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            depth -= 1
        if depth > MAX_NESTING:
            raise SourceError(f"its YAML is nested deeper than the limit of {MAX_NESTING} levels.")
        if isinstance(event, yaml.AliasEvent):
            raise SourceError("its YAML uses aliases, which are not expanded. Save it without them.")
