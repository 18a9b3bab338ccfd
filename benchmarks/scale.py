"""paperbot on all 96,432 papers of the corpora, beside the same on the 1,540 of the listings.

python -m benchmarks.scale [--model NAME]

The first run embeds them, which takes from 40 minutes to two hours. Leave the machine idle.
"""

import argparse
from statistics import mean, median

import numpy as np

from benchmarks.labels import DEVELOPMENT, SEARCH_KINDS, read_labels
from benchmarks.libraries import kept_settings
from benchmarks.tables import print_table
from benchmarks.timing import in_own_process
from bot.models.embedder import DEFAULT_MODEL
from bot.search.snapshot import IndexSnapshot, top_k
from tests.harness.command_line import environment_for
from tests.harness.parts import serving

_FILTERS = ("venue:iclr year:2021", "since 2023", "track:oral", "-diffusion", 'author:"Sergey Levine"')


def chroma_recall(snapshot: IndexSnapshot, queries: list[str]) -> float:
    """Of the exact ten nearest, the share among Chroma's ten."""
    shares = []
    for query in queries:
        vector = snapshot.embedder.embed_query(query).vector
        exact = {snapshot.catalogue.text_hashes[row] for row in top_k(snapshot.vectors.matrix @ vector, 10)}
        shares.append(len(exact.intersection(snapshot.neighbours.chroma.nearest(vector, 10))) / len(exact))
    return mean(shares)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    model = parser.parse_args().model
    queries = read_labels(DEVELOPMENT, [])
    searches = [each.query for each in queries if each.kind in SEARCH_KINDS]
    task = {
        # What a server does once, at its start.
        "warming": ["/paper graph networks", "/area", "/area speech", "/daily"],
        "search": [f"/paper {text}" for text in searches],
        "filtered search": [
            f"/paper {text} {_FILTERS[n % len(_FILTERS)]}" for n, text in enumerate(searches)
        ],
        "/area": ["/area"] * 10,
        "/area <topic>": [f"/area {each.query}" for each in queries if each.kind == "area"],
        "/daily": ["/daily"] * 20,
        "question": [f"/paper {each.query}" for each in queries if each.kind == "fact"],
    }
    measured, recalls = [], []
    for name in ("listings", "corpora"):
        settings = kept_settings(name, paperbot_model=model)
        options = {"env": environment_for(settings), "cwd": settings.paperbot_data_dir}
        measured.append(in_own_process("benchmarks.chatting", task, **options))
        with serving(settings) as parts:
            recalls.append(chroma_recall(parts.library.snapshot(), [each.query for each in queries]))

    rows, one_search = [], median(measured[1]["search"]["seconds"])
    for name in list(task)[1:]:
        small, large = (np.percentile(each[name]["seconds"], [50, 95]) for each in measured)
        times = (f"{1000 * middle:.0f} / {1000 * slow:.0f}" for middle, slow in (small, large))
        rows.append([name, *times, f"{large[1] / small[1]:.1f}×", f"{large[0] / one_search:.1f}×"])
    rows.append(["peak memory, MB", *(f"{each['question']['megabytes']:.0f}" for each in measured), "", ""])
    rows.append(["Chroma's recall@10", *(f"{recall:.3f}" for recall in recalls), "", ""])
    header = ["median / p95, ms", "listings", "corpora", "p95 ratio", "in searches"]
    print_table(model, header, rows)


if __name__ == "__main__":
    main()
