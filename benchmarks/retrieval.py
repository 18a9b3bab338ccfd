"""The public retrieval benchmarks: their queries, their labels as paper ids, and their measures."""

import gzip
import json
import math
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from sqlmodel import select

from bot.papers.normalization import normalize_key
from bot.store.database import Database
from bot.store.tables.library import RecordRow
from tests.harness.parts import SHARED


@dataclass(frozen=True)
class Judged:
    text: str
    # By paper id.
    grades: dict[str, int]
    # For a query that is a paper.
    paper_id: str | None


def read_benchmark(name: str, corpus: Path, database: Database) -> list[Judged]:
    folder, paper_ids = SHARED / "benchmarks" / name, _paper_ids(corpus, database)
    grades = defaultdict(dict)
    for line in (folder / "qrels.tsv").read_text().splitlines()[1:]:
        query_id, corpus_id, grade = line.split("\t")
        grades[query_id][paper_ids[corpus_id]] = int(grade)
    queries = map(json.loads, (folder / "queries.jsonl").read_text("utf-8").splitlines())
    return [Judged(q["text"], grades[q["id"]], paper_ids.get(q.get("paper_id"))) for q in queries]


def ndcg(ranked: list[str], grades: dict[str, int], depth: int) -> float:
    def gain(in_order: list[int]) -> float:
        return sum(grade / math.log2(place + 2) for place, grade in enumerate(in_order[:depth]))

    return gain([grades.get(paper_id, 0) for paper_id in ranked]) / gain(sorted(grades.values())[::-1])


def recall(ranked: list[str], grades: dict[str, int], depth: int) -> float:
    return len(grades.keys() & ranked[:depth]) / len(grades)


def _paper_ids(corpus: Path, database: Database) -> dict[str, str]:
    """The benchmark's ids are not kept, so its lines are found among the records by their text."""

    def key(fields: dict) -> tuple[str, str]:
        return normalize_key(fields.get("title") or ""), normalize_key((fields.get("abstract") or "")[:200])[
            :60
        ]

    with database.read() as session:
        records = {key(data): own for data, own in session.exec(select(RecordRow.data, RecordRow.paper_id))}
    paper_ids = {}
    for path in sorted(corpus.glob("*.jsonl.gz")) if corpus.is_dir() else [corpus]:
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            # One that is not found keeps its own id, which no search gives.
            paper_ids |= {line["id"]: records.get(key(line), line["id"]) for line in map(json.loads, lines)}
    return paper_ids
