"""What speaks for each passage of a paper as the answer to a question, before any model has read it."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
from rapidfuzz import fuzz, process

from bot.models.onnx_model import Floats
from bot.papers.full_text import FullText
from bot.papers.terms import terms
from bot.search.index.keywords import inverse_document_frequencies
from bot.search.passages.cue_patterns import CUE_PATTERNS
from bot.search.passages.splitting import LONGEST_PASSAGE, Passage, split_passages
from bot.search.question import Cue, Question
from bot.search.stock_phrases import OWN_WORK, RELATED_WORK_HEADING

# One value for each passage, by the signal's name.
Signals = dict[str, Floats]

# A shorter term that the paper lacks is more likely another word than a misspelling.
_SHORTEST_RESPELLED = 5
_RESPELLING_SIMILARITY = 86
_BM25_K1 = 1.2
_BM25_B = 0.75
_EPSILON = 1e-9

_SECTIONS = {
    "in_abstract": re.compile(r"^abstract", re.I),
    "in_introduction": re.compile(r"^introduction", re.I),
    "in_related": RELATED_WORK_HEADING,
    "in_conclusion": re.compile(r"conclu|summary", re.I),
    "in_experiments": re.compile(r"experiment|evaluat|result", re.I),
    "in_setup": re.compile(r"set.?up|setting|implementation|data", re.I),
    "in_thanks": re.compile(r"acknowledg", re.I),
}
_OWN_CHOICE = re.compile(
    r"\b[Ww]e (?:\w+ )?(?:use|employ|adopt|cho+se|select|consider|experiment|evaluate|compare|train|set)"
)
_CITATION = re.compile(r"et al\.|\[\d+[\],]|BIBREF")
_NAME = re.compile(r"(?<![.?!] )(?<!^)\b(?![A-Z]+(?:REF|FORM)\d)[A-Z][\w-]+")
_FIGURE = re.compile(r"(?<![\w\[.-])(?!(?:19|20)\d\d\b)\d[\d.,]*")
_LISTING = re.compile(r": \w|\b(?:following|namely|including|two|three|four|five|six)\b")
_FORMULA = re.compile(r"[=∈≤≥∑∥⊤∇]|(?:INLINE|DISPLAY)FORM|\\[a-z]+")


class PaperPassages:
    """One paper's passages, with what is the same for every question."""

    def __init__(self, text: FullText) -> None:
        self.text = text
        self.passages = split_passages(text)
        # In how many passages each term is.
        self.frequencies: Counter[str] = Counter()
        self._term_counts: list[Counter[str]] = []
        self._heading_terms: dict[str, set[str]] = {}
        for passage in self.passages:
            counts = Counter(passage.terms)
            self._term_counts.append(counts)
            self.frequencies.update(counts.keys())
            if passage.path not in self._heading_terms:
                self._heading_terms[passage.path] = set(terms(passage.path))
        self._lengths = self._per_passage(lambda passage: len(passage.terms))
        # For each passage, the number of its paragraph or table.
        self.blocks = _block_numbers(self.passages)

    def respelled(self, keywords: Sequence[str]) -> list[str]:
        """A term that the paper lacks gives way to one that is spelt nearly so."""
        return [self._nearest_spelling(term) for term in keywords]

    def signals(self, question: Question) -> Signals:
        fixed = self._fixed_signals
        return {
            **fixed,
            **self._term_signals(self.respelled(question.keywords)),
            **self._cue_signals(question.cues),
            "figures_wanted": fixed["figures"] * question.wants_number,
            "table_wanted": fixed["table"] * question.wants_number,
            "names_wanted": fixed["names"] * question.wants_list,
            "listing_wanted": fixed["listing"] * question.wants_list,
            "experiments_for_how": fixed["in_experiments"] * question.wants_explanation,
        }

    def _nearest_spelling(self, term: str) -> str:
        if term in self.frequencies or len(term) < _SHORTEST_RESPELLED:
            return term
        nearest = process.extractOne(
            term, list(self.frequencies), scorer=fuzz.ratio, score_cutoff=_RESPELLING_SIMILARITY
        )
        if nearest is None:
            return term
        spelling, _similarity, _position = nearest
        return spelling

    def _term_signals(self, keywords: list[str]) -> Signals:
        # The matrices have a row for each passage, and a column for each of these.
        distinct = list(dict.fromkeys(keywords))
        counts = np.zeros((len(self.passages), len(distinct)), dtype=np.float32)
        in_heading = np.zeros(counts.shape, dtype=bool)
        for row, passage in enumerate(self.passages):
            for column, term in enumerate(distinct):
                counts[row, column] = self._term_counts[row][term]
                in_heading[row, column] = term in self._heading_terms[passage.path]
        in_passage = counts > 0
        block_counts = np.zeros((self.blocks.max() + 1, len(distinct)), dtype=np.float32)
        np.add.at(block_counts, self.blocks, counts)
        in_block = block_counts[self.blocks] > 0

        idf = inverse_document_frequencies(in_passage.sum(axis=0), len(self.passages))
        idf = idf * in_passage.any(axis=0)
        shares = idf / (idf.sum() + _EPSILON)
        coverage = in_passage @ shares
        bigrams = set(pairwise(keywords))
        return {
            "bm25": self._bm25(counts, idf),
            "coverage": coverage,
            "block_coverage": (in_block @ shares).astype(np.float32),
            "previous_coverage": np.pad(coverage[:-1], (1, 0)),
            "heading_coverage": in_heading @ shares,
            "coverage_with_heading": (in_heading | in_passage) @ shares,
            "phrase": self._per_passage(lambda passage: not bigrams.isdisjoint(pairwise(passage.terms))),
        }

    def _bm25(self, counts: Floats, idf: Floats) -> Floats:
        """As a share of the best passage's."""
        relative_lengths = self._lengths / (self._lengths.mean() + _EPSILON)
        saturation = _BM25_K1 * (1 - _BM25_B + _BM25_B * relative_lengths)
        scores: Floats = (counts / (counts + saturation[:, None])) @ idf
        scores /= scores.max() + _EPSILON
        return scores

    def _cue_signals(self, cues: Sequence[Cue]) -> Signals:
        signals = {}
        for name in ("cue", "rare_cue", "cue_heading", "detail_cue"):
            signals[name] = np.zeros(len(self.passages), dtype=np.float32)
        for cue in cues:
            patterns = CUE_PATTERNS[cue]
            hits = _floats([len(set(patterns.answer.findall(passage.text))) for passage in self.passages])
            in_heading = [bool(patterns.heading.search(passage.section.heading)) for passage in self.passages]
            rarity = math.log((len(hits) + 1) / (np.count_nonzero(hits) + 1))
            signals["cue"] += np.log1p(hits) / len(cues)
            signals["rare_cue"] += (hits > 0) * rarity / 4
            signals["cue_heading"] += _floats(in_heading) / len(cues)
            if cue.is_detail:
                signals["detail_cue"] += np.log1p(hits)
        return signals

    @cached_property
    def _fixed_signals(self) -> Signals:
        signals = {name: self._under_heading(pattern) for name, pattern in _SECTIONS.items()}
        lengths = self._per_passage(lambda passage: min(len(passage.text) / LONGEST_PASSAGE, 1))
        return signals | {
            "in_appendix": self._per_passage(lambda passage: passage.section.is_appendix),
            "table": self._per_passage(lambda passage: passage.is_table),
            "aside": self._per_passage(lambda passage: not passage.is_prose and not passage.is_table),
            "opens_block": self._per_passage(lambda passage: passage.start == 0),
            "opens_section": self._per_passage(lambda passage: passage.block is passage.section.blocks[0]),
            "length": np.log(lengths),
            "own_work": self._log_matches(OWN_WORK),
            "own_choice": self._log_matches(_OWN_CHOICE),
            "citations": self._log_matches(_CITATION),
            "names": self._log_matches(_NAME),
            "figures": self._log_matches(_FIGURE),
            "listing": self._log_matches(_LISTING),
            "formulas": self._log_matches(_FORMULA),
        }

    def _under_heading(self, pattern: re.Pattern[str]) -> Floats:
        return self._per_passage(lambda passage: bool(pattern.search(passage.path)))

    def _log_matches(self, pattern: re.Pattern[str]) -> Floats:
        """Tables count as having none."""
        matches = np.zeros(len(self.passages), dtype=np.float32)
        for row, passage in enumerate(self.passages):
            if not passage.is_table:
                matches[row] = len(pattern.findall(passage.text))
        return np.log1p(matches)

    def _per_passage(self, measure: Callable[[Passage], float]) -> Floats:
        return _floats([measure(passage) for passage in self.passages])


def _block_numbers(passages: Sequence[Passage]) -> np.ndarray:
    numbers: dict[int, int] = {}
    for passage in passages:
        numbers.setdefault(id(passage.block), len(numbers))
    return np.array([numbers[id(passage.block)] for passage in passages], dtype=int)


def _floats(values: Sequence[float]) -> Floats:
    return np.array(values, dtype=np.float32)
