"""How often a real PDF is refused for its own record, and how often it is taken for another paper's.

python -m benchmarks.text_matching
"""

import gzip
import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from rapidfuzz import fuzz, process

from benchmarks.libraries import SOURCES
from benchmarks.tables import print_table
from benchmarks.texts import PDFS, pdf_index
from bot.papers.full_text import FullText
from bot.papers.normalization import normalize_key
from bot.papers.record import Facts
from bot.papers.text_matching import is_text_of
from bot.sources.texts.errors import UnreadableText
from bot.sources.texts.pdf import read_pdf

_NEAREST_TITLES = 20
Pair = tuple[Facts, FullText]
_CASES: dict[str, Callable[[Facts, FullText], Pair]] = {
    "as they are": lambda paper, text: (paper, text),
    "the record has no title": lambda paper, text: (replace(paper, title=None), text),
    "the record has no abstract": lambda paper, text: (replace(paper, abstract=None), text),
    "the record has only a title": lambda paper, text: (Facts(title=paper.title), text),
    "the PDF has another title": lambda paper, text: (paper, replace(text, title="A New Name")),
    "the PDF has neither title nor authors": lambda paper, text: (paper, replace(text, title="", authors=())),
    "the PDF has another title, and the record no abstract": lambda paper, text: (
        replace(paper, abstract=None),
        replace(text, title="A New Name"),
    ),
}


def corpus() -> list[Facts]:
    papers = []
    for path in sorted(SOURCES["corpora"].glob("*.jsonl.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            for row in map(json.loads, lines):
                papers.append(
                    Facts(title=row["title"], authors=tuple(row["authors"]), abstract=row["abstract"])
                )
    return papers


def pairs() -> tuple[list[Pair], list[Pair]]:
    """Each PDF with its own record; and with its authors' other papers and those of the nearest titles."""
    papers, right, wrong = corpus(), [], []
    titles = [normalize_key(paper.title or "") for paper in papers]
    for row in pdf_index():
        with suppress(UnreadableText):
            text, title = read_pdf((PDFS / row["file"]).read_bytes()), normalize_key(row["title"])
            near = {
                each[2] for each in process.extract(title, titles, scorer=fuzz.ratio, limit=_NEAREST_TITLES)
            }
            for number, paper in enumerate(papers):
                if titles[number] == title:
                    right.append((paper, text))
                elif number in near or not set(text.authors).isdisjoint(paper.authors):
                    wrong.append((paper, text))
    return right, wrong


def main() -> None:
    right, wrong = pairs()
    rows = []
    for name, change in _CASES.items():
        refused = sum(not is_text_of(*change(*pair)) for pair in right)
        taken = sum(is_text_of(*change(*pair)) for pair in wrong)
        rows.append((name, refused, taken))
    header = ("", f"Refused, of {len(right)} right", f"Taken, of {len(wrong):,} wrong")
    print_table("PDFs against the corpora's records", header, rows)


if __name__ == "__main__":
    main()
