"""How reading, merging and keyword indexing grow with the number of papers. Nothing is embedded.

python -m benchmarks.loading [SIZE...]
"""

import argparse
import gzip
import random
import tempfile
from contextlib import closing
from pathlib import Path

from adapters.cli.wiring import Parts
from benchmarks.libraries import SOURCES
from benchmarks.tables import print_table
from benchmarks.timing import seconds
from bot.clock import utc_now
from bot.ingest.loading import load
from bot.sources.listing import ReadOptions
from bot.sources.reading import read_source
from tests.harness.parts import settings_for


def measure(lines: list[bytes], folder: Path) -> list[str]:
    file = folder / "papers.jsonl"
    file.write_bytes(b"\n".join(lines))
    with closing(Parts(settings_for(folder))) as parts:
        database, listings, outcomes = parts.database, [], []

        def store() -> None:
            outcomes.append(load(database, listings[0], utc_now()))

        steps = [
            seconds(lambda: listings.extend(read_source(str(file), ReadOptions(), parts.http))),
            seconds(store),
            seconds(parts.library.index_keywords),
        ]
        again = seconds(store)
    assert not outcomes[1].added
    assert not outcomes[1].updated
    times = (f"{taken:.1f}" for taken in (*steps, sum(steps)))
    return [f"{len(lines):,}", *times, f"{1000 * sum(steps) / len(lines):.2f}", f"{again:.1f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[1_500, 15_000, 96_000])
    files = sorted(SOURCES["corpora"].glob("*.jsonl.gz"))
    lines = [line for file in files for line in gzip.decompress(file.read_bytes()).splitlines()]
    rows = []
    for size in parser.parse_args().sizes:
        with tempfile.TemporaryDirectory() as folder:
            rows.append(measure(random.Random(0).sample(lines, size), Path(folder)))
    header = ["papers", "read", "merge and store", "keyword index", "in all", "ms a paper", "store again"]
    print_table("Seconds", header, rows)


if __name__ == "__main__":
    main()
