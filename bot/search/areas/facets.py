"""Splits a topic into those that it joins, and finds the phrases that papers use for each."""

import re
from dataclasses import dataclass

from bot.papers.normalization import fold, words
from bot.papers.terms import stem, terms
from bot.search.areas.fields import Field, field_named
from bot.search.areas.phrase_matching import TopicPhrase, interpreted, literal, opening, spread, texts
from bot.search.expansion import expand_query
from bot.search.snapshot import IndexSnapshot, top_k

_MOST_FACETS = 12

_LIST = re.compile(r"\s*[,;]\s*(?:(?:and|or)\s+)?|\s+or\s+", re.I)
_AND = re.compile(r"\s+(?:and|&|/)\s+", re.I)
# After one of these, "and" no longer joins whole topics: "diffusion for images and text".
_PREPOSITION = re.compile(r"\s(?:for|in|of|with|on|between|under|via|using)\s", re.I)
_BRITISH = re.compile(r"\b(\w{3,}[iy])s(ations?|ing|e[drs]?|ers)\b|\b(\w{3,}o)u(r(?:s|al|hoods?)?)\b", re.I)
_PAPERS_READ = 200
# "Vision and language" is one topic if this share of the titles with both words have them side by side.
_SET_PHRASE = 0.3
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

    items = [topic] if is_known(topic) else _LIST.split(topic)[:_MOST_FACETS]
    groups = [
        group for item in items for group in ([[item]] if is_known(item) else _conjuncts(snapshot, item))
    ]
    found = [_joined([facet(part) for part in group]) for group in groups[:_MOST_FACETS]]
    return list({each.description: each for each in found if each.phrases}.values())


def facet_of(known: Field) -> Facet:
    return Facet(known.description, tuple(map(literal, known.phrases)))


def known_field(snapshot: IndexSnapshot, topic: str) -> Field | None:
    for wording in (
        *literal(topic).wordings,
        *interpreted(expand_query(topic, snapshot.catalogue)).wordings[1:],
    ):
        known = field_named(wording.terms)
        # "Cells" are not "T cells", though the index cannot tell.
        if known and (len(wording.terms) > 1 or _opens_alike(known, wording.terms, topic)):
            return known
    return None


def _opens_alike(known: Field, wanted: tuple[str, ...], topic: str) -> bool:
    lead = next(opening(name) for name in known.names if set(terms(name)) == set(wanted))
    return words(topic)[: len(lead)] == lead


def _joined(parts: list[Facet]) -> Facet:
    phrases = tuple(phrase for part in parts for phrase in part.phrases if phrase.wordings)
    return Facet(", ".join(part.description for part in parts), phrases)


def _commoner_spelling(snapshot: IndexSnapshot, british: re.Match[str]) -> str:
    american = f"{british[1]}z{british[2]}" if british[1] else british[3] + british[4]
    return max(british[0], american, key=lambda word: snapshot.catalogue.keywords.count(stem(word.lower())))


def _conjuncts(snapshot: IndexSnapshot, topic: str) -> list[list[str]]:
    """Sides that share words are one subject, and so one group."""
    sides = _AND.split(topic)[:_MOST_FACETS]
    if len(sides) != 2 or not all(map(terms, sides)):
        return [[side] for side in sides]
    left, right = sides
    if context := [*_PREPOSITION.finditer(left)]:
        return [[left, left[: context[-1].end()] + right]]
    if shared := _PREPOSITION.search(right):
        return [[left + right[shared.start() :], right]]
    first, second = left.split(), right.split()
    # "Image and video compression", though not "backdoors and data poisoning".
    if (
        len(first) == 1 < len(second)
        and not left.endswith("s")
        and _is_used(snapshot, f"{left} {second[-1]}")
    ):
        return [[f"{left} {second[-1]}", right]]
    # "Image generation and editing".
    if len(second) == 1 < len(first) and _is_used(snapshot, f"{first[0]} {right}"):
        return [[left, f"{first[0]} {right}"]]
    return [[topic]] if _is_set_phrase(snapshot, topic) else [[left], [right]]


def _is_used(snapshot: IndexSnapshot, phrase: str) -> bool:
    if len(terms(phrase)) < 2:
        return False
    keywords, wording = snapshot.catalogue.keywords, literal(phrase).wordings[0]
    rows = keywords.rows_with_all(wording.terms)
    likeliest = rows[top_k(keywords.scores(dict.fromkeys(wording.terms, 1.0))[rows], _PAPERS_READ)]
    return bool(wording.found_in(texts(snapshot, likeliest)).any())


def _is_set_phrase(snapshot: IndexSnapshot, topic: str) -> bool:
    wording = literal(topic).wordings[0]
    rows = spread(snapshot.catalogue.keywords.rows_with_all(wording.terms), _PAPERS_READ)
    labels = [snapshot.catalogue.labels[row] for row in rows]
    titles = [fold(label) for label in labels if set(wording.terms) <= set(terms(label))]
    return bool(wording.found_in(titles).sum() >= max(_FEWEST_TITLES, _SET_PHRASE * len(titles)))
