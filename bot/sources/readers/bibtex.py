"""BibTeX and BibLaTeX."""

import logging
import re
from dataclasses import dataclass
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
from bot.sources.column_names import Columns
from bot.sources.document import Document
from bot.sources.listing import SourceError
from bot.sources.row_mapping import add_row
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


@dataclass(frozen=True)
class BibtexEntry:
    key: str
    # In lower case, as in "inproceedings".
    kind: str
    line: int
    fields: dict[str, str]


def read(document: Document, collector: Collector) -> str | None:
    start = _ENTRY_START.search(document.text)
    if not start:
        return None
    if not collector.options.format and _only_shows_bibtex(document.text, start.start()):
        return None
    entries = _entries(_COMMENTED_ENTRY.sub(r"\1", document.text), collector)
    by_key = {entry.key.lower(): entry.fields for entry in entries}
    volumes = {entry.key: entry.fields for entry in entries if entry.kind == "proceedings"}
    for entry in entries:
        if entry.kind in ("proceedings", "set", "xdata"):
            collector.skip(decisions.NOT_A_PAPER)
            continue
        parent_key = entry.fields.get("crossref") or entry.fields.get("xdata", "")
        parent = by_key.get(parent_key.lower(), {})
        fields = _inherited(parent) | _with_volume(entry.fields, _volume_of(entry, volumes))
        _add(f"line {entry.line}", fields, collector)
    return "BibTeX"


def _only_shows_bibtex(text: str, first_entry: int) -> bool:
    """A README or a listing may show BibTeX to cite."""
    if _README.search(text, 0, first_entry):
        return True
    without_comments = re.sub(r"(?m)^\s*%.*", "", text[:first_entry])
    prose = without_comments.partition("@")[0].strip()
    return len(prose) > max(200, len(text) // 20)


def _volume_of(entry: BibtexEntry, volumes: dict[str, dict[str, str]]) -> dict[str, str]:
    crossref = entry.fields.get("crossref")
    if crossref in volumes:
        return volumes[crossref]
    if entry.kind == "inproceedings" and len(volumes) == 1:
        [only_volume] = volumes.values()
        return only_volume
    return {}


def _entries(text: str, collector: Collector) -> list[BibtexEntry]:
    # Its warnings would repeat, on the terminal, what is reported as problems.
    logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)
    try:
        library = parse_string(text, parse_stack=[])
    except ParsingException as error:
        raise SourceError(f"its BibTeX could not be parsed: {error}") from None
    # Its middlewares for strings and braces leave "a" # "b" unjoined, and with its quotes.
    strings = {string.key.lower(): _value(string.value, {}) for string in library.strings}
    parsed = list(library.entries)
    for block in library.failed_blocks:
        # A repeated key or field leaves an entry that is still good.
        if isinstance(block.ignore_error_block, Entry):
            parsed.append(block.ignore_error_block)
        elif block.ignore_error_block is None:
            place = f"line {(block.start_line or 0) + 1}"
            collector.refuse(place, "this entry is broken or cut off; check its braces, quotes and commas")
    entries = []
    for entry in parsed:
        fields = {_field_name(field.key): _value(field.value, strings) for field in entry.fields}
        line = (entry.start_line or 0) + 1
        entries.append(BibtexEntry(entry.key, entry.entry_type.lower(), line, fields))
    return sorted(entries, key=lambda entry: entry.line)


def _field_name(written: str) -> str:
    """Without the comment lines above it. A field that is itself a comment keeps its "%"."""
    return re.sub(r"%.*\n", "", written).strip().lower()


def _concatenated(text: str) -> list[str]:
    """The parts that "#" joins."""
    if "#" not in text:
        return [text.strip()]
    parts = []
    start = 0
    depth = 0
    is_quoted = False
    for mark in re.finditer(r'\\.|[{}"#]', text):
        if mark[0] == "{":
            depth += 1
        elif mark[0] == "}":
            depth -= 1
        elif mark[0] == '"' and depth == 0:
            is_quoted = not is_quoted
        elif mark[0] == "#" and depth == 0 and not is_quoted:
            parts.append(text[start : mark.start()].strip())
            start = mark.end()
    return [*parts, text[start:].strip()]


def _value(written: str, strings: dict[str, str]) -> str:
    text = ""
    for part in _concatenated(written):
        if part.startswith(("{", '"')):
            text += part[1:-1]
        else:
            text += strings.get(part.lower(), part)
    return _EITHER_MODE.sub(r"\1", " ".join(text.split()))


def _inherited(parent: dict[str, str]) -> dict[str, str]:
    """A book's title is its chapters' booktitle."""
    inherited = {}
    if "title" in parent:
        inherited["booktitle"] = parent["title"]
    for name in _INHERITED:
        if name in parent:
            inherited[name] = parent[name]
    return inherited


def _with_volume(fields: dict[str, str], volume: dict[str, str]) -> dict[str, str]:
    """PMLR gives the venue and year only in its @Proceedings entry."""
    is_in_volume = fields.get("booktitle") in (None, volume.get("booktitle"), volume.get("title"))
    if not volume or not is_in_volume:
        return fields
    venue = volume.get("shortname") or volume.get("booktitle") or volume.get("title", "")
    return {"year": volume.get("year", ""), **fields, "booktitle": venue}


def _add(place: str, fields: dict[str, str], collector: Collector) -> None:
    for name, value in fields.items():
        if not re.fullmatch(r'[^\n={}",]+', name) or _NEXT_FIELD.search(value):
            collector.refuse(place, f"a comma or brace is missing near {name[:30]!r}")
            return
    row = _row(fields)
    known: dict[str, Any] = {
        "authors": _authors(scrub(fields.get("author", ""))),
        "is_summary": "summary" in fields and not fields.get("abstract"),
    }
    if "feed" in row:
        known["feed"] = row["feed"]
    add_row(place, row, _COLUMNS, collector, **known)


def _row(fields: dict[str, str]) -> dict[str, str]:
    row = dict(fields)
    row["journal"] = fields.get("journal") or fields.get("journaltitle", "")
    for name in row.keys() & _LINK_FIELDS:
        row[name] = unescaped(row[name].replace("\\url", ""))
    for name in row.keys() & ("journal", "booktitle", "award", "feed"):
        row[name] = to_unicode(row[name]).replace("~", " ")
    row["title"] = _title(fields)
    row["abstract"] = _prose(fields.get("abstract") or fields.get("summary", ""))
    citation = f"{row['journal']} {row.get('volume', '')} {row.get('number', '')}"
    if preprint := re.search(r"(?i)(?:arxiv:|abs/)\S+", citation):
        row.setdefault("eprint", arxiv_id_of(preprint[0]) or "")
    return row


def _title(fields: dict[str, str]) -> str:
    title = _prose(fields.get("title", ""))
    subtitle = _prose(fields.get("subtitle", ""))
    whole = ": ".join(filter(None, [title, subtitle]))
    return re.sub(r"(?<=[?!:]): ", " ", whole)


def _prose(text: str) -> str:
    return _unwrapped(_without_second_escapes(text))


def _unwrapped(text: str) -> str:
    """Without a pair of braces around the whole."""
    if re.fullmatch(r"\{(?:[^{}]|\{[^{}]*+\})*+\}", text):
        return text[1:-1]
    return text


def _without_second_escapes(text: str) -> str:
    """Zotero escapes the LaTeX that a text already holds."""
    text = re.sub(
        r"\{\\textless\}(/?[a-z]{1,6})\{\\textgreater\}|\{\$<\$\}(/?[a-z]{1,6})\{\$>\$\}", r"<\1\2>", text
    )
    if "{\\textbackslash}" not in text and not re.search(r"\\\$\{*[A-Za-z][^$]{0,20}\\\$", text):
        return text
    text = re.sub(r"\\([${}_])", r"\1", text)
    text = text.replace("{\\textasciicircum}", "^")
    text = text.replace("{\\textbackslash}", "\\")
    return text.replace("\\\\%", "\\%")


def _authors(written: str) -> list[str]:
    # It drops a command at the very start of a name, such as that of an accent.
    names = split_multiple_persons_names(re.sub(r" and (?=\\)", " and {}", written))
    has_other_separators = (written.count(",") > 2 or ";" in written) and "=" not in written
    if len(names) == 1 and not names[0].startswith("{") and has_other_separators:
        return split_authors(written)
    # Beside a plain "Bo Chen", a comma between two full names is no inversion.
    has_plain_name = any("," not in name and " " in name and not name.startswith("{") for name in names)
    fewest_listed = 2 if has_plain_name else 3
    people = []
    for name in names:
        people += _people(name, fewest_listed)
    return people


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
    if parts.jr:
        return [first_last(name)]
    return [" ".join([*parts.first, *parts.von, *parts.last])]
