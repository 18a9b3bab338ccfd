"""The people in a byline, without the affiliations, year and venue that pages put around them."""

import re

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
    rows = [_people(row) for row in text.split("\n")]
    if len(rows) == 1:
        return rows[0]
    names = [split_authors(row) for row in rows]
    # Where each line has one person and an address, no part of an address is a second person.
    is_one_a_line = share(len(each) == 1 for each in names) >= 0.5 and all(
        "," in row and "(" not in row for row in text.split("\n")
    )
    if is_one_a_line:
        return "; ".join(row.partition(",")[0] for row in rows)
    return "; ".join(name for each in names for name in each)


def count_people(text: str) -> int:
    """0 unless the text opens with names, and little that could be a title follows."""
    if len(text) > 5000:
        return count_names(text)
    people = byline(text)
    is_prose = (
        len(text) - len(people) > _LONGEST_REST and len(re.findall(r"\b[a-z]+ [a-z]+ [a-z]+", text)) > 3
    )
    count = count_names(people) if people and not is_prose else 0
    return count + bool(count and _ET_AL.search(text))


def _people(text: str) -> str:
    text = _OPENING.sub("", text)
    if text.startswith(("['", '["')):
        return text
    if re.fullmatch(r"\((?:[^()]|\([^()]*\))*\)\.?", text):
        text = text.rstrip(".")[1:-1]
    # An affiliation in brackets also ends a name.
    text = re.sub(r"\)[*†]?\s+(?=(?!and )\w+ \w)", "), ", text) if text.count("(") > 1 else text
    for _ in range(3):
        text = _BRACKETS.sub("", text)
    text = " ".join(text.partition("(")[0].split()).replace(" ,", ",").replace(" .", ".")
    groups = [_without_affiliation(_up_to_the_end(group.strip(' ,"“'))) for group in re.split("[;|]", text)]
    groups[1:] = [
        group for group in groups[1:] if not (is_affiliation(group) or (group.isupper() and " " not in group))
    ]
    if len(groups) == 1:
        return groups[0]
    return "; ".join(name for group in groups for name in split_authors(group))


def _up_to_the_end(text: str) -> str:
    if cited := _SURNAMES_FIRST.match(text):
        return cited[0]
    text = _ET_AL.split(_YEAR.split(text)[0])[0].rstrip(" ,")
    for stop in _FULL_STOP.finditer(text):
        # "Prof." ends no list: it does not follow a first name.
        is_after_a_name = (
            " " in re.split(", | and ", text[: stop.start()])[-1] or text[: stop.start()].count(",") == 1
        )
        # Among names it is a typo for a comma.
        if is_after_a_name and not (
            ", " in text[stop.end() :] and all(map(is_name, split_authors(text[stop.end() :])))
        ):
            return text[: stop.start()]
    return text


def _without_affiliation(text: str) -> str:
    parts = text.split(", ")
    first = next((index for index, part in enumerate(parts) if index and is_affiliation(part)), len(parts))
    if (
        first == 1
        and len(parts) > 3
        and all(map(is_name, parts[::2]))
        and all(map(is_affiliation, parts[1::2]))
    ):
        return ", ".join(parts[::2])
    while 1 < first < len(parts) and not is_name(parts[first - 1].removeprefix("and ")):
        first -= 1
    return ", ".join(parts[:first]).strip(" ,:")
