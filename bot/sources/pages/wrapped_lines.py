"""Joins lines that were broken at the margin."""

import re
from collections import Counter
from typing import Any

from bot.sources.limits import MAX_ABSTRACT
from bot.sources.pages.bylines import count_people
from bot.sources.pages.line import PARTS, SENTENCE_END, PageLine


def joined_lines(lines: list[PageLine]) -> list[PageLine]:
    """Joins what was broken at the margin in the middle of a sentence or of a list of names."""
    joined = lines[:1]
    lines_per_element = Counter(line.path[-1] for line in lines if line.path)
    for line in lines[1:]:
        before = joined[-1]
        if _lists_more_people(before, line, lines_per_element):
            before.text += f"\n{line.text}"
            before.names += line.names
        elif not line.gap and (_is_broken_off(before, line) or _runs_on(before, line)):
            _append(before, line)
        else:
            joined.append(line)
    return joined


def _append(before: PageLine, line: PageLine) -> None:
    shift = len(before.text) + 1
    for mark in line.marks:
        before.marks.append(mark._replace(start=mark.start + shift, end=mark.end + shift))
    if before.names or before.field == "authors":
        before.text += f" {line.text}"
    else:
        before.text += f"\n{line.text}"
    before.links += line.links
    if before.names:
        before.names = count_people(before.text) or before.names


def _lists_more_people(before: PageLine, line: PageLine, lines_per_element: Counter[Any]) -> bool:
    """One author, or one institution's, to a line or list item."""
    if not (before.names and line.names and before.path and line.path):
        return False
    if before.heading or line.heading:
        return False
    if line.path[-1].tag == "li" and line.gap == 1:
        are_alone = lines_per_element[before.path[-1]] == lines_per_element[line.path[-1]] == 1
        return (
            are_alone
            and before.path[:-1] == line.path[:-1]
            and (line.names == 1 or bool(re.search("[(,]", line.text)))
        )
    has_affiliations = bool(re.search("[(,]", before.text) and re.search("[(,]", line.text))
    is_alike = before.path == line.path and before.style == line.style
    return is_alike and not line.gap and (has_affiliations or before.slot.endswith("+"))


def _is_broken_off(before: PageLine, line: PageLine) -> bool:
    """A wrapped paragraph goes on until a sentence ends, whatever the next line looks like."""
    is_wrapped = "\n" in before.text and 100 < len(before.text) < MAX_ABSTRACT and not before.names
    is_open = before.field in (None, "abstract") and not SENTENCE_END.search(before.text[-9:])
    is_free = line.field in (None, "links", "venue", "track") and not line.style
    return is_wrapped and is_open and is_free and not (line.names > 1 and len(before.text) < 250)


def _runs_on(before: PageLine, line: PageLine) -> bool:
    if line.field or line.style != before.style:
        return False
    if before.heading or before.field not in (None, *PARTS) or len(before.text) > MAX_ABSTRACT:
        return False
    if before.names or before.field == "authors":
        return before.text.endswith((",", " and", "·", ";")) or line.text.startswith(("and ", "· "))
    is_open = len(before.text) > 40 and not before.text.endswith((".", "?", "!", "…", "*", ")"))
    return is_open and not line.names and bool(re.match(r"[a-z]+\b", line.text))
