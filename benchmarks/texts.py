"""The labelled full texts of ../shared/fulltext: QASPER's papers, and the PDFs."""

import csv
import gzip
import json
from dataclasses import dataclass
from functools import cache

from bot.papers.normalization import normalize_key
from tests.harness.parts import SHARED

PDFS = SHARED / "fulltext" / "pdfs"
_QASPER = SHARED / "fulltext" / "qasper"


@dataclass(frozen=True)
class Question:
    # A PDF's file name, or a QASPER paper's id.
    paper: str
    text: str
    is_unanswerable: bool
    # For a PDF, words that show a reply to be right, and their pages.
    answers: tuple[str, ...] = ()
    pages: tuple[int, ...] = ()
    # For QASPER, each annotator's paragraphs.
    evidence: tuple[tuple[str, ...], ...] = ()

    def is_answered_by(self, reply: str) -> bool:
        return any(normalize_key(answer) in normalize_key(reply) for answer in self.answers)


def pdf_index() -> list[dict]:
    with (PDFS / "index.tsv").open(encoding="utf-8") as lines:
        return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def pdf_headings() -> dict[str, list[str]]:
    return {row["file"]: row["headings"] for row in _rows((PDFS / "headings.jsonl").read_bytes())}


def pdf_questions() -> list[Question]:
    return [
        Question(row["file"], row["question"], not row["answers"], tuple(row["answers"]), tuple(row["pages"]))
        for row in _rows((PDFS / "questions.jsonl").read_bytes())
    ]


@cache
def qasper_papers() -> dict[str, dict]:
    return {row["id"]: row for row in _rows(gzip.decompress((_QASPER / "papers.jsonl.gz").read_bytes()))}


def qasper_questions(*, kept: bool) -> list[Question]:
    """Nothing is fitted to the `kept` ones: those on every other paper of the test split."""
    tested = sorted(name for name, paper in qasper_papers().items() if paper["split"] == "test")[1::2]
    return [
        Question(
            row["paper"],
            row["question"],
            row["kind"] == "unanswerable",
            evidence=tuple(tuple(each) for each in row["evidence"]),
        )
        for row in _rows((_QASPER / "questions.jsonl").read_bytes())
        if (row["paper"] in tested) == kept
    ]


def as_markdown(paper: dict) -> str:
    lines, above = [f"# {paper['title']}", "## Abstract", paper["abstract"]], []
    for section in paper["sections"]:
        path = (section["heading"] or "Text").split(" ::: ")
        lines += [f"{'#' * (2 + n)} {name}" for n, name in enumerate(path) if above[: n + 1] != path[: n + 1]]
        lines, above = lines + [" ".join(each.split()) for each in section["paragraphs"]], path
    return "\n\n".join(lines + (["## Figures and tables", *paper["captions"]] if paper["captions"] else []))


def _rows(content: bytes) -> list[dict]:
    return [json.loads(line) for line in content.splitlines()]
