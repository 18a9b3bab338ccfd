"""BibTeX and BibLaTeX."""

import logging
import re
from typing import Any

from bibtexparser.entrypoint import parse_string
from bibtexparser.exceptions import ParsingException
from bibtexparser.middlewares.names import parse_single_name_into_parts, split_multiple_persons_names
from bibtexparser.model import Entry

from bot.papers.author_names import PARTICLE, first_last, split_authors
from bot.papers.latex import to_unicode
from bot.papers.links import arxiv_id_of, unescaped
from bot.sources import decisions
from bot.sources.collector import Collector
from bot.sources.columns import Columns
from bot.sources.document import Document
from bot.sources.listing import SourceError
from bot.sources.rows import add_row
from bot.sources.scrubbing import scrub

_ENTRY_START = re.compile(r"^[ \t]*@[a-zA-Z]+\s*[{(]\s*[^\n,={}()]{0,200}\s*,", re.MULTILINE)
_README = re.compile(r"(?m)^ *```|^#{1,3} .*\n(?s:.*)^#{1,3} ")
# bibtexparser, like BibTeX, reads an entry after "%". People mean it as a comment.
_COMMENTED_ENTRY = re.compile(r"(?m)^([ \t]*%+[ \t]*)@")
# The accents of APS journals, which give one form for mathematics and one for text.
_EITHER_MODE = re.compile(r"\\ifmmode.{1,60}?\\else ?(.{1,40}?)\\fi(?:\{\}| )?")
_INHERITED = ("year", "date", "booktitle", "journal", "journaltitle", "eventtitle")
_COLUMNS: Columns = {
    **{name: [name] for name in ("title", "abstract", "pdf", "doi", "topics", "award")},
    "keywords": ["keywords", "author_keywords"],
    "track": ["track", "type", "document_type"],
    "venue": ["booktitle", "journal", "eventtitle"],
    "year": ["year", "date"],
    "url": ["url", "ee", "howpublished"],
    "code": ["code", "software"],
    "arxiv_id": ["eprint", "arxiv", "arxivid"],
    "openreview_id": ["openreview"],
}
# Without a comma after it, a value runs on into the next field.
_NEXT_FIELD = re.compile(r"""[}"\d] [A-Za-z]{3,} ?= ?[{"][^{}"]*$""")
_LINK_FIELDS = ("url", "ee", "howpublished", "pdf", "code", "software", "doi", "openreview")


def read(document: Document, collector: Collector) -> str | None:
    text = document.text
    start = _ENTRY_START.search(text)
    # A README or a listing may show BibTeX to cite.
    if not start or (_README.search(text, 0, start.start()) and not collector.options.format):
        return None
    before = re.sub(r"(?m)^\s*%.*", "", text[: start.start()]).partition("@")[0]
    if len(before.strip()) > max(200, len(text) // 20) and not collector.options.format:
        return None
    entries = _entries(_COMMENTED_ENTRY.sub(r"\1", text), collector)
    by_key = {entry.key.lower(): fields for entry, fields in entries}
    volumes = {entry.key: fields for entry, fields in entries if entry.entry_type.lower() == "proceedings"}
    only_volume = next(iter(volumes.values())) if len(volumes) == 1 else {}
    for entry, fields in entries:
        if entry.entry_type.lower() in ("proceedings", "set", "xdata"):
            collector.skip(decisions.NOT_A_PAPER)
            continue
        volume = volumes.get(
            fields.get("crossref"), only_volume if entry.entry_type.lower() == "inproceedings" else {}
        )
        parent = by_key.get((fields.get("crossref") or fields.get("xdata", "")).lower(), {})
        _add(f"line {entry.start_line + 1}", _inherited(parent) | _with_volume(fields, volume), collector)
    return "BibTeX"


def _entries(text: str, collector: Collector) -> list[tuple[Any, dict[str, str]]]:
    # Its warnings would repeat, on the terminal, what is reported as problems.
    logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)
    try:
        library = parse_string(text, parse_stack=[])
    except ParsingException as error:
        raise SourceError(f"its BibTeX could not be parsed: {error}") from None
    # Its middlewares for strings and braces leave "a" # "b" unjoined, and with its quotes.
    strings = {string.key.lower(): _value(string.value, {}) for string in library.strings}
    entries = list(library.entries)
    for block in library.failed_blocks:
        # A repeated key or field leaves an entry that is still good.
        if isinstance(block.ignore_error_block, Entry):
            entries.append(block.ignore_error_block)
        elif block.ignore_error_block is None:
            place = f"line {(block.start_line or 0) + 1}"
            collector.refuse(place, "this entry is broken or cut off; check its braces, quotes and commas")
    entries.sort(key=lambda entry: entry.start_line or 0)
    return [
        (entry, {_field_name(field.key): _value(field.value, strings) for field in entry.fields})
        for entry in entries
    ]


def _field_name(written: str) -> str:
    """Without the comment lines above it. A field that is itself a comment keeps its "%"."""
    return re.sub(r"%.*\n", "", written).strip().lower()


def _concatenated(text: str) -> list[str]:
    parts, depth, start, is_quoted = [], 0, 0, False
    for mark in re.finditer(r'\\.|[{}"#]', text):
        if mark[0] in "{}":
            depth += 1 if mark[0] == "{" else -1
        elif mark[0] == '"':
            is_quoted ^= depth == 0
        elif mark[0] == "#" and depth == 0 and not is_quoted:
            parts.append(text[start : mark.start()].strip())
            start = mark.end()
    return [*parts, text[start:].strip()]


def _value(written: str, strings: dict[str, str]) -> str:
    parts = _concatenated(written) if "#" in written else [written.strip()]
    joined = "".join(
        part[1:-1] if part[:1] in ("{", '"') else strings.get(part.lower(), part) for part in parts
    )
    return _EITHER_MODE.sub(r"\1", " ".join(joined.split()))


def _inherited(parent: dict[str, str]) -> dict[str, str]:
    """A book's title is its chapters' booktitle."""
    inherited = {name: parent[name] for name in _INHERITED if name in parent}
    return {"booktitle": parent["title"]} | inherited if "title" in parent else inherited


def _with_volume(fields: dict[str, str], volume: dict[str, str]) -> dict[str, str]:
    """PMLR gives the venue and year only in its @Proceedings entry."""
    titles = (volume.get("booktitle"), volume.get("title"))
    if volume and fields.get("booktitle") in (None, *titles):
        venue = volume.get("shortname") or next(filter(None, titles), "")
        return {"year": volume.get("year", "")} | fields | {"booktitle": venue}
    return fields


def _add(place: str, fields: dict[str, str], collector: Collector) -> None:
    for name, value in fields.items():
        if not re.fullmatch(r'[^\n={}",]+', name) or _NEXT_FIELD.search(value):
            return collector.refuse(place, f"a comma or brace is missing near {name[:30]!r}")
    row = fields | {
        name: unescaped(fields[name].replace("\\url", "")) for name in _LINK_FIELDS if name in fields
    }
    row["journal"] = fields.get("journal") or fields.get("journaltitle", "")
    row |= {
        name: to_unicode(row[name]).replace("~", " ")
        for name in ("journal", "booktitle", "award", "feed")
        if name in row
    }
    parts = (_unwrapped(_without_second_escapes(fields.get(name, ""))) for name in ("title", "subtitle"))
    row["title"] = re.sub(r"(?<=[?!:]): ", " ", ": ".join(filter(None, parts)))
    row["abstract"] = _unwrapped(_without_second_escapes(fields.get("abstract") or fields.get("summary", "")))
    if preprint := re.search(
        r"(?i)(?:arxiv:|abs/)\S+", " ".join(row.get(key, "") for key in ("journal", "volume", "number"))
    ):
        row.setdefault("eprint", arxiv_id_of(preprint[0]) or "")
    known: dict[str, Any] = {"authors": _authors(scrub(fields.get("author", "")))}
    known |= {"feed": row["feed"]} if "feed" in fields else {}
    known |= {"is_summary": "summary" in fields and not fields.get("abstract")}
    return add_row(place, row, _COLUMNS, collector, **known)


def _unwrapped(text: str) -> str:
    return text[1:-1] if re.fullmatch(r"\{(?:[^{}]|\{[^{}]*+\})*+\}", text) else text


def _without_second_escapes(text: str) -> str:
    """Zotero escapes the LaTeX that a text already holds."""
    text = re.sub(
        r"\{\\textless\}(/?[a-z]{1,6})\{\\textgreater\}|\{\$<\$\}(/?[a-z]{1,6})\{\$>\$\}", r"<\1\2>", text
    )
    if "{\\textbackslash}" not in text and not re.search(r"\\\$\{*[A-Za-z][^$]{0,20}\\\$", text):
        return text
    text = (
        re.sub(r"\\([${}_])", r"\1", text)
        .replace("{\\textasciicircum}", "^")
        .replace("{\\textbackslash}", "\\")
    )
    return text.replace("\\\\%", "\\%")


def _authors(written: str) -> list[str]:
    # It drops a command at the very start of a name, such as that of an accent.
    names = split_multiple_persons_names(re.sub(r" and (?=\\)", " and {}", written))
    if (
        len(names) == 1
        and names[0][:1] != "{"
        and (written.count(",") > 2 or ";" in written)
        and "=" not in written
    ):
        return split_authors(written)
    # Beside a plain "Bo Chen", a comma between two full names is no inversion.
    is_plain = any("," not in name and " " in name and name[0] != "{" for name in names)
    return [person for name in names for person in _people(name, 2 if is_plain else 3)]


def _is_full_name(text: str) -> bool:
    *given, last = text.split()
    return bool(given) and len(last.rstrip(".")) > 1 and not PARTICLE.fullmatch(given[0].lower())


def _people(name: str, fewest_listed: int) -> list[str]:
    name = name.removeprefix("{}")
    if _unwrapped(name) != name:
        return [_unwrapped(name)]
    # BibLaTeX's "family=Dijk, given=Carl, prefix=van", which bibtexparser takes for one surname.
    if labelled := dict(re.findall(r"\b(family|given|prefix|suffix) ?= ?([^,]+)", name)):
        return [" ".join(filter(None, map(labelled.get, ("given", "prefix", "family", "suffix"))))]
    # Commas where "and" belongs. "Van Gool, Luc" and "García Pérez, Ana María" are one person each.
    pieces = [piece.strip() for piece in name.split(",") if piece.strip()]
    if len(pieces) >= fewest_listed and all(map(_is_full_name, pieces)):
        return pieces
    parts = parse_single_name_into_parts(name, strict=False)
    return [first_last(name) if parts.jr else " ".join([*parts.first, *parts.von, *parts.last])]
