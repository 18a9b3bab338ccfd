"""Everything that search knows of the papers without their vectors, as arrays with one row a paper."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bot.models.onnx_model import Floats
from bot.papers.merging import is_whole
from bot.papers.record import TRACKS, Paper
from bot.papers.terms import terms
from bot.search.index.abbreviations import AbbreviationsBuilder
from bot.search.index.exact_names import Names, NamesBuilder
from bot.search.index.keywords import Keywords, KeywordsBuilder, Rows

NO_TRACK = len(TRACKS)
# By the number in a paper's facts.
_TRACK_NAMES = (*TRACKS, None)

FACTS = np.dtype(
    [
        ("collection", "i4"),
        ("session", "i4"),
        # 0 where unknown.
        ("year", "i2"),
        # An index into TRACKS, or NO_TRACK.
        ("track", "i1"),
        ("award", "?"),
        ("code", "?"),
        ("titled", "?"),
        ("whole_abstract", "?"),
    ]
)


@dataclass(frozen=True)
class Collection:
    """One year of a venue, or a feed, or the papers of no known venue."""

    venue: str | None
    year: int | None
    feed: str | None
    count: int
    # "Poster Session 2" or "orals only", where the papers are plainly just a part of the conference.
    part: str | None

    @property
    def name(self) -> str:
        if self.venue and self.year:
            return f"{self.venue} {self.year}"
        return self.venue or self.feed or "No venue given"


@dataclass(frozen=True)
class Catalogue:
    # In order, but for those of `appended`.
    ids: Sequence[str]
    text_hashes: Sequence[str]
    # Titles, or for untitled papers their labels.
    labels: Sequence[str]
    facts: NDArray[np.void]
    collections: list[Collection]
    # Each session's name and start. The first is that of papers without one.
    sessions: list[tuple[str | None, str | None]]
    # The topics that sources gave, with their papers' rows.
    source_topics: dict[str, list[int]]
    abbreviations: Mapping[str, list[str]]
    keywords: Keywords
    names: Names
    # The rows of papers that were added since it was built.
    appended: dict[str, int]

    def __len__(self) -> int:
        return len(self.ids)

    def row_of(self, paper_id: str) -> int | None:
        """For a paper's current id; an alias has no row."""
        row = bisect_left(self.ids, paper_id, hi=len(self.ids) - len(self.appended))
        if row < len(self.ids) and self.ids[row] == paper_id:
            return row
        return self.appended.get(paper_id)

    def rows_of(self, ids: Iterable[str]) -> Rows:
        rows = []
        for paper_id in ids:
            row = self.row_of(paper_id)
            if row is not None:
                rows.append(row)
        return np.array(rows, dtype=np.int32)

    def rows_with_title_words(self, phrase: str) -> Rows:
        phrase_terms = set(terms(phrase))
        if not phrase_terms:
            return np.zeros(0, dtype=np.int32)
        candidates = self.keywords.rows_with_all(phrase_terms).tolist()
        rows = [row for row in candidates if phrase_terms.issubset(terms(self.labels[row]))]
        return np.array(rows, dtype=np.int32)

    @cached_property
    def prestige(self) -> Floats:
        """From 0 for a poster to 1 for an award."""
        by_track = np.array([0.6, 0.35, 0, 0], dtype=np.float32)[self.facts["track"]]
        return np.asarray(np.maximum(by_track, self.facts["award"]))


def build_catalogue(papers: Iterable[tuple[Paper, str]]) -> Catalogue:
    """`papers` come with their text hashes, in the order of their ids."""
    keywords = KeywordsBuilder()
    names = NamesBuilder()
    abbreviations = AbbreviationsBuilder()
    grouping = Grouping(collections=[], sessions=[(None, None)])
    ids = []
    hashes = []
    labels = []
    facts = []
    topics = defaultdict(list)
    for row, (paper, text_hash) in enumerate(papers):
        ids.append(paper.id)
        hashes.append(text_hash)
        labels.append(paper.label)
        facts.append(grouping.facts_of(paper))
        keywords.add(paper)
        names.add(row, paper)
        abbreviations.add(paper.passage)
        for topic in paper.topics:
            topics[topic].append(row)
    table = np.array(facts, dtype=FACTS)
    return Catalogue(
        ids=ids,
        text_hashes=hashes,
        labels=labels,
        facts=table,
        collections=grouping.collections(table),
        sessions=list(grouping.sessions),
        source_topics=dict(topics),
        abbreviations=abbreviations.build(),
        keywords=keywords.build(),
        names=names.build(),
        appended={},
    )


class Grouping:
    """Numbers collections and sessions as papers bring them."""

    def __init__(
        self, collections: Iterable[Collection], sessions: Iterable[tuple[str | None, str | None]]
    ) -> None:
        # Each collection's number, by its venue, year and feed.
        self.origins: dict[tuple[str | None, int | None, str | None], int] = {}
        for number, collection in enumerate(collections):
            self.origins[collection.venue, collection.year, collection.feed] = number
        self.sessions = {session: number for number, session in enumerate(sessions)}

    def facts_of(self, paper: Paper) -> tuple[int, ...]:
        """In the order of FACTS."""
        return (
            self._collection_number(paper),
            self._session_number(paper),
            paper.year or 0,
            _TRACK_NAMES.index(paper.track or None),
            bool(paper.award),
            bool(paper.code),
            bool(paper.title),
            is_whole(paper.abstract or ""),
        )

    def collections(self, facts: NDArray[np.void]) -> list[Collection]:
        return list(self.collections_by_number(self.origins.values(), facts).values())

    def collections_by_number(self, numbers: Iterable[int], facts: NDArray[np.void]) -> dict[int, Collection]:
        origins = list(self.origins)
        all_session_names = [name for name, _ in self.sessions]
        collection_column = np.ascontiguousarray(facts["collection"])
        collections = {}
        for number in numbers:
            rows = np.flatnonzero(collection_column == number)
            session_names = {all_session_names[session] for session in set(facts["session"][rows].tolist())}
            tracks = {_TRACK_NAMES[track] for track in set(facts["track"][rows].tolist())}
            venue, year, feed = origins[number]
            part = _part_of_conference(session_names, tracks)
            collections[number] = Collection(venue, year, feed, len(rows), part)
        return collections

    def _collection_number(self, paper: Paper) -> int:
        if paper.venue:
            return self.origins.setdefault((paper.venue, paper.year, None), len(self.origins))
        return self.origins.setdefault((None, None, paper.feed), len(self.origins))

    def _session_number(self, paper: Paper) -> int:
        if paper.session:
            return self.sessions.setdefault((paper.session.name, paper.session.starts), len(self.sessions))
        return self.sessions.setdefault((None, None), len(self.sessions))


def _part_of_conference(sessions: set[str | None], tracks: set[str | None]) -> str | None:
    if len(sessions) == 1 and None not in sessions:
        return str(sessions.pop())
    if tracks and tracks <= {"oral", "spotlight"}:
        return " and ".join(sorted(f"{track}s" for track in tracks)) + " only"
    return None
