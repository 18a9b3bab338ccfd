"""Quotes a part of a paper that is asked for by name: a table, a figure or a section."""

import re

from bot.answers.answer import Citation
from bot.answers.quoting import cite, cite_whole
from bot.papers.terms import terms
from bot.search.passages.splitting import Passage
from bot.search.passages.texts import PaperText
from bot.search.question import NamedSection, NumberedPart, Part, PartKind, Question, WholeAppendix

_PASSAGES_QUOTED = 2
_ROMAN = dict(enumerate(("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii"), 1))
_CAPTION_NUMBER = re.compile(r"\w+\.? ?([A-Z]?\.?\d+(?:\.\d+)?|[IVX]+)\b")


def quote_part(text: PaperText, question: Question) -> tuple[Citation, ...]:
    """Nothing if the question names no part, or one that the text lacks."""
    if question.part is None:
        return ()
    passages = passages_of(text, question.part)
    if passages and passages[0].is_table:
        return (cite(text, passages[0], question),)
    return tuple(cite_whole(text, passage) for passage in passages[:_PASSAGES_QUOTED])


def passages_of(text: PaperText, part: Part) -> list[Passage]:
    return [passage for passage in text.content.passages if _is_in(passage, part)]


def _is_in(passage: Passage, part: Part) -> bool:
    match part:
        case NumberedPart(kind=PartKind.TABLE | PartKind.FIGURE):
            return _has_caption(passage, part)
        case NumberedPart():
            return passage.is_prose and _is_in_section(passage, part)
        case NamedSection(heading_terms):
            return passage.is_prose and bool(heading_terms) and heading_terms.issubset(terms(passage.path))
        case WholeAppendix():
            return passage.is_prose and passage.section.is_appendix


def _has_caption(passage: Passage, part: NumberedPart) -> bool:
    if passage.block.kind.value != part.kind.value:
        return False
    caption = _CAPTION_NUMBER.match(passage.block.text)
    return caption is not None and caption[1].lower() in _spellings(part.number)


def _is_in_section(passage: Passage, part: NumberedPart) -> bool:
    number = passage.section.number.lower()
    is_subsection = number.startswith(f"{part.number.lower()}.")
    return is_subsection or number in _spellings(part.number)


def _spellings(number: str) -> set[str]:
    spellings = {number.lower()}
    if number.isdecimal() and int(number) in _ROMAN:
        spellings.add(_ROMAN[int(number)])
    return spellings
