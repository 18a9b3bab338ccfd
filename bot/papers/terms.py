"""The words that search counts: folded, stemmed, and without those that carry no subject."""

import re
from functools import lru_cache
from itertools import pairwise

import Stemmer

from bot.papers.normalization import fold, words

_FUNCTION_WORDS = """
a about above after again against all also am an and any are aren as at be because been before being below
between both but by can could couldn d did didn do does doesn doing don down during each either else etc
few for from further had has hasn have haven having he her here hers him his how i if in into is isn it its
itself just ll m me might more most much must my no nor not of off on once only or other our ours out over
own re s same shall she should so some such t than that the their theirs them then there these they this
those through thus to too under until up upon us ve very via was wasn we were weren what when where whether
which while who whom whose why will with would you your yours
"""
# How people ask for a paper, rather than what it is about.
_ASKING_WORDS = "al anybody anyone anything et paper papers please remember somebody someone something stuff"
STOP_WORDS = frozenset((_FUNCTION_WORDS + _ASKING_WORDS).split())

_COMPOUND = re.compile(r"\b[^\W_]+(?:-[^\W_]+)+")
# Chinese and Japanese have no spaces, and are searched by pairs of characters.
_UNSPACED = re.compile("[\u3040-\u30ff\u3400-\u9fff]+")
_PLURAL_ABBREVIATION = re.compile(r"([A-Z](?<!\w.)[A-Z0-9]+)s\b")


@lru_cache(maxsize=200_000)
def stem(word: str) -> str:
    # A stemmer must not be shared between threads, and is cheap to make.
    stemmed: str = Stemmer.Stemmer("english", 0).stemWord(word)
    return stemmed


def content_words(text: str) -> list[str]:
    text = _PLURAL_ABBREVIATION.sub(r"\1", text)
    if not text.isascii():
        text = _UNSPACED.sub(_bigrams, text)
    return [word for word in words(text) if word not in STOP_WORDS]


def _bigrams(run: re.Match[str]) -> str:
    pairs = " ".join(first + second for first, second in pairwise(run[0]))
    return f" {pairs or run[0]} "


def terms(text: str) -> list[str]:
    return [stem(word) for word in content_words(text)]


def joined_names(text: str) -> list[str]:
    """Hyphenated names as one word, as people type them: "AR-Diffusion" gives "ardiffusion"."""
    hyphenated = " ".join([part for part in text.split() if "-" in part])
    names = []
    for compound in _COMPOUND.findall(hyphenated):
        is_ordinary_word = compound[1:].islower()
        if not is_ordinary_word:
            names.append(fold(compound).replace("-", ""))
    return names
