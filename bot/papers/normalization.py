"""Text reduced to what matters for comparing it: no case, accents or punctuation."""

import re
import unicodedata

# Letters that Unicode does not decompose into a base and an accent.
_PLAIN_LETTERS = str.maketrans(
    {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)
_ACCENTS = re.compile("[\u0300-\u036f]")
_WORD = re.compile(r"[^\W_]+")
_ASCII_GAPS = {code: " " for code in range(128) if not chr(code).isalnum()}
_NAME_SUFFIXES = {"jr", "sr", "ii", "iii"}


def fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).casefold().translate(_PLAIN_LETTERS)


def words(text: str) -> list[str]:
    folded = fold(text)
    if folded.isascii():
        # The same, several times quicker, for the usual text.
        return folded.translate(_ASCII_GAPS).split()
    return _WORD.findall(folded)


def normalize_key(text: str) -> str:
    """Letters and digits only, so that "Net-DNF" and "net dnf" are equal."""
    return "".join(words(text))


def name_words(name: str) -> list[str]:
    return [word for word in words(name) if word not in _NAME_SUFFIXES]


def surname(name: str) -> str:
    parts = name_words(name)
    if not parts:
        return ""
    return parts[-1]
