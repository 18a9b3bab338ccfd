"""Finds a PDF's headings: by their numbers, by the names that papers give sections, and by their type."""

import re
from dataclasses import dataclass

from bot.sources.texts.pdf_lines import PdfLine
from bot.sources.texts.typography import Typography

REFERENCES = re.compile(r"references?|bibliography|literature cited|works cited|references and notes", re.I)
_USUAL = re.compile(
    rf"{REFERENCES.pattern}|abstract|introduction|related works?|background|conclusions?|discussion"
    rf"|limitations?"
    r"|acknowledge?ments?(?: and .*)?|(?:ethics|ethical|impact|reproducibility|broader impacts?)(?: \w+)?"
    r"|appendix|appendices|supplementary materials?|(?:materials and )?methods|results|experiments",
    re.I,
)
_FRONT_MATTER = re.compile(r"key ?words|ccs concepts|categories and|general terms|acm reference", re.I)
_NUMBERED = re.compile(
    r"(?:(?:Appendix|APPENDIX) (?=[A-Z]\b))?(\d{1,2}(?:\.\d{1,2})*|[IVX]{1,4}(?=\.)|[A-Z](?:\.\d{1,2})*)"
    r"[.:]? +(?![a-z]+\b(?![-\d]))(\W?\w.*)"
)
_ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII")
_LONGEST = 110
# So that a heading that was missed does not lose all later ones.
_SKIPPED = 3


@dataclass(frozen=True)
class Heading:
    text: str
    number: str
    level: int
    # A long heading has several.
    lines: tuple[PdfLine, ...]


def find_headings(lines: list[PdfLine], type_: Typography) -> list[Heading]:
    candidates = [
        _with_its_lines(lines, place, type_)
        for place in range(len(lines))
        if _stands_out(lines, place, type_)
    ]
    seconds = {line for group in candidates for line in group[1:]}
    candidates = [group for group in candidates if group[0] not in seconds]
    numbered = _in_sequence(candidates, type_)
    usual = [group for group in candidates if _USUAL.fullmatch(_text(group, type_).rstrip(".:"))]
    tops = [heading.lines for heading in numbered.values() if heading.level == 1]
    styles = {_style(group[0]) for group in tops or usual if group[0].text.lower() != "abstract"}
    start = min((lines.index(group[0]) for group in (*tops, *usual)), default=0)
    front, headings = set(lines[:start]), []
    for group in candidates:
        line, text = group[0], _text(group, type_)
        is_large = line.largest > 1.05 * type_.size
        if line in numbered:
            headings.append(numbered[line])
        elif line in front or not _is_phrase(text) or len(line.cells) > 1:
            continue
        elif group in usual and (is_large or _style(line) in styles or _is_strong(line, type_)):
            is_top = (
                not styles or any(line.largest >= size for _, size, _ in styles) or not _is_body_part(text)
            )
            headings.append(Heading(text.rstrip(".:"), "", 1 if is_top else 2, group))
        elif _style(line) in styles and (is_large or not tops) and not _NUMBERED.fullmatch(text):
            headings.append(Heading(text, "", 2 if _FRONT_MATTER.match(text) else 1, group))
        elif not tops and line.is_bold and line.size >= type_.size and not text.endswith("."):
            headings.append(Heading(text, "", 2, group))
    return headings


def _is_strong(line: PdfLine, type_: Typography) -> bool:
    return (line.is_bold or line.text.isupper()) and line.largest >= 0.98 * type_.size


def _is_body_part(text: str) -> bool:
    return not (REFERENCES.fullmatch(text) or text.lower().startswith(("abstract", "acknowledg")))


def _style(line: PdfLine) -> tuple[str, float, bool]:
    return line.words[-1].font, line.largest, line.text.isupper()


def _text(group: tuple[PdfLine, ...], type_: Typography) -> str:
    text = ""
    for line in group:
        text = type_.joined(text, line.text)
    return text


def _is_phrase(text: str) -> bool:
    letters = sum(map(str.isalpha, text))
    return letters >= 3 and letters > 0.6 * len(text) and len(text) <= _LONGEST and not text[0].islower()


def _stands_out(lines: list[PdfLine], place: int, type_: Typography) -> bool:
    line = lines[place]
    if len(line.text) > _LONGEST or len(line.cells) > 3 or line.size < 0.75 * type_.size:
        return False
    is_italic = all(re.search(r"ital|obli|ti\d", word.font, re.I) for word in line.words[1:] or line.words)
    is_set_off = line.is_bold or line.size > 1.05 * type_.size or line.text.isupper() or is_italic
    before = lines[place - 1]
    has_room = not place or before.page != line.page or not 0 < line.y - before.y < 1.15 * type_.leading
    return is_set_off and has_room


def _with_its_lines(lines: list[PdfLine], place: int, type_: Typography) -> tuple[PdfLine, ...]:
    group = [lines[place]]
    for line in lines[place + 1 : place + 3]:
        last = group[-1]
        is_alike = _style(line) == _style(last) and line.is_bold == last.is_bold
        is_next = 0 < line.y - last.y < 1.45 * max(word.size for word in last.words)
        if not (is_alike and is_next and last.width > 0.55 * type_.width) or _NUMBERED.fullmatch(line.text):
            break
        group.append(line)
    return tuple(group)


def _in_sequence(candidates: list[tuple[PdfLine, ...]], type_: Typography) -> dict[PdfLine, Heading]:
    """A number counts only where it follows the last, as lists and tables have numbers too."""
    found: dict[PdfLine, Heading] = {}
    top, last, letter, is_roman = "", 0, 0, False
    top_size = 0.0
    for group in candidates:
        numbered = _NUMBERED.fullmatch(_text(group, type_))
        if not numbered or not _is_phrase(numbered[2][:1].upper() + numbered[2][1:]):
            continue
        number, line = numbered[1], group[0]
        first, *deeper = number.split(".")
        is_top_type = abs(line.largest - top_size) < 0.3 if top_size else line.largest >= 0.9 * type_.size
        level = 0
        if deeper:
            level = len(deeper) + 1 if first == top else 0
        elif (
            first in _ROMAN
            and (is_roman or not top)
            and 0 <= _ROMAN.index(first) - last < _SKIPPED
            and is_top_type
        ):
            level, top, last, is_roman = 1, first, _ROMAN.index(first) + 1, True
        elif first.isdecimal():
            if not letter and not is_roman and last < int(first) <= last + _SKIPPED and is_top_type:
                level, top, last = 1, first, int(first)
        elif is_roman:
            level = 2
        elif len(first) == 1 and last > 1 and letter < ord(first) - 64 <= letter + 2 and is_top_type:
            level, top, letter = 1, first, ord(first) - 64
        if level:
            top_size = top_size or line.largest
            found[line] = Heading(numbered[2].rstrip(".:"), number, level, group)
    return found
