"""Chooses the sentence of an abstract to quote. Every choice is verbatim."""

import re
from collections.abc import Mapping

from bot.papers.record import Paper
from bot.papers.terms import terms
from bot.search.sentence_roles import Sentence, read_abstract

# What a sentence that tells the gist gains on one that has more of the query's words.
_GIST_WEIGHT = 0.4


def takeaway(paper: Paper) -> str | None:
    """The sentence that says what is new."""
    sentences = read_abstract(paper.title or "", paper.abstract or "")
    if not sentences:
        return None
    return max(sentences, key=lambda sentence: sentence.gist).text


def matching_sentence(paper: Paper, weighted_terms: Mapping[str, float]) -> str | None:
    """The sentence that shares most with the query; the takeaway if that is about as good."""
    sentences = read_abstract(paper.title or "", paper.abstract or "")
    if not sentences:
        return None
    total_weight = sum(weighted_terms.values()) or 1
    # A stem starts like its word, and finding those is much quicker than stemming every word.
    prefixes = "|".join(sorted({re.escape(term[:3]) for term in weighted_terms}))
    likely_words = re.compile(rf"\b(?:{prefixes})\w*", re.I)

    def score(sentence: Sentence) -> float:
        sentence_terms = terms(" ".join(likely_words.findall(sentence.text)))
        shared = weighted_terms.keys() & sentence_terms
        coverage = sum(weighted_terms[term] for term in shared) / total_weight
        return coverage + _GIST_WEIGHT * sentence.gist

    return max(sentences, key=score).text
