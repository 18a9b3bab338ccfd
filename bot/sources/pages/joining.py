"""Joins lines that were broken at the margin."""

import re

from bot.sources.limits import MAX_ABSTRACT
from bot.sources.pages.line import PARTS, SENTENCE_END, Line
from bot.sources.shapes import count_names


def joined_lines(lines: list[Line]) -> list[Line]:
    """Joins what was broken at the margin in the middle of a sentence or of a list of names."""
    joined: list[Line] = []
    for line in lines:
        before = joined[-1] if joined else None
        if before and not line.gap and (_is_broken_off(before, line) or _runs_on(before, line)):
            before.text += f"\n{line.text}"
            if before.names:
                before.names = count_names(before.plain.replace("\n", " ")) or before.names
        else:
            joined.append(line)
    return joined


def _is_broken_off(before: Line, line: Line) -> bool:
    """A wrapped paragraph goes on until a sentence ends, whatever the next line looks like."""
    is_wrapped = "\n" in before.text and 100 < len(before.text) < MAX_ABSTRACT and not before.names
    is_open = before.field in (None, "abstract") and not SENTENCE_END.search(before.text[-9:])
    is_free = line.field in (None, "links", "venue", "track") and line.style in ("", "bullet")
    return is_wrapped and is_open and is_free and not (line.names > 1 and len(before.text) < 250)


def _runs_on(before: Line, line: Line) -> bool:
    if line.field or line.style:
        return False
    if before.style.startswith("#") or before.field not in (None, *PARTS) or len(before.text) > MAX_ABSTRACT:
        return False
    if before.names or before.field == "authors":
        return before.text.endswith((",", " and", "·", ";")) or line.text.startswith(("and ", "· "))
    is_open = len(before.text) > 40 and not before.text.endswith((".", "?", "!", "…", "*", ")"))
    return is_open and not line.names and bool(re.match(r"[a-z]+\b", line.text))
