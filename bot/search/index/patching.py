"""Lays a few papers over a catalogue, sharing its large indexes."""

from collections import ChainMap, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bot.papers.record import Paper
from bot.search.index.abbreviations import AbbreviationsBuilder
from bot.search.index.catalogue import FACTS, Catalogue, Collection, Grouping
from bot.search.index.exact_names import Names, NamesBuilder, PatchedNames
from bot.search.index.keywords import Keywords, Rows, patch_keywords


@dataclass(frozen=True)
class _PatchedList(Sequence[str]):
    """Copying a large library's list would take as long as a search."""

    base: Sequence[str]
    changes: dict[int, str]
    size: int

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, row: Any) -> Any:
        all_rows = range(self.size)
        if isinstance(row, slice):
            return [self[index] for index in all_rows[row]]
        # Resolves a negative index, and raises IndexError past the end.
        row = all_rows[row]
        if row in self.changes:
            return self.changes[row]
        return self.base[row]


@dataclass(frozen=True)
class CataloguePatch:
    """All that takes time to work out. Its size depends on its papers alone, so many can be kept."""

    # These four have one entry a paper.
    rows: Rows
    text_hashes: list[str]
    labels: list[str]
    facts: NDArray[np.void]
    # The rows of the papers that are new, by id.
    appended: dict[str, int]
    # Those that have changed or are new, by number.
    collections: dict[int, Collection]
    new_sessions: list[tuple[str | None, str | None]]
    source_topics: dict[str, list[int]]
    abbreviations: dict[str, list[str]]
    keywords: Keywords
    names: Names

    def over(self, base: Catalogue) -> Catalogue:
        """`base` is the catalogue that it was made for."""
        rows = self.rows.tolist()
        size = len(base) + len(self.appended)
        topics = dict(base.source_topics)
        for topic, added_rows in self.source_topics.items():
            topics[topic] = sorted({*topics.get(topic, ()), *added_rows})
        collections = dict(enumerate(base.collections)) | self.collections
        return Catalogue(
            ids=_PatchedList(base.ids, {row: paper_id for paper_id, row in self.appended.items()}, size),
            text_hashes=_PatchedList(base.text_hashes, dict(zip(rows, self.text_hashes, strict=True)), size),
            labels=_PatchedList(base.labels, dict(zip(rows, self.labels, strict=True)), size),
            facts=_with_facts(base, self.rows, self.facts),
            collections=list(collections.values()),
            sessions=[*base.sessions, *self.new_sessions],
            source_topics=topics,
            abbreviations=ChainMap(base.abbreviations, self.abbreviations),  # type: ignore[arg-type]
            keywords=self.keywords,
            names=self.names,
            appended=base.appended | self.appended,
        )


def patch_for(base: Catalogue, papers: Sequence[tuple[Paper, str]]) -> CataloguePatch:
    """`papers` come with their text hashes. Those that `base` has are replaced."""
    appended: dict[str, int] = {}
    by_row: dict[int, Paper] = {}
    names = NamesBuilder()
    abbreviations = AbbreviationsBuilder()
    topics = defaultdict(list)
    for paper, _ in papers:
        row = base.row_of(paper.id)
        if row is None:
            row = len(base) + len(appended)
            appended[paper.id] = row
        by_row[row] = paper
        names.add(row, paper)
        abbreviations.add(paper.passage)
        for topic in paper.topics:
            topics[topic].append(row)

    grouping = Grouping(base.collections, base.sessions)
    rows = np.array(list(by_row), dtype=np.int32)
    facts = np.array([grouping.facts_of(paper) for paper in by_row.values()], dtype=FACTS)
    replaced = rows[rows < len(base)]
    changed = {*facts["collection"].tolist(), *base.facts["collection"][replaced].tolist()}
    new_names = names.build()
    return CataloguePatch(
        rows=rows,
        text_hashes=[text_hash for _, text_hash in papers],
        labels=[paper.label for paper in by_row.values()],
        facts=facts,
        appended=appended,
        collections=grouping.collections_by_number(sorted(changed), _with_facts(base, rows, facts)),
        new_sessions=list(grouping.sessions)[len(base.sessions) :],
        source_topics=dict(topics),
        abbreviations=abbreviations.build(),
        keywords=patch_keywords(base.keywords, by_row),
        names=PatchedNames(new_names.hashes, new_names.rows, base.names, replaced),
    )


def _with_facts(base: Catalogue, rows: Rows, facts: NDArray[np.void]) -> NDArray[np.void]:
    table = np.empty(max(len(base), int(rows.max()) + 1), dtype=FACTS)
    # As bytes: NumPy copies records field by field, which is ten times slower.
    whole_record = f"V{FACTS.itemsize}"
    table.view(whole_record)[: len(base)] = base.facts.view(whole_record)
    table[rows] = facts
    return table
