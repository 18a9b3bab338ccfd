"""What speaks against a reading of a page, so that none is wrong in silence."""

import re
from collections.abc import Sequence

from bot.papers.author_names import split_authors
from bot.sources.field_types import is_affiliation, is_name
from bot.sources.pages.bylines import byline, count_people
from bot.sources.pages.layout import PageEntry, first_lines, used_indexes
from bot.sources.pages.line import PageLine
from bot.sources.pages.repeated_elements import slot_of

_SHOWN_CHARACTERS = 70


def doubts_about(lines: Sequence[PageLine], entries: Sequence[PageEntry]) -> list[str]:
    used = used_indexes(entries)
    unused = [
        line for index, line in enumerate(lines) if index not in used and line.field in (None, "authors")
    ]
    titles = first_lines("title", entries, lines)
    bylines = first_lines("authors", entries, lines)
    in_list = set(map(id, lines[entries[0].first : entries[-1].last]))
    unused_in_list = [line for line in unused if id(line) in in_list]
    unused_teams = list(filter(_is_team, unused))
    are_only_credits = len(unused_teams) <= 2 and not any(map(_is_team, unused_in_list))
    if are_only_credits:
        unused_teams = []
    without_authors = []
    if bylines or not first_lines("abstract", entries, lines):
        without_authors = [lines[entry.first] for entry in entries if "authors" not in entry.parts]
    with_second_paper = [line for line in lines if line.slot.endswith(" more") and _holds_names(line.text)]
    suspects = {
        "no title for {} of its lists of names": unused_teams,
        "no paper from {} of the lines that look like entries": _standing_like(titles, unused_in_list),
        "no authors for {} of its papers": without_authors,
        "a second paper, perhaps, in {} of its entries": with_second_paper,
        "names in {} of its titles": [line for line in titles if _holds_names(line.text)],
        "odd names in {} of its lists of authors": list(filter(_has_odd_name, bylines)),
    }
    doubts = []
    for wording, examples in suspects.items():
        if examples:
            first = examples[0]
            shown = first.text[:_SHOWN_CHARACTERS]
            doubts.append(f"{wording.format(len(examples))}, as in line {first.number}: {shown!r}")
    return doubts


def _is_team(line: PageLine) -> bool:
    return line.names > 1 or line.field == "authors"


def _standing_like(titles: list[PageLine], lines: list[PageLine]) -> list[PageLine]:
    """Those of the lines that have a title's length and its place in the tree."""
    slots = set()
    for title in titles:
        if not title.path:
            continue
        slots.add(slot_of(title))
        if title.is_cut or not title.style:
            slots.add(title.slot.removesuffix(" title"))
    return [line for line in lines if slots & {line.slot, slot_of(line)} and 5 < len(line.text.split()) < 80]


def _has_odd_name(line: PageLine) -> bool:
    return any(map(_is_odd, split_authors(byline(line.text))))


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
