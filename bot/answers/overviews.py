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
    papers_per_line = _PAPERS
    fewest_papers = 2
    if whole:
        papers_per_line = _PAPERS_IN_OUTLINE
        fewest_papers = 1
    core = rows[: max(_FEWEST_IN_CORE, round(_CORE * len(rows)))]
    lines = []
    shown: set[int] = set()
    in_themes: set[int] = set()
    for theme in themes(snapshot, topic, core, _LINES):
        best = _best_rows(snapshot, theme.name, theme.rows, shown, papers_per_line)
        shown.update(best)
        in_themes.update(theme.rows.tolist())
        papers = snapshot.papers(best)
        if len(papers) >= fewest_papers:
            lines.append(LineOfWork(theme.name, len(theme_rows(snapshot, theme.name, rows)), papers))
    lines.sort(key=lambda line: line.size, reverse=True)

    rest = rows[~np.isin(rows, list(in_themes))]
    if whole and len(rest):
        papers = snapshot.papers(_best_rows(snapshot, _REST, rest, shown, papers_per_line))
        if papers:
            lines.append(LineOfWork(_REST, len(rest), papers))
    return lines


def _best_rows(snapshot: IndexSnapshot, name: str, rows: Rows, shown: set[int], most: int) -> list[int]:
    catalogue = snapshot.catalogue
    name_terms = set(terms(name))
    candidates = [row for row in reading_order(catalogue, rows, most).tolist() if row not in shown]
    # A title that has the name shows why the paper is there.
    candidates.sort(key=lambda row: name_terms.isdisjoint(terms(catalogue.labels[row])))
    return candidates[:most]
