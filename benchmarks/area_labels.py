"""Topics with all their papers in the four listings. Both sets are model-labelled.

area_topics.jsonl was labelled from the titles of each topic's likeliest papers, so it can miss some. It names
a paper by a digest, and has topics that the listings don't cover.
"""

import json
from collections.abc import Iterable
from pathlib import Path

from bot.papers.identity import digest
from bot.papers.normalization import normalize_key
from bot.search.snapshot import IndexSnapshot

Labels = dict[str, set[int]]


def development_topics(snapshot: IndexSnapshot, shared: Path) -> Labels:
    abstracts = [
        normalize_key(paper.abstract or "") for paper in snapshot.papers(range(len(snapshot.catalogue)))
    ]
    lines = (shared / "questions" / "development.jsonl").read_text("utf-8").splitlines()
    labels: Labels = {}
    for question in map(json.loads, lines):
        if question["kind"] == "area":
            phrases = [normalize_key(paper["phrase"]) for paper in question["relevant"]]
            rows = (row for row, text in enumerate(abstracts) if any(phrase in text for phrase in phrases))
            labels[question["query"]] = set(rows)
    return labels


def further_topics(snapshot: IndexSnapshot) -> Labels:
    papers = enumerate(snapshot.papers(range(len(snapshot.catalogue))))
    rows = {digest(normalize_key(paper.title or paper.abstract or "")[:60], 8): row for row, paper in papers}
    lines = Path(__file__).with_name("area_topics.jsonl").read_text("utf-8").splitlines()
    return {
        entry["topic"]: {rows[key] for key in entry["papers"].split() if key in rows}
        for entry in map(json.loads, lines)
    }


def f1(found: Iterable[int], right: set[int]) -> float:
    """1 for finding nothing where nothing is right."""
    chosen = set(found)
    return 2 * len(chosen & right) / (len(chosen) + len(right)) if chosen or right else 1.0
