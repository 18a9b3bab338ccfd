"""Scores `lookup_paper` on the lab, and prints its misses.

python -m benchmarks.lookup [NAMES]

Each line of the file has a `name`, its `match` and the right papers' `titles`. lookup.jsonl, beside this
file, has the model-written names on which the rules were developed.
"""

import json
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from adapters.cli.wiring import Parts
from benchmarks.libraries import library
from benchmarks.tables import print_table
from bot.intents.understanding import name_query
from bot.papers.normalization import normalize_key
from bot.tools.actor import LOCAL_CHANNEL, LOCAL_PERSON, Actor
from bot.tools.lookup import Match, PaperLookup, lookup_paper
from bot.tools.visibility import snapshot_of

DEVELOPMENT = Path(__file__).with_name("lookup.jsonl")

_TITLES_NEEDED = {Match.ABSENT: 0, Match.EXACT: 1, Match.SEVERAL: 2}


@dataclass(frozen=True)
class Trial:
    name: str
    match: Match
    titles: list[str]
    result: PaperLookup

    @property
    def is_right(self) -> bool:
        right_titles = set(map(normalize_key, self.titles))
        found = sum(normalize_key(paper.label) in right_titles for paper in self.result.papers)
        return self.result.match is self.match and found >= _TITLES_NEEDED[self.match]


def looked_up(parts: Parts, path: Path) -> list[Trial]:
    actor = Actor(backend=parts.backend, person=LOCAL_PERSON, channel=LOCAL_CHANNEL)
    trials = []
    for line in path.read_text("utf-8").strip().splitlines():
        label = json.loads(line)
        result = lookup_paper(actor, name_query(label["name"], snapshot_of(actor)))
        trials.append(Trial(label["name"], Match(label["match"]), label.get("titles", []), result))
    return trials


def scores(trials: list[Trial]) -> dict[str, list[bool]]:
    groups = defaultdict(list)
    for trial in trials:
        groups["all"].append(trial.is_right)
        groups[trial.match.value].append(trial.is_right)
    return groups


def main() -> None:
    path = DEVELOPMENT
    if len(sys.argv) > 1:
        path = Path(sys.argv[1])
    with library("lab") as parts:
        trials = looked_up(parts, path)
    misses = []
    for trial in trials:
        if not trial.is_right:
            found = "; ".join(paper.label for paper in trial.result.papers)
            misses.append(
                [trial.name, trial.match.value, "; ".join(trial.titles), trial.result.match.value, found]
            )
    print_table("Misses", ["name", "right match", "right papers", "match", "papers"], misses)
    rows = []
    for group, outcomes in scores(trials).items():
        rows.append([group, f"{sum(outcomes)} of {len(outcomes)}", f"{sum(outcomes) / len(outcomes):.1%}"])
    print_table("Names looked up rightly", ["", "names", "share"], rows)


if __name__ == "__main__":
    main()
