"""Reads a page as lines, each with its field where that can be told without the layout."""

import re
from collections import Counter
from itertools import pairwise

from bot.sources.pages.joining import joined_lines
from bot.sources.pages.labels import field_by_wording, labelled
from bot.sources.pages.line import Line
from bot.sources.pages.splitting import split_lines
from bot.sources.shapes import count_names, is_affiliation, share

SESSION = re.compile(r"(?i)^(?=.{0,80}$).*\bsession \w")


def parse_lines(text: str) -> list[Line]:
    lines = labelled(split_lines(text))
    counts = Counter(line.text for line in lines)
    for line in lines:
        line.is_repeated = counts[line.text] > 3
        if line.field is None:
            line.field = field_by_wording(line)
        if line.field is None:
            line.names = count_names(re.sub(r"^[Bb]y |\*\*|\.$", "", line.plain))
    for name, room, times in zip(lines, lines[1:], lines[2:], strict=False):
        if (
            times.field == "times"
            and room.field is None
            and SESSION.search(name.text)
            and len(room.text) < 80
        ):
            room.field = "other"
    _mark_affiliations(lines)
    return joined_lines(lines)


def _mark_affiliations(lines: list[Line]) -> None:
    """Only where most lists of names have one below: a title, too, may mention a university."""
    below_names = [line for above, line in pairwise(lines) if above.names > 1]
    if share(is_affiliation(line.plain) for line in below_names) > 0.5:
        for above, line in pairwise(lines):
            if (above.names or above.field == "other") and line.field is None and is_affiliation(line.plain):
                line.field, line.names = "other", 0
