"""Splits a topic into those that it joins, and finds the phrases that papers use for each."""

import re
from dataclasses import dataclass

from bot.papers.normalization import fold, words
from bot.papers.terms import stem, terms
from bot.search.areas.known_fields import Field, field_named
from bot.search.areas.phrase_matching import (
    TopicPhrase,
    even_sample,
    folded_texts,
    interpreted,
    leading_stop_words,
    literal,
)
from bot.search.expansion import expand_query
from bot.search.snapshot import IndexSnapshot, top_k

_MOST_FACETS = 12

_LIST = re.compile(r"\s*[,;]\s*(?:(?:and|or)\s+)?|\s+or\s+", re.I)
_AND = re.compile(r"\s+(?:and|&|/)\s+", re.I)
# After one of these, "and" no longer joins whole topics: "diffusion for images and text".
_PREPOSITION = re.compile(r"\s(?:for|in|of|with|on|between|under|via|using)\s", re.I)
_BRITISH = re.compile(
    r"\b(?P<before_s>\w{3,}[iy])s(?P<after_s>ations?|ing|e[drs]?|ers)\b"
    r"|\b(?P<before_u>\w{3,}o)u(?P<after_u>r(?:s|al|hoods?)?)\b",
    re.I,
)
_PAPERS_READ = 200
# "Vision and language" is one topic if this share of the titles with both words have them side by side.
_SET_PHRASE_SHARE = 0.3
_FEWEST_TITLES = 3


@dataclass(frozen=True)
class Facet:
    """One subject, with the phrases that papers use for it."""

    # For the embedder.
    description: str
    phrases: tuple[TopicPhrase, ...]


def facets(snapshot: IndexSnapshot, topic: str, *, with_fields: bool = True) -> list[Facet]:
    """A paper on any one of these belongs to the topic. Benchmarks also measure without the known fields."""
    topic = _BRITISH.sub(lambda match: _commoner_spelling(snapshot, match), topic)

    def is_known(part: str) -> bool:
        return with_fields and known_field(snapshot, part) is not None

    def facet(part: str) -> Facet:
        if with_fields and (known := known_field(snapshot, part)):
            return facet_of(known)
        expanded = expand_query(part, snapshot.catalogue)
        return Facet(expanded.text, (interpreted(expanded),))

    items = [topic]
    if not is_known(topic):
        items = _LIST.split(topic)[:_MOST_FACETS]
    groups = []
    for item in items:
        if is_known(item):
            groups.append([item])
        else:
            groups += _conjuncts(snapshot, item)
    by_description = {}
    for group in groups[:_MOST_FACETS]:
        joined = _joined([facet(part) for part in group])
        if joined.phrases:
            by_description[joined.description] = joined
    return list(by_description.values())


def facet_of(known: Field) -> Facet:
    return Facet(known.description, tuple(map(literal, known.phrases)))


def known_field(snapshot: IndexSnapshot, topic: str) -> Field | None:
    expanded = interpreted(expand_query(topic, snapshot.catalogue))
    # Its first wording is the subject as typed, which the whole topic stands in for.
    alternatives = expanded.wordings[1:]
    for wording in (*literal(topic).wordings, *alternatives):
        known = field_named(wording.terms)
        # "Cells" are not "T cells", though the index cannot tell.
        if known and (len(wording.terms) > 1 or _opens_alike(known, wording.terms, topic)):
            return known
    return None


def _opens_alike(known: Field, topic_terms: tuple[str, ...], topic: str) -> bool:
    for name in known.names:
        if set(terms(name)) == set(topic_terms):
            stop_words = leading_stop_words(name)
            return words(topic)[: len(stop_words)] == stop_words
    return False


def _joined(parts: list[Facet]) -> Facet:
    phrases = []
    for part in parts:
        phrases += [phrase for phrase in part.phrases if phrase.wordings]
    return Facet(", ".join(part.description for part in parts), tuple(phrases))


def _commoner_spelling(snapshot: IndexSnapshot, british: re.Match[str]) -> str:
    if british["before_s"]:
        american = british["before_s"] + "z" + british["after_s"]
    else:
        american = british["before_u"] + british["after_u"]
    return max(british[0], american, key=lambda word: snapshot.catalogue.keywords.count(stem(word.lower())))


def _conjuncts(snapshot: IndexSnapshot, topic: str) -> list[list[str]]:
    """Sides that share words are one subject, and so one group."""
    sides = _AND.split(topic)[:_MOST_FACETS]
    if len(sides) != 2 or not all(map(terms, sides)):
        return [[side] for side in sides]
    left, right = sides
    prepositions = list(_PREPOSITION.finditer(left))
    if prepositions:
        shared_start = left[: prepositions[-1].end()]
        return [[left, shared_start + right]]
    preposition = _PREPOSITION.search(right)
    if preposition:
        shared_end = right[preposition.start() :]
        return [[left + shared_end, right]]
    left_words = left.split()
    right_words = right.split()
    # "Image and video compression", though not "backdoors and data poisoning".
    if len(left_words) == 1 and len(right_words) > 1 and not left.endswith("s"):
        completed = f"{left} {right_words[-1]}"
        if _is_used(snapshot, completed):
            return [[completed, right]]
    # "Image generation and editing".
    if len(right_words) == 1 and len(left_words) > 1:
        completed = f"{left_words[0]} {right}"
        if _is_used(snapshot, completed):
            return [[left, completed]]
    if _is_set_phrase(snapshot, topic):
        return [[topic]]
    return [[left], [right]]


def _is_used(snapshot: IndexSnapshot, phrase: str) -> bool:
    if len(terms(phrase)) < 2:
        return False
    keywords = snapshot.catalogue.keywords
    wording = literal(phrase).wordings[0]
    rows = keywords.rows_with_all(wording.terms)
    scores = keywords.scores(dict.fromkeys(wording.terms, 1.0))
    likeliest = rows[top_k(scores[rows], _PAPERS_READ)]
    return bool(wording.found_in(folded_texts(snapshot, likeliest)).any())


def _is_set_phrase(snapshot: IndexSnapshot, topic: str) -> bool:
    wording = literal(topic).wordings[0]
    rows = even_sample(snapshot.catalogue.keywords.rows_with_all(wording.terms), _PAPERS_READ)
    labels = [snapshot.catalogue.labels[row] for row in rows]
    titles = [fold(label) for label in labels if set(wording.terms) <= set(terms(label))]
    return bool(wording.found_in(titles).sum() >= max(_FEWEST_TITLES, _SET_PHRASE_SHARE * len(titles)))
