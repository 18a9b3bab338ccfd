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
from bot.search.index.keywords import Keywords, KeywordsBuilder, Rows
from bot.search.index.names import Names, NamesBuilder

NO_TRACK = len(TRACKS)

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
        if self.venue:
            return f"{self.venue} {self.year}" if self.year else self.venue
        return self.feed or "No venue given"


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
        return np.array([row for row in map(self.row_of, ids) if row is not None], dtype=np.int32)

    def rows_with_title_words(self, phrase: str) -> Rows:
        wanted = set(terms(phrase))
        rows = self.keywords.rows_with_all(wanted or [""]).tolist()
        return np.array([row for row in rows if wanted.issubset(terms(self.labels[row]))], dtype=np.int32)

    @cached_property
    def prestige(self) -> Floats:
        """From 0 for a poster to 1 for an award."""
        by_track = np.array([0.6, 0.35, 0, 0], dtype=np.float32)[self.facts["track"]]
        return np.asarray(np.maximum(by_track, self.facts["award"]))


def build_catalogue(papers: Iterable[tuple[Paper, str]]) -> Catalogue:
    """`papers` come with their text hashes, in the order of their ids."""
    keywords, names, abbreviations = KeywordsBuilder(), NamesBuilder(), AbbreviationsBuilder()
    ids, hashes, labels, facts = [], [], [], []
    grouping, topics = Grouping([], [(None, None)]), defaultdict(list)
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
        ids,
        hashes,
        labels,
        table,
        grouping.collections(table),
        list(grouping.sessions),
        dict(topics),
        abbreviations.build(),
        keywords.build(),
        names.build(),
        {},
    )


class Grouping:
    """Numbers collections and sessions as papers bring them."""

    def __init__(
        self, collections: Iterable[Collection], sessions: Iterable[tuple[str | None, str | None]]
    ) -> None:
        self.origins = {(each.venue, each.year, each.feed): number for number, each in enumerate(collections)}
        self.sessions = {session: number for number, session in enumerate(sessions)}

    def facts_of(self, paper: Paper) -> tuple[int, ...]:
        origin = (paper.venue, paper.year, None) if paper.venue else (None, None, paper.feed)
        when = (paper.session.name, paper.session.starts) if paper.session else (None, None)
        return (
            self.origins.setdefault(origin, len(self.origins)),
            self.sessions.setdefault(when, len(self.sessions)),
            paper.year or 0,
            TRACKS.index(paper.track) if paper.track else NO_TRACK,
            *(bool(paper.award), bool(paper.code), bool(paper.title), is_whole(paper.abstract or "")),
        )

    def collections(self, facts: NDArray[np.void]) -> list[Collection]:
        counts = np.bincount(facts["collection"], minlength=len(self.origins)).tolist()
        names, tracks = [name for name, _ in self.sessions], (*TRACKS, None)
        shape = len(self.origins), len(names), len(tracks)
        parts = defaultdict(list)
        if len(facts):
            held = np.unique(
                np.ravel_multi_index((facts["collection"], facts["session"], facts["track"]), shape)
            )
            for number, session, track in zip(*np.unravel_index(held, shape), strict=True):
                parts[number].append((names[session], tracks[track]))
        return [Collection(*origin, counts[n], part_of(parts[n])) for origin, n in self.origins.items()]


def part_of(sessions_and_tracks: Sequence[tuple[str | None, str | None]]) -> str | None:
    sessions, tracks = {name for name, _ in sessions_and_tracks}, {track for _, track in sessions_and_tracks}
    if len(sessions) == 1 and None not in sessions:
        return str(sessions.pop())
    if tracks and tracks <= {"oral", "spotlight"}:
        return " and ".join(sorted(f"{track}s" for track in tracks)) + " only"
    return None
