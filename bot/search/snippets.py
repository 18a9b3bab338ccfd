"""Chooses the sentence of an abstract to quote. Every choice is verbatim."""

import re
from collections.abc import Mapping

from bot.papers.record import Paper
from bot.papers.terms import terms
from bot.search.sentence_roles import read_abstract

# What a sentence that tells the gist gains on one that has more of the query's words.
_FOR_GIST = 0.4


def takeaway(paper: Paper) -> str | None:
    """The sentence that says what is new."""
    news = _gists(paper)
    return max(news, key=news.__getitem__, default=None)


def matching_sentence(paper: Paper, weighted_terms: Mapping[str, float]) -> str | None:
    """The sentence that shares most with the query; the takeaway if that is about as good."""
    news = _gists(paper)
    total = sum(weighted_terms.values()) or 1
    # A stem starts like its word, and finding those is much quicker than stemming every word.
    starts = "|".join(sorted({re.escape(term[:3]) for term in weighted_terms}))
    likely_words = re.compile(rf"\b(?:{starts})\w*", re.I)

    def score(sentence: str) -> float:
        held = weighted_terms.keys() & terms(" ".join(likely_words.findall(sentence)))
        return sum(weighted_terms[term] for term in held) / total + _FOR_GIST * news[sentence]

    return max(news, key=score, default=None)


def _gists(paper: Paper) -> dict[str, float]:
    return {each.text: each.gist for each in read_abstract(paper.title or "", paper.abstract or "")}
