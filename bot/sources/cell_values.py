"""A cell or JSON value, whatever its shape, as text or as a list."""

import ast
import re
import warnings
from typing import Any

from bot.papers.author_names import first_last, split_authors
from bot.sources.scrubbing import scrub

# Not all placeholders: "pending" is a decision.
_MISSING = frozenset({"nan", "none", "null", "n/a", "na", "-", "—", "[]", "#n/a", "\\n", "not available"})
_TEXT_KEYS = (
    "value",
    "fullname",
    "full_name",
    "display_name",
    "name",
    "literal",
    "text",
    "url",
    "date-parts",
)
_NAME_KEYS = (
    ("first", "middle", "last"),
    ("given", "non-dropping-particle", "family"),
    ("firstname", "lastname"),
)


def text_of(value: Any) -> str:
    if isinstance(value, str):
        text = value.strip()
        if len(text) < 25 and text.lower() in _MISSING:
            return ""
        return text
    if isinstance(value, dict):
        for key in _TEXT_KEYS:
            if value.get(key):
                return text_of(value[key])
        return ""
    if isinstance(value, list):
        return " ".join(filter(None, map(text_of, value)))
    is_nan = value != value
    if value is None or is_nan:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value)


def _unquoted_list(value: Any) -> Any:
    """pandas writes a list into a cell as "['a', 'b']"."""
    if not isinstance(value, str) or len(value) >= 500_000:
        return value
    if not re.match(r"""\s*\[\s*(?:u?['"{]|[\w.]+\(['"])""", value):
        return value
    # numpy leaves the commas out.
    with_commas = re.sub(r"""(?<=['"])\s+(?=['"])""", ", ", value.strip())
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(with_commas)
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        return [single or double for single, double in re.findall(r"'([^']+)'|\"([^\"]+)\"", value)]


def authors_of(value: Any) -> list[str]:
    value = _unquoted_list(value)
    if isinstance(value, dict):
        inner = value.get("author") or value.get("value")
        if inner:
            return authors_of(inner)
        return _one_person(value)
    if not isinstance(value, list):
        return split_authors(scrub(text_of(value)))
    if len(value) == 1:
        return authors_of(value[0])
    names = []
    for person in value:
        names += _one_person(person)
    return names


def _one_person(person: Any) -> list[str]:
    if isinstance(person, dict):
        if isinstance(person.get("author"), dict):
            return _one_person(person["author"])
        parts = {key.lower().replace("_", ""): text_of(part) for key, part in person.items()}
        for keys in _NAME_KEYS:
            family_key = keys[-1]
            if parts.get(family_key):
                return [" ".join(parts[key] for key in keys if parts.get(key))]
    name = text_of(person)
    if not name:
        return []
    if not re.search(r"[,(\[<*@\d†]", name):
        return [name]
    # DBLP numbers namesakes: "Wei Li 0002".
    name = re.sub(r" \d{4}$", "", scrub(name))
    has_brackets = re.search(r"[(\[<]", name)
    if not has_brackets:
        name = first_last(name)
    return split_authors(name)


def terms_of(value: Any, separators: str = ";|,") -> list[str]:
    """Keywords or topics. Only the first of the separators that occurs parts them."""
    value = _unquoted_list(value)
    if not isinstance(value, list):
        return _split_terms(text_of(value), separators)
    if len(value) > 1:
        # It is split already, so a comma belongs to its term.
        separators = ";"
    terms = []
    for item in value:
        terms += terms_of(text_of(item), separators)
    return terms


def _split_terms(text: str, separators: str) -> list[str]:
    separator = ";"
    for candidate in separators:
        if candidate in text:
            separator = candidate
            break
    return [term.strip() for term in text.split(separator) if term.strip()]
