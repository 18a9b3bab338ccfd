"""What speaks for each passage of a paper as the answer to a question, before any model has read it."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
from rapidfuzz import fuzz, process

from bot.models.onnx_model import Floats
from bot.papers.full_text import BlockKind, FullText
from bot.papers.terms import terms
from bot.search.index.keywords import inverse_document_frequencies
from bot.search.passages.question_cues import cues_of
from bot.search.passages.splitting import LONGEST_PASSAGE, split_passages

# One value for each passage, by the signal's name.
Signals = dict[str, Floats]

# These say nothing of what is asked.
_ASKING = frozenset(terms("use used author work actually exactly really kind type get many like thing go"))
_SECTIONS = {
    "abstract": r"^abstract",
    "introduction": r"^introduction",
    "related": r"related|background|previous|prior|preliminar",
    "conclusion": r"conclu|summary",
    "experiments": r"experiment|evaluat|result",
    "setup": r"set.?up|setting|implementation|data",
    "thanks": r"acknowledg",
}
_OWN_WORK = re.compile(r"\b(?:[Ww]e|[Oo]ur)\b")
_OWN_CHOICE = re.compile(
    r"\b[Ww]e (?:\w+ )?(?:use|employ|adopt|cho+se|select|consider|experiment|evaluate|compare|train|set)"
)
_CITATION = re.compile(r"et al\.|\[\d+[\],]|BIBREF")
_NAME = re.compile(r"(?<![.?!] )(?<!^)\b(?![A-Z]+(?:REF|FORM)\d)[A-Z][\w-]+")
_FIGURE = re.compile(r"(?<![\w\[.-])(?!(?:19|20)\d\d\b)\d[\d.,]*")
_LISTING = re.compile(r": \w|\b(?:following|namely|including|two|three|four|five|six)\b")
_FORMULA = re.compile(r"[=∈≤≥∑∥⊤∇]|(?:INLINE|DISPLAY)FORM|\\[a-z]+")
_WANTS_FIGURE = re.compile(
    r"\bhow (?:many|much|long|large|big|well|fast)\b|\b(?:size|accuracy|score|rate|number)\b", re.I
)
_WANTS_NAMES = re.compile(r"\b(?:which|what) (?:\w+ ){0,2}\w+s\b", re.I)
_WANTS_HOW = re.compile(r"^(?:how (?:do|does|is|are|was|were)|why)\b", re.I)


class PaperPassages:
    """One paper's passages, with what is the same for every question."""

    def __init__(self, text: FullText) -> None:
        self.text = text
        self.passages = passages = split_passages(text)
        self._counts = [Counter(passage.terms) for passage in passages]
        self.frequencies = Counter(term for counts in self._counts for term in counts)
        self._lengths = np.array([counts.total() for counts in self._counts], dtype=np.float32)
        self._headings = {path: set(terms(path)) for path in {passage.path for passage in passages}}
        numbers: dict[int, int] = {}
        self.blocks = np.array(
            [numbers.setdefault(id(each.block), len(numbers)) for each in passages], dtype=int
        )

    def asked_terms(self, question: str) -> list[str]:
        """A term that the paper lacks gives way to one that is spelt nearly so."""
        asked = [term for term in terms(question) if term not in _ASKING]
        near = (
            None
            if term in self.frequencies or len(term) < 5
            else process.extractOne(term, list(self.frequencies), scorer=fuzz.ratio, score_cutoff=86)
            for term in asked
        )
        return [found[0] if found else term for term, found in zip(asked, near, strict=True)]

    def signals(self, question: str) -> Signals:
        fixed = self._fixed
        wants_figure, wants_names = bool(_WANTS_FIGURE.search(question)), bool(_WANTS_NAMES.search(question))
        wants_how = bool(_WANTS_HOW.search(question))
        return {
            **fixed,
            **self._by_terms(self.asked_terms(question)),
            **self._by_cues(question),
            "figures_wanted": fixed["figures"] * wants_figure,
            "table_wanted": fixed["table"] * wants_figure,
            "names_wanted": fixed["names"] * wants_names,
            "listing_wanted": fixed["listing"] * wants_names,
            "experiments_for_how": fixed["in_experiments"] * wants_how,
        }

    def _by_terms(self, asked: list[str]) -> Signals:
        wanted = list(dict.fromkeys(asked)) or [""]
        counts = np.array([[each[term] for term in wanted] for each in self._counts], dtype=np.float32)
        idf = inverse_document_frequencies((counts > 0).sum(axis=0), len(counts)) * counts.any(axis=0)
        weights = idf / (idf.sum() + 1e-9)
        bm25 = (
            counts / (counts + 1.2 * (0.25 + 0.75 * self._lengths / (self._lengths.mean() + 1e-9))[:, None])
        ) @ idf
        in_block = np.zeros((self.blocks.max() + 1, len(wanted)), dtype=np.float32)
        np.add.at(in_block, self.blocks, counts)
        in_heading = np.array(
            [[term in self._headings[each.path] for term in wanted] for each in self.passages]
        )
        pairs, held = set(pairwise(asked)), (counts > 0) @ weights
        return {
            "bm25": bm25 / (bm25.max() + 1e-9),
            "held": held,
            "held_by_block": ((in_block[self.blocks] > 0) @ weights).astype(np.float32),
            "held_before": np.pad(held[:-1], (1, 0)),
            "held_by_heading": in_heading @ weights,
            "held_with_heading": (in_heading | (counts > 0)) @ weights,
            "phrase": _values([not pairs.isdisjoint(pairwise(each.terms)) for each in self.passages]),
        }

    def _by_cues(self, question: str) -> Signals:
        words, rare, heading, detail = np.zeros((4, len(self.passages)), dtype=np.float32)
        for cue in (cues := cues_of(question)):
            hits = _values([len({*cue.answer.findall(each.text)}) for each in self.passages])
            words += np.log1p(hits) / len(cues)
            rare += (hits > 0) * math.log((len(hits) + 1) / (np.count_nonzero(hits) + 1)) / 4
            heading += _values([bool(cue.heading.search(each.section.heading)) for each in self.passages])
            detail += np.log1p(hits) * cue.is_detail
        return {
            "cue": words,
            "rare_cue": rare,
            "cue_heading": heading / np.float32(max(len(cues), 1)),
            "detail_cue": detail,
        }

    @cached_property
    def _fixed(self) -> Signals:
        passages = self.passages

        def counted(pattern: re.Pattern[str]) -> Floats:
            found = [0 if each.is_table else len(pattern.findall(each.text)) for each in passages]
            return np.log1p(_values(found))

        return {
            **{
                f"in_{name}": _values([bool(re.search(pattern, each.path, re.I)) for each in passages])
                for name, pattern in _SECTIONS.items()
            },
            "in_appendix": _values([each.section.is_appendix for each in passages]),
            "table": _values([each.is_table for each in passages]),
            "aside": _values(
                [each.block.kind is not BlockKind.PARAGRAPH and not each.is_table for each in passages]
            ),
            "opens_block": _values([each.start == 0 for each in passages]),
            "opens_section": _values([each.block is each.section.blocks[0] for each in passages]),
            "length": np.log(_values([min(len(each.text) / LONGEST_PASSAGE, 1) for each in passages])),
            "own_work": counted(_OWN_WORK),
            "own_choice": counted(_OWN_CHOICE),
            "citations": counted(_CITATION),
            "names": counted(_NAME),
            "figures": counted(_FIGURE),
            "listing": counted(_LISTING),
            "formulas": counted(_FORMULA),
        }


def _values(values: Sequence[float]) -> Floats:
    return np.array(values, dtype=np.float32)
