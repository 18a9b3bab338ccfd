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

_WORD = re.compile(r"[a-z]+|\d|%")
_ANNOUNCES = re.compile(
    r"\b(?:we|this (?:paper|work|study|article)) (?:\w+ ){0,2}"
    r"(?:propos|present|introduc|develop|design|devis|creat|build|describ|argu)|\b(?:is"
    r"|are) (?:proposed|presented)\b"
)
_OWN = re.compile(r"\b(?:we|our|this (?:paper|work|study|article))\b")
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
_FOR_OWN_WORK = 0.25
_FOR_DANGLING = 0.08
_FOR_ASIDE = 0.3
_FOR_NAMING = 0.25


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
    rows, table = _weights()
    labelled, naming = [], _naming(title, sentences)
    for text, found in zip(sentences, features(title, sentences), strict=True):
        known = [name for name in found if name in rows]
        *logits, overlap = np.array([found[name] for name in known]) @ table[[rows[name] for name in known]]
        raised = np.exp(np.array(logits) - max(logits))
        roles = dict(zip(Role, (raised / raised.sum()).tolist(), strict=True))
        is_aside = "://" in text or len(text) < _SHORT_SENTENCE or text.endswith("…")
        against = _FOR_OWN_WORK * (roles[Role.BACKGROUND] + roles[Role.OTHER]) + _FOR_ASIDE * is_aside
        against -= _FOR_NAMING * (text == naming)
        labelled.append(Sentence(text, roles, float(overlap - against - _FOR_DANGLING * dangles(text))))
    return labelled


def _naming(title: str, sentences: Sequence[str]) -> str | None:
    """The sentence that brings in the name which heads the title."""
    name, colon, _ = title.partition(": ")
    return next((each for each in sentences if colon and brings_in(each, name)), None)


def brings_in(sentence: str, name: str) -> bool:
    return name.lower() in sentence.lower() and bool(_ANNOUNCES.search(sentence.lower()))


def dangles(sentence: str) -> bool:
    return bool(_DANGLING.search(sentence))


def features(title: str, sentences: Sequence[str]) -> list[dict[str, float]]:
    lowered, in_title = [sentence.lower() for sentence in sentences], set(terms(title))
    announcing = next((n for n, each in enumerate(lowered) if _ANNOUNCES.search(each)), None)
    own = next((n for n, each in enumerate(lowered) if _OWN.search(each)), None)
    found = []
    for place, sentence in enumerate(lowered):
        words = _WORD.findall(re.sub(r"\d+", "0", sentence))
        grams = {*words, *map(" ".join, pairwise(["^", *words]))}
        held = set(terms(sentence)) if in_title else set()
        found.append(
            dict.fromkeys(grams, 2 / (len(grams) + 10) ** 0.5)
            | {
                "_bias": 1,
                f"_place {min(place, 5)}": 1,
                f"_from end {min(len(sentences) - place, 4)}": 1,
                f"_part {4 * place // len(sentences)}": 1,
                f"_after announcing {None if announcing is None else max(-1, min(place - announcing, 3))}": 1,
                f"_after own {None if own is None else max(-1, min(place - own, 3))}": 1,
                f"_length {min(len(words) // 8, 6)}": 1,
                "_title": 2 * len(held & in_title) / (len(in_title) or 1),
                "_title share": 2 * len(held & in_title) / (len(held) or 1),
            }
        )
    return found


@cache
def _weights() -> tuple[dict[str, int], np.ndarray]:
    """For each feature, its weight for each role and then for the overlap, in thousandths."""
    stored = read_weights("sentence_roles")
    return {name: row for row, name in enumerate(stored)}, np.array(list(stored.values())) / 1000
