"""What pages put beside a title or its authors: "(Short Paper)", a "Spotlight" badge, "(ICML 2024)"."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from bot.papers.links import URL, trim_link
from bot.sources.decisions import award_in, track_in
from bot.sources.pages.line import PageLine
from bot.sources.venues import is_known, parse_venue

_KIND_OF_PAPER = re.compile(
    r"(?i)(?:(?:short|long|full|regular|tool|industry|student|demo|oral|poster|spotlight|highlight|wip|"
    r"work.in.progress|non.archival|paper|talk|presentation|track)[ &/-]*+|(?:system|position) (?=\w))++"
)
_BRACKETED = re.compile(r"^[(\[][^()\[\]]{1,50}[)\]] ?| [(\[][^()\[\]]{1,50}[)\]]\.?$")
_SET_OFF = re.compile(r"^[^:|]{4,30}: |\| ?[^|]{4,30}$")
_LEADS_TO_A_LINK = re.compile(r"(?:\b(?:at|on|in|from|via|see|here)|:) $|\S$")
_LONGEST_LINE = 600


def split_badges(line: PageLine) -> Iterator[PageLine]:
    """The line, with a badge or a bare link at either end as a line of its own."""
    text = line.text
    if line.field or len(text) > _LONGEST_LINE:
        yield line
        return
    for start, end in _possible_badges(line):
        badge = text[start:end].strip(" :|()[]🏆⭐")
        is_first = start == 0
        is_last = not text[end:].strip(" .")
        is_link = is_last and URL.fullmatch(badge) and not _LEADS_TO_A_LINK.search(text[:start])
        if is_first == is_last or not (is_link or _is_badge(badge)):
            continue
        rest = line.part(0, start, " |,–—-") if is_last else line.part(end, None, " :|–—-")
        if rest.text:
            yield from split_badges(rest)
        badge_line = replace(line, text=badge, marks=[], gap=0, heading=0, field="track", links=[])
        if is_link:
            badge_line.field = "links"
            badge_line.links = [("", trim_link(badge))]
        elif award_in(badge):
            badge_line.field = "award"
        yield badge_line
        return
    if _KIND_OF_PAPER.fullmatch(text) and not track_in(text):
        line = replace(line, field="other")
    yield line


def _possible_badges(line: PageLine) -> list[tuple[int, int]]:
    spans = [(mark.start, mark.end) for mark in line.marks]
    spans += [found.span() for found in _SET_OFF.finditer(line.text)]
    if line.path:
        spans += [found.span() for found in URL.finditer(line.text)]
    return spans


def _is_badge(text: str) -> bool:
    # "Talk" and "Student" alone also begin titles, but not in a mark of their own or before a colon.
    return text.lower() != "paper" and (bool(_KIND_OF_PAPER.fullmatch(text)) or award_in(text) == text)


def usual_remarks(titles: Iterable[str]) -> set[str]:
    """Words in brackets that end several titles belong to none of them."""
    counts: Counter[str] = Counter()
    for title in set(titles):
        for bracketed in _BRACKETED.findall(title):
            counts[bracketed.strip(" ()[].")] += 1
    return {remark for remark, count in counts.items() if count > 1 and " " in remark}


def title_fields(title: str, usual: set[str]) -> dict[str, str]:
    """The title without its remarks, and the award, track, venue or year that they give."""
    for found in _BRACKETED.finditer(title):
        remark = found[0].strip(" ()[].")
        venue, year = parse_venue(remark)
        is_edition = year and (
            is_known(venue) or re.fullmatch(r"(?:[\w-]*[A-Z][\w-]*[A-Z]\w* )?\d{4}", remark)
        )
        is_aside = found.start() and "[" in found[0] and " " in remark
        if is_edition or is_aside or remark in usual or award_in(remark) or _KIND_OF_PAPER.fullmatch(remark):
            fields = {"award": award_in(remark), "track": track_in(remark)}
            if is_edition and remark.isdecimal():
                fields["year"] = remark
            elif is_edition:
                fields["venue"] = remark
            rest = title_fields(title[: found.start()] + title[found.end() :], usual)
            return {name: value for name, value in fields.items() if value} | rest
    return {"title": re.sub(r'^["“]([^"“”]+)["”]\.?$', r"\1", title)}
