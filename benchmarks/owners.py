"""How long a search takes once many people have added papers of their own.

    python -m benchmarks.owners [--size 96000] [--people 500] [--each 10] [--shared 300]

People take turns, so no cache of the latest few helps. All vectors are random: only their number counts here.
"""

import argparse
import random
import tempfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from statistics import mean

import numpy as np

from adapters.cli.wiring import Parts
from benchmarks.adding import corpus_lines, fill, random_vectors
from benchmarks.tables import print_table
from benchmarks.timing import seconds
from bot.chat.request import Kind, Request
from bot.clock import utc_now
from bot.papers.identity import digest
from bot.papers.record import Paper
from bot.store.scope import Channel, Person
from bot.store.tables.library import AddedPaper
from tests.harness.parts import settings_for

_CHANNEL, _ELSEWHERE = Channel("slack", "W", "C"), Channel("slack", "V", "C")
_QUERIES = ("graph networks for molecules", "speech translation", "offline reinforcement learning")


def add_papers(parts: Parts, people: list[Person], each: int, shared: int) -> None:
    """Each is a library paper's abstract under another title and author. `shared` are the workspace's."""
    snapshot = parts.library.snapshot()
    rows = np.random.default_rng(0).choice(len(snapshot.catalogue), len(people) * each + shared)
    added = []
    for number, row in enumerate(rows.tolist()):
        person = people[number % len(people)]
        [model] = snapshot.papers([row])
        paper = Paper(id=f"own{number}", title=f"Draft {number}", authors=(f"Ann {person.id}",))
        paper = replace(paper, abstract=model.abstract)
        where = {"platform": person.platform, "workspace": person.workspace, "person": person.id}
        stored = {"data": paper.to_json(), "text_hash": digest(paper.passage, 24), "added_at": utc_now()}
        owner = _CHANNEL.workspace_owner if number < shared else person.owner
        added.append(AddedPaper(id=paper.id, owner=owner, **where, **stored))
    with parts.database.write() as session:
        session.add_all(added)
    random_vectors(parts, [row.text_hash for row in added])


def measure(parts: Parts, count: int, each: int, shared: int) -> list[list[str]]:
    owners = [Person("slack", "W", f"U{number}") for number in range(count)]
    add_papers(parts, owners, each, shared)
    parts.library.refresh()
    chat = parts.chat()

    def search(person: Person, text: str) -> float:
        request = Request(
            kind=Kind.COMMAND,
            person=person,
            channel=_CHANNEL if person.workspace == "W" else _ELSEWHERE,
            command="paper",
            text=text,
        )
        return seconds(lambda: chat.handle(request))

    rows = []
    for name in ("each person's first search", "their second"):
        without, with_own = [], []
        for number, person in enumerate(owners):
            text = _QUERIES[number % len(_QUERIES)]
            without.append(search(replace(person, workspace="V"), text))
            with_own.append(search(person, text))
        # The very first loads what all others share.
        plain, own = mean(without[1:]), mean(with_own[1:])
        rows.append([name, f"{1000 * plain:.0f}", f"{1000 * own:.0f}", f"{own / plain:.2f}×"])
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=96_000)
    parser.add_argument("--people", type=int, default=500)
    parser.add_argument("--each", type=int, default=10)
    parser.add_argument("--shared", type=int, default=300)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, closing(Parts(settings_for(Path(folder)))) as parts:
        fill(parts, random.Random(0).sample(corpus_lines(), options.size), Path(folder) / "papers.jsonl")
        rows = measure(parts, options.people, options.each, options.shared)
    print_table("Mean milliseconds", ["", "with no added papers", "with them", "ratio"], rows)


if __name__ == "__main__":
    main()
