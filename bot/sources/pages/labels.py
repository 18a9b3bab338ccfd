"""Says what a line is, where its label or its wording tells."""

import re
from collections import Counter

from bot.papers import links
from bot.sources import decisions
from bot.sources.columns import field_named
from bot.sources.pages.line import PARTS, Line
from bot.sources.pages.markup import LINK, LINK_LABEL, unwrapped
from bot.sources.pages.sessions import TIMES
from bot.sources.venues import is_known, parse_venue

_LABEL = re.compile(
    r"(?:[^\w\s!-~]{1,3} ?)?[*_]{0,3}([^\W\d][\w ;/()-]{0,28}?)[*_]{0,3} ?[:：][*_]{0,3}(?!//)\s*(.*)"
)
# As in "abstract@[open-review(Poster)](link): text".
_LABEL_WITH_LINK = re.compile(r"(?i)abstract ?@ ?(\[.{0,100}?\]\([^\s)]*\)):?\s*(.*)")
_BADGE = re.compile(
    r"(?i)[\[(]?(?:accept(?:ed)?\W+)?(?:(?:oral|spotlight|poster|highlight)\W{0,3}){1,2}(?: ?#?\d+)?"
)
SECTION = re.compile(
    r"(?i)(?:accepted )?(?:oral|spotlight|poster|highlight|rejected|withdrawn|invited talk|keynote|tutorial)"
    r"(?:s| papers| presentations| talks| submissions| sessions?(?: .{1,40})?)?(?: \(\d+\))?:?"
)
_BARE_LABELS = ("abstract", "authors", "title", "keywords", "author(s)")
# Titles and structured abstracts begin with these, however often.
_NEVER_LABELS = (
    "position",
    "background",
    "objective",
    "methods",
    "results",
    "conclusion",
    "conclusions",
    "paper",
)


def labelled(lines: list[Line]) -> list[Line]:
    """Gives each label's field to its value, which may stand on the next line."""
    labels = [None if line.field else _LABEL.fullmatch(line.text) for line in lines]
    counts = Counter(label[1].lower() for label in labels if label)
    usual = max(3, max(counts.values(), default=0) // 3)
    kept: list[Line] = []
    waiting: Line | None = None
    for line, label in zip(lines, labels, strict=True):
        name = label[1].lower() if label else ""
        if linked := _LABEL_WITH_LINK.fullmatch(line.text):
            kept.append(Line(line.number, linked[1], line.gap, field="links", links=LINK.findall(linked[1])))
            line.field, line.text, line.gap = "abstract", linked[2], 0
        elif line.plain.lower().strip("[]▸▼ ") in _BARE_LABELS:
            line.field, line.text = field_named(line.plain), ""
        elif leading := re.fullmatch(r"(?:\*\*Abstract\.?\*\*(?!:)|Abstract ?[.—–])\s*(.+)", line.text):
            line.field, line.text = "abstract", leading[1]
        elif label and name not in _NEVER_LABELS and _is_label(name, label[2], counts[name], usual, line):
            line.field, line.text = field_named(name) or "other", label[2]
        if waiting and line.field is None and line.gap < 2 and not line.style.startswith("#"):
            line.field, line.gap = waiting.field, waiting.gap
        waiting = None if line.text else line
        if line.text:
            kept.append(line)
    return kept


def _is_label(name: str, value: str, count: int, usual: int, line: Line) -> bool:
    known = field_named(name)
    if known in PARTS and name in (*_BARE_LABELS, "author", "paper title"):
        return True
    if line.style.startswith("#") and value:
        return False
    if line.text.startswith("**") and count > 1 and unwrapped(line.text) == line.text:
        return True
    return count >= usual or bool(known and (count > 1 or not value or value.startswith(("http", "["))))


def field_by_wording(line: Line) -> str | None:
    text = line.plain
    if line.links and all(len(label) < 30 for label, _ in line.links):
        is_only_links = len(re.sub(r"\W", "", LINK.sub("", line.text))) < 8
        if is_only_links and re.search(LINK_LABEL, " ".join(label for label, _ in line.links).lower()):
            return "links"
    if len(text) > 200:
        return None
    if "://" in text and len(re.findall("[A-Za-z]+", links.URL.sub("", text))) < 2:
        line.links = [("", links.trim_link(link)) for link in links.URL.findall(text)]
        return "links"
    if re.fullmatch(r"(?:`[^`]+` ?)+", text):
        return "other"
    if (venue := parse_venue(text.strip("()[]."))) and venue[1] and is_known(venue[0]) and len(text) < 150:
        return "edition" if line.style.startswith("#") else "venue"
    if re.match(r"\W*(?:In )?Proceedings of |.*\bPMLR \d+:", text) and not line.style.startswith("#"):
        return "other"
    if TIMES.search(text):
        return "times"
    if _BADGE.fullmatch(text) and not line.style.startswith("#"):
        return "track"
    if SECTION.fullmatch(text):
        return "section"
    return "award" if decisions.award_in(text) == text.strip("🏆⭐ []()") else None
