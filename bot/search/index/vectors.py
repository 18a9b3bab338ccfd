"""The papers' vectors in memory, one row a paper, with their mean and covariance."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bot.models.encoding import STORED_FLOAT
from bot.models.onnx_model import Floats

# Enough papers to estimate a covariance.
_COVARIANCE_SAMPLE = 8000
_FEWEST_TO_COMPARE = 5


@dataclass(frozen=True)
class PatchedMatrix:
    """A matrix with a few rows added or replaced, without a copy of the rest."""

    base: "Floats | PatchedMatrix"
    # In order.
    rows: NDArray[np.int32]
    patch: Floats

    def __len__(self) -> int:
        return max(len(self.base), int(self.rows[-1]) + 1)

    def __getitem__(self, rows: ArrayLike) -> Floats:
        requested = np.asarray(rows, dtype=np.int64)
        positions = np.minimum(self.rows.searchsorted(requested), len(self.rows) - 1)
        is_patched = self.rows[positions] == requested
        from_base = self.base[np.minimum(requested, len(self.base) - 1)]
        return np.where(is_patched[..., None], self.patch[positions], from_base)

    def __matmul__(self, vector: Floats) -> Floats:
        products = np.zeros(len(self), dtype=np.float32)
        products[: len(self.base)] = self.base @ vector
        products[self.rows] = self.patch @ vector
        return products


@dataclass(frozen=True)
class Vectors:
    model: str
    # Unit vectors, or zeros where `present` is false.
    matrix: Floats | PatchedMatrix
    present: NDArray[np.bool_]
    # For a patched matrix, the vectors whose mean and covariance it shares.
    base: "Vectors | None" = None

    @cached_property
    def count(self) -> int:
        return int(self.present.sum())

    @cached_property
    def mean(self) -> Floats:
        if self.base:
            return self.base.mean
        assert isinstance(self.matrix, np.ndarray)
        mean: Floats = self.matrix.sum(axis=0, dtype=np.float64).astype(np.float32) / np.float32(self.count)
        return mean

    @cached_property
    def covariance(self) -> Floats:
        if self.base:
            return self.base.covariance
        rows = np.flatnonzero(self.present)
        step = max(1, len(rows) // _COVARIANCE_SAMPLE)
        centred = self.matrix[rows[::step]] - self.mean
        return np.asarray(centred.T @ centred / len(centred), dtype=np.float32)

    @property
    def can_compare(self) -> bool:
        """Fewer vectors say too little about what a usual cosine is."""
        return self.count >= _FEWEST_TO_COMPARE

    def above_typical(self, cosines: Floats) -> Floats:
        """From 0 for the mean cosine between two papers, which differs much between models, to 1."""
        typical = float(self.mean @ self.mean)
        return (cosines - typical) / max(1 - typical, 0.02)

    def z_scores(self, query: Floats, cosines: Floats) -> Floats:
        """Cosines with the query as z-scores over the whole library, without scoring all of it."""
        spread = np.sqrt(max(float(query @ self.covariance @ query), 1e-8))
        return np.asarray((cosines - query @ self.mean) / spread, dtype=np.float32)


def mean_pairwise_cosine(vectors: Floats) -> float:
    """Between two different rows, of which there must be several."""
    count = len(vectors)
    units = vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)
    return float((units.sum(axis=0) ** 2).sum() - count) / (count * (count - 1))


def with_vectors(
    known: Vectors | None, model: str, text_hashes: Sequence[str], stored: Iterable[tuple[str, bytes]]
) -> Vectors | None:
    """`known` with the stored vectors filled in; None while no paper has one."""
    rows_of: dict[str, list[int]] = {}
    for row, text_hash in enumerate(text_hashes):
        rows_of.setdefault(text_hash, []).append(row)
    # The matrix is shared: a search under way reads only rows that its own `present` marks.
    matrix = None
    present = np.zeros(len(text_hashes), dtype=bool)
    if known:
        present = known.present.copy()
        if isinstance(known.matrix, np.ndarray):
            matrix = known.matrix
    for text_hash, packed in stored:
        for row in rows_of.get(text_hash, ()):
            vector = np.frombuffer(packed, STORED_FLOAT)
            if matrix is None:
                matrix = np.zeros((len(text_hashes), len(vector)), dtype=np.float32)
            matrix[row] = vector
            present[row] = True
    if matrix is None:
        return None
    vectors = Vectors(model, matrix, present)
    # Taken now, before a later refresh writes more rows into the matrix.
    _ = vectors.covariance
    return vectors


def patch_vectors(base: Vectors, size: int, stored: Mapping[int, bytes | None]) -> Vectors:
    """`stored` has the vector of each row that is added or replaced, or None if it has none yet."""
    rows = np.array(sorted(stored), dtype=np.int32)
    patch = np.zeros((len(rows), len(base.mean)), dtype=np.float32)
    present = np.zeros(size, dtype=bool)
    present[: len(base.present)] = base.present
    for position, row in enumerate(rows.tolist()):
        packed = stored[row]
        present[row] = packed is not None
        if packed:
            patch[position] = np.frombuffer(packed, STORED_FLOAT)
    return Vectors(base.model, PatchedMatrix(base.matrix, rows, patch), present, base)
