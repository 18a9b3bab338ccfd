"""Finds a page's entries, and whether they make it a list of papers."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from bot.sources.field_types import share, sounds_like_research, typical_words
from bot.sources.pages.anchors import is_paper_link
from bot.sources.pages.bylines import byline, count_people
from bot.sources.pages.layout import Order, PageEntry, find_entries
from bot.sources.pages.line import PageLine
from bot.sources.pages.line_preparation import prepared
from bot.sources.pages.repeats import in_the_list, learn_slots, mark_bounds, slot_of

_FEWEST_BARE_TITLES = 4
_LONG_LIST = 8
_LONG_PAGE = 60_000
_SAMPLES = 12
_SAMPLE_CHARACTERS = 30_000
_COMMON_WORD = re.compile(r"(?<![\w'’-])[a-z]{4,}")


@dataclass(frozen=True)
class Reading:
    lines: list[PageLine]
    order: Order
    entries: list[PageEntry]


def page_lines(text: str, to_lines: Callable[[str], list[PageLine]]) -> list[PageLine]:
    """Empty for a long page of which no sample lists papers, as parsing all of it would take a minute."""
    if text.count("\n") > _LONG_PAGE:
        samples = (
            text[at : at + _SAMPLE_CHARACTERS] for at in range(0, len(text), len(text) // _SAMPLES + 1)
        )
        # The mark keeps a sample that holds no text from being an empty page.
        if not any(read_listing(to_lines(f"-\n{sample}")) for sample in samples):
            return []
    return to_lines(text)


def read_listing(written: list[PageLine]) -> Reading | None:
    lines = prepared(written)
    mark_bounds(lines)
    order, entries = find_entries(lines)
    if any(line.path for line in lines):
        slots = learn_slots(lines, entries)
        order, entries = find_entries(lines, [slots.get(slot_of(line)) for line in lines])
        entries = in_the_list(lines, entries, slots)
    _drop_footer(entries, lines)
    if entries and _is_listing(order, entries, lines):
        return Reading(lines, order, entries)
    titles = [PageEntry({"title": [index]}) for index in _bare_titles(lines)]
    return Reading(lines, ("title",), titles) if titles else None


def _bare_titles(lines: list[PageLine]) -> list[int]:
    """A list without authors must show in another way that it is one of papers."""
    if labelled := [
        index for index, line in enumerate(lines) if line.field == "title" and line.path and not line.is_cut
    ]:
        return labelled if len(labelled) > 1 and typical_words([lines[i].text for i in labelled]) >= 4 else []
    by_slot = defaultdict(list)
    for index, line in enumerate(lines):
        if line.path and not line.field and line.names < 2 and 1 < len(line.text.split()) < 40:
            by_slot[slot_of(line)].append(index)
    indexes = max(by_slot.values(), key=len, default=[])
    if len(indexes) < _FEWEST_BARE_TITLES or typical_words([lines[index].text for index in indexes]) < 5:
        return []
    is_announced = any(
        re.search(r"(?i)accepted (?:\w+ )?papers", line.text) and line.heading for line in lines[: indexes[0]]
    )
    linked = share(
        any(
            address.endswith(".pdf") or is_paper_link(address)
            for line in lines[index : index + 2]
            for _, address in (*line.links, *line.anchors)
        )
        for index in indexes
    )
    return indexes if is_announced or linked > 0.6 else []


def _drop_footer(entries: list[PageEntry], lines: list[PageLine]) -> None:
    """If no other abstract has a second paragraph, what follows the last one is the page's own text."""
    abstracts = [entry.parts["abstract"] for entry in entries if "abstract" in entry.parts]
    if len(abstracts) > 1 and not any(
        lines[index].gap for abstract in abstracts[:-1] for index in abstract[1:]
    ):
        last = abstracts[-1]
        del last[next((count for count, index in enumerate(last) if count and lines[index].gap), len(last)) :]


def _is_listing(order: Order, entries: list[PageEntry], lines: list[PageLine]) -> bool:
    def firsts(part: str) -> list[PageLine]:
        return [lines[entry.parts[part][0]] for entry in entries if part in entry.parts]

    whole = [entry for entry in entries if len(entry.parts) > 1]
    if lines[0].path and len(whole) >= _LONG_LIST:
        entries = whole
    if len(whole) < 0.7 * len(entries):
        return False
    abstracts = [
        " ".join(lines[index].text for index in entry.parts["abstract"])
        for entry in entries
        if "abstract" in entry.parts
    ]
    bylines = firsts("authors")
    # A label says that these are authors. A cut only guesses so.
    counts = [
        max(count_people(line.text), 2 * (not line.is_cut)) if line.field else line.names for line in bylines
    ]
    are_proper = share(not _COMMON_WORD.search(byline(line.text)) for line in bylines) >= 0.6
    has_authors = are_proper and sum(count > 0 for count in counts) >= 0.6 * len(entries)
    has_teams = sum(count > 1 for count in counts) >= 0.4 * len(entries)
    has_titles = typical_words([line.text for line in firsts("title")]) >= 4
    if sum(line.field == "abstract" for line in firsts("abstract")) >= 0.6 * len(entries):
        return len(entries) > 1 or (len(entries[0].parts) == 3 and len(lines) < 40)
    used = sum(len(lines[index].text) for entry in entries for part in entry.parts.values() for index in part)
    # A long list in a tree is one, whatever else the page holds.
    least = 0.5 if not lines[0].path else 0.25 if len(entries) < _LONG_LIST else 0
    if used < least * sum(len(line.text) for line in lines if not line.field):
        return False
    if len(entries) == 1:
        return (
            len(entries[0].parts) == 3 and has_teams and sounds_like_research(abstracts) and len(lines) < 20
        )
    if has_authors and has_teams and has_titles:
        return len(entries) > 2 or bool(abstracts)
    is_short = typical_words(abstracts) < 450
    return (has_authors or has_titles) and is_short and sounds_like_research(abstracts)
