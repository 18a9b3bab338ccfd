"""paperbot beside sentence-transformers in fp32 with Chroma: the same model, in one run, on the listings.

python -m benchmarks.speed [--papers N]

Indexing is timed on N of the papers. Leave the machine idle.
"""

import argparse
import json
import random
import shutil
import tempfile
from pathlib import Path
from statistics import mean, median

from adapters.cli.settings import Settings
from benchmarks.arithmetic import embedder_rate, product_rate
from benchmarks.labels import SEARCH_KINDS, Labelled
from benchmarks.libraries import kept_settings
from benchmarks.quality import finding, labelled, product
from benchmarks.tables import print_table
from benchmarks.timing import in_own_process, peak_megabytes, seconds, seconds_each
from bot.models.onnx_model import MAX_TOKENS
from bot.models.reader import READER_MODEL
from bot.papers.export import paper_json
from bot.papers.record import Paper
from tests.harness.command_line import environment_for, run_paperbot
from tests.harness.discord import DiscordStandIn
from tests.harness.parts import serving, settings_for
from tests.harness.serving import Serve
from tests.harness.slack import SlackStandIn
from tests.harness.slack_user import SlackUser

Row = list[str]

_TURNS = 3


def plain(settings: Settings, folder: Path, **task: object) -> dict:
    given = {"model": settings.paperbot_model, "max_tokens": MAX_TOKENS, "folder": str(folder), **task}
    return in_own_process("benchmarks.plain_stack", given)


def indexing(settings: Settings, papers: list[Paper], scratch: Path) -> Row:
    """paperbot's whole command, from start to exit, beside the plain stack's encode and add alone."""
    listing = scratch / "papers.jsonl"
    listing.write_text("\n".join(json.dumps(paper_json(paper)) for paper in papers))
    ours = seconds(lambda: run_paperbot(settings_for(scratch / "data"), "ingest", listing, check=True))
    theirs = plain(settings, scratch / "indexed", texts=[paper.passage for paper in papers])["indexing"]
    rates = (f"{len(papers) / taken:.1f}" for taken in (ours, theirs))
    return ["Indexing, papers a second", *rates, f"{theirs / ours:.1f}× faster"]


def first_answer(settings: Settings, plain_folder: Path, query: str) -> Row:
    ours = median(seconds(lambda: run_paperbot(settings, "search", query, check=True)) for _ in range(_TURNS))
    theirs = median(seconds(lambda: plain(settings, plain_folder, queries=[query])) for _ in range(_TURNS))
    return [
        "Process start to first answer, s",
        f"{ours:.1f}",
        f"{theirs:.1f}",
        f"{theirs / ours:.1f}× faster",
    ]


def serving_rows(
    settings: Settings, plain_folder: Path, queries: list[Labelled], papers: list[Paper]
) -> list[Row]:
    searches = [each.query for each in queries if each.kind in SEARCH_KINDS]
    facts = [each for each in queries if each.kind == "fact"]
    typed = {"searches": searches, "facts": [each.query for each in facts]}
    task = {name: [f"/paper {text}" for text in texts] for name, texts in typed.items()}
    options = {"env": environment_for(settings), "cwd": settings.paperbot_data_dir}
    # By turns, as the machine's speed drifts.
    ours, theirs, passes, both = [], [], [], []
    larger = environment_for(kept_settings("listings", paperbot_larger_model=True))
    for _ in range(_TURNS):
        ours.append(in_own_process("benchmarks.chatting", task, **options))
        both.append(in_own_process("benchmarks.chatting", task, **options | {"env": larger}))
        theirs.append(plain(settings, plain_folder, queries=searches))
        passes += reader_passes(facts, papers)

    def quicker(name: str, part: str, other: list[float], turns: list[dict] = ours) -> Row:
        medians = median(taken for turn in turns for taken in turn[part]["seconds"]), median(other)
        return [name, *(f"{1000 * taken:.0f}" for taken in medians), f"{medians[1] / medians[0]:.1f}× faster"]

    def lighter(name: str, part: str) -> Row:
        own, other = max(turn[part]["megabytes"] for turn in ours), max(turn["megabytes"] for turn in theirs)
        return [name, f"{own:.0f}", f"{other:.0f}", f"{own / other:.2f}×"]

    vector_queries = [taken for turn in theirs for taken in turn["searches"]]
    return [
        quicker("A whole search beside a vector query, ms", "searches", vector_queries),
        quicker("The same, reranked by the larger model, ms", "searches", vector_queries, both),
        quicker("A quoted answer beside one reader pass, ms", "facts", passes),
        lighter("Peak memory serving searches, MB", "searches"),
        lighter("The same with paperbot's reader loaded, MB", "facts"),
        [
            "paperbot serve with every model, on both platforms, MB",
            f"{serve_memory(settings, task):.0f}",
            "",
            "",
        ],
    ]


def serve_memory(settings: Settings, task: dict[str, list[str]]) -> float:
    with tempfile.TemporaryDirectory() as name, SlackStandIn() as slack, DiscordStandIn() as discord:
        folder = shutil.copytree(settings.paperbot_data_dir, Path(name) / "data")
        with Serve(folder, slack, discord, PAPERBOT_LARGER_MODEL="true") as serve:
            for typed in ("/area", "/daily", *task["searches"][:20], *task["facts"][:10]):
                SlackUser(slack).command(typed)
            return peak_megabytes(serve.process.pid)


def reader_passes(facts: list[Labelled], papers: list[Paper]) -> list[float]:
    from bot.models.unquantized import PlainReader

    reader, abstracts = PlainReader(READER_MODEL), {paper.id: paper.abstract for paper in papers}
    pairs = [(each.query, abstracts[min(each.relevant)]) for each in facts]
    return seconds_each(lambda pair: reader.run(reader.tokenizer.encode(*pair).ids), pairs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--papers", type=int, default=400)
    sample_size = parser.parse_args().papers
    settings = kept_settings("listings")
    with (
        serving(settings) as quantized,
        serving(kept_settings("listings", paperbot_tuned=False)) as unquantized,
    ):
        snapshot, fp32 = quantized.library.snapshot(), unquantized.library.snapshot()
        papers, queries = fp32.papers(range(len(fp32.catalogue))), labelled(snapshot)
        every = [each for some in queries.values() for each in some]
        top_five = [finding(product(each), every)["all"][1] for each in (snapshot, fp32)]
        cosine = mean((snapshot.vectors.matrix * fp32.vectors.matrix).sum(axis=1).tolist())
        sample = random.Random(0).sample(papers, min(sample_size, len(papers)))
        rates = embedder_rate(settings, sample[:60]), product_rate()

    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        whole = scratch / "whole"
        plain(
            settings, whole, texts=[paper.passage for paper in papers], vectors=fp32.vectors.matrix.tolist()
        )
        rows = [
            indexing(settings, sample, scratch),
            first_answer(settings, whole, every[0].query),
            *serving_rows(settings, whole, queries["development"], papers),
        ]
    shares = (f"{share:.1%}" for share in top_five)
    loss = f"{100 * (top_five[0] - top_five[1]):+.1f} points"
    rows.append(["Right paper in the top five, quantized and in fp32", *shares, loss])
    print_table(settings.paperbot_model, ["", "paperbot", "plain", "ratio"], rows)
    print(f"\nMean cosine of the quantized and the fp32 vectors: {cosine:.4f}")
    print(
        f"On one core: embedder {rates[0]:.0f}, plain int8 product {rates[1]:.0f} billion operations a second"
    )


if __name__ == "__main__":
    main()
