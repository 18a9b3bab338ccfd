"""What speaks against a reading of a page, so that none is wrong in silence."""

import re
from collections.abc import Sequence

from bot.papers.author_names import split_authors
from bot.sources.field_types import is_affiliation, is_name
from bot.sources.pages.bylines import byline, count_people
from bot.sources.pages.layout import PageEntry
from bot.sources.pages.line import PageLine
from bot.sources.pages.repeats import slot_of

_SHOWN_CHARACTERS = 70


def doubts_about(lines: Sequence[PageLine], entries: Sequence[PageEntry]) -> list[str]:
    def firsts(part: str) -> list[PageLine]:
        return [lines[entry.parts[part][0]] for entry in entries if part in entry.parts]

    used = {index for entry in entries for indexes in entry.parts.values() for index in indexes}
    unused = [
        line for index, line in enumerate(lines) if index not in used and line.field in (None, "authors")
    ]
    titles = firsts("title")
    bylines = firsts("authors")
    slots = {
        line.slot.removesuffix(" title") for line in titles if line.path and (line.is_cut or not line.style)
    }
    slots |= {slot_of(line) for line in titles if line.path}
    between = {id(line) for line in lines[entries[0].first : entries[-1].last]}
    lacking = [lines[entry.first] for entry in entries if "authors" not in entry.parts]
    teams = [line for line in unused if line.names > 1 or line.field]
    is_more_than_credits = len(teams) > 2 or any(id(line) in between for line in teams)
    found = {
        "no title for {} of its lists of names": teams if is_more_than_credits else [],
        "no paper from {} of the lines that look like entries": [
            line
            for line in unused
            if slots & {line.slot, slot_of(line)} and id(line) in between and 5 < len(line.text.split()) < 80
        ],
        "no authors for {} of its papers": lacking if bylines or not firsts("abstract") else [],
        "a second paper, perhaps, in {} of its entries": [
            line for line in lines if line.slot.endswith(" more") and _holds_names(line.text)
        ],
        "names in {} of its titles": [line for line in titles if _holds_names(line.text)],
        "odd names in {} of its lists of authors": [
            line for line in bylines if any(map(_is_odd, split_authors(byline(line.text))))
        ],
    }
    return [
        f"{what.format(len(odd))}, as in line {odd[0].number}: {odd[0].text[:_SHOWN_CHARACTERS]!r}"
        for what, odd in found.items()
        if odd
    ]


def _holds_names(title: str) -> bool:
    return any(
        "," in part and count_people(part) > 2 and all(map(is_name, split_authors(part)))
        for part in re.split(r"[.:?] | [–—-] | by | \(", title)
    )


def _is_odd(name: str) -> bool:
    is_fragment = name.isascii() and " " not in name
    return (
        is_fragment
        or len(name.split()) > 5
        or bool(re.search(r"[\d:/?()]|\w{3}\. ", name))
        or is_affiliation(name)
    )
