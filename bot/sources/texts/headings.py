"""Finds a PDF's headings: by their numbers, by the names that papers give sections, and by their type."""

import re
from dataclasses import dataclass
from string import ascii_uppercase
from typing import NamedTuple

from bot.sources.texts.pdf_lines import PdfLine
from bot.sources.texts.typography import Typography

REFERENCES = re.compile(r"references?|bibliography|literature cited|works cited|references and notes", re.I)
_WELL_KNOWN = re.compile(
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
_LONGEST_STEP = 3


@dataclass(frozen=True)
class Heading:
    text: str
    number: str
    level: int
    # A long heading has several.
    lines: tuple[PdfLine, ...]


class LineStyle(NamedTuple):
    font: str
    size: float
    is_capitals: bool


def find_headings(lines: list[PdfLine], typography: Typography) -> list[Heading]:
    candidates = _candidates(lines, typography)
    numbered = _in_sequence(candidates, typography)
    well_known = [
        group for group in candidates if _WELL_KNOWN.fullmatch(typography.text_of(group).rstrip(".:"))
    ]
    numbered_sections = [heading.lines for heading in numbered.values() if heading.level == 1]
    section_styles = set()
    for group in numbered_sections or well_known:
        if group[0].text.lower() != "abstract":
            section_styles.add(_style(group[0]))
    start = min((lines.index(group[0]) for group in numbered_sections + well_known), default=0)
    front_matter = set(lines[:start])
    headings = []
    for group in candidates:
        line = group[0]
        text = typography.text_of(group)
        if line in numbered:
            headings.append(numbered[line])
            continue
        if line in front_matter or not _is_phrase(text) or len(line.cells) > 1:
            continue
        is_large = line.largest > 1.05 * typography.size
        has_section_style = _style(line) in section_styles
        if group in well_known and (is_large or has_section_style or _is_strong(line, typography)):
            level = _well_known_level(line, text, section_styles)
            headings.append(Heading(text.rstrip(".:"), "", level, group))
        elif has_section_style and (is_large or not numbered_sections) and not _NUMBERED.fullmatch(text):
            level = 2 if _FRONT_MATTER.match(text) else 1
            headings.append(Heading(text, "", level, group))
        elif (
            not numbered_sections and line.is_bold and line.size >= typography.size and not text.endswith(".")
        ):
            headings.append(Heading(text, "", 2, group))
    return headings


def _candidates(lines: list[PdfLine], typography: Typography) -> list[tuple[PdfLine, ...]]:
    """The lines of each thing that stands out."""
    groups = []
    continuations: set[PdfLine] = set()
    for index, line in enumerate(lines):
        if not _stands_out(lines, index, typography):
            continue
        group = _with_its_lines(lines, index, typography)
        if line not in continuations:
            groups.append(group)
        continuations.update(group[1:])
    return groups


def _well_known_level(line: PdfLine, text: str, section_styles: set[LineStyle]) -> int:
    """A heading such as "Results", in smaller type than any section's, opens a subsection."""
    if not section_styles or not _is_body_part(text):
        return 1
    if any(line.largest >= style.size for style in section_styles):
        return 1
    return 2


def _is_strong(line: PdfLine, typography: Typography) -> bool:
    return (line.is_bold or line.text.isupper()) and line.largest >= 0.98 * typography.size


def _is_body_part(text: str) -> bool:
    return not (REFERENCES.fullmatch(text) or text.lower().startswith(("abstract", "acknowledg")))


def _style(line: PdfLine) -> LineStyle:
    return LineStyle(line.words[-1].font, line.largest, line.text.isupper())


def _is_phrase(text: str) -> bool:
    letters = sum(map(str.isalpha, text))
    return letters >= 3 and letters > 0.6 * len(text) and len(text) <= _LONGEST and not text[0].islower()


def _stands_out(lines: list[PdfLine], index: int, typography: Typography) -> bool:
    line = lines[index]
    if len(line.text) > _LONGEST or len(line.cells) > 3 or line.size < 0.75 * typography.size:
        return False
    if index > 0 and line.follows(lines[index - 1], within=1.15 * typography.leading):
        return False
    # The first word may be an upright number.
    words = line.words[1:] or line.words
    is_italic = all(re.search(r"ital|obli|ti\d", word.font, re.I) for word in words)
    return line.is_bold or line.size > 1.05 * typography.size or line.text.isupper() or is_italic


def _with_its_lines(lines: list[PdfLine], index: int, typography: Typography) -> tuple[PdfLine, ...]:
    group = [lines[index]]
    for line in lines[index + 1 : index + 3]:
        last = group[-1]
        is_alike = _style(line) == _style(last) and line.is_bold == last.is_bold
        is_next = 0 < line.y - last.y < 1.45 * max(word.size for word in last.words)
        if not (is_alike and is_next and last.width > 0.55 * typography.width) or _NUMBERED.fullmatch(
            line.text
        ):
            break
        group.append(line)
    return tuple(group)


def _in_sequence(candidates: list[tuple[PdfLine, ...]], typography: Typography) -> dict[PdfLine, Heading]:
    """A number counts only where it follows the last, as lists and tables have numbers too."""
    headings = {}
    numbering = _Numbering()
    section_size = 0.0
    for group in candidates:
        numbered = _NUMBERED.fullmatch(typography.text_of(group))
        if not numbered:
            continue
        number, text = numbered.groups()
        if not _is_phrase(text[0].upper() + text[1:]):
            continue
        line = group[0]
        if section_size:
            has_section_size = abs(line.largest - section_size) < 0.3
        else:
            has_section_size = line.largest >= 0.9 * typography.size
        level = numbering.advance(number, has_section_size)
        if level:
            section_size = section_size or line.largest
            headings[line] = Heading(text.rstrip(".:"), number, level, group)
    return headings


@dataclass
class _Numbering:
    """How far the section numbers have come."""

    # The current section's, as printed.
    section: str = ""
    last_number: int = 0
    # From 1 for "A".
    last_appendix: int = 0
    is_roman: bool = False

    def advance(self, number: str, has_section_size: bool) -> int | None:
        """The heading's level, or None if its number is out of sequence."""
        section, *subsections = number.split(".")
        if subsections:
            if section != self.section:
                return None
            return len(subsections) + 1
        if has_section_size and self._is_next_roman(number):
            self.last_number = _ROMAN.index(number) + 1
            self.is_roman = True
        elif self.is_roman and not number.isdecimal():
            # Under Roman numerals, letters number the subsections.
            return 2
        elif has_section_size and self._is_next_arabic(number):
            self.last_number = int(number)
        elif has_section_size and self._is_next_appendix(number):
            self.last_appendix = ascii_uppercase.index(number) + 1
        else:
            return None
        self.section = number
        return 1

    def _is_next_roman(self, number: str) -> bool:
        if number not in _ROMAN or (self.section and not self.is_roman):
            return False
        return self.last_number < _ROMAN.index(number) + 1 <= self.last_number + _LONGEST_STEP

    def _is_next_arabic(self, number: str) -> bool:
        if not number.isdecimal() or self.last_appendix or self.is_roman:
            return False
        return self.last_number < int(number) <= self.last_number + _LONGEST_STEP

    def _is_next_appendix(self, number: str) -> bool:
        next_letters = list(ascii_uppercase[self.last_appendix : self.last_appendix + 2])
        return self.last_number > 1 and number in next_letters
