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
from bot.sources.columns import Columns
from bot.sources.document import Document
from bot.sources.rows import add_row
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
_START, _END = "TY", "ER"
Tags = dict[str, list[str]]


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
        return (
            (self._dialect.tags.get(found[1], found[1]), found[2].strip()) if found else (None, line.strip())
        )


def read(document: Document, collector: Collector) -> str | None:
    opening = document.text[:20_000].split("\n")
    for name, dialect in _DIALECTS.items():
        parser = _Parser(dialect)
        tags = [parser.parse_line(line)[0] for line in opening if line.strip()]
        is_tagged = dialect.opening in tags[:60] and {"TI", "T1", "AB", "AU"}.intersection(tags)
        if is_tagged and (any(tags[:8]) or collector.options.format):
            for number, lines in _records(document.text, parser, dialect, collector):
                _add(f"line {number}", parser.parse_record(lines), collector)
            return name
    return None


def _records(
    text: str, parser: _Parser, dialect: Dialect, collector: Collector
) -> Iterator[tuple[int, list[str]]]:
    """rispy drops the fields before TY, and in silence a last record without ER. So it gets one at a time."""
    lines: list[str] = []
    tags: list[str] = []
    start, after_blank = 0, False
    for number, line in enumerate(chain(text.split("\n"), [None]), 1):
        tag = None if line is None else parser.parse_line(line)[0]
        has_title = not set(tags).isdisjoint(_COLUMNS["title"])
        is_next = (tag == dialect.opening and tag in tags) or (
            tag and after_blank and has_title and not dialect.has_end_tag
        )
        if (is_next or tag == "ER" or line is None) and (has_title or dialect.opening in tags):
            if dialect.has_end_tag and tag != "ER":
                collector.listing.problems.append(
                    f"line {start}: this record has no ER line and may be cut off"
                )
            yield start, lines
            lines, tags = [], []
        after_blank = not (line and line.strip())
        if line and tag and tag != "ER":
            start = start if lines else number
            lines.append(line)
            tags.append(tag)
        elif line and lines and not (tag or after_blank):
            lines[-1:] = [lines[-1], line] if tags[-1] in _LISTS else [f"{lines[-1]} {line.strip()}"]


def _add(place: str, tags: Tags, collector: Collector) -> None:
    row: dict[str, Any] = {
        tag: values if tag in ("KW", "OT", "AB") else values[0] for tag, values in tags.items()
    }
    row["DO"] = next(
        filter(
            None,
            (doi_of(text.removesuffix("[doi]")) for tag in _COLUMNS["doi"] for text in tags.get(tag, [])),
        ),
        "",
    )
    names = next((tags[tag] for tag in _AUTHOR_TAGS if tag in tags), [])
    authors = [
        name
        for text in map(scrub, names)
        for name in (split_authors(text) if ";" in text else [first_last(text)])
    ]
    if row.get("DB") == RIS_DATABASE:
        _add_own(place, tags, authors, collector)
    elif not authors and "Conference review" in tags.get("M3", []):
        collector.skip(decisions.NOT_A_PAPER)
    else:
        add_row(place, row, _COLUMNS, collector, authors=authors)


def _add_own(place: str, tags: Tags, authors: list[str], collector: Collector) -> None:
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
