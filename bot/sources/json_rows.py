"""Finds the list of papers in JSON of any shape."""

from typing import Any

from bot.sources.cells import text_of
from bot.sources.columns import field_named
from bot.sources.document import NumberedLine
from bot.sources.rows import Placed

# Keys whose object holds more of the same paper's fields.
_INNER = ("content", "paper", "info", "metadata", "data", "bib", "fields", "externalIds")
# Keys of a wrapper that hold for every paper inside it.
_INHERITED = ("venue", "conference", "year")


def find_rows(parsed: Any) -> list[Placed]:
    """Every object with a title or abstract, and its neighbours in the same list, flattened."""
    return [
        (
            f"line {found.number}" if isinstance(found, NumberedLine) else f"record {number}",
            inherited | flattened(found),
        )
        for number, (found, inherited) in enumerate(_objects(parsed, {}), 1)
    ]


def _objects(node: Any, inherited: dict[str, Any]) -> list[tuple[dict[str, Any], dict[str, Any]]]:
    if not isinstance(node, dict | list):
        return []
    if isinstance(node, dict):
        if _is_paper(node):
            return [(node, inherited)]
        inherited = inherited | {key: node[key] for key in _INHERITED if isinstance(node.get(key), str | int)}
        children = [_titled(key, child) for key, child in node.items() if not _is_detail(key)]
    else:
        children = node
        objects = [child for child in children if isinstance(child, dict)]
        if any(map(_is_paper, objects[:50])):
            strays = sum(bool(child) and not isinstance(child, dict) for child in children)
            return [(child, inherited) for child in objects] + [({}, inherited)] * strays
    found = [_objects(child, inherited) for child in children]
    # Beside a list of papers, a lone object with a name describes the conference.
    has_list = isinstance(node, dict) and any(
        rows for child, rows in zip(children, found, strict=True) if isinstance(child, list)
    )
    return [
        row
        for child, rows in zip(children, found, strict=True)
        for row in rows
        if not (has_list and len(rows) == 1 and rows[0][0] is child)
    ]


def _titled(key: str, node: Any) -> Any:
    """Papers may be keyed by their titles."""
    if isinstance(node, dict) and " " in key.strip():
        fields = set(map(field_named, node))
        if "title" not in fields and fields & {"abstract", "authors"}:
            return {"title": key, **node}
    return node


def _is_detail(key: str) -> bool:
    return key in ("schema", "meta", "facets") or field_named(key) in ("authors", "keywords")


def _is_paper(node: dict[str, Any]) -> bool:
    flat = flattened(node)
    fields = {field_named(key): value for key, value in list(flat.items())[:100] if value}
    if "forum" in flat and "id" in flat:
        return True
    if isinstance(flat.get("abstract"), str) or ("title" in fields and "authors" in fields):
        return True
    # A session or a conference has a title too, and its papers under it.
    holds_papers = any(
        isinstance(value, list)
        and not _is_detail(key)
        and any(isinstance(item, dict) and _is_paper(item) for item in value[:3])
        for key, value in flat.items()
        if field_named(key) in (None, "title", "abstract", "session") and key not in ("replies", "notes")
    )
    return (
        bool(fields.keys() & {"title", "abstract"})
        and not holds_papers
        and any(map(text_of, (fields.get("title"), fields.get("abstract"))))
    )


def flattened(node: dict[str, Any]) -> dict[str, Any]:
    flat = node
    for key in _INNER:
        if isinstance(inner := node.get(key), dict):
            flat = {name: value for name, value in flat.items() if name != key} | {
                name: value["value"] if isinstance(value, dict) and "value" in value else value
                for name, value in inner.items()
            }
    # OpenAlex, under the names that its CSV has.
    location = node.get("primary_location")
    if isinstance(location, dict):
        flat = flat | {
            "primary_location.source.display_name": location.get("source"),
            **{f"primary_location.{link}": location.get(link) for link in ("landing_page_url", "pdf_url")},
        }
    return with_subtitle(flat)


def with_subtitle(work: dict[str, Any]) -> dict[str, Any]:
    """Crossref gives a title and its subtitle apart, each in a list."""
    titles, subtitles = work.get("title"), work.get("subtitle")
    if not (isinstance(titles, list) and isinstance(subtitles, list)):
        return work
    title, subtitle = text_of(titles[:1]), text_of(subtitles[:1])
    if not title or title.lower().endswith(subtitle.lower()):
        return work
    separator = " " if title.endswith((":", "?", "!")) else ": "
    return work | {"title": [title + separator + subtitle]}
