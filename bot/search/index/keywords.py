"""BM25 over titles, abstracts and authors, with spelling suggestions from the library's own words."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from bot.models.onnx_model import Floats
from bot.papers.record import Paper
from bot.papers.terms import content_words, joined_names, stem

Rows = NDArray[np.int32]

_SHORTEST_CORRECTED = 4
_LONG_WORD = 8
_K1 = 1.2
_B = 0.75


def inverse_document_frequencies(papers_with_term: ArrayLike, papers: int) -> Floats:
    """BM25's inverse document frequency."""
    counts = np.asarray(papers_with_term)
    return np.asarray(np.log1p((papers - counts + 0.5) / (counts + 0.5)), dtype=np.float32)


@dataclass(frozen=True)
class Keywords:
    size: int
    columns: dict[str, int]
    # A sparse matrix by column: the papers with term t are rows[starts[t]:starts[t + 1]], in order.
    starts: NDArray[np.int64]
    rows: Rows
    weights: Floats
    # Words by first letter and length, each group joined by spaces.
    spellings: dict[str, str]
    # Of a paper, in words.
    mean_length: float

    def postings(self, term: str) -> tuple[Rows, Floats]:
        """The papers that have the term, in order, and its weight in each."""
        column = self.columns.get(term)
        span = slice(0, 0) if column is None else slice(self.starts[column], self.starts[column + 1])
        return self.rows[span], self.weights[span]

    def spelt(self, group: str) -> str:
        return self.spellings.get(group, "")

    def rows_with(self, term: str) -> Rows:
        return self.postings(term)[0]

    def count(self, term: str) -> int:
        return len(self.postings(term)[0])

    def rarity(self, term: str) -> float:
        """From 0 for a word of every paper to 1 for one of none, at any size of library."""
        return 1 - math.log(self.count(term) + 1) / math.log(self.size + 2)

    def idf(self, term: str) -> float:
        return float(inverse_document_frequencies(self.count(term), self.size))

    def rows_with_all(self, wanted: Iterable[str]) -> Rows:
        rarest, *others = sorted(wanted, key=self.count)
        rows = self.rows_with(rarest)
        for term in others:
            rows = rows[self.contain(term, rows)]
        return rows

    def contain(self, term: str, rows: NDArray[np.integer]) -> NDArray[np.bool_]:
        having = self.rows_with(term)
        if not len(having):
            return np.zeros(len(rows), dtype=bool)
        places = np.searchsorted(having, np.asarray(rows, dtype=having.dtype))
        return np.asarray(having[np.minimum(places, len(having) - 1)] == rows)

    def scores(self, weighted_terms: Mapping[str, float]) -> Floats:
        """BM25 for every paper."""
        scores = np.zeros(self.size, dtype=np.float32)
        for term, weight in weighted_terms.items():
            rows, weights = self.postings(term)
            np.add.at(scores, rows, np.float32(weight) * weights)
        return scores

    def suggest_spelling(self, word: str) -> str | None:
        """The library's likeliest word within one typo, or two for a long word."""
        if len(word) < _SHORTEST_CORRECTED or word.isdigit():
            return None
        typos = 2 if len(word) >= _LONG_WORD else 1
        lengths = range(len(word) - typos, len(word) + typos + 1)
        known = " ".join(self.spelt(f"{word[0]}{length}") for length in lengths).split()
        near = process.extract(word, known, scorer=OSA.distance, score_cutoff=typos, limit=20)
        ranked = [
            (distance, -self.count(stem(other)), other)
            for other, distance, _ in near
            # Two more letters at the end make another name, not a typo.
            if distance and word[:-2] != other
        ]
        return min(ranked)[2] if ranked else None

    def completions(self, start: str, count: int = 3) -> list[str]:
        """The commonest words that begin so."""
        groups = (self.spelt(f"{start[:1]}{len(start) + more}") for more in range(1, 9))
        longer = [word for group in groups for word in group.split() if word.startswith(start)]
        return sorted(longer if len(start) > 1 else [], key=lambda word: -self.count(stem(word)))[:count]


@dataclass(frozen=True)
class PatchedKeywords(Keywords):
    """An index with a few papers added or replaced. Its own matrix and spellings hold only those."""

    base: Keywords
    replaced: Rows

    def postings(self, term: str) -> tuple[Rows, Floats]:
        rows, weights = self.base.postings(term)
        if len(self.replaced) and len(rows):
            places = np.minimum(rows.searchsorted(self.replaced), len(rows) - 1)
            stale = places[rows[places] == self.replaced]
            rows, weights = np.delete(rows, stale), np.delete(weights, stale)
        if term not in self.columns:
            return rows, weights
        more_rows, more_weights = super().postings(term)
        places = rows.searchsorted(more_rows)
        return np.insert(rows, places, more_rows), np.insert(weights, places, more_weights)

    def count(self, term: str) -> int:
        if len(self.replaced):
            return super().count(term)
        return self.base.count(term) + len(super().postings(term)[0])

    def spelt(self, group: str) -> str:
        return f"{self.base.spelt(group)} {super().spelt(group)}"


def patch_keywords(base: Keywords, papers: Mapping[int, Paper]) -> Keywords:
    """`papers` are by row. The other papers keep their weights, which so few hardly change."""
    size = max(base.size, max(papers) + 1)
    documents = {row: _indexed_words(papers[row]) for row in sorted(papers)}
    mean_length = base.mean_length or sum(map(len, documents.values())) / len(documents) or 1
    damped: dict[str, dict[int, float]] = defaultdict(dict)
    for row, words in documents.items():
        damping = _K1 * (1 - _B + _B * len(words) / mean_length)
        for term, count in Counter(map(stem, words)).items():
            damped[term][row] = count / (count + damping)

    base_counts = {term: base.count(term) for term in damped}
    spellings: dict[str, list[str]] = defaultdict(list)
    for word in sorted(set().union(*documents.values())):
        if not base_counts[stem(word)]:
            spellings[_group_of(word)].append(word)

    counts = np.array([len(by_row) for by_row in damped.values()], dtype=np.int64)
    all_counts = np.minimum(counts + np.array(list(base_counts.values()), dtype=np.int64), size)
    rarities = np.repeat(inverse_document_frequencies(all_counts, size), counts)
    weights = [weight for by_row in damped.values() for weight in by_row.values()]
    return PatchedKeywords(
        size=size,
        columns={term: column for column, term in enumerate(damped)},
        starts=np.concatenate([[0], np.cumsum(counts)]),
        rows=np.array([row for by_row in damped.values() for row in by_row], dtype=np.int32),
        weights=np.array(weights, dtype=np.float32) * rarities,
        spellings={group: " ".join(words) for group, words in spellings.items()},
        mean_length=mean_length,
        base=base,
        replaced=np.array([row for row in documents if row < base.size], dtype=np.int32),
    )


def _indexed_words(paper: Paper) -> list[str]:
    title, abstract = paper.title or "", paper.abstract or ""
    rest = " ".join((abstract, *paper.keywords, *paper.authors))
    return 2 * (content_words(title) + joined_names(title)) + content_words(rest) + joined_names(abstract)


def _group_of(word: str) -> str:
    return f"{word[0]}{len(word)}"


class KeywordsBuilder:
    def __init__(self) -> None:
        self._columns: dict[str, int] = {}
        self._column_of_word: dict[str, int] = {}
        self._documents: list[list[int]] = []

    def add(self, paper: Paper) -> None:
        words = _indexed_words(paper)
        for word in sorted(set(words).difference(self._column_of_word)):
            self._column_of_word[word] = self._columns.setdefault(stem(word), len(self._columns))
        self._documents.append(list(map(self._column_of_word.__getitem__, words)))

    def build(self) -> Keywords:
        size = len(self._documents)
        if not self._columns:
            return Keywords(
                size, {}, np.zeros(1, np.int64), np.zeros(0, np.int32), np.zeros(0, np.float32), {}, 0
            )
        # It imports SciPy, which searching doesn't need.
        import bm25s

        model = bm25s.BM25(k1=_K1, b=_B, csc_backend="scipy")
        matrix = model.build_index_from_ids(
            list(self._columns.values()), self._documents, show_progress=False
        )
        spellings = defaultdict(list)
        for word in self._column_of_word:
            spellings[_group_of(word)].append(word)
        return Keywords(
            size,
            self._columns,
            matrix["indptr"].astype(np.int64),
            matrix["indices"].astype(np.int32),
            matrix["data"].astype(np.float32),
            {group: " ".join(words) for group, words in spellings.items()},
            sum(map(len, self._documents)) / size,
        )
