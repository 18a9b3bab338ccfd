"""Reads a topic in the library's own words: authors set aside, typos corrected, abbreviations spelt out."""

import re
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from bot.papers.normalization import words
from bot.papers.terms import content_words, joined_names, stem, terms
from bot.search.authors import Mention, find_authors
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


@dataclass(frozen=True)
class ExpandedQuery:
    authors: list[Mention]
    # The topic without its authors.
    subject: str
    # The same for the embedder, with abbreviations spelt out.
    text: str
    # For BM25.
    weights: dict[str, float]
    # For each word of the subject, the ways in which a paper can have it: each is all of some terms.
    readings: dict[str, list[tuple[str, ...]]]

    def held_by(self, keywords: Keywords, rows: Rows) -> NDArray[np.bool_]:
        """For each word (row) and paper (column), whether the paper has the word in any of its readings."""
        held = np.zeros((len(self.readings), len(rows)), dtype=bool)
        for word, readings in enumerate(self.readings.values()):
            for reading in readings:
                held[word] |= reduce(np.logical_and, (keywords.contain(term, rows) for term in reading))
        return held


def expand_query(topic: str, catalogue: Catalogue) -> ExpandedQuery:
    keywords = catalogue.keywords
    # A title or a method's name may look like a person's.
    is_named = len(catalogue.names.by_title(topic)) or len(catalogue.names.by_title_part(topic))
    authors, subject = ([], topic) if is_named else find_authors(topic, catalogue)
    typed = content_words(subject)
    readings: dict[str, list[tuple[str, ...]]] = {stem(word): [(stem(word),)] for word in typed}
    weights = dict.fromkeys([*readings, *map(stem, joined_names(subject))], 1.0)

    def also(word: str, alternative: list[str], weight: float) -> None:
        readings.setdefault(stem(word), []).append(tuple(alternative))
        for term in alternative:
            weights[term] = max(weights.get(term, 0), weight / len(alternative) ** 0.5)

    # Parts of a name that the library knows, such as the "CT" of "CT-Net", mean nothing alone.
    settled = set()
    for first, second in pairwise(words(subject)):
        if {first, second} <= set(typed) and (joined := _join(first, second, keywords)):
            also(first, [joined], _CORRECTION_WEIGHT)
            also(second, [joined], _CORRECTION_WEIGHT)
            settled |= {first, second} if len(catalogue.names.by_title_part(first + second)) else set()
    spelt_out = {}
    for token in _TOKEN.findall(subject):
        word = _abbreviation(token, catalogue)
        if word in settled:
            continue
        settled |= {word} if word else set()
        if word and (sense := _likeliest_sense(word, readings, catalogue)):
            spelt_out[word] = sense
            also(word, terms(sense), _EXPANSION_WEIGHT)
    for word in typed:
        if word not in settled and (corrected := _correct_spelling(word, keywords)):
            also(
                word, corrected, _CORRECTION_WEIGHT if len(typed) <= _TITLE_WORDS else _CORRECTION_WEIGHT / 2
            )

    def spell_out(match: re.Match[str]) -> str:
        sense = spelt_out.pop(_abbreviation(match[0], catalogue) or "", None)
        return f"{sense} ({match[0]})" if sense else match[0]

    return ExpandedQuery(authors, subject, _TOKEN.sub(spell_out, subject), weights, readings)


def _join(first: str, second: str, keywords: Keywords) -> str | None:
    """The term for two words that the library writes as one: "fed speed"."""
    if min(len(first), len(second)) < 2 and not second.isdigit():
        return None
    joined = first + second
    if not keywords.count(stem(joined)) and not keywords.count(stem(first)):
        joined = keywords.suggest_spelling(joined) or joined
    return stem(joined) if keywords.count(stem(joined)) and len(joined) > len(second) + 1 else None


def _correct_spelling(word: str, keywords: Keywords) -> list[str] | None:
    """The terms that an unknown word stands for, if it is a typo or two words run together."""
    uses = keywords.count(stem(word))
    if uses * _TYPO_RATIO > keywords.size:
        return None
    if (suggestion := keywords.suggest_spelling(word)) and keywords.count(
        stem(suggestion)
    ) > uses * _TYPO_RATIO:
        return [stem(suggestion)]
    if not uses and len(parts := re.split(r"(?<=[a-z]{3})[24](?=[a-z]{3})", word)) > 1:
        return [stem(part) for part in parts]
    return None


def _abbreviation(token: str, catalogue: Catalogue) -> str | None:
    """The token in lower case and singular, if it may be an abbreviation."""
    word = token.lower()
    if sum(map(str.isupper, token)) >= 2 and len(token) <= _LONGEST_ABBREVIATION:
        return word.removesuffix("s") if token.endswith("s") else word
    # Typed in lower case, it counts only if it cannot be an ordinary word.
    word = word if word in catalogue.abbreviations or senses_of(word) else word.removesuffix("s")
    return (
        word if len(word) > 1 and (not re.search("[aeiouy]", word) or senses_of(word, surely=True)) else None
    )


def _likeliest_sense(
    word: str, readings: dict[str, list[tuple[str, ...]]], catalogue: Catalogue
) -> str | None:
    """Of the senses that the library uses, the one that goes best with the rest of the query."""
    keywords = catalogue.keywords
    senses = [*senses_of(word), *catalogue.abbreviations.get(word, ())]
    others = [term for term in readings if term != stem(word)]
    fits = {}
    for place, sense in enumerate(senses):
        wanted = terms(sense)
        if not wanted or set(wanted) <= readings.keys():
            return None
        if len(rows := keywords.rows_with_all(wanted)):
            company = sum(
                (keywords.rarity(term) * keywords.contain(term, rows) for term in others), rows * 0.0
            )
            used_so = keywords.contain(stem(word), rows)
            fits[sense] = (company + 0.3 * used_so).max() - 0.12 * place
    return max(fits, key=fits.__getitem__, default=None)
