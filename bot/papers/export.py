"""Papers as JSONL, CSV, BibTeX or RIS, each of which reads back to the same papers."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import asdict, fields
from typing import Any

from bot.errors import PaperbotError
from bot.papers.bibliography_entries import citation_key, full_bibtex, ris
from bot.papers.record import Facts, Paper, Session

FORMATS = ("jsonl", "csv", "bibtex", "ris")
EXTENSIONS = {"jsonl": "jsonl", "csv": "csv", "bibtex": "bib", "ris": "ris"}
MEDIA_TYPES = {
    "jsonl": "application/x-ndjson",
    "csv": "text/csv",
    "bibtex": "application/x-bibtex",
    "ris": "application/x-research-info-systems",
}
JSON_KEYS = ("id", *(field.name for field in fields(Facts)))
CSV_COLUMNS = (
    *(key for key in JSON_KEYS if key != "session"),
    *(f"session_{field.name}" for field in fields(Session)),
)
# What a spreadsheet would run as a formula or turn into a number or date, and what looks guarded already.
_NOT_TEXT = re.compile(r"\s*[=+\-@'＝＋－＠]|[\t\r]|[\d\s.,:/%$eE+-]*\d[\d\s.,:/%$eE+-]*$")


def paper_json(paper: Paper) -> dict[str, Any]:
    """Every key is always there. Unknown is None, or an empty list."""
    values = {}
    for key in JSON_KEYS:
        value = getattr(paper, key)
        if isinstance(value, tuple):
            value = list(value)
        elif isinstance(value, Session):
            value = asdict(value)
        values[key] = value
    return values


def export(papers: Iterable[Paper], format: str) -> Iterator[str]:  # noqa: A002
    """Pieces of the file, each with its own line ends."""
    if format == "jsonl":
        return map(_json_line, papers)
    if format == "csv":
        return _csv_lines(papers)
    if format == "bibtex":
        return _bibtex_entries(papers)
    if format == "ris":
        return (f"{ris(paper)}\n\n" for paper in papers)
    raise PaperbotError(f"There is no export format {format!r}. Choose from {', '.join(FORMATS)}.")


def _json_line(paper: Paper) -> str:
    return json.dumps(paper_json(paper), ensure_ascii=False) + "\n"


def _bibtex_entries(papers: Iterable[Paper]) -> Iterator[str]:
    uses: dict[str, int] = {}
    for paper in papers:
        key = citation_key(paper)
        uses[key] = uses.get(key, 0) + 1
        if uses[key] > 1:
            key = f"{key}-{uses[key]}"
        yield full_bibtex(paper, key) + "\n\n"


def _csv_lines(papers: Iterable[Paper]) -> Iterator[str]:
    # Without the byte order mark, Excel misreads every accented name.
    yield "\ufeff" + _csv_line(CSV_COLUMNS)
    for paper in papers:
        values = paper_json(paper)
        if paper.session:
            for name, value in asdict(paper.session).items():
                values[f"session_{name}"] = value
        if paper.arxiv_id:
            values["arxiv_id"] = f"arXiv:{paper.arxiv_id}"
        yield _csv_line(_cell(values.get(column)) for column in CSV_COLUMNS)


def _csv_line(cells: Iterable[str]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(cells)
    return line.getvalue()


def _cell(value: object) -> str:
    if isinstance(value, list):
        value = "; ".join(value)
    if isinstance(value, str) and _NOT_TEXT.match(value):
        return f"'{value}"
    return str(value or "")
