"""Reads a topic in the library's own words: authors set aside, typos corrected, abbreviations spelt out."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from bot.papers.normalization import words
from bot.papers.terms import content_words, joined_names, stem, terms
from bot.search.authors import AuthorMention, find_authors
from bot.search.glossary import senses_of
from bot.search.index.catalogue import Catalogue
from bot.search.index.keywords import Keywords, Rows

_TOKEN = re.compile(r"[^\W_]+")
# The weight of what a word may have meant, beside that of a word as typed.
_CORRECTION_WEIGHT = 0.7
_EXPANSION_WEIGHT = 1.0
# A word this much rarer than its neighbour is a typo, even if some abstract made it too.
_TYPO_RATIO = 100
# In a longer description, a word that the library lacks is more likely rare than misspelt.
_TITLE_WORDS = 8
_LONGEST_ABBREVIATION = 6
# What an abbreviation's sense gains where papers use both, and loses for each commoner sense.
_USED_TOGETHER = 0.3
_PER_COMMONER_SENSE = 0.12

# The ways in which a paper can have a word. Each is all of some terms, and the first is the word as typed.
Variants = list[tuple[str, ...]]


@dataclass(frozen=True)
class ExpandedQuery:
    authors: list[AuthorMention]
    # The topic without its authors.
    subject: str
    # The same for the embedder, with abbreviations spelt out.
    text: str
    # For BM25.
    weights: dict[str, float]
    # For the stem of each word of the subject.
    variants: dict[str, Variants]

    def found_in(self, keywords: Keywords, rows: Rows) -> NDArray[np.bool_]:
        """For each word (row) and paper (column), whether the paper has any variant of the word."""
        found = np.zeros((len(self.variants), len(rows)), dtype=bool)
        for word_number, variants in enumerate(self.variants.values()):
            for variant in variants:
                found[word_number] |= np.all([keywords.contain(term, rows) for term in variant], axis=0)
        return found


def expand_query(topic: str, catalogue: Catalogue) -> ExpandedQuery:
    # A title or a method's name may look like a person's.
    if len(catalogue.names.by_title(topic)) or len(catalogue.names.by_title_part(topic)):
        return _Expander(topic, catalogue).expand(authors=[])
    authors, subject = find_authors(topic, catalogue)
    return _Expander(subject, catalogue).expand(authors)


class _Expander:
    def __init__(self, subject: str, catalogue: Catalogue) -> None:
        self._subject = subject
        self._catalogue = catalogue
        self._typed = content_words(subject)
        self._variants: dict[str, Variants] = {stem(word): [(stem(word),)] for word in self._typed}
        self._weights = dict.fromkeys([*self._variants, *map(stem, joined_names(subject))], 1.0)
        # Words that are abbreviations or parts of a name, and so no typos.
        self._explained: set[str] = set()
        self._senses: dict[str, str] = {}

    def expand(self, authors: list[AuthorMention]) -> ExpandedQuery:
        self._join_words()
        self._expand_abbreviations()
        self._correct_typos()
        text = _TOKEN.sub(self._spell_out_once, self._subject)
        return ExpandedQuery(authors, self._subject, text, self._weights, self._variants)

    def _add_variant(self, word: str, variant: list[str], weight: float) -> None:
        self._variants.setdefault(stem(word), []).append(tuple(variant))
        for term in variant:
            self._weights[term] = max(self._weights.get(term, 0), weight / len(variant) ** 0.5)

    def _join_words(self) -> None:
        for first, second in pairwise(words(self._subject)):
            if first not in self._typed or second not in self._typed:
                continue
            joined = _join(first, second, self._catalogue.keywords)
            if not joined:
                continue
            self._add_variant(first, [joined], _CORRECTION_WEIGHT)
            self._add_variant(second, [joined], _CORRECTION_WEIGHT)
            # Parts of a name that the library knows, such as the "CT" of "CT-Net", mean nothing alone.
            if len(self._catalogue.names.by_title_part(first + second)):
                self._explained.update((first, second))

    def _expand_abbreviations(self) -> None:
        for token in _TOKEN.findall(self._subject):
            word = _abbreviation(token, self._catalogue)
            if not word or word in self._explained:
                continue
            self._explained.add(word)
            if sense := _likeliest_sense(word, self._variants, self._catalogue):
                self._senses[word] = sense
                self._add_variant(word, terms(sense), _EXPANSION_WEIGHT)

    def _correct_typos(self) -> None:
        weight = _CORRECTION_WEIGHT
        if len(self._typed) > _TITLE_WORDS:
            weight /= 2
        for word in self._typed:
            if word in self._explained:
                continue
            if corrected := _correct_spelling(word, self._catalogue.keywords):
                self._add_variant(word, corrected, weight)

    def _spell_out_once(self, token: re.Match[str]) -> str:
        word = _abbreviation(token[0], self._catalogue)
        if word is None or word not in self._senses:
            return token[0]
        return f"{self._senses.pop(word)} ({token[0]})"


def _join(first: str, second: str, keywords: Keywords) -> str | None:
    """The term for two words that the library writes as one: "fed speed"."""
    if min(len(first), len(second)) < 2 and not second.isdigit():
        return None
    joined = first + second
    if not keywords.count(stem(joined)) and not keywords.count(stem(first)):
        joined = keywords.suggest_spelling(joined) or joined
    if keywords.count(stem(joined)) and len(joined) > len(second) + 1:
        return stem(joined)
    return None


def _correct_spelling(word: str, keywords: Keywords) -> list[str] | None:
    """The terms that an unknown word stands for, if it is a typo or two words run together."""
    uses = keywords.count(stem(word))
    if uses * _TYPO_RATIO > keywords.size:
        return None
    suggestion = keywords.suggest_spelling(word)
    if suggestion and keywords.count(stem(suggestion)) > uses * _TYPO_RATIO:
        return [stem(suggestion)]
    # As in "text2image".
    parts = re.split(r"(?<=[a-z]{3})[24](?=[a-z]{3})", word)
    if not uses and len(parts) > 1:
        return [stem(part) for part in parts]
    return None


def _abbreviation(token: str, catalogue: Catalogue) -> str | None:
    """The token in lower case and singular, if it may be an abbreviation."""
    capitals = sum(map(str.isupper, token))
    if capitals >= 2 and len(token) <= _LONGEST_ABBREVIATION:
        return token.removesuffix("s").lower()
    word = token.lower()
    if word not in catalogue.abbreviations and not senses_of(word):
        word = word.removesuffix("s")
    # Typed in lower case, it counts only if it cannot be an ordinary word.
    has_vowel = re.search("[aeiouy]", word)
    if len(word) > 1 and (not has_vowel or senses_of(word, surely=True)):
        return word
    return None


def _likeliest_sense(word: str, query_terms: Collection[str], catalogue: Catalogue) -> str | None:
    """Of the senses that the library uses, the one that goes best with the rest of the query."""
    keywords = catalogue.keywords
    senses = [*senses_of(word), *catalogue.abbreviations.get(word, ())]
    other_terms = [term for term in query_terms if term != stem(word)]
    scores = {}
    for commoner_senses, sense in enumerate(senses):
        sense_terms = terms(sense)
        if set(sense_terms).issubset(query_terms):
            return None
        rows = keywords.rows_with_all(sense_terms)
        if not len(rows):
            continue
        overlap = np.zeros(len(rows))
        for term in other_terms:
            overlap += keywords.rarity(term) * keywords.contain(term, rows)
        overlap += _USED_TOGETHER * keywords.contain(stem(word), rows)
        scores[sense] = overlap.max() - _PER_COMMONER_SENSE * commoner_senses
    return max(scores, key=scores.__getitem__, default=None)
