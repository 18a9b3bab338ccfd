"""A topic's main lines of work, each with the papers that show it best."""

from dataclasses import dataclass

import numpy as np

from bot.papers.record import Paper
from bot.papers.terms import terms
from bot.search.areas.themes import theme_rows, themes
from bot.search.areas.topic_summary import reading_order
from bot.search.index.keywords import Rows
from bot.search.snapshot import IndexSnapshot

_LINES = 5
_REST = "Other work"
_PAPERS = 3
# A topic's last papers are the least sure to belong, and would bring in its neighbours' lines of work.
_CORE = 0.75
_FEWEST_IN_CORE = 30
_PAPERS_IN_OUTLINE = 5


@dataclass(frozen=True)
class LineOfWork:
    name: str
    size: int
    papers: list[Paper]


def lines_of_work(
    snapshot: IndexSnapshot, topic: str, rows: Rows, *, whole: bool = False
) -> list[LineOfWork]:
    """No paper is shown twice. A `whole` outline also has the best papers that are in none of them."""
    catalogue, lines, shown = snapshot.catalogue, [], list[int]()
    most = _PAPERS_IN_OUTLINE if whole else _PAPERS
    core = rows[: max(_FEWEST_IN_CORE, round(_CORE * len(rows)))]
    found = [(theme.name, theme.rows) for theme in themes(snapshot, topic, core, _LINES)]
    if whole:
        rest = rows[~np.isin(rows, [row for _, own in found for row in own])]
        found += [(_REST, rest)] if len(rest) else []
    for name, own in found:
        ordered = [row for row in reading_order(catalogue, own, most).tolist() if row not in shown]
        # A title that has the name shows why the paper is there.
        best = sorted(ordered, key=lambda row: set(terms(name)).isdisjoint(terms(catalogue.labels[row])))[
            :most
        ]
        shown += best
        if (papers := snapshot.papers(best))[1:] or (papers and whole):
            lines.append(
                LineOfWork(name, len(own if name == _REST else theme_rows(snapshot, name, rows)), papers)
            )
    return sorted(lines, key=lambda line: (line.name == _REST, -line.size))
