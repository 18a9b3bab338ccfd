"""RIS, and the tagged text of Web of Science, PubMed, EndNote and RefWorks, which is much alike."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import rispy

from bot.papers.author_names import first_last, split_authors
from bot.papers.bibliography_entries import RIS_CUSTOM_TAGS, RIS_DATABASE
from bot.papers.latex import escape
from bot.papers.links import doi_of
from bot.sources import decisions
from bot.sources.collector import Collector
from bot.sources.column_names import Columns
from bot.sources.document import Document
from bot.sources.row_mapping import add_row
from bot.sources.scrubbing import scrub


@dataclass(frozen=True)
class Dialect:
    # The tag that every record has once, and mostly first.
    opening: str
    # Finds a line's tag and value.
    line: re.Pattern[str]
    has_end_tag: bool = False
    # Its tags that are not RIS's, with those that are.
    tags: dict[str, str] = field(default_factory=dict)


_ENDNOTE_TAGS = {
    "T": "TI",
    "A": "AU",
    "X": "AB",
    "B": "T2",
    "J": "JF",
    "D": "PY",
    "U": "UR",
    "R": "DO",
    "K": "KW",
}
_DIALECTS = {
    "RIS": Dialect("TY", re.compile(r"[\ufeff ]*([A-Z][A-Z0-9])\s{1,2}[-–](?:\s|$)(.*)"), has_end_tag=True),
    "PubMed text": Dialect("PMID", re.compile(r"(?=.{4}-)([A-Z]{2,4}) *- ?(.*)")),
    "Web of Science text": Dialect("PT", re.compile(r"([A-Z][A-Z0-9])(?:\s|$)(.*)"), has_end_tag=True),
    "EndNote text": Dialect("0", re.compile(r"\ufeff?%(\S)\s(.*)"), tags=_ENDNOTE_TAGS),
    "RefWorks text": Dialect(
        "RT", re.compile(r"([A-Z][A-Z0-9])\s(.*)"), tags={"YR": "PY", "K1": "KW", "UL": "UR", "LK": "L2"}
    ),
}
_COLUMNS: Columns = {
    "title": ["TI", "T1", "CT"],
    "abstract": ["AB", "N2"],
    "venue": ["T2", "JF", "JT", "JO", "BT", "C3", "SO", "JA", "J2"],
    "year": ["PY", "Y1", "DA", "DP"],
    "url": ["UR", "L2"],
    "pdf": ["L1"],
    "doi": ["DO", "DI", "LID", "AID", "L3"],
    "keywords": ["KW", "DE", "OT"],
}
_AUTHOR_TAGS = ("AF", "FAU", "AU", "A1")
# A second line of these is a second value. Of the others, it carries the first on.
_LISTS = (*_AUTHOR_TAGS, "KW", "UR")
_READ = {*chain(*_COLUMNS.values()), *_LISTS, *RIS_CUSTOM_TAGS, "TY", "DB", "M3", "N1", "C7"}
_START = "TY"
_END = "ER"
Tags = dict[str, list[str]]


@dataclass
class TaggedLines:
    """The lines of one record, as they are gathered."""

    # The first one's number.
    start: int = 0
    lines: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    has_end_tag: bool = False

    @property
    def has_title(self) -> bool:
        return not set(self.tags).isdisjoint(_COLUMNS["title"])

    def is_record(self, dialect: Dialect) -> bool:
        """A file's header has tags too."""
        return self.has_title or dialect.opening in self.tags

    def add_tagged(self, number: int, line: str, tag: str) -> None:
        if not self.lines:
            self.start = number
        self.lines.append(line)
        self.tags.append(tag)

    def add_continuation(self, line: str) -> None:
        if self.tags[-1] in _LISTS:
            self.lines.append(line)
        else:
            self.lines[-1] += f" {line.strip()}"


class _Parser(rispy.RisParser):  # type: ignore[misc]
    def __init__(self, dialect: Dialect) -> None:
        mapping = {tag: tag for tag in _READ}
        super().__init__(
            mapping=mapping, list_tags=list(_READ), delimiter_tags_mapping={}, skip_unknown_tags=True
        )
        self._dialect = dialect

    def parse_record(self, lines: list[str]) -> Tags:
        [tags] = self.parse_lines(iter([_START, *lines, _END]))
        return {tag: values for tag, values in tags.items() if tag != _START}

    def parse_line(self, line: str) -> tuple[str | None, str]:
        if line in (_START, _END):
            return line, ""
        found = self._dialect.line.match(line)
        if not found:
            return None, line.strip()
        tag, value = found.groups()
        return self._dialect.tags.get(tag, tag), value.strip()

    def tag_of(self, line: str) -> str | None:
        tag, _ = self.parse_line(line)
        return tag


def read(document: Document, collector: Collector) -> str | None:
    opening = document.text[:20_000].split("\n")
    for name, dialect in _DIALECTS.items():
        parser = _Parser(dialect)
        tags = [parser.tag_of(line) for line in opening if line.strip()]
        is_tagged = dialect.opening in tags[:60] and {"TI", "T1", "AB", "AU"}.intersection(tags)
        if not is_tagged or not (any(tags[:8]) or collector.options.format):
            continue
        for record in _records(document.text, parser, dialect):
            place = f"line {record.start}"
            if dialect.has_end_tag and not record.has_end_tag:
                collector.listing.problems.append(f"{place}: this record has no ER line and may be cut off")
            _add(place, parser.parse_record(record.lines), collector)
        return name
    return None


def _records(text: str, parser: _Parser, dialect: Dialect) -> Iterator[TaggedLines]:
    """rispy drops the fields before TY, and in silence a last record without ER. So it gets one at a time."""
    record = TaggedLines()
    follows_blank_line = False
    for number, line in enumerate(text.split("\n"), 1):
        tag = parser.tag_of(line)
        repeats_opening = tag == dialect.opening and tag in record.tags
        follows_gap = tag and follows_blank_line and record.has_title and not dialect.has_end_tag
        if (tag == _END or repeats_opening or follows_gap) and record.is_record(dialect):
            record.has_end_tag = tag == _END
            yield record
            record = TaggedLines()
        follows_blank_line = not line.strip()
        if tag and tag != _END:
            record.add_tagged(number, line, tag)
        elif not tag and line.strip() and record.lines:
            record.add_continuation(line)
    if record.is_record(dialect):
        yield record


def _add(place: str, tags: Tags, collector: Collector) -> None:
    row: dict[str, Any] = {}
    for tag, values in tags.items():
        row[tag] = values if tag in ("KW", "OT", "AB") else values[0]
    row["DO"] = _doi(tags)
    authors = _authors(tags)
    if row.get("DB") == RIS_DATABASE:
        _add_exported(place, tags, authors, collector)
    elif not authors and "Conference review" in tags.get("M3", []):
        collector.skip(decisions.NOT_A_PAPER)
    else:
        add_row(place, row, _COLUMNS, collector, authors=authors)


def _doi(tags: Tags) -> str:
    for tag in _COLUMNS["doi"]:
        for text in tags.get(tag, []):
            if doi := doi_of(text.removesuffix("[doi]")):
                return doi
    return ""


def _authors(tags: Tags) -> list[str]:
    author_tags = [tag for tag in _AUTHOR_TAGS if tag in tags]
    if not author_tags:
        return []
    authors = []
    for text in map(scrub, tags[author_tags[0]]):
        if ";" in text:
            authors += split_authors(text)
        else:
            authors.append(first_last(text))
    return authors


def _add_exported(place: str, tags: Tags, authors: list[str], collector: Collector) -> None:
    """From `paperbot export`, whose text is clean, and must not be read as LaTeX again."""
    row = {tag: values[0] for tag, values in tags.items()}
    known: dict[str, Any] = {name: row.get(tag) for tag, name in RIS_CUSTOM_TAGS.items()}
    known |= {
        "title": escape(row.get("TI", "")),
        "authors": [escape(name) for name in authors],
        "abstract": escape(row.get("AB") or row.get("N1", "")),
        "is_summary": "N1" in row and "AB" not in row,
        "venue": row.get("T2"),
        "track": decisions.track_in(known["track"] or ""),
        "keywords": [escape(keyword) for keyword in tags.get("KW", [])],
        "topics": escape(row.get("C7", "")).split(";"),
    }
    add_row(place, row, _COLUMNS | {"venue": []}, collector, **known)
