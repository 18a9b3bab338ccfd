"""How often paperbot finds the right paper, beside plain BM25 and plain Chroma with all-MiniLM-L6-v2.

python -m benchmarks.quality [listings] [scifact] [csfcube] [requests] [litsearch] [--model NAME]
"""

import argparse
from collections.abc import Iterable, Sequence
from statistics import mean

from benchmarks.baselines import MINILM, Ranker, plain_bm25, plain_chroma
from benchmarks.labels import DEVELOPMENT, FINDING_KINDS, OWN, REQUESTS, Labelled, read_labels
from benchmarks.libraries import SOURCES, library, offline_operator
from benchmarks.retrieval import Judged, ndcg, read_benchmark, recall
from benchmarks.tables import print_table
from bot.answers.abstract_evidence import LONGEST_QUOTATION
from bot.chat.paper.questions import answer_text
from bot.search.similar_papers import similar_rows
from bot.search.snapshot import IndexSnapshot
from bot.tools.actor import Actor
from tests.harness.parts import search

_OVER_CORPORA = ("requests", "litsearch")


def product(snapshot: IndexSnapshot) -> Ranker:
    return lambda text, count: [paper.id for paper in search(snapshot, text, count).papers]


def labelled(snapshot: IndexSnapshot) -> dict[str, list[Labelled]]:
    papers = snapshot.papers(range(len(snapshot.catalogue)))
    return {"development": read_labels(DEVELOPMENT, papers), "own": read_labels(OWN, papers)}


def finding(ranker: Ranker, queries: Sequence[Labelled]) -> dict[str, tuple[float, float]]:
    """By kind, and for all: the share with a right paper first, and in the top five."""
    hits = [
        (each.kind, [paper_id in each.relevant for paper_id in ranker(each.query, 5)])
        for each in queries
        if each.kind in FINDING_KINDS
    ]
    groups = {
        kind: [right for own, right in hits if kind in (own, "all")] for kind in (*FINDING_KINDS, "all")
    }
    return {
        kind: (mean(any(right[:1]) for right in group), mean(any(right) for right in group))
        for kind, group in groups.items()
    }


def doubting(snapshot: IndexSnapshot, queries: Sequence[Labelled]) -> tuple[float, float]:
    """The share of queries that get `confident: false`: of those with no answer, and of the others."""

    def doubted(kinds: Iterable[str]) -> float:
        return mean(not search(snapshot, each.query, 1).confident for each in queries if each.kind in kinds)

    return doubted(["none"]), doubted(FINDING_KINDS)


def facts_held(actor: Actor, queries: Sequence[Labelled]) -> float:
    def holds(each: Labelled) -> bool:
        answer = answer_text(actor, each.query).answer
        is_short = len(answer.text) <= LONGEST_QUOTATION
        return answer.answered and is_short and each.answer.lower() in answer.text.lower()

    return mean(holds(each) for each in queries if each.kind == "fact")


def declined(actor: Actor, queries: Sequence[Labelled], kind: str) -> float | None:
    outcomes = [not answer_text(actor, each.query).answer.answered for each in queries if each.kind == kind]
    return mean(outcomes) if outcomes else None


def report_listings(snapshot: IndexSnapshot, actor: Actor, rankers: dict[str, Ranker]) -> None:
    for name, queries in labelled(snapshot).items():
        found = {system: finding(ranker, queries) for system, ranker in rankers.items()}
        rows = [
            [kind, *(f"{shares[kind][0]:.1%} / {shares[kind][1]:.1%}" for shares in found.values())]
            for kind in found["paperbot"]
        ]
        print_table(f"Right paper first / in the top five: {name} set", ["kind", *found], rows)
        caught, wronged = doubting(snapshot, queries)
        shares = {
            "nothing matches: not confident": caught,
            "a paper matches: not confident": wronged,
            "facts: held by an answer of at most 600 characters": facts_held(actor, queries),
            "the abstract does not say: declined": declined(actor, queries, "unsaid"),
        }
        rows = [[measure, f"{share:.1%}"] for measure, share in shares.items() if share is not None]
        print_table(f"Honesty and answers: {name} set", ["measure", "paperbot"], rows)


def corpus_of(name: str) -> str:
    return "corpora" if name in _OVER_CORPORA else name


def judged(name: str, snapshot: IndexSnapshot) -> list[Judged]:
    if name != "requests":
        return read_benchmark(name, SOURCES[corpus_of(name)], snapshot.database)
    requests = read_labels(REQUESTS, snapshot.papers(range(len(snapshot.catalogue))))
    return [Judged(each.query, dict.fromkeys(each.relevant, 1), None) for each in requests]


def report_search(name: str, snapshot: IndexSnapshot, rankers: dict[str, Ranker]) -> None:
    queries = judged(name, snapshot)
    measures = {"nDCG@10": (ndcg, 10), "recall@5": (recall, 5), "recall@20": (recall, 20)}
    rows = []
    for system, ranker in rankers.items():
        ranked = [(ranker(query.text, 20), query.grades) for query in queries]
        scores = [mean(measure(*each, depth) for each in ranked) for measure, depth in measures.values()]
        rows.append([system, *(f"{score:.3f}" for score in scores)])
    print_table(f"{name}: {len(queries)} queries, {len(snapshot.catalogue):,} papers", ["", *measures], rows)


def report_similar(snapshot: IndexSnapshot, bm25: Ranker) -> None:
    """Each query paper's judged candidates are put in order. Similar knows no facets."""
    ids, size = snapshot.catalogue.ids, len(snapshot.catalogue)
    systems = {
        "paperbot": lambda paper: [ids[row] for row in similar_rows(snapshot, paper, size)],
        "BM25": lambda paper: bm25(paper.passage, size),
    }
    queries, rows = judged("csfcube", snapshot), []
    for system, similar_to in systems.items():
        scores = []
        for query in queries:
            grades = {other: grade for other, grade in query.grades.items() if other != query.paper_id}
            (paper,) = snapshot.papers([snapshot.catalogue.row_of(query.paper_id)])
            scores.append(ndcg([other for other in similar_to(paper) if other in grades], grades, 20))
        rows.append([system, f"{mean(scores):.3f}"])
    print_table(f"csfcube: {len(queries)} queries", ["", "nDCG@20"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmarks", nargs="*", default=["listings", "scifact", "csfcube"])
    parser.add_argument("--model", help="This model alone.")
    arguments = parser.parse_args()
    models = {"paperbot_model": arguments.model} if arguments.model else {"paperbot_larger_model": True}
    for name in arguments.benchmarks:
        with library(corpus_of(name), **models) as parts:
            snapshot = parts.library.snapshot()
            if name == "csfcube":
                report_similar(snapshot, plain_bm25(snapshot))
                continue
            rankers = {"paperbot": product(snapshot), "BM25": plain_bm25(snapshot)}
            # Embedding the corpora a second time would take another half hour.
            if name not in _OVER_CORPORA:
                with library(name, paperbot_model=MINILM) as plain:
                    rankers["Chroma + MiniLM"] = plain_chroma(plain.library.snapshot())
            if name == "listings":
                report_listings(snapshot, offline_operator(parts), rankers)
            else:
                report_search(name, snapshot, rankers)


if __name__ == "__main__":
    main()
