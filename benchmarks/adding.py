"""How long one more paper takes to become searchable, in a small library and a large one.

    python -m benchmarks.adding [SIZE...]

The papers that are there already get random vectors: only their number counts here.
"""

import argparse
import gzip
import json
import random
import tempfile
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np

from adapters.cli.wiring import Parts
from benchmarks.libraries import SOURCES
from benchmarks.tables import print_table
from benchmarks.timing import seconds, seconds_each
from bot.clock import utc_now
from bot.ingest.loading import load
from bot.sources.listing import ReadOptions
from bot.sources.reading import read_source
from bot.store.scope import Channel, Person, Viewer
from bot.store.vectors import save_vectors
from tests.harness.command_line import run_paperbot
from tests.harness.library import add_for
from tests.harness.parts import search, settings_for
from tests.harness.pdfs import another

_NAMES = ("Quillon", "Marrowby", "Tessaly", "Vondrake", "Ombrelle")
_QUERIES = ("graph networks for molecules", "speech translation", "offline reinforcement learning") * 10


def fill(parts: Parts, lines: list[bytes], file: Path) -> None:
    file.write_bytes(b"\n".join(lines))
    [listing] = read_source(str(file), ReadOptions(), parts.http)
    load(parts.database, listing, utc_now())
    random_vectors(parts, parts.library.refresh().catalogue.text_hashes)


def corpus_lines() -> list[bytes]:
    files = sorted(SOURCES["corpora"].glob("*.jsonl.gz"))
    return [line for file in files for line in gzip.decompress(file.read_bytes()).splitlines()]


def random_vectors(parts: Parts, text_hashes: list[str]) -> None:
    snapshot, numbers = parts.library.snapshot(), np.random.default_rng(len(text_hashes))
    real = snapshot.embedder.embed_papers(["A paper."])[0]
    vectors = numbers.normal(size=(len(text_hashes), len(real.vector)))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    packed = {
        key: (replace(real, vector=vector).packed_vector(), real.packed_words())
        for key, vector in zip(text_hashes, vectors, strict=True)
    }
    with parts.database.write() as session:
        save_vectors(session, snapshot.embedder.key, packed)


def measure(lines: list[bytes], folder: Path) -> list[float]:
    settings, channel, person = settings_for(folder), Channel("slack", "W", "C"), Person("slack", "W", "U")
    with closing(Parts(settings)) as parts:
        fill(parts, lines, folder / "papers.jsonl")
        library = parts.library

        def searching() -> float:
            return median(seconds_each(lambda text: search(library.snapshot(), text, 5), _QUERIES))

        def from_chat(name: str) -> None:
            add_for(library, channel, person, another(name))
            assert name in search(library.seen_by(Viewer(channel)).snapshot(), name, 5).papers[0].title

        def from_shell(name: str) -> None:
            file = folder / f"{name}.json"
            file.write_text(
                json.dumps([{"title": f"{name}Net: Counting {name} Lanterns", "authors": [f"A. {name}"]}])
            )
            run_paperbot(settings, "ingest", file, check=True)
            assert name in search(library.refresh(), f"{name}Net", 5).papers[0].title

        library.refresh()
        before = searching()
        chat, shell = (
            median(seconds(partial(add, name)) for name in _NAMES) for add in (from_chat, from_shell)
        )
        return [chat, shell, before, searching()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[1_540, 96_000])
    sizes, lines = parser.parse_args().sizes, corpus_lines()
    columns = []
    for size in sizes:
        with tempfile.TemporaryDirectory() as folder:
            columns.append(measure(random.Random(0).sample(lines, size), Path(folder)))
    names = ("a PDF in chat", "paperbot ingest", "a search before", "a search after")
    rows = [
        [name, *(f"{1000 * each:.0f}" for each in taken), f"{taken[-1] / taken[0]:.1f}×"]
        for name, *taken in zip(names, *columns, strict=True)
    ]
    print_table("Milliseconds", ["", *(f"{size:,}" for size in sizes), "ratio"], rows)


if __name__ == "__main__":
    main()
