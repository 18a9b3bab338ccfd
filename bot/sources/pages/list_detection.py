"""Finds a page's entries, and whether they make it a list of papers."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from bot.sources.field_types import share, sounds_like_research, typical_words
from bot.sources.pages.bylines import byline, count_people
from bot.sources.pages.layout import Order, PageEntry, find_entries, first_lines, used_indexes
from bot.sources.pages.line import PageLine
from bot.sources.pages.line_preparation import prepared
from bot.sources.pages.paper_links import is_paper_link
from bot.sources.pages.repeated_elements import in_the_list, learn_slots, mark_bounds, slot_of

_FEWEST_BARE_TITLES = 4
_LONG_LIST = 8
_LONG_PAGE = 60_000
_SAMPLES = 12
_SAMPLE_CHARACTERS = 30_000
_COMMON_WORD = re.compile(r"(?<![\w'’-])[a-z]{4,}")


@dataclass(frozen=True)
class PageLayout:
    lines: list[PageLine]
    order: Order
    entries: list[PageEntry]


def page_lines(text: str, to_lines: Callable[[str], list[PageLine]]) -> list[PageLine]:
    """Empty for a long page of which no sample lists papers, as parsing all of it would take a minute."""
    if text.count("\n") > _LONG_PAGE:
        starts = range(0, len(text), len(text) // _SAMPLES + 1)
        samples = [text[start : start + _SAMPLE_CHARACTERS] for start in starts]
        # The mark keeps a sample that holds no text from being an empty page.
        if not any(find_layout(to_lines(f"-\n{sample}")) for sample in samples):
            return []
    return to_lines(text)


def find_layout(written: list[PageLine]) -> PageLayout | None:
    lines = prepared(written)
    mark_bounds(lines)
    order, entries = find_entries(lines)
    if any(line.path for line in lines):
        slots = learn_slots(lines, entries)
        order, entries = find_entries(lines, [slots.get(slot_of(line)) for line in lines])
        entries = in_the_list(lines, entries, slots)
    _drop_footer(entries, lines)
    if entries and _is_listing(entries, lines):
        return PageLayout(lines, order, entries)
    titles = [PageEntry({"title": [index]}) for index in _bare_titles(lines)]
    if not titles:
        return None
    return PageLayout(lines, ("title",), titles)


def _bare_titles(lines: list[PageLine]) -> list[int]:
    """A list without authors must show in another way that it is one of papers."""
    labelled = []
    by_slot = defaultdict(list)
    for index, line in enumerate(lines):
        if not line.path:
            continue
        if line.field == "title" and not line.is_cut:
            labelled.append(index)
        elif not line.field and line.names < 2 and 1 < len(line.text.split()) < 40:
            by_slot[slot_of(line)].append(index)
    if labelled:
        if len(labelled) < 2 or typical_words([lines[index].text for index in labelled]) < 4:
            return []
        return labelled
    indexes = max(by_slot.values(), key=len, default=[])
    if len(indexes) < _FEWEST_BARE_TITLES or typical_words([lines[index].text for index in indexes]) < 5:
        return []
    for line in lines[: indexes[0]]:
        if line.heading and re.search(r"(?i)accepted (?:\w+ )?papers", line.text):
            return indexes
    if share(_links_to_paper(lines[index : index + 2]) for index in indexes) > 0.6:
        return indexes
    return []


def _links_to_paper(lines: list[PageLine]) -> bool:
    for line in lines:
        for _, address in line.links + line.anchors:
            if address.endswith(".pdf") or is_paper_link(address):
                return True
    return False


def _drop_footer(entries: list[PageEntry], lines: list[PageLine]) -> None:
    """If no other abstract has a second paragraph, what follows the last one is the page's own text."""
    abstracts = [entry.parts["abstract"] for entry in entries if "abstract" in entry.parts]
    if len(abstracts) < 2:
        return
    *others, last = abstracts
    if all(_first_paragraph(abstract, lines) == abstract for abstract in others):
        last[:] = _first_paragraph(last, lines)


def _first_paragraph(indexes: list[int], lines: list[PageLine]) -> list[int]:
    for count in range(1, len(indexes)):
        if lines[indexes[count]].gap:
            return indexes[:count]
    return indexes


def _is_listing(entries: list[PageEntry], lines: list[PageLine]) -> bool:
    whole = [entry for entry in entries if len(entry.parts) > 1]
    if lines[0].path and len(whole) >= _LONG_LIST:
        entries = whole
    if len(whole) < 0.7 * len(entries):
        return False
    labelled_abstracts = sum(line.field == "abstract" for line in first_lines("abstract", entries, lines))
    if labelled_abstracts >= 0.6 * len(entries):
        return len(entries) > 1 or (len(entries[0].parts) == 3 and len(lines) < 40)
    if not _fill_the_page(entries, lines):
        return False
    abstracts = []
    for entry in entries:
        if "abstract" in entry.parts:
            abstracts.append(" ".join(lines[index].text for index in entry.parts["abstract"]))
    bylines = first_lines("authors", entries, lines)
    team_sizes = list(map(_team_size, bylines))
    are_proper_names = share(not _COMMON_WORD.search(byline(line.text)) for line in bylines) >= 0.6
    has_authors = are_proper_names and sum(size > 0 for size in team_sizes) >= 0.6 * len(entries)
    has_teams = sum(size > 1 for size in team_sizes) >= 0.4 * len(entries)
    has_titles = typical_words([line.text for line in first_lines("title", entries, lines)]) >= 4
    if len(entries) == 1:
        has_every_part = len(entries[0].parts) == 3
        return has_every_part and has_teams and sounds_like_research(abstracts) and len(lines) < 20
    if has_authors and has_teams and has_titles:
        return len(entries) > 2 or bool(abstracts)
    is_short = typical_words(abstracts) < 450
    return (has_authors or has_titles) and is_short and sounds_like_research(abstracts)


def _fill_the_page(entries: list[PageEntry], lines: list[PageLine]) -> bool:
    is_tree = bool(lines[0].path)
    if is_tree and len(entries) >= _LONG_LIST:
        # A long list in a tree is one, whatever else the page holds.
        return True
    needed_share = 0.25 if is_tree else 0.5
    used = sum(len(lines[index].text) for index in used_indexes(entries))
    return used >= needed_share * sum(len(line.text) for line in lines if not line.field)


def _team_size(line: PageLine) -> int:
    if not line.field:
        return line.names
    # A label says that these are authors. A cut only guesses so.
    if line.is_cut:
        return count_people(line.text)
    return max(count_people(line.text), 2)
