"""Prepares a page's lines: each holds one thing, with its field where that can be told without the layout."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

from bot.papers.normalization import normalize_key
from bot.sources.field_types import is_affiliation, share
from bot.sources.pages.badges import split_badges
from bot.sources.pages.bylines import count_people
from bot.sources.pages.field_labels import field_by_wording, labelled
from bot.sources.pages.line import PageLine
from bot.sources.pages.paper_links import without_buttons
from bot.sources.pages.title_splitting import cut_lines
from bot.sources.pages.wrapped_lines import joined_lines

SESSION = re.compile(r"(?i)^(?=.{0,80}$).*\bsession \w")

_RULE = re.compile(r"([-=*_~—])(?: ?\1){2,}")
_CLOCK = r"\d{1,2}[:.]\d\d(?: ?[AaPp][Mm])?"
_NUMBERING = re.compile(
    r"(?:(?:[-*+•>]|\\?\[\d{1,5}\\?\]|\(?\d{1,5}\\?[.)]|#\d{1,5}:?|(?i:paper) #?\d{1,5} ?[:.–-]) +)+"
    rf"|{_CLOCK}(?: ?[–—-]+ ?{_CLOCK})?[ :|–—-]+(?=[A-Z])"
)
_BARE_NUMBER = re.compile(r"\d{1,4}:? (?=\S+ \S)")
_OTHER_SECTION = re.compile(
    r"(?i)(?:\w+ ){0,2}(?:committees?|organi[sz](?:ers|ation)|sponsors|reviewers|contributors|"
    r"acknowledge?ments?|contact|(?:invited|keynote) speakers?)\W*"
)


def text_lines(text: str) -> list[PageLine]:
    lines = []
    gap = 2
    for number, written in enumerate(text.split("\n"), 1):
        written = " ".join(written.split())
        if not written:
            gap = max(gap, 1)
        elif _RULE.fullmatch(written):
            gap = 2
        else:
            lines.append(PageLine(number, written, gap))
            gap = 0
    return lines


def prepared(lines: list[PageLine]) -> list[PageLine]:
    cells = []
    for line in _about_papers(lines):
        for cell in _cells(line):
            cells.append(without_buttons(_unnumbered(cell)))
    pieces: list[PageLine] = []
    for line in labelled(_without_bare_numbers(cells)):
        pieces += split_badges(line)
    lines = cut_lines(pieces)
    counts = Counter(line.text for line in lines)
    for line in lines:
        line.is_repeated = counts[line.text] > 3
        line.field = line.field or field_by_wording(line)
        if line.field is None:
            line.names = count_people(line.text)
    _mark_rooms(lines)
    _mark_affiliations(lines)
    _mark_lists_of_people(lines)
    return joined_lines(lines)


def _mark_rooms(lines: list[PageLine]) -> None:
    """A room stands between a session's name and its times."""
    for name, room, times in zip(lines, lines[1:], lines[2:], strict=False):
        could_be_room = room.field is None and len(room.text) < 80
        if could_be_room and times.field == "times" and SESSION.search(name.text):
            room.field = "other"


def _about_papers(lines: list[PageLine]) -> Iterator[PageLine]:
    """Without the table of contents, and the sections that list people."""
    headings = {normalize_key(line.text) for line in lines if line.heading}
    skipping = False
    for line in lines:
        if line.heading:
            skipping = bool(_OTHER_SECTION.fullmatch(line.text))
        is_contents = not line.heading and any(
            address.startswith("#") and normalize_key(label) in headings for label, address in line.anchors
        )
        if not skipping and not is_contents:
            yield line


def _cells(line: PageLine) -> list[PageLine]:
    """Some site generators make a table of lines between bars, though it has no header."""
    if not (line.text.startswith("|") and line.text.endswith("|")):
        return [line]
    bars = [found.start() for found in re.finditer(r"(?<!\\)\|", line.text)]
    cells: list[PageLine] = []
    for start, end in pairwise(bars):
        cell = line.part(start + 1, end)
        if cell.text.strip(":-"):
            cells.append(replace(cell, gap=1, slot=f"td{len(cells)}"))
    if cells:
        cells[0].gap = 2
    return cells


def _unnumbered(line: PageLine) -> PageLine:
    """And without tags such as `cs.CV` at its end."""
    for mark in reversed(line.marks):
        if mark.style == "code" and mark.start and mark.end == len(line.text):
            line = line.part(0, mark.start)
    if numbering := _NUMBERING.match(line.text):
        return line.part(numbering.end())
    return line


def _without_bare_numbers(lines: list[PageLine]) -> list[PageLine]:
    """A title may begin with a number, but not most titles."""
    long = Counter(line.slot for line in lines if line.path and line.text.count(" ") > 3)
    numbered = Counter(line.slot for line in lines if _BARE_NUMBER.match(line.text))
    kept = []
    for line in lines:
        number = _BARE_NUMBER.match(line.text)
        if number and line.path and numbered[line.slot] > max(2, long[line.slot] / 2):
            line = line.part(number.end())
        kept.append(line)
    return kept


def _mark_lists_of_people(lines: list[PageLine]) -> None:
    """Among other names, "Mark Hall" is one too."""
    for _, group in groupby(lines, _list_key):
        items = list(group)
        if len(items) < 2 or not all(line.gap for line in items):
            continue
        if share(line.names == 1 for line in items) < 0.5:
            continue
        for line in items:
            before_comma = line.text.partition(",")[0]
            if not line.names and not line.field and len(before_comma.split()) < 5:
                line.names = 1


def _list_key(line: PageLine) -> object:
    """Equal for the items of one list, and for no other lines."""
    if line.path and line.path[-1].tag == "li":
        return line.path[:-1]
    return id(line)


def _mark_affiliations(lines: list[PageLine]) -> None:
    """Only where most lists of names have one below: a title, too, may mention a university."""
    below_names = [line for above, line in pairwise(lines) if above.names > 1 and line.gap < 2]
    if share(is_affiliation(line.text) and not line.names for line in below_names) > 0.5:
        for above, line in pairwise(lines):
            is_below = (above.names or above.field == "other") and line.field is None and line.gap < 2
            if is_below and (is_affiliation(line.text) or (line.path and above.names and not line.gap)):
                line.field = "other"
                line.names = 0
