"""Finds the list of papers in JSON of any shape."""

from dataclasses import dataclass
from typing import Any

from bot.sources.cell_values import text_of
from bot.sources.column_names import field_named
from bot.sources.document import NumberedLine
from bot.sources.row_mapping import PlacedRow

# Keys whose object holds more of the same paper's fields.
_INNER = ("content", "paper", "info", "metadata", "data", "bib", "fields", "externalIds")
# Keys of a wrapper that hold for every paper inside it.
_INHERITED = ("venue", "conference", "year")


@dataclass(frozen=True)
class _PaperNode:
    node: dict[str, Any]
    # The fields that the objects around it give.
    inherited: dict[str, Any]


def find_rows(parsed: Any) -> list[PlacedRow]:
    """Every object with a title or abstract, and its neighbours in the same list, flattened."""
    rows: list[PlacedRow] = []
    for number, paper in enumerate(_papers_in(parsed, {}), 1):
        place = f"record {number}"
        if isinstance(paper.node, NumberedLine):
            place = f"line {paper.node.number}"
        rows.append((place, paper.inherited | flattened(paper.node)))
    return rows


def _papers_in(node: Any, inherited: dict[str, Any]) -> list[_PaperNode]:
    if isinstance(node, list):
        return _papers_in_list(node, inherited)
    if isinstance(node, dict):
        return _papers_in_object(node, inherited)
    return []


def _papers_in_list(items: list[Any], inherited: dict[str, Any]) -> list[_PaperNode]:
    objects = [item for item in items if isinstance(item, dict)]
    papers = []
    if not any(map(_is_paper, objects[:50])):
        for item in items:
            papers += _papers_in(item, inherited)
        return papers
    papers = [_PaperNode(node, inherited) for node in objects]
    for item in items:
        if item and not isinstance(item, dict):
            # As an empty row, so that it is reported as unreadable.
            papers.append(_PaperNode({}, inherited))
    return papers


def _papers_in_object(node: dict[str, Any], inherited: dict[str, Any]) -> list[_PaperNode]:
    if _is_paper(node):
        return [_PaperNode(node, inherited)]
    inherited = inherited | {key: node[key] for key in _INHERITED if isinstance(node.get(key), str | int)}
    papers = []
    nested_papers = []
    has_list = False
    for key, value in node.items():
        if _is_detail(key):
            continue
        child = _titled(key, value)
        found = _papers_in(child, inherited)
        papers += found
        is_lone_object = len(found) == 1 and found[0].node is child
        if not is_lone_object:
            nested_papers += found
        if found and isinstance(child, list):
            has_list = True
    # Beside a list of papers, a lone object with a name describes the conference.
    if has_list:
        return nested_papers
    return papers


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
    if not text_of(fields.get("title")) and not text_of(fields.get("abstract")):
        return False
    # A session or a conference has a title too, and its papers under it.
    return not any(_is_list_of_papers(key, value) for key, value in flat.items())


def _is_list_of_papers(key: str, value: Any) -> bool:
    if not isinstance(value, list) or _is_detail(key) or key in ("replies", "notes"):
        return False
    if field_named(key) not in (None, "title", "abstract", "session"):
        return False
    return any(isinstance(item, dict) and _is_paper(item) for item in value[:3])


def flattened(node: dict[str, Any]) -> dict[str, Any]:
    flat = dict(node)
    for key in _INNER:
        inner = node.get(key)
        if not isinstance(inner, dict):
            continue
        del flat[key]
        for name, value in inner.items():
            if isinstance(value, dict) and "value" in value:
                value = value["value"]
            flat[name] = value
    # OpenAlex, under the names that its CSV has.
    location = node.get("primary_location")
    if isinstance(location, dict):
        flat["primary_location.source.display_name"] = location.get("source")
        flat["primary_location.landing_page_url"] = location.get("landing_page_url")
        flat["primary_location.pdf_url"] = location.get("pdf_url")
    return with_subtitle(flat)


def with_subtitle(work: dict[str, Any]) -> dict[str, Any]:
    """Crossref gives a title and its subtitle apart, each in a list."""
    titles = work.get("title")
    subtitles = work.get("subtitle")
    if not (isinstance(titles, list) and isinstance(subtitles, list)):
        return work
    title = text_of(titles[:1])
    subtitle = text_of(subtitles[:1])
    if not title or title.lower().endswith(subtitle.lower()):
        return work
    separator = " " if title.endswith((":", "?", "!")) else ": "
    return work | {"title": [title + separator + subtitle]}
