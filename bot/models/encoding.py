"""What one pass of the embedder gives: a vector for the text, and one for each of its words.

Word vectors let a query's words find their counterparts in a paper ("wobbling" and "unstable"). They
are stored as one bit a dimension, around their mean: about 5 kB a paper, with no measured loss.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bot.models.onnx_model import Floats
from bot.papers.normalization import fold
from bot.papers.terms import STOP_WORDS, stem

STORED_FLOAT = np.dtype("<f2")

# A short query's mean is little more than its words, so this many of the papers' mean word are mixed in.
_USUAL_WORDS = 2
_WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True)
class Encoding:
    vector: Floats
    terms: tuple[str, ...]
    # One row for each term.
    words: Floats
    # One row for each of the model's tokens, and where each starts and ends in the text.
    tokens: Floats
    starts: list[int]
    ends: list[int]

    @classmethod
    def of(
        cls, text: str, vector: Floats, tokens: Floats, offsets: Sequence[tuple[int, int]], skip: int
    ) -> "Encoding":
        """`offsets` are the tokens' places in `text`, whose first `skip` characters are a prompt."""
        # Special tokens cover no text.
        text_tokens = []
        starts = []
        ends = []
        for index, (start, end) in enumerate(offsets[: len(tokens)]):
            if end > start:
                text_tokens.append(index)
                starts.append(start - skip)
                ends.append(end - skip)

        tokens_by_term: dict[str, list[int]] = {}
        for match in _WORD.finditer(text[skip:]):
            word = fold(match[0])
            covering = text_tokens[bisect_right(ends, match.start()) : bisect_left(starts, match.end())]
            if covering and word not in STOP_WORDS:
                tokens_by_term.setdefault(stem(word), []).extend(covering)

        words = np.zeros((len(tokens_by_term), tokens.shape[1]), dtype=np.float32)
        for row, indexes in enumerate(tokens_by_term.values()):
            if len(indexes) == 1:
                # Most words are one token, and this is quicker.
                words[row] = tokens[indexes[0]]
            else:
                words[row] = tokens[indexes].sum(axis=0) / len(indexes)
        unit_vector = vector / np.float32(np.linalg.norm(vector) or 1)
        return cls(unit_vector, tuple(tokens_by_term), words, tokens[text_tokens], starts, ends)

    def between(self, start: int, end: int) -> Floats:
        """The mean of the tokens in this stretch of the text; zero past the model's longest input."""
        covering = self.tokens[bisect_right(self.ends, start) : bisect_left(self.starts, end)]
        return np.asarray(covering.sum(axis=0) / max(len(covering), 1))

    def packed_vector(self) -> bytes:
        return self.vector.astype(STORED_FLOAT).tobytes()

    def packed_words(self) -> bytes:
        """The mean and the spread as float16, then each word's signs around the mean.

        Matching reads no spread, but stored libraries have this layout.
        """
        if not self.terms:
            return b""
        mean = self.words.mean(axis=0)
        centred = self.words - mean
        header = np.append(mean, centred.std()).astype(STORED_FLOAT)
        return header.tobytes() + np.packbits(centred > 0, axis=1).tobytes()


def word_matches(query: Encoding, packed: Sequence[bytes]) -> Floats:
    """For each paper (row) and query term (column), the cosine with the paper's closest word.

    Each word is taken around the mean of its own text. That mean is the topic, which the text's vector
    has scored already, and it would make every word of a paper on the topic look like a match.
    """
    count, width = query.words.shape
    header_bytes = (width + 1) * STORED_FLOAT.itemsize
    row_bytes = (width + 7) // 8
    headers = np.frombuffer(b"".join(blob[:header_bytes] for blob in packed), STORED_FLOAT)
    papers_mean = headers.reshape(len(packed), -1)[:, :width].mean(axis=0, dtype=np.float32)
    query_mean = (query.words.sum(axis=0) + _USUAL_WORDS * papers_mean) / (count + _USUAL_WORDS)
    query_words = query.words - query_mean
    query_words /= np.linalg.norm(query_words, axis=1, keepdims=True) * width**0.5 + 1e-9

    closest = []
    for blob in packed:
        rows = np.frombuffer(blob, np.uint8, offset=header_bytes).reshape(-1, row_bytes)
        bits = np.unpackbits(rows, axis=1, count=width).astype(np.float32)
        closest.append((bits @ query_words.T).max(axis=0))
    # A sign is twice its bit, less one.
    return np.asarray(2 * np.array(closest) - query_words.sum(axis=1))
