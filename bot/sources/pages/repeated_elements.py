"""What repeats in a page's tree: the element that holds one paper, and the slots of its title and authors."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from bot.sources.field_types import is_affiliation, share, typical_words
from bot.sources.pages.layout import PageEntry
from bot.sources.pages.line import PageLine

_EVENT = re.compile(r"Conference|Workshop|Symposium")
_MOST_LINES = 40
# Of a slot's lines, for all of them to be taken for that part.
_PURE = 0.7


def mark_bounds(lines: Sequence[PageLine]) -> None:
    """So that each entry is read within its own element, and one odd entry cannot shift the rest."""
    lines_by_element: dict[Any, list[PageLine]] = defaultdict(list)
    for line in lines:
        for element in line.path:
            lines_by_element[element].append(line)
    papers = {element for element, inside in lines_by_element.items() if _holds_one_paper(inside)}
    # A wrapper adds an entry's badges and links to it.
    outermost = [element for element in papers if papers.isdisjoint(element.iterancestors())]
    paper_counts = Counter(map(_sibling_key, outermost))
    sibling_counts = Counter(map(_sibling_key, lines_by_element))
    for element, inside in lines_by_element.items():
        key = _sibling_key(element)
        siblings_per_paper = 3 if element.tag in ("li", "tr") else 1.5
        enough = max(2, sibling_counts[key] / siblings_per_paper)
        stands_among_papers = element.tag != "p" and paper_counts[key] >= enough
        if (element in papers and paper_counts[key]) or stands_among_papers:
            inside[0].gap = 2


def _sibling_key(element: Any) -> tuple[Any, str]:
    return element.getparent(), element.tag


def _holds_one_paper(lines: list[PageLine]) -> bool:
    if not 1 < len(lines) <= _MOST_LINES:
        return False
    bylines = sum(line.names > 0 or line.field == "authors" for line in lines)
    titles = sum(line.field == "title" for line in lines)
    has_title = titles or any(
        not (line.field or line.names) and 2 < len(line.text.split()) < 40 for line in lines
    )
    return bylines == 1 and titles < 2 and bool(has_title)


def slot_of(line: PageLine) -> str:
    return f"{line.slot} {line.style}"


def learn_slots(lines: Sequence[PageLine], entries: Sequence[PageEntry]) -> dict[str, str]:
    """The part that each slot holds, for those that mostly hold one, by the entries that are whole."""
    by_slot_and_part: dict[tuple[str, str], list[PageLine]] = defaultdict(list)
    for entry in entries:
        if len(entry.parts) < 2:
            continue
        for part, indexes in entry.parts.items():
            line = lines[indexes[0]]
            by_slot_and_part[slot_of(line), part].append(line)
    sizes = Counter(slot_of(line) for line in lines if line.field in (None, "title", "authors"))
    slots = {}
    for (slot, part), examples in by_slot_and_part.items():
        if len(examples) < max(2, _PURE * sizes[slot]):
            continue
        if part == "title" and not _are_titles(examples):
            continue
        if part == "authors" and not any(line.names or line.field for line in examples):
            continue
        slots[slot] = part
    return slots


def _are_titles(lines: Sequence[PageLine]) -> bool:
    texts = [line.text for line in lines]
    return (
        typical_words(texts) >= 3
        and share(is_affiliation(text) or bool(_EVENT.search(text)) for text in texts) < 0.5
    )


def in_the_list(
    lines: Sequence[PageLine], entries: Sequence[PageEntry], slots: dict[str, str]
) -> list[PageEntry]:
    """Without the banners, headings and menu items that look like titles, but stand elsewhere."""

    def title_of(entry: PageEntry) -> PageLine:
        return lines[entry.parts.get("title", [entry.first])[0]]

    def people(entry: PageEntry) -> int:
        return sum(lines[index].names or bool(lines[index].field) for index in entry.parts.get("authors", []))

    def list_of(entry: PageEntry) -> Any:
        for element in reversed(title_of(entry).path):
            if element.tag in ("table", "ul", "ol"):
                return element
        return None

    has_authors = share(people(entry) > 0 for entry in entries if len(entry.parts) > 1) >= 0.5

    def is_whole(entry: PageEntry) -> bool:
        if len(entry.parts) < 2:
            return False
        if has_authors:
            return people(entry) > 0
        return "abstract" in entry.parts

    by_slot = defaultdict(list)
    by_list = defaultdict(list)
    for entry in entries:
        by_list[list_of(entry)].append(entry)
        if is_whole(entry):
            by_slot[title_of(entry).slot.removesuffix(" title")].append(title_of(entry))
    usual = {slot for slot, titles in by_slot.items() if len(titles) > 1 and _are_titles(titles)}
    # A table of dates may be built like that of the papers.
    paper_lists = set()
    for element, items in by_list.items():
        without_numbers = [" ".join(re.findall(r"\b[^\W\d]\S*", title_of(entry).text)) for entry in items]
        if element is None or typical_words(without_numbers) >= 4:
            paper_lists.add(element)

    def belongs(entry: PageEntry) -> bool:
        title = title_of(entry)
        if title.field == "title":
            return True
        if list_of(entry) not in paper_lists and people(entry) < 2 and "abstract" not in entry.parts:
            return False
        if not is_whole(entry):
            # With authors, its line would have been cut.
            as_cut = title.style and slots.get(f"{title.slot} title {title.style}")
            return "title" in (slots.get(slot_of(title)), as_cut) and " " in title.text
        is_alike = title.slot.removesuffix(" title") in usual or "title" not in entry.parts
        return is_alike or len(entry.parts) == 3 or (people(entry) > 1 and _are_titles([title]))

    return [entry for entry in entries if belongs(entry)]
