"""What each sentence of an abstract does, and how well it would stand for the paper.

Linear models over words and position, fitted by `python -m training.sentence_roles`.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cache, lru_cache
from itertools import pairwise

import numpy as np

from bot.models.logistic import read_weights
from bot.papers.sentences import split_sentences
from bot.papers.terms import terms
from bot.search.stock_phrases import OWN_WORK

_WORD = re.compile(r"[a-z]+|\d|%")
_ANNOUNCES = re.compile(
    r"\b(?:we|this (?:paper|work|study|article)) (?:\w+ ){0,2}"
    r"(?:propos|present|introduc|develop|design|devis|creat|build|describ|argu)|\b(?:is"
    r"|are) (?:proposed|presented)\b"
)
# Words that lean on an earlier sentence.
_DANGLING = re.compile(
    r"^(?:(?:however|yet|but|unfortunately|thus),? )?(?:it(?! is| remains)|its|they|these|those|such"
    r"|this(?! (?:paper|work|study|article|survey|position))|that"
    r"|both|then|next|also"
    r"|second(?:ly)?|third(?:ly)?|finally|further(?:more)?|moreover|additionally|in addition"
    r"|specifically|in particular"
    r"|(?:our|the proposed|the) (?:\w+ )?(?:method|approach|model|framework|algorithm)(?!,| [A-Z]))\b"
    r"|^(?:\S+ ){0,8}(?:such an?|the (?:latter|former)|we (?:also|then|further))\b"
    r"|\b(?:this|these) (?:\w+ )?(?:problems?|questions?|issues?|phenomenon|gap|challenges?|idea"
    r"|setting)\W*$",
    re.I,
)
_SHORT_SENTENCE = 40
# In the units of the overlap with a TLDR.
_BACKGROUND_PENALTY = 0.25
_DANGLING_PENALTY = 0.08
_ASIDE_PENALTY = 0.3
_NAMING_BONUS = 0.25


class Role(StrEnum):
    BACKGROUND = auto()
    OBJECTIVE = auto()
    METHOD = auto()
    RESULT = auto()
    OTHER = auto()


@dataclass(frozen=True)
class Sentence:
    text: str
    # The probability of each role.
    roles: dict[Role, float]
    # The higher, the better it tells alone what the paper does.
    gist: float

    @property
    def is_own_work(self) -> bool:
        return self.roles[Role.BACKGROUND] + self.roles[Role.OTHER] < 0.5


@lru_cache(maxsize=512)
def read_abstract(title: str, abstract: str) -> list[Sentence]:
    return label(title, split_sentences(abstract))


def label(title: str, sentences: Sequence[str]) -> list[Sentence]:
    naming_sentence = _naming_sentence(title, sentences)
    labelled = []
    for text, values in zip(sentences, features(title, sentences), strict=True):
        roles, gist = _predict(values)
        gist -= _BACKGROUND_PENALTY * (roles[Role.BACKGROUND] + roles[Role.OTHER])
        if _is_aside(text):
            gist -= _ASIDE_PENALTY
        if dangles(text):
            gist -= _DANGLING_PENALTY
        if text == naming_sentence:
            gist += _NAMING_BONUS
        labelled.append(Sentence(text, roles, gist))
    return labelled


def _predict(values: dict[str, float]) -> tuple[dict[Role, float], float]:
    """The probability of each role, and the overlap with a TLDR."""
    rows, table = _weights()
    known = [name for name in values if name in rows]
    *logits, overlap = np.array([values[name] for name in known]) @ table[[rows[name] for name in known]]
    raised = np.exp(np.array(logits) - max(logits))
    roles = dict(zip(Role, (raised / raised.sum()).tolist(), strict=True))
    return roles, float(overlap)


def _is_aside(sentence: str) -> bool:
    return "://" in sentence or len(sentence) < _SHORT_SENTENCE or sentence.endswith("…")


def _naming_sentence(title: str, sentences: Sequence[str]) -> str | None:
    """The sentence that brings in the name which heads the title."""
    name, colon, _ = title.partition(": ")
    if not colon:
        return None
    for sentence in sentences:
        if brings_in(sentence, name):
            return sentence
    return None


def brings_in(sentence: str, name: str) -> bool:
    return name.lower() in sentence.lower() and bool(_ANNOUNCES.search(sentence.lower()))


def dangles(sentence: str) -> bool:
    return bool(_DANGLING.search(sentence))


def features(title: str, sentences: Sequence[str]) -> list[dict[str, float]]:
    lowered = [sentence.lower() for sentence in sentences]
    title_terms = set(terms(title))
    first_announcement = _first_match(_ANNOUNCES, lowered)
    first_own_work = _first_match(OWN_WORK, lowered)
    by_sentence = []
    for position, sentence in enumerate(lowered):
        words = _WORD.findall(re.sub(r"\d+", "0", sentence))
        bigrams = map(" ".join, pairwise(["^", *words]))
        ngrams = {*words, *bigrams}
        sentence_terms = set(terms(sentence))
        shared_with_title = len(sentence_terms & title_terms)
        word_features = dict.fromkeys(ngrams, 2 / (len(ngrams) + 10) ** 0.5)
        other_features = {
            "_bias": 1,
            f"_place {min(position, 5)}": 1,
            f"_from end {min(len(sentences) - position, 4)}": 1,
            f"_part {4 * position // len(sentences)}": 1,
            f"_after announcing {_distance(first_announcement, position)}": 1,
            f"_after own {_distance(first_own_work, position)}": 1,
            f"_length {min(len(words) // 8, 6)}": 1,
            "_title": 2 * shared_with_title / max(len(title_terms), 1),
            "_title share": 2 * shared_with_title / max(len(sentence_terms), 1),
        }
        by_sentence.append(word_features | other_features)
    return by_sentence


def _first_match(pattern: re.Pattern[str], sentences: Sequence[str]) -> int | None:
    for position, sentence in enumerate(sentences):
        if pattern.search(sentence):
            return position
    return None


def _distance(landmark: int | None, position: int) -> int | None:
    """In sentences: -1 for all that are before it, and at most 3."""
    if landmark is None:
        return None
    return max(-1, min(position - landmark, 3))


@cache
def _weights() -> tuple[dict[str, int], np.ndarray]:
    """For each feature, its weight for each role and then for the overlap, in thousandths."""
    stored = read_weights("sentence_roles")
    return {name: row for row, name in enumerate(stored)}, np.array(list(stored.values())) / 1000
