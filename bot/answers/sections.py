"""Quotes a part of a paper that is asked for by name: a table, a figure or a section."""

import re

from bot.answers.answer import Citation
from bot.answers.quoting import cite
from bot.papers.full_text import BlockKind
from bot.papers.terms import terms
from bot.search.passages.splitting import Passage
from bot.search.passages.texts import PaperText

_NUMBERED = re.compile(
    r"\b(table|tab|figure|fig|section|sec|appendix)\.? ?([A-Z]?\.?\d+(?:\.\d+)*|[A-Z])\b", re.I
)
_NAMED = re.compile(
    r"\b(?:show|read|quote)(?: me| us)? (?:the|its|their) ([\w -]+?)(?: section)?(?: (?:of|in|from) .*)?\W*$"
    r"|\bthe ([\w -]+?) section\b|\bin the (appendix)\W*$",
    re.I,
)
_ROMAN = dict(enumerate(("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii"), 1))
_CAPTION_NUMBER = re.compile(r"\w+\.? ?([A-Z]?\.?\d+(?:\.\d+)?|[IVX]+)\b")


def part_named(question: str) -> str | None:
    """As in "Table 2"."""
    found = _NUMBERED.search(question)
    if not found or (found[2].isalpha() and found[2].islower() and found[1].lower() != "appendix"):
        return None
    kind = {"t": "Table", "f": "Figure", "s": "Section", "a": "Appendix"}[found[1][0].lower()]
    return f"{kind} {found[2].upper()}"


def wants_a_part(question: str) -> bool:
    return bool(part_named(question) or _NAMED.search(question))


def quote_part(text: PaperText, question: str) -> tuple[Citation, ...]:
    """Nothing if the question names no part, or one that the text lacks."""
    passages = _passages_of(text.content.passages, question)
    if passages and passages[0].is_table:
        return (cite(text, passages[0], _NUMBERED.sub("", question)),)
    return tuple(cite(text, passage) for passage in passages[:2])


def _passages_of(passages: list[Passage], question: str) -> list[Passage]:
    prose = [passage for passage in passages if passage.block.kind is BlockKind.PARAGRAPH]
    if part := part_named(question):
        kind, number = part.lower().split()
        spellings = {number, _ROMAN.get(int(number)) if number.isdecimal() else number}
        if kind in ("section", "appendix"):
            return [
                p
                for p in prose
                if (own := p.section.number.lower()) in spellings or own.startswith(f"{number}.")
            ]
        captioned = ((p, _CAPTION_NUMBER.match(p.block.text)) for p in passages if p.block.kind == kind)
        return [passage for passage, found in captioned if found and found[1].lower() in spellings]
    named = _NAMED.search(question)
    if named and named[3]:
        return [passage for passage in prose if passage.section.is_appendix]
    wanted = set(terms(named[1] or named[2])) if named else set()
    return [passage for passage in prose if wanted and wanted <= set(terms(passage.path))]
