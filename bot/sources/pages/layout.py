"""Finds the order in which a page repeats title, authors and abstract, and which line is which.

A line alone often cannot tell: "Gradient Origin Networks" could be a person. So each line is scored for each
part, and the best reading of the whole page is found for each possible order (the Viterbi algorithm).
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from bot.sources.pages.line import PARTS, SENTENCE_END, PageLine
from bot.sources.venues import venue_mentioned

Order = tuple[str, ...]
# With a handicap for the rare: orders that are rotations of each other differ only at the page's ends.
_ORDERS: dict[Order, float] = {
    ("title", "authors", "abstract"): 0,
    ("authors", "title", "abstract"): 2,
    ("title", "abstract"): 0,
    ("authors", "abstract"): 0,
    ("title", "abstract", "authors"): 1,
    ("title", "authors"): 0,
    ("authors", "title"): 2,
}
_MISSING_PART = 2.2
_SLOT = 6
_LINES_TO_CHOOSE_ORDER = 2000
_FURNITURE = re.compile(
    r"(?i)skip to |go to the |back to |(?:list of )?accepted papers|"
    r"table of contents|©|copyright |chat is not |"
    r"(?:new|cross|replacement) submissions|(?:program(?:me)?|organi[sz]ing) committee\W*$|"
    r"(?:organi[sz]ers|sponsors|acknowledge?ments?|references|contact)\W*$|"
    r"submitted by|log ?in$|sign (?:in|up)$|by ?AK and|get trending papers|\W*\d[\d\W]*$"
)
# Says that a line carries on the abstract of the line before.
_MORE = "more"


@dataclass
class PageEntry:
    """One paper's lines, as indexes into the page."""

    parts: dict[str, list[int]] = field(default_factory=dict)

    @property
    def first(self) -> int:
        return min(indexes[0] for indexes in self.parts.values())

    @property
    def last(self) -> int:
        return max(indexes[-1] for indexes in self.parts.values())


def find_entries(lines: list[PageLine], parts: Sequence[str | None] = ()) -> tuple[Order, list[PageEntry]]:
    """`parts` has, for each line, the part that its place in the tree has been seen to hold."""
    styles = Counter(_style(line) for line in lines if _could_be_title(line) and line.names < 2)
    count, style = max(((count, style) for style, count in styles.items() if style), default=(0, ""))
    title_style = style if count >= max(2, styles.total() / 5) else None
    labelled = {part for part, count in Counter(line.field for line in lines).items() if part and count > 1}
    scores = [
        _scores(line, lines[index - 1] if index else None, title_style, labelled)
        for index, line in enumerate(lines)
    ]
    for line, fits, part in zip(lines, scores, parts, strict=False):
        if part and not line.field:
            fits.update({other: score - _SLOT / 2 for other, score in fits.items() if other != _MORE})
            fits[part] = _SLOT
    sample = slice(_LINES_TO_CHOOSE_ORDER if len(lines) > 5 * _LINES_TO_CHOOSE_ORDER else None)
    order = max(
        _ORDERS, key=lambda order: _best_reading(lines[sample], scores[sample], order)[0] - _ORDERS[order]
    )
    entries = _best_reading(lines, scores, order)[1]
    # Where most papers begin after a blank line, one that does not is more likely the rest of an abstract.
    unspaced = sum(
        after.first == before.last + 1 and not lines[after.first].gap for before, after in pairwise(entries)
    )
    if 0 < unspaced < len(entries) / 2 and sum(bool(lines[entry.first].gap) for entry in entries) > unspaced:
        entries = _best_reading(lines, scores, order, unspaced_start=5)[1]
    return order, entries


def _style(line: PageLine) -> str:
    return f"h{line.heading}" if line.heading else line.style


def _could_be_title(line: PageLine) -> bool:
    return line.field is None and not line.is_repeated and len(line.text) <= 300


def _scores(
    line: PageLine, before: PageLine | None, title_style: str | None, labelled: set[str]
) -> dict[str, float]:
    """How well the line fits each part that it could be. Leaving a line out scores 0."""
    if line.field:
        return {line.field: 6} if line.field in PARTS else {}
    text = line.text
    words = text.split()
    if len(text) < 150 and _FURNITURE.match(text):
        return {}
    is_sentence = bool(SENTENCE_END.search(text))
    is_lower_case = sum(word[0].islower() for word in words) > len(words) * 0.55
    is_heading = line.heading or _style(line) == title_style
    scores: dict[str, float] = {}
    if line.names and line.heading != 1:
        scores["authors"] = 3.5 if line.names > 1 else 0.6 if line.is_repeated else 1.6
    elif len(words) <= 4 and not (is_sentence or is_heading or line.is_repeated or re.search(r"\d", text)):
        scores["authors"] = -0.5
    if _could_be_title(line):
        scores["title"] = _title_score(line, text, title_style, is_prose=is_lower_case and text.endswith("."))
    if not is_heading and line.names < 2:
        if len(text) > 300 or (is_sentence and is_lower_case and len(words) >= 20):
            scores["abstract"] = scores[_MORE] = 3.5
        elif is_lower_case and len(words) >= 6:
            scores["abstract"] = 1.5 if is_sentence else 0.4
        if before and line.gap < 2 and line.style != "a" and not line.is_repeated:
            is_broken = line.gap == 0 and not SENTENCE_END.search(before.text)
            if is_broken or (is_lower_case and is_sentence) or "://" in text:
                scores.setdefault(_MORE, 2)
            elif line.gap == 0 or is_sentence or title_style or text.endswith(":"):
                scores.setdefault(_MORE, 0.3 if is_lower_case or line.gap == 0 else -1)
    if before and line.gap == 0 and not is_heading:
        scores.setdefault(_MORE, -0.5)
    # In a tree, each list may have labels or none.
    return {
        part: score - (0.5 if line.path and part != "abstract" else 1.5) * (part in labelled)
        for part, score in scores.items()
    }


def _title_score(line: PageLine, text: str, title_style: str | None, is_prose: bool) -> float:
    words = len(text.split())
    if words <= 8 and all(venue_mentioned(text)):
        return -1
    if _style(line) == title_style:
        return 4
    if line.names > 1:
        score = -1.5
    elif is_prose:
        score = 0.3
    elif line.names or words < 3:
        score = 1
    else:
        score = 2 if words < 5 else 2.4
    return score - 1.5 if title_style else score


# A reading of the page so far, as a chain: the step before, the line, its part, whether it begins a paper.
_Step = tuple["_Step | None", int, str, bool]


def _best_reading(
    lines: list[PageLine], scores: list[dict[str, float]], order: Order, unspaced_start: float = 0.2
) -> tuple[float, list[PageEntry]]:
    size = len(order)
    # By the position in the order that was filled last; "size" stands for "between papers".
    best: dict[int, tuple[float, _Step | None]] = {size: (0.0, None)}
    # The best reading in which the line before belongs to an abstract.
    in_abstract: tuple[float, _Step | None] | None = None
    for index, (line, fits) in enumerate(zip(lines, scores, strict=True)):
        if line.gap == 2:
            best = {size: _closed(best, size)}
        following = dict(best)
        carried_on = in_abstract
        in_abstract = None
        for position, part in enumerate(order):
            options: list[tuple[float, _Step | None]] = []
            if part in fits:
                total, step = _closed(best, size)
                cost = position * _MISSING_PART + (
                    unspaced_start if line.gap == 0 and lines[index - 1].field in (None, "abstract") else 0
                )
                options.append((total + fits[part] - cost, (step, index, part, True)))
                for filled, (total, step) in best.items():
                    if filled < position and step:
                        cost = (position - filled - 1) * _MISSING_PART + 0.05 * min(index - step[1] - 1, 20)
                        # A heading begins something new.
                        cost += _MISSING_PART * (part == "title" and line.heading > 0)
                        options.append((total + fits[part] - cost, (step, index, part, False)))
            if part == "abstract" and carried_on and _MORE in fits and line.gap < 2:
                options.append((carried_on[0] + fits[_MORE], (carried_on[1], index, part, False)))
            if options:
                chosen = max(options, key=lambda option: option[0])
                if part == "abstract":
                    in_abstract = chosen
                if position not in following or chosen[0] > following[position][0]:
                    following[position] = chosen
        best = following
    total, step = _closed(best, size)
    return total, _entries(step)


def _closed(best: dict[int, tuple[float, _Step | None]], size: int) -> tuple[float, _Step | None]:
    """The best reading if the current paper ends here."""
    ends = (
        (total - max(0, size - 1 - filled) * _MISSING_PART, step) for filled, (total, step) in best.items()
    )
    return max(ends, key=lambda end: end[0])


def _entries(step: _Step | None) -> list[PageEntry]:
    entries = []
    entry = PageEntry()
    while step:
        step, index, part, begins = step
        entry.parts.setdefault(part, []).insert(0, index)
        if begins:
            entries.append(entry)
            entry = PageEntry()
    return entries[::-1]
