"""The people in a byline, without the affiliations, year and venue that pages put around them."""

import re
from itertools import chain

from bot.papers.author_names import split_authors
from bot.sources.field_types import count_names, is_affiliation, is_name, share

_OPENING = re.compile(
    r"(?i)^\W*(?:(?:\w+ed )?by|authors?:)\s+|^[\s,.:;>|–—-]+|<sup>.*?</sup>|\\(?=[()\[\]_*])"
)
_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_YEAR = re.compile(r"[ ,.(]+(?:[A-Z][A-Za-z]*[A-Z][\w-]*[ '’]|[Aa]r[Xx]iv )?(?:19|20)\d\d\b| [–—-] ")
# "Chen B, Müller A M." ends with its full stop, though that follows an initial.
_SURNAMES_FIRST = re.compile(
    r"(?:[^,.]{2,30} [A-Z]{1,3}(?: [A-Z])*, )+[^,.]{2,30} [A-Z]{1,3}(?: [A-Z])*\.|\S+ [A-Z](?: [A-Z])+\."
)
_ET_AL = re.compile(r"\bet\.? al\b")
# Not that of an initial, or of a name cut short as "Kr." or "Jr.".
_FULL_STOP = re.compile(r"(?<=\w\w)(?<!\b[A-Z][^aeiouyg\W])\.(?: |$)")
# Past this, what follows the names is a text of its own.
_LONGEST_REST = 200


def byline(text: str) -> str:
    """Lines of one list are parted by line ends."""
    written_rows = text.split("\n")
    rows = list(map(_people, written_rows))
    if len(rows) == 1:
        return rows[0]
    names_by_row = list(map(split_authors, rows))
    # Where each line has one person and an address, no part of an address is a second person.
    has_addresses = all("," in row and "(" not in row for row in written_rows)
    if has_addresses and share(len(names) == 1 for names in names_by_row) >= 0.5:
        return "; ".join(row.partition(",")[0] for row in rows)
    return "; ".join(chain(*names_by_row))


def count_people(text: str) -> int:
    """0 unless the text opens with names, and little that could be a title follows."""
    if len(text) > 5000:
        return count_names(text)
    people = byline(text)
    has_long_rest = len(text) - len(people) > _LONGEST_REST
    is_prose = has_long_rest and len(re.findall(r"\b[a-z]+ [a-z]+ [a-z]+", text)) > 3
    if not people or is_prose:
        return 0
    count = count_names(people)
    if count and _ET_AL.search(text):
        return count + 1
    return count


def _people(text: str) -> str:
    text = _OPENING.sub("", text)
    if text.startswith(("['", '["')):
        return text
    groups: list[str] = []
    for group in re.split("[;|]", _without_brackets(text)):
        group = _without_affiliation(_up_to_last_name(group.strip(' ,"“')))
        is_acronym = group.isupper() and " " not in group
        if not groups or not (is_acronym or is_affiliation(group)):
            groups.append(group)
    if len(groups) == 1:
        return groups[0]
    names = []
    for group in groups:
        names += split_authors(group)
    return "; ".join(names)


def _without_brackets(text: str) -> str:
    is_all_in_brackets = re.fullmatch(r"\((?:[^()]|\([^()]*\))*\)\.?", text)
    if is_all_in_brackets:
        text = text.rstrip(".")[1:-1]
    if text.count("(") > 1:
        # An affiliation in brackets also ends a name.
        text = re.sub(r"\)[*†]?\s+(?=(?!and )\w+ \w)", "), ", text)
    for _ in range(3):
        text = _BRACKETS.sub("", text)
    before_unclosed = text.partition("(")[0]
    return " ".join(before_unclosed.split()).replace(" ,", ",").replace(" .", ".")


def _up_to_last_name(text: str) -> str:
    if cited := _SURNAMES_FIRST.match(text):
        return cited[0]
    text = _YEAR.split(text)[0]
    text = _ET_AL.split(text)[0].rstrip(" ,")
    for stop in _FULL_STOP.finditer(text):
        before = text[: stop.start()]
        after = text[stop.end() :]
        # "Prof." ends no list: it does not follow a first name.
        last_name = re.split(", | and ", before)[-1]
        if " " not in last_name and before.count(",") != 1:
            continue
        is_typo_for_comma = ", " in after and all(map(is_name, split_authors(after)))
        if not is_typo_for_comma:
            return before
    return text


def _without_affiliation(text: str) -> str:
    parts = text.split(", ")
    alternates = len(parts) > 3 and all(map(is_affiliation, parts[1::2])) and all(map(is_name, parts[::2]))
    if alternates:
        return ", ".join(parts[::2])
    end = 1
    while end < len(parts) and not is_affiliation(parts[end]):
        end += 1
    # A department or a title may stand before the institution.
    while 1 < end < len(parts) and not is_name(parts[end - 1].removeprefix("and ")):
        end -= 1
    return ", ".join(parts[:end]).strip(" ,:")
