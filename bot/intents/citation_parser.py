"""Reads how a paper is cited: "the Orchid paper by Sun", "Sun et al. 2023, Orchid", "Orchid (ICML 2024)".

Authors, years and venues are taken only from the ends of the text, so that a title stays whole.
"""

import re
from dataclasses import replace

from bot.intents.query_parser import check_length, parse_query, venue_names
from bot.papers.links import find_references, remove_references
from bot.papers.sanitizing import storable
from bot.search.authors import is_author
from bot.search.filters import Filters
from bot.search.index.catalogue import Catalogue
from bot.search.query import Query

_PUNCTUATION = " ,;:.–—-()[]\"“”'‘’"
_YEAR = r"(?:19|20)\d\d"
_WORD = r"[^\W\d_][\w'’-]*"
_PARTICLE = r"(?:(?:van|von|der|den|de|del|di|da|le) ){0,2}"
_PREPOSITION = r"(?:(?:by|from|at|in|of) )?"
_TYPED_FILTER = re.compile(r"(?<!\S)(?:author|year|venue):(?:\"[^\"]*\"|\S+)", re.I)
_ET_AL = rf"{_PREPOSITION}(?P<author>{_PARTICLE}{_WORD}) et\.? al\b\.?(?:['’]s)?"
_CITED_YEAR = rf"{_PREPOSITION}(?P<year>{_YEAR})"
# These are words of many titles too, so they count only with the name of one of the library's authors.
_BYLINE = re.compile(rf"[ (](?:by|from) (?P<author>{_WORD}\.?(?: (?:& )?{_WORD}\.?){{0,4}})$", re.I)
_POSSESSIVE = re.compile(rf"^(?P<author>{_WORD}(?: {_WORD})?)['’]s ", re.I)
_AUTHORS_AND_YEAR = re.compile(
    rf"^(?P<author>{_WORD}(?: (?:and|&) {_WORD})?),? \(?(?P<year>{_YEAR})\b(?=.*\w)"
)
_BYLINES = (_BYLINE, _POSSESSIVE, _AUTHORS_AND_YEAR)
# What sets the title apart in an entry of a bibliography.
_ENTRY_BREAK = re.compile(r"[.?] |[\"“”]")
_SHORTEST_CITED_TITLE = 3
_OPENING = re.compile(
    r"^(?:the|that)(?: original| famous| classic)?(?: paper (?:on|about|called|titled))? ", re.I
)
# The library knows no affiliations, so a lab's name can only be set aside.
_LAB_NAMES = (
    "Google DeepMind|Google Brain|Google|DeepMind|OpenAI|Anthropic|Microsoft|Apple|NVIDIA|Facebook|AI2"
)
_LAB = rf"(?:{_LAB_NAMES}|Stanford|Berkeley|Princeton|CMU)"
_FROM_LAB = re.compile(rf"^(?:{_LAB}(?:['’]s)?|Meta['’]s) |(?: by | from |\()(?:{_LAB}|Meta)$", re.I)
_ENDING = re.compile(r" (?:paper|preprint|article)$", re.I)


def parse_citation(text: str, catalogue: Catalogue) -> Query:
    """Raises QueryError for a text that is too long, or a typed filter that makes no sense."""
    text = " ".join(storable(text, " ").split())
    check_length(text)
    if len(catalogue.names.by_title(text)):
        return Query(text, text)
    references = tuple(find_references(text))
    if title := _title_in_entry(text, catalogue):
        return Query(text, title, references=references)
    filters = parse_query(" ".join(_TYPED_FILTER.findall(text)), catalogue).filters
    name = " ".join(_TYPED_FILTER.sub(" ", remove_references(text)).split())
    patterns = _patterns(catalogue)
    while name := name.strip(_PUNCTUATION):
        if len(catalogue.names.by_title(name)):
            # A whole title needs no date, and a remembered one may be wrong.
            filters = Filters(authors=filters.authors)
            break
        if len(catalogue.names.by_title_part(name)):
            break
        match = _next_part(name, patterns, catalogue)
        if match is None:
            break
        filters = _with_part(filters, match.groupdict(), catalogue)
        name = name[: match.start()] + name[match.end() :]
    return Query(text, name, filters, references)


def _title_in_entry(text: str, catalogue: Catalogue) -> str | None:
    """For "Sun, L. (2023). Tides by Sonar. ICML"."""
    for piece in _ENTRY_BREAK.split(text):
        if len(piece.split()) >= _SHORTEST_CITED_TITLE and len(catalogue.names.by_title(piece)):
            return piece.strip(_PUNCTUATION)
    return None


def _patterns(catalogue: Catalogue) -> list[re.Pattern[str]]:
    venues = "|".join(map(re.escape, venue_names(catalogue)))
    conference = rf"{_PREPOSITION}(?P<venue>{venues})(?:[ -]?(?P<year>{_YEAR})| ?['’]?(?P<short_year>\d\d))"
    patterns = [_OPENING, _ENDING, _FROM_LAB]
    for part in (conference, _ET_AL, _CITED_YEAR):
        patterns.append(re.compile(rf"(?<![^\s(\[,]){part}$", re.I))
        patterns.append(re.compile(rf"^{part}(?![\w-])", re.I))
    patterns.append(re.compile(rf"(?:[(\[]|, | at | from )(?P<venue>{venues})$", re.I))
    return [*patterns, *_BYLINES]


def _next_part(name: str, patterns: list[re.Pattern[str]], catalogue: Catalogue) -> re.Match[str] | None:
    for pattern in patterns:
        match = pattern.search(name)
        if match is None:
            continue
        if pattern not in _BYLINES or all(is_author(one, catalogue) for one in _authors(match["author"])):
            return match
    return None


def _authors(byline: str) -> list[str]:
    return re.split(" (?:and|&) ", byline)


def _with_part(filters: Filters, part: dict[str, str | None], catalogue: Catalogue) -> Filters:
    if byline := part.get("author"):
        filters = replace(filters, authors=(*filters.authors, *_authors(byline)))
    year = None
    if digits := part.get("year"):
        year = int(digits)
    elif digits := part.get("short_year"):
        year = 2000 + int(digits)
    if venue := part.get("venue"):
        return replace(filters, venues=((venue_names(catalogue)[venue.lower()], year),))
    if year:
        # A paper is often cited by the year of its preprint, which is the one before its conference.
        return replace(filters, years=((year, year + 1),))
    return filters
