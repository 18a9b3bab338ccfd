"""How many of 30 daily picks a channel likes, with learning, without, and from a TF-IDF + SVM recommender.

Each of 100 seeded channels likes three labelled topics and names none. It starts with one saved paper of
each, and votes on every post.

python -m benchmarks.picks [--channels N] [--further]
"""

import argparse
import random
import tempfile
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import mean
from zoneinfo import ZoneInfo

import numpy as np

from benchmarks.area_labels import Labels, development_topics, further_topics
from benchmarks.libraries import library
from benchmarks.tables import print_table
from bot.lists.saved import save
from bot.lists.votes import cast
from bot.search.library import Library
from bot.store.database import Database
from bot.store.scope import Channel, Person
from bot.subscriptions.spotlight import Slot, picks_for
from tests.harness.parts import SHARED

DAYS = 30

_START = datetime(2026, 3, 2, 9, tzinfo=UTC)
# The sizes of the further topics that are used: like those of the development set.
_SIZES = range(6, 41)


@dataclass(frozen=True)
class Readers:
    name: str
    topics: list[set[int]]
    saved: list[int]

    def topic_of(self, row: int) -> int | None:
        return next((number for number, rows in enumerate(self.topics) if row in rows), None)

    def like(self, row: int) -> bool:
        return self.topic_of(row) is not None


def readers(labels: Labels, count: int) -> list[Readers]:
    made = []
    for seed in range(count):
        dice = random.Random(seed)
        topics = [labels[name] for name in dice.sample(sorted(labels), 3)]
        made.append(Readers(f"C{seed}", topics, [dice.choice(sorted(rows)) for rows in topics]))
    return made


def by_paperbot(database: Database, papers: Library, who: Readers, *, learning: bool = True) -> list[int]:
    """Without learning, the same code hears of no save and no vote."""
    snapshot, posted = papers.snapshot(), []
    channel, person = Channel("simulated", str(learning), who.name), Person("simulated", "", who.name)
    with database.write(durable=False) as session:
        for paper in snapshot.papers(who.saved if learning else ()):
            save(session, snapshot, person, channel, paper, _START)
    for now in (_START + timedelta(days=day) for day in range(DAYS)):
        (pick,) = picks_for(database, papers, Slot(channel, 1, now.date(), ZoneInfo("UTC")), now)
        posted.append(row := snapshot.catalogue.row_of(pick.paper_id))
        if learning:
            with database.write(durable=False) as session:
                cast(
                    session, snapshot, channel, "post", person, pick.paper_id, 1 if who.like(row) else -1, now
                )
    return posted


def svm_recommender(texts: list[str]) -> Callable[[Readers], list[int]]:
    """Each day, a linear SVM of the liked papers against all others, and its best unseen paper."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.svm import LinearSVC

    options = {"stop_words": "english", "ngram_range": (1, 2), "sublinear_tf": True, "min_df": 2}
    features = TfidfVectorizer(**options).fit_transform(texts)

    def recommend(who: Readers) -> list[int]:
        seen, scores = list(who.saved), None
        for _ in range(DAYS):
            if scores is None or who.like(seen[-1]):
                liked = np.isin(np.arange(len(texts)), [row for row in seen if who.like(row)])
                model = LinearSVC(C=0.01, class_weight="balanced", random_state=0).fit(features, liked)
                scores = model.decision_function(features)
            scores[seen] = -np.inf
            seen.append(int(scores.argmax()))
        return seen[len(who.saved) :]

    return recommend


def summary(channels: list[Readers], choose: Callable[[Readers], list[int]]) -> list[str]:
    """Liked picks, the worst tenth's, topics served, and how often a liked pick has the last one's topic."""
    liked = [[t for t in map(who.topic_of, choose(who)) if t is not None] for who in channels]
    counts = [len(topics) for topics in liked]
    repeats = [a == b for topics in liked for a, b in pairwise(topics)]
    return [
        f"{mean(counts):.1f}",
        f"{np.percentile(counts, 10):.0f}",
        f"{mean(len(set(topics)) for topics in liked):.1f}",
        f"{mean(repeats):.0%}" if repeats else "",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--channels", type=int, default=100)
    parser.add_argument(
        "--further", action="store_true", help="use the topics that the weights were chosen on"
    )
    given = parser.parse_args()
    with (
        library("listings") as parts,
        tempfile.TemporaryDirectory() as folder,
        closing(Database.in_file(Path(folder) / "channels.db")) as database,
    ):
        snapshot = parts.library.snapshot()
        labels = development_topics(snapshot, SHARED)
        if given.further:
            labels = {name: rows for name, rows in further_topics(snapshot).items() if len(rows) in _SIZES}
        channels = readers(labels, given.channels)
        ways = {
            "paperbot": partial(by_paperbot, database, parts.library),
            "TF-IDF + SVM": svm_recommender(
                [p.passage for p in snapshot.papers(range(len(snapshot.catalogue)))]
            ),
            "paperbot, learning off": partial(by_paperbot, database, parts.library, learning=False),
        }
        print_table(
            f"{len(channels)} channels, {len(labels)} topics, {DAYS} days",
            (
                "Picks by",
                f"Liked of {DAYS}",
                "10th percentile",
                "Topics served, of 3",
                "Same topic as the last",
            ),
            ([name, *summary(channels, choose)] for name, choose in ways.items()),
        )


if __name__ == "__main__":
    main()
