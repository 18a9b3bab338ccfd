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
    inside: dict[Any, list[PageLine]] = defaultdict(list)
    for line in lines:
        for element in line.path:
            inside[element].append(line)
    whole = {element for element, held in inside.items() if _holds_one_paper(held)}
    wrappers = {outer for element in whole for outer in element.iterancestors() if outer in whole}
    # A wrapper adds an entry's badges and links to it.
    outermost = [element for element in whole if not wrappers.intersection(element.iterancestors())]
    kinds = Counter((element.getparent(), element.tag) for element in outermost)
    siblings = Counter((element.getparent(), element.tag) for element in inside)
    for element, held in inside.items():
        kind = element.getparent(), element.tag
        is_odd_one = element.tag != "p" and kinds[kind] >= max(
            2, siblings[kind] / (3 if element.tag in ("li", "tr") else 1.5)
        )
        if (element in whole and kinds[kind]) or is_odd_one:
            held[0].gap = 2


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
    read: dict[tuple[str, str], list[PageLine]] = defaultdict(list)
    for entry in (entry for entry in entries if len(entry.parts) > 1):
        for part, indexes in entry.parts.items():
            read[slot_of(lines[indexes[0]]), part].append(lines[indexes[0]])
    sizes = Counter(slot_of(line) for line in lines if line.field in (None, "title", "authors"))
    return {
        slot: part
        for (slot, part), its in read.items()
        if len(its) >= max(2, _PURE * sizes[slot])
        and (part != "title" or _are_titles(its))
        and (part != "authors" or any(line.names or line.field for line in its))
    }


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
        return next((e for e in reversed(title_of(entry).path) if e.tag in ("table", "ul", "ol")), None)

    has_authors = share(people(entry) > 0 for entry in entries if len(entry.parts) > 1) >= 0.5

    def is_whole(entry: PageEntry) -> bool:
        return len(entry.parts) > 1 and (people(entry) > 0 if has_authors else "abstract" in entry.parts)

    by_slot = defaultdict(list)
    by_list = defaultdict(list)
    for entry in entries:
        by_list[list_of(entry)].append(entry)
        if is_whole(entry):
            by_slot[title_of(entry).slot.removesuffix(" title")].append(title_of(entry))
    usual = {slot for slot, titles in by_slot.items() if len(titles) > 1 and _are_titles(titles)}
    # A table of dates may be built like that of the papers.
    of_papers = {
        element
        for element, its in by_list.items()
        if element is None
        or typical_words([" ".join(re.findall(r"\b[^\W\d]\S*", title_of(entry).text)) for entry in its]) >= 4
    }

    def belongs(entry: PageEntry) -> bool:
        title = title_of(entry)
        if title.field == "title":
            return True
        if list_of(entry) not in of_papers and people(entry) < 2 and "abstract" not in entry.parts:
            return False
        if not is_whole(entry):
            # With authors, its line would have been cut.
            as_cut = title.style and slots.get(f"{title.slot} title {title.style}")
            return "title" in (slots.get(slot_of(title)), as_cut) and " " in title.text
        is_alike = title.slot.removesuffix(" title") in usual or "title" not in entry.parts
        return is_alike or len(entry.parts) == 3 or (people(entry) > 1 and _are_titles([title]))

    return [entry for entry in entries if belongs(entry)]
