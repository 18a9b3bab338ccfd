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
_LONGEST_COMPLETION = 8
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
        if column is None:
            return self.rows[:0], self.weights[:0]
        span = slice(self.starts[column], self.starts[column + 1])
        return self.rows[span], self.weights[span]

    def words_in_group(self, group: str) -> str:
        return self.spellings.get(group, "")

    def rows_with(self, term: str) -> Rows:
        rows, _ = self.postings(term)
        return rows

    def count(self, term: str) -> int:
        return len(self.rows_with(term))

    def rarity(self, term: str) -> float:
        """From 0 for a word of every paper to 1 for one of none, at any size of library."""
        return 1 - math.log(self.count(term) + 1) / math.log(self.size + 2)

    def idf(self, term: str) -> float:
        return float(inverse_document_frequencies(self.count(term), self.size))

    def rows_with_all(self, terms: Iterable[str]) -> Rows:
        rarest, *others = sorted(terms, key=self.count)
        rows = self.rows_with(rarest)
        for term in others:
            rows = rows[self.contain(term, rows)]
        return rows

    def contain(self, term: str, rows: NDArray[np.integer]) -> NDArray[np.bool_]:
        rows_with_term = self.rows_with(term)
        if not len(rows_with_term):
            return np.zeros(len(rows), dtype=bool)
        positions = np.searchsorted(rows_with_term, np.asarray(rows, dtype=rows_with_term.dtype))
        return np.asarray(rows_with_term[np.minimum(positions, len(rows_with_term) - 1)] == rows)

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
        most_typos = 2 if len(word) >= _LONG_WORD else 1
        known = self.words_starting(word[0], len(word) - most_typos, len(word) + most_typos)
        matches = process.extract(word, known, scorer=OSA.distance, score_cutoff=most_typos, limit=20)
        distances = {}
        for candidate, distance, _ in matches:
            # Two more letters at the end make another name, not a typo.
            if distance and candidate != word[:-2]:
                distances[candidate] = distance

        def closest_then_commonest(candidate: str) -> tuple[float, int, str]:
            return distances[candidate], -self.count(stem(candidate)), candidate

        return min(distances, key=closest_then_commonest, default=None)

    def completions(self, start: str, count: int = 3) -> list[str]:
        """The commonest words that begin so."""
        if len(start) < 2:
            return []
        known = self.words_starting(start[0], len(start) + 1, len(start) + _LONGEST_COMPLETION)
        longer = [word for word in known if word.startswith(start)]
        longer.sort(key=lambda word: -self.count(stem(word)))
        return longer[:count]

    def words_starting(self, letter: str, shortest: int, longest: int) -> list[str]:
        words = []
        for length in range(shortest, longest + 1):
            words += self.words_in_group(f"{letter}{length}").split()
        return words


@dataclass(frozen=True)
class PatchedKeywords(Keywords):
    """An index with a few papers added or replaced. Its own matrix and spellings hold only those."""

    base: Keywords
    replaced: Rows

    def postings(self, term: str) -> tuple[Rows, Floats]:
        rows, weights = self.base.postings(term)
        if len(self.replaced) and len(rows):
            positions = np.minimum(rows.searchsorted(self.replaced), len(rows) - 1)
            stale = positions[rows[positions] == self.replaced]
            rows = np.delete(rows, stale)
            weights = np.delete(weights, stale)
        if term not in self.columns:
            return rows, weights
        patch_rows, patch_weights = super().postings(term)
        positions = rows.searchsorted(patch_rows)
        return np.insert(rows, positions, patch_rows), np.insert(weights, positions, patch_weights)

    def count(self, term: str) -> int:
        if len(self.replaced):
            return super().count(term)
        added_rows, _ = super().postings(term)
        return self.base.count(term) + len(added_rows)

    def words_in_group(self, group: str) -> str:
        return f"{self.base.words_in_group(group)} {super().words_in_group(group)}"


def patch_keywords(base: Keywords, papers: Mapping[int, Paper]) -> Keywords:
    """`papers` are by row. The other papers keep their weights, which so few hardly change."""
    size = max(base.size, max(papers) + 1)
    documents = {row: _indexed_words(papers[row]) for row in sorted(papers)}
    mean_length = base.mean_length
    if not mean_length:
        mean_length = sum(map(len, documents.values())) / len(documents) or 1
    saturated_counts: dict[str, dict[int, float]] = defaultdict(dict)
    for row, words in documents.items():
        damping = _K1 * (1 - _B + _B * len(words) / mean_length)
        for term, count in Counter(map(stem, words)).items():
            saturated_counts[term][row] = count / (count + damping)

    base_counts = {term: base.count(term) for term in saturated_counts}
    all_words = sorted(set().union(*documents.values()))
    new_words = [word for word in all_words if not base_counts[stem(word)]]

    counts = np.array([len(by_row) for by_row in saturated_counts.values()], dtype=np.int64)
    all_counts = np.minimum(counts + np.array(list(base_counts.values()), dtype=np.int64), size)
    rarities = np.repeat(inverse_document_frequencies(all_counts, size), counts)
    rows: list[int] = []
    weights: list[float] = []
    for by_row in saturated_counts.values():
        rows += by_row.keys()
        weights += by_row.values()
    return PatchedKeywords(
        size=size,
        columns={term: column for column, term in enumerate(saturated_counts)},
        starts=np.concatenate([[0], np.cumsum(counts)]),
        rows=np.array(rows, dtype=np.int32),
        weights=np.array(weights, dtype=np.float32) * rarities,
        spellings=_grouped_spellings(new_words),
        mean_length=mean_length,
        base=base,
        replaced=np.array([row for row in documents if row < base.size], dtype=np.int32),
    )


def _indexed_words(paper: Paper) -> list[str]:
    title = paper.title or ""
    abstract = paper.abstract or ""
    rest = " ".join((abstract, *paper.keywords, *paper.authors))
    title_words = content_words(title) + joined_names(title)
    # The title counts twice.
    return 2 * title_words + content_words(rest) + joined_names(abstract)


def _grouped_spellings(words: Iterable[str]) -> dict[str, str]:
    groups = defaultdict(list)
    for word in words:
        groups[f"{word[0]}{len(word)}"].append(word)
    return {group: " ".join(members) for group, members in groups.items()}


class KeywordsBuilder:
    def __init__(self) -> None:
        self._columns: dict[str, int] = {}
        self._column_of_word: dict[str, int] = {}
        self._documents: list[list[int]] = []

    def add(self, paper: Paper) -> None:
        words = _indexed_words(paper)
        for word in sorted(set(words).difference(self._column_of_word)):
            self._column_of_word[word] = self._columns.setdefault(stem(word), len(self._columns))
        self._documents.append([self._column_of_word[word] for word in words])

    def build(self) -> Keywords:
        size = len(self._documents)
        if not self._columns:
            return Keywords(
                size=size,
                columns={},
                starts=np.zeros(1, np.int64),
                rows=np.zeros(0, np.int32),
                weights=np.zeros(0, np.float32),
                spellings={},
                mean_length=0,
            )
        # It imports SciPy, which searching doesn't need.
        import bm25s

        model = bm25s.BM25(k1=_K1, b=_B, csc_backend="scipy")
        matrix = model.build_index_from_ids(
            list(self._columns.values()), self._documents, show_progress=False
        )
        return Keywords(
            size=size,
            columns=self._columns,
            starts=matrix["indptr"].astype(np.int64),
            rows=matrix["indices"].astype(np.int32),
            weights=matrix["data"].astype(np.float32),
            spellings=_grouped_spellings(self._column_of_word),
            mean_length=sum(map(len, self._documents)) / size,
        )
