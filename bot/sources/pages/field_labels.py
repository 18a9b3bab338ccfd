"""Says what a line is, where its label or its wording tells."""

import re
from collections import Counter
from dataclasses import replace

from bot.papers import links
from bot.sources import decisions
from bot.sources.column_names import field_named
from bot.sources.pages.line import PARTS, PageLine
from bot.sources.pages.session_times import TIMES
from bot.sources.venues import is_known, parse_venue

_LABEL = re.compile(r"(?:[^\w\s!-~]{1,3} ?)?([^\W\d][\w ;/()-]{0,28}?) ?[:：](?!//)\s*(.*)")
# As in "abstract@open-review(Poster): text".
_LABEL_WITH_TRACK = re.compile(r"(?i)abstract ?@ ?([^:]{0,100}):\s*(.*)")
_LEADING_ABSTRACT = re.compile(r"Abstract(?: ?[.—–]\s*(?=.)| (?=[A-Z]\w* [a-z].{200}))")
_CREDIT = re.compile(
    r"(?i)(?:(?:contributed|maintained|edited|organi[sz]ed|curated|chaired|compiled|created|hosted) by\b|"
    r"\W?(?:session )?(?:chairs?|moderators?|editors?) ?:)"
)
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
    "poster",
    "demo",
    "background",
    "objective",
    "methods",
    "results",
    "conclusion",
    "conclusions",
    "paper",
)


def labelled(lines: list[PageLine]) -> list[PageLine]:
    """Gives each label's field to its value, which may stand on the next line."""
    labels = [None if line.field else _LABEL.fullmatch(line.text) for line in lines]
    counts = Counter(label[1].lower() for label in labels if label)
    usual_count = max(3, max(counts.values(), default=0) // 3)
    kept: list[PageLine] = []
    bare_label: PageLine | None = None
    for line, label in zip(lines, labels, strict=True):
        name = label[1].lower() if label else ""
        if line.field or _CREDIT.match(line.text):
            line.field = line.field or "other"
        elif with_track := _LABEL_WITH_TRACK.fullmatch(line.text):
            kept.append(
                PageLine(
                    line.number,
                    with_track[1],
                    line.gap,
                    path=line.path,
                    field="track",
                    links=line.anchors[:1],
                )
            )
            line = replace(line.part(with_track.start(2)), field="abstract", gap=0)
        elif line.text.lower().strip("[]▸▼. ") in _BARE_LABELS:
            line = replace(line, field=field_named(line.text), text="")
        elif leading := _LEADING_ABSTRACT.match(line.text):
            line = replace(line.part(leading.end()), field="abstract")
        elif (
            label and name not in _NEVER_LABELS and _is_label(name, label[2], counts[name], usual_count, line)
        ):
            line = replace(line.part(label.start(2)), field=field_named(name) or "other")
        if bare_label and line.field is None and line.gap < 2 and not line.heading:
            line.field = bare_label.field
            line.gap = bare_label.gap
        bare_label = None if line.text else line
        if line.text:
            kept.append(line)
    return kept


def _is_label(name: str, value: str, count: int, usual_count: int, line: PageLine) -> bool:
    known = field_named(name)
    if known in PARTS and name in (*_BARE_LABELS, "author", "paper title"):
        return True
    if value and (line.heading or line.style):
        return False
    value_start = len(line.text) - len(value)
    is_bold = any(mark.style == "b" and mark.end <= value_start for mark in line.marks)
    if count > 1 and is_bold:
        return True
    return count >= usual_count or bool(known and (count > 1 or not value or value.startswith(("http", "["))))


def field_by_wording(line: PageLine) -> str | None:
    text = line.text
    if len(text) > 200:
        return None
    if "://" in text and len(re.findall("[A-Za-z]+", links.URL.sub("", text))) < 2:
        line.links = [("", links.trim_link(link)) for link in links.URL.findall(text)]
        return "links"
    if "code" in line.style.split():
        return "other"
    venue, year = parse_venue(text.strip("()[]."))
    if year and is_known(venue) and len(text) < 150:
        if line.heading:
            return "edition"
        return "venue"
    if re.match(r"\W*(?:In )?Proceedings of |.*\bPMLR \d+:", text) and not line.heading:
        return "other"
    if TIMES.search(text):
        return "times"
    if _BADGE.fullmatch(text) and not line.heading:
        return "track"
    if SECTION.fullmatch(text):
        # A menu's item heads nothing.
        if line.anchors and not line.heading:
            return "other"
        return "section"
    if decisions.award_in(text) == text.strip("🏆⭐ []()"):
        return "award"
    return None
