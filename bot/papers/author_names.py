"""Author lists, as the many sources write them, to one "First Last" name each."""

import html
import re

PARTICLE = re.compile("v[ao]n|de[rnl]?|della|d[iaou]|d[ao]s|l[ae]|[ea]l|b[ie]n|ibn|te[rn]?|op|zu|y|e|i")
_SUFFIX = re.compile(r"(?:Jr|Sr|II|III|IV|PhD|Ph\.D)\.?")
_INITIALS = re.compile(r"(?:[^\W\d_a-z](?:\.|\b)[ -]?){1,4}")
_AND = re.compile(r",? (?:and|AND|\\?&) ")
_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|<[^<>]*>")
_NOBODY = re.compile(
    r"(?i)anonymous(?: authors?)?|others|etc\.?|et\.? al\.?|unknown|n/a|none|null|nan|tb[ad]|\W*"
)
_PUBMED_NAME = re.compile(r"(.*[^\W\d_A-Z]) ([A-Z](?: ?[A-Z]){0,2})(?: (Jr|Sr|\d(?:nd|rd|th)))?\.?")
_PREFIX = re.compile(r"[ -](?:Ma?c|De|Di|La|Van|Fitz)$")
_MARKS = "*†‡§¶⋆∗✉¹²³⁴⁵⁶⁷⁸⁹⁰ ,;"


def split_authors(text: str) -> list[str]:
    """The names in one string. Brackets (affiliations, nicknames) and footnote marks are left out."""
    pieces = _split_at_separators(_without_annotations(text))
    groups = []
    for piece in pieces:
        groups += _AND.split(piece)
    # "Li, Wei and Van Gool, Luc" has one comma a name; "Wei Li, Bo Ma and Luc Van Gool" has not.
    has_one_comma_each = all(group.count(",") == 1 for group in groups)
    is_inverted = len(groups) > 1 and (len(pieces) > 1 or has_one_comma_each)
    names = []
    for group in groups:
        if is_inverted and group.count(",") <= 2:
            names.append(first_last(group))
        else:
            names += _split_commas(group)
    names = [name.strip(_MARKS) for name in names]
    return [name for name in names if not is_nobody(name)]


def _without_annotations(text: str) -> str:
    """On one line, and without brackets, affiliation numbers or a final "et al."."""
    line_break = "; " if _has_one_name_a_line(text) else " "
    text = html.unescape(text).replace("\n", line_break)
    text = " ".join(text.split())
    # Brackets may be nested.
    for _ in range(3):
        text = _BRACKETS.sub(" ", text)
    text = " ".join(text.split())
    return re.sub(r"(?<=[^\W\d])[*†‡]?\d(?:,\d)*(?=[,;*]|$| and )|,? et al\.?$", "", text)


def _split_at_separators(text: str) -> list[str]:
    pieces = re.split(r"[;|·•⋅]", text)
    if len(pieces) == 1:
        return pieces
    return [re.sub("^(?:and|&) ", "", piece.strip()) for piece in pieces]


def _has_one_name_a_line(text: str) -> bool:
    return "," not in text and not _AND.search(text.replace("\n", " "))


def _split_commas(text: str) -> list[str]:
    parts = _comma_parts(text)
    if _is_mla_list(parts):
        family, given, *coauthors = parts
        return [f"{given} {family}", *coauthors]
    return _from_inverted_pairs(parts) or _from_pubmed_style(parts, text) or parts


def _comma_parts(text: str) -> list[str]:
    """A suffix such as "Jr." stays with its name."""
    parts: list[str] = []
    for part in re.split("[,，、]", text):
        part = part.strip()
        if parts and _SUFFIX.fullmatch(part):
            parts[-1] += f" {part}"
        elif part:
            parts.append(part)
    return parts


def _is_mla_list(parts: list[str]) -> bool:
    """MLA's "Müller, Ada, Bo Chen, Carl van Dijk" inverts only the first."""
    if len(parts) < 3:
        return False
    family, given, *coauthors = parts
    if " " in family or any(" " not in name for name in coauthors):
        return False
    first_word = given.replace(".", " ").split()[0]
    has_second_word = re.search(r" \w{2}", given)
    return len(first_word) > 1 and not has_second_word


def _from_inverted_pairs(parts: list[str]) -> list[str]:
    """The names in "Müller, Ada, Chen, Bo". Empty for any other list."""
    if len(parts) % 2:
        return []
    names = []
    for family, given in zip(parts[::2], parts[1::2], strict=True):
        if _PUBMED_NAME.fullmatch(family) or not _is_inverted(family, given):
            return []
        names.append(f"{given} {family}")
    return names


def _from_pubmed_style(parts: list[str], text: str) -> list[str]:
    """The names in "Chen B, Müller AM". Empty for any other list."""
    names = []
    with_initials = 0
    has_sure_initials = False
    for part in parts:
        cited = _PUBMED_NAME.fullmatch(part)
        if not cited:
            names.append(part.rstrip("."))
            continue
        family, initials, suffix = cited.groups()
        names.append(" ".join(filter(None, [initials, family, suffix])))
        with_initials += 1
        could_be_surname = len(initials) == 2 and re.search("[AEIOU]", initials)
        if not could_be_surname:
            has_sure_initials = True
    is_citation = text.endswith(".") or (has_sure_initials and len(parts) > 1)
    if is_citation and with_initials > len(parts) / 2:
        return names
    return []


def split_glued(text: str) -> list[str]:
    """Springer writes "Ada MüllerBo Chen". A name has two words, so "YuanYuan Li" and "Ian McKay" are one."""
    names = []
    start = 0
    for place in range(1, len(text)):
        name = text[start:place]
        is_seam = text[place].isupper() and (name[-1].islower() or name.endswith(("Jr.", "II")))
        has_room = " " in name and " " in text[place:]
        if is_seam and has_room and not _PREFIX.search(name):
            names.append(name)
            start = place
    return [*names, text[start:]]


def _is_inverted(family: str, given: str) -> bool:
    # As the last word, "Du" is a surname and no particle.
    words_before_last = family.split()[:-1]
    extra_surnames = [word for word in words_before_last if not PARTICLE.fullmatch(word.lower())]
    given_words = given.split()
    if not extra_surnames or all(map(_INITIALS.fullmatch, given_words)):
        return True
    return len(given_words) == 1 and len(extra_surnames) == 1


def first_last(name: str) -> str:
    """One name: "Gool, Jr., Luc" becomes "Luc Gool Jr."."""
    parts = [part.strip() for part in name.split(",") if part.strip()]
    suffixes = [part for part in parts[1:] if _SUFFIX.fullmatch(part)]
    others = [part for part in parts if part not in suffixes]
    family = others[:1]
    given = others[1:]
    return " ".join(given + family + suffixes)


def last_first(name: str) -> str:
    """For citations: "Luc van Gool" becomes "van Gool, Luc", which first_last undoes."""
    words = name.split()
    suffix = ""
    if len(words) > 2 and _SUFFIX.fullmatch(words[-1]):
        suffix = words.pop()
    family_start = len(words) - 1
    while family_start > 1 and PARTICLE.fullmatch(words[family_start - 1]):
        family_start -= 1
    family = " ".join(words[family_start:])
    given = " ".join(words[:family_start])
    return ", ".join(filter(None, [family, suffix, given]))


def is_nobody(name: str) -> bool:
    """A placeholder such as "Anonymous" or "et al."."""
    return bool(_NOBODY.fullmatch(name))
