"""Cuts a page into lines without their bullets and numbers, and parts a line that holds two things."""

import re

from bot.sources.columns import field_named
from bot.sources.pages.credits import Parting, find_parting
from bot.sources.pages.line import Line
from bot.sources.pages.markup import LINK, TRAILING_LINKS, plain_text, unwrapped
from bot.sources.shapes import count_names

_HEADING = re.compile(r"(#{1,6}) +(.*)")
_BULLET = re.compile(r"(?:(?:[-*+•>]|\d{1,5}[.)]) +)+")
_NUMBER = re.compile(r"(?:\\?\[\d{1,5}\\?\]|\d{1,5}\\?[.)]|#\d{1,5}|(?i:paper) #?\d{1,5} ?[:.–-]) +")
_RULE = re.compile(r"([-=*_~—])(?: ?\1){2,}")
_CLOCK = r"\d{1,2}:\d\d(?: ?[AaPp][Mm])?"
_TIME_OF_DAY = re.compile(rf"{_CLOCK}(?: ?[–—-]+ ?{_CLOCK})?[ :|–—-]+(?=[A-Z*_\[])")


def split_lines(text: str) -> list[Line]:
    lines: list[Line] = []
    gap = 2
    for number, written in enumerate(text.split("\n"), 1):
        written = " ".join(written.split())
        if not written:
            gap = max(gap, 1)
        elif _RULE.fullmatch(written):
            if gap == 0 and written[0] in "=-" and len(lines[-1].text) < 250 and lines[-1].gap:
                lines[-1].style = "#" if written[0] == "=" else "##"
            else:
                gap = 2
        else:
            lines.append(_styled(number, written.removesuffix("\\").strip() or written, gap))
            gap = 0
    parting = find_parting([line.text for line in lines if line.text])
    return [piece for line in lines for piece in (parting and _credited(line, parting)) or _in_pieces(line)]


def _styled(number: int, text: str, gap: int) -> Line:
    style = ""
    if bullet := _BULLET.match(text):
        style, text = "bullet", text[bullet.end() :]
    if heading := _HEADING.match(text):
        style, text = heading[1], heading[2].rstrip("# ") or text
    if numbered := _NUMBER.match(text) or _TIME_OF_DAY.match(text):
        text = text[numbered.end() :]
    return Line(number, text, gap, style)


def _credited(line: Line, parting: Parting) -> list[Line] | None:
    credit = parting.of(line.text)
    if not credit:
        return None
    found = LINK.findall(line.text)
    to_paper = [(label, address) for label, address in found if credit.title in label]
    tail = TRAILING_LINKS.search(line.text)
    return [
        Line(line.number, credit.title, line.gap, line.style, "title", to_paper),
        Line(line.number, credit.authors, 0, field="authors"),
        *([Line(line.number, tail[0], 0, field="links", links=LINK.findall(tail[0]))] if tail else []),
    ]


def _in_pieces(line: Line) -> list[Line]:
    text, is_heading = line.text, line.style.startswith("#")
    if pieces := _pieces(text):
        first = Line(line.number, pieces[0], line.gap, line.style if is_heading else "")
        return _in_pieces(first) + _in_pieces(_styled(line.number, pieces[1], 0))
    if not is_heading and text.startswith(("**", "__")) and unwrapped(text) != text:
        line.style = "bold"
    elif not is_heading and LINK.fullmatch(text):
        line.style = "link"
    line.links = LINK.findall(text) if "](" in text else []
    return [line]


def _pieces(text: str) -> tuple[str, str] | None:
    """Parts a line that holds a title and its authors, names and links, or two labelled values."""
    if len(text) > 3000 or text.count("](") > 40 or text.count("**") > 40:
        return None
    if text.startswith("**") and " | **" in text:
        first, _, rest = text.partition(" | ")
        return first, rest
    lead = re.match(r"\*\*[^*]{15,600}\*\*|__[^_]{15,600}__", text) or LINK.match(text)
    if lead and (rest := text[lead.end() :].lstrip(" .,:;–—-")) and not rest.startswith("and "):
        title = plain_text(lead[0])
        # A first author may be a link, or in bold before the others.
        is_in_a_list = bool(re.match(",|;| ·", text[lead.end() :])) and len(title.split()) == 2
        may_be_title = lead[0][0] in "*_" and "." not in title and not is_in_a_list
        has_byline = re.match(r" (?:by |[–—-] |(?=[^\W\d_a-z]))", text[lead.end() :]) and count_names(
            rest.removeprefix("by ")
        )
        is_title = (
            " " in title
            and not title.endswith(":")
            and (may_be_title or has_byline or not count_names(title))
        )
        is_sentence = len(plain_text(rest).split()) > 3 and re.match(r"(?!by )[a-z]+ ", rest)
        if is_title and not is_sentence and not field_named(title):
            return lead[0], rest
    tail = TRAILING_LINKS.search(text) if "](" in text else None
    if tail and re.search(r"\w", head := text[: tail.start()].rstrip(" ,|·–—-")) and len(head) > 4:
        return None if "](" in head or re.search(r"[:@]\W*$", head) else (head, tail[0])
    return None
