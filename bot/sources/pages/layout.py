"""Finds the order in which a page repeats title, authors and abstract, and which line is which.

A line alone often cannot tell: "Gradient Origin Networks" could be a person. So each line is scored for each
part, and the best reading of the whole page is found for each possible order (the Viterbi algorithm).
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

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
_BOILERPLATE = re.compile(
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


def first_lines(part: str, entries: Sequence[PageEntry], lines: Sequence[PageLine]) -> list[PageLine]:
    """Where this part begins, in each entry that has it."""
    return [lines[entry.parts[part][0]] for entry in entries if part in entry.parts]


def used_indexes(entries: Sequence[PageEntry]) -> set[int]:
    used: set[int] = set()
    for entry in entries:
        used.update(*entry.parts.values())
    return used


def find_entries(lines: list[PageLine], parts: Sequence[str | None] = ()) -> tuple[Order, list[PageEntry]]:
    """`parts` has, for each line, the part that its place in the tree has been seen to hold."""
    scores = _line_scores(lines, parts)
    order = _best_order(lines, scores)
    entries = _entries(_best_path(lines, scores, order).last_step)
    # Where most papers begin after a blank line, one that does not is more likely the rest of an abstract.
    spaced = sum(lines[entry.first].gap > 0 for entry in entries)
    unspaced = 0
    for before, after in pairwise(entries):
        if after.first == before.last + 1 and not lines[after.first].gap:
            unspaced += 1
    if 0 < unspaced < len(entries) / 2 and spaced > unspaced:
        entries = _entries(_best_path(lines, scores, order, unspaced_start=5).last_step)
    return order, entries


def _line_scores(lines: list[PageLine], parts: Sequence[str | None]) -> list[dict[str, float]]:
    title_style = _title_style(lines)
    labelled = {part for part, count in Counter(line.field for line in lines).items() if part and count > 1}
    scores = []
    before = None
    for line in lines:
        scores.append(_scores(line, before, title_style, labelled))
        before = line
    for line, fits, part in zip(lines, scores, parts, strict=False):
        if part and not line.field:
            for other in fits.keys() - {_MORE}:
                fits[other] -= _SLOT / 2
            fits[part] = _SLOT
    return scores


def _title_style(lines: list[PageLine]) -> str | None:
    """The commonest style of possible titles, if enough of them have it."""
    styles = Counter(_style(line) for line in lines if _could_be_title(line) and line.names < 2)
    enough = max(2, styles.total() / 5)
    frequent = [style for style, count in styles.items() if style and count >= enough]
    return max(frequent, key=lambda style: (styles[style], style), default=None)


def _best_order(lines: list[PageLine], scores: list[dict[str, float]]) -> Order:
    if len(lines) > 5 * _LINES_TO_CHOOSE_ORDER:
        lines = lines[:_LINES_TO_CHOOSE_ORDER]
        scores = scores[:_LINES_TO_CHOOSE_ORDER]
    return max(_ORDERS, key=lambda order: _best_path(lines, scores, order).score - _ORDERS[order])


def _style(line: PageLine) -> str:
    if line.heading:
        return f"h{line.heading}"
    return line.style


def _could_be_title(line: PageLine) -> bool:
    return line.field is None and not line.is_repeated and len(line.text) <= 300


def _scores(
    line: PageLine, before: PageLine | None, title_style: str | None, labelled: set[str]
) -> dict[str, float]:
    """How well the line fits each part that it could be. Leaving a line out scores 0."""
    if line.field:
        if line.field in PARTS:
            return {line.field: 6}
        return {}
    text = line.text
    words = text.split()
    if len(text) < 150 and _BOILERPLATE.match(text):
        return {}
    is_sentence = bool(SENTENCE_END.search(text))
    is_lower_case = sum(word[0].islower() for word in words) > len(words) * 0.55
    is_heading = line.heading or _style(line) == title_style
    scores: dict[str, float] = {}
    if line.names and line.heading != 1:
        scores["authors"] = _authors_score(line)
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
    for part in scores.keys() & labelled:
        # In a tree, each list may have labels or none.
        if line.path and part != "abstract":
            scores[part] -= 0.5
        else:
            scores[part] -= 1.5
    return scores


def _authors_score(line: PageLine) -> float:
    if line.names > 1:
        return 3.5
    if line.is_repeated:
        return 0.6
    return 1.6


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
    elif words < 5:
        score = 2
    else:
        score = 2.4
    if title_style:
        score -= 1.5
    return score


class _Step(NamedTuple):
    """One line given to one part."""

    previous: "_Step | None"
    line_index: int
    part: str
    begins_paper: bool


class _Path(NamedTuple):
    """One way to read the page so far."""

    score: float
    last_step: _Step | None


def _best_path(
    lines: list[PageLine], scores: list[dict[str, float]], order: Order, unspaced_start: float = 0.2
) -> _Path:
    size = len(order)
    # By the position in the order that was filled last; "size" stands for "between papers".
    best = {size: _Path(0.0, None)}
    # The best path in which the line before belongs to an abstract.
    in_abstract: _Path | None = None
    for index, (line, fits) in enumerate(zip(lines, scores, strict=True)):
        if line.gap == 2:
            best = {size: _closed(best, size)}
        following = dict(best)
        open_abstract = in_abstract
        in_abstract = None
        for position, part in enumerate(order):
            options = []
            if part in fits:
                score, step = _closed(best, size)
                cost = position * _MISSING_PART
                if line.gap == 0 and lines[index - 1].field in (None, "abstract"):
                    cost += unspaced_start
                options.append(_Path(score + fits[part] - cost, _Step(step, index, part, True)))
                for filled, (score, step) in best.items():
                    if filled < position and step:
                        skipped_lines = index - step.line_index - 1
                        cost = (position - filled - 1) * _MISSING_PART + 0.05 * min(skipped_lines, 20)
                        if part == "title" and line.heading:
                            # A heading begins something new.
                            cost += _MISSING_PART
                        options.append(_Path(score + fits[part] - cost, _Step(step, index, part, False)))
            if part == "abstract" and open_abstract and _MORE in fits and line.gap < 2:
                score, step = open_abstract
                options.append(_Path(score + fits[_MORE], _Step(step, index, part, False)))
            if not options:
                continue
            chosen = max(options, key=lambda path: path.score)
            if part == "abstract":
                in_abstract = chosen
            if position not in following or chosen.score > following[position].score:
                following[position] = chosen
        best = following
    return _closed(best, size)


def _closed(best: dict[int, _Path], size: int) -> _Path:
    """The best path if the current paper ends here."""
    endings = []
    for filled, path in best.items():
        missing_parts = max(0, size - 1 - filled)
        endings.append(_Path(path.score - missing_parts * _MISSING_PART, path.last_step))
    return max(endings, key=lambda path: path.score)


def _entries(step: _Step | None) -> list[PageEntry]:
    entries = []
    entry = PageEntry()
    while step:
        entry.parts.setdefault(step.part, []).insert(0, step.line_index)
        if step.begins_paper:
            entries.append(entry)
            entry = PageEntry()
        step = step.previous
    entries.reverse()
    return entries
