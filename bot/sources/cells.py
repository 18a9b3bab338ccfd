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
        return "" if len(text) < 25 and text.lower() in _MISSING else text
    if isinstance(value, dict):
        return next((text_of(value[key]) for key in _TEXT_KEYS if value.get(key)), "")
    if isinstance(value, list):
        return " ".join(filter(None, map(text_of, value)))
    if value is None or value != value:
        return ""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _unquoted_list(value: Any) -> Any:
    """pandas writes a list into a cell as "['a', 'b']"."""
    if (
        isinstance(value, str)
        and re.match(r"""\s*\[\s*(?:u?['"{]|[\w.]+\(['"])""", value)
        and len(value) < 500_000
    ):
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.literal_eval(re.sub(r"""(?<=['"])\s+(?=['"])""", ", ", value.strip()))
        except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            return [single or double for single, double in re.findall(r"'([^']+)'|\"([^\"]+)\"", value)]
    return value


def authors_of(value: Any) -> list[str]:
    value = _unquoted_list(value)
    if isinstance(value, dict):
        inner = value.get("author") or value.get("value")
        return authors_of(inner) if inner else _one_person(value)
    if not isinstance(value, list):
        return split_authors(scrub(text_of(value)))
    if len(value) == 1:
        return authors_of(value[0])
    return [name for person in value for name in _one_person(person)]


def _one_person(person: Any) -> list[str]:
    if isinstance(person, dict):
        if isinstance(person.get("author"), dict):
            return _one_person(person["author"])
        parts = {key.lower().replace("_", ""): text_of(part) for key, part in person.items()}
        for keys in _NAME_KEYS:
            if parts.get(keys[-1]):
                return [" ".join(filter(None, map(parts.get, keys)))]
    # DBLP numbers namesakes: "Wei Li 0002".
    name = text_of(person)
    if re.search(r"[,(\[<*@\d†]", name):
        name = re.sub(r" \d{4}$", "", scrub(name))
        return split_authors(name if re.search(r"[(\[<]", name) else first_last(name))
    return [name] if name else []


def terms_of(value: Any, separators: str = ";|,") -> list[str]:
    """Keywords or topics. Only the first of the separators that occurs parts them."""
    value = _unquoted_list(value)
    if isinstance(value, list):
        is_joined = len(value) == 1
        return [term for item in value for term in terms_of(text_of(item), separators if is_joined else ";")]
    text = text_of(value)
    separator = next((separator for separator in separators if separator in text), ";")
    return [term for term in (term.strip() for term in text.split(separator)) if term]
