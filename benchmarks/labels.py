"""The labelled queries over the four listings, and over the corpora."""

import json
from dataclasses import dataclass
from pathlib import Path

from bot.papers.normalization import normalize_key
from bot.papers.record import Paper
from tests.harness.parts import SHARED

DEVELOPMENT = SHARED / "questions" / "development.jsonl"
# Model-labelled, about other papers. A label is a title, or an untitled paper's first authors.
OWN = Path(__file__).with_name("questions.jsonl")
# Model-labelled requests in whole sentences, over the corpora. None is for a paper that LitSearch asks for.
# A "read" one was written from a random paper's abstract, a "known" one from memory of a well-known paper.
REQUESTS = Path(__file__).with_name("requests.jsonl")
# Real researchers' queries, model-labelled against the lab library.
REAL = SHARED / "questions" / "real.jsonl"
# Model-written queries in their manner, model-labelled against the listings, the lab library and the corpora.
COVERAGE = Path(__file__).with_name("coverage.jsonl")
SEARCH_KINDS = ("vague", "name", "typo", "author", "jargon")
FINDING_KINDS = (*SEARCH_KINDS, "question", "fact")


@dataclass(frozen=True)
class Labelled:
    kind: str
    query: str
    relevant: frozenset[str]
    answer: str | None


def read_coverage(path: Path, library: str) -> dict[str, bool]:
    """For each query, whether the library has a paper on it. Those labelled "unsure" are left out."""
    covered = {}
    for line in map(json.loads, path.read_text("utf-8").splitlines()):
        labels = line["covered"]
        if isinstance(labels, str):
            # The listings are a part of the lab library, which is nearly all in the corpora.
            labels = {"lab": labels, "listings" if labels == "no" else "corpora": labels}
        if labels.get(library) in ("yes", "no"):
            covered[line["query"]] = labels[library] == "yes"
    return covered


def read_labels(path: Path, papers: list[Paper]) -> list[Labelled]:
    texts = [
        (paper, normalize_key(paper.title or ""), normalize_key(paper.abstract or "")) for paper in papers
    ]

    def matching(label: dict) -> set[str]:
        if "phrase" in label:
            phrase = normalize_key(label["phrase"])
            return {paper.id for paper, _, abstract in texts if phrase in abstract}
        if "title" in label:
            wanted = normalize_key(label["title"])
            return {paper.id for paper, title, _ in texts if title == wanted}
        first = tuple(label["authors"])
        return {paper.id for paper, title, _ in texts if not title and paper.authors[: len(first)] == first}

    lines = map(json.loads, path.read_text("utf-8").splitlines())
    return [
        Labelled(
            line["kind"],
            line["query"],
            frozenset().union(*map(matching, line["relevant"])),
            line.get("answer"),
        )
        for line in lines
    ]
