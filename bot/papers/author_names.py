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
_CITED = re.compile(r"(.*[^\W\d_A-Z]) ([A-Z](?: ?[A-Z]){0,2})(?: (Jr|Sr|\d(?:nd|rd|th)))?\.?")
_PREFIX = re.compile(r"[ -](?:Ma?c|De|Di|La|Van|Fitz)$")
_MARKS = "*†‡§¶⋆∗✉¹²³⁴⁵⁶⁷⁸⁹⁰ ,;"


def split_authors(text: str) -> list[str]:
    """The names in one string. Brackets (affiliations, nicknames) and footnote marks are left out."""
    text = " ".join(html.unescape(text).replace("\n", "; " if _one_a_line(text) else " ").split())
    for _ in range(3):
        text = _BRACKETS.sub(" ", text)
    text = re.sub(r"(?<=[^\W\d])[*†‡]?\d(?:,\d)*(?=[,;*]|$| and )|,? et al\.?$", "", " ".join(text.split()))
    if re.search(r"[;|·•⋅]", text):
        pieces = [re.sub("^(?:and|&) ", "", piece.strip()) for piece in re.split(r"[;|·•⋅]", text)]
    else:
        pieces = [text]
    groups = [group for piece in pieces for group in _AND.split(piece)]
    # "Li, Wei and Van Gool, Luc" has one comma a name; "Wei Li, Bo Ma and Luc Van Gool" has not.
    inverted = len(groups) > 1 and (len(pieces) > 1 or all(group.count(",") == 1 for group in groups))
    names = [
        name
        for group in groups
        for name in ([first_last(group)] if inverted and group.count(",") <= 2 else _split_commas(group))
    ]
    return [name for name in (name.strip(_MARKS) for name in names) if not _NOBODY.fullmatch(name)]


def _one_a_line(text: str) -> bool:
    return "," not in text and not _AND.search(text.replace("\n", " "))


def _split_commas(text: str) -> list[str]:
    parts: list[str] = []
    for part in filter(None, (part.strip() for part in re.split("[,，、]", text))):
        if parts and _SUFFIX.fullmatch(part):
            parts[-1] += f" {part}"
        else:
            parts.append(part)
    # MLA's "Müller, Ada, Bo Chen, Carl van Dijk" inverts only the first.
    if (
        len(parts) > 2
        and " " not in parts[0]
        and all(" " in part for part in parts[2:])
        and len(parts[1].replace(".", " ").split()[0]) > 1
        and not re.search(r" \w{2}", parts[1])
    ):
        return [f"{parts[1]} {parts[0]}", *parts[2:]]
    pairs = list(zip(parts[::2], parts[1::2], strict=False))
    if (
        len(parts) % 2 == 0
        and not any(map(_CITED.fullmatch, parts[::2]))
        and all(_is_inverted(last, first) for last, first in pairs)
    ):
        return [f"{first} {last}" for last, first in pairs]
    # PubMed's "Chen B, Müller AM". Two capitals alone could be a surname.
    cited = [_CITED.fullmatch(part) for part in parts]
    initials = [name[2] for name in cited if name]
    is_sure = any(len(each) != 2 or not re.search("[AEIOU]", each) for each in initials)
    is_cited = text.endswith(".") or (is_sure and len(parts) > 1)
    if is_cited and len(initials) > len(parts) / 2:
        return [
            " ".join(filter(None, name.group(2, 1, 3))) if name else part.rstrip(".")
            for name, part in zip(cited, parts, strict=True)
        ]
    return parts


def split_glued(text: str) -> list[str]:
    """Springer writes "Ada MüllerBo Chen". A name has two words, so "YuanYuan Li" and "Ian McKay" are one."""
    names, start = [], 0
    for place in range(1, len(text)):
        name = text[start:place]
        is_seam = text[place].isupper() and (name[-1].islower() or name.endswith(("Jr.", "II")))
        has_room = " " in name and " " in text[place:]
        if is_seam and has_room and not _PREFIX.search(name):
            names.append(name)
            start = place
    return [*names, text[start:]]


def _is_inverted(last: str, first: str) -> bool:
    # As the last word, "Du" is a surname and no particle.
    family = [word for word in last.split()[:-1] if not PARTICLE.fullmatch(word.lower())] + last.split()[-1:]
    given = [word for word in first.split() if not _INITIALS.fullmatch(word)]
    return len(family) <= 1 or not given or (len(first.split()) == 1 and len(family) == 2)


def first_last(name: str) -> str:
    """One name: "Gool, Jr., Luc" becomes "Luc Gool Jr."."""
    parts = [part for part in (part.strip() for part in name.split(",")) if part]
    suffixes = [part for part in parts[1:] if _SUFFIX.fullmatch(part)]
    others = [part for part in parts if part not in suffixes]
    return " ".join(others[1:] + others[:1] + suffixes)


def last_first(name: str) -> str:
    """For citations: "Luc van Gool" becomes "van Gool, Luc", which first_last undoes."""
    words = name.split()
    suffix = [words.pop()] if len(words) > 2 and _SUFFIX.fullmatch(words[-1]) else []
    start = len(words) - 1
    while start > 1 and PARTICLE.fullmatch(words[start - 1]):
        start -= 1
    return ", ".join(filter(None, [" ".join(words[start:]), *suffix, " ".join(words[:start])]))


def is_nobody(name: str) -> bool:
    """A placeholder such as "Anonymous" or "et al."."""
    return bool(_NOBODY.fullmatch(name))
