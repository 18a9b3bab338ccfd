"""The sub-themes of a topic: approaches, fields and phrases that several of its papers share."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from bot.papers.normalization import fold, words
from bot.papers.terms import terms
from bot.search.areas.facets import known_field
from bot.search.areas.known_fields import Field, every_field, field_named
from bot.search.areas.noun_phrases import is_adjective, names_a_subject, noun_phrases
from bot.search.areas.phrase_matching import Terms, Wording, even_sample, folded_texts, literal
from bot.search.expansion import expand_query
from bot.search.index.keywords import Keywords, Rows
from bot.search.index.vectors import mean_pairwise_cosine
from bot.search.snapshot import IndexSnapshot
from bot.search.stock_phrases import OWN_WORK

# In a larger topic, themes are found and counted by titles alone.
ABSTRACTS_READ = 400

_ABSTRACTS_MINED = 60
_TITLES_MINED = 500
_LONGEST_KNOWN_PHRASE = 4
_MOST_CANDIDATES = 24
_FEWEST_PAPERS = 3
# What more of the papers have is the topic itself, or its setting.
_LARGEST_SHARE = 0.68
# A paper that is in a theme already counts this much for the next.
_OVERLAP_DISCOUNT = 0.25
_LEAST_NEW_SHARE = 0.4
_LEAST_RARITY = 0.42
_BROAD_SHARE = 0.03
# Beside the topic's own words, these make no new name.
_GENERIC_TERMS = set(
    terms("deep neural model learning inference analysis method large language LLM efficient fine-tuning")
)
# How good a name is: one of the topic's subfields, an approach, a phrase from titles, any known field.
_SUBFIELD_WEIGHT = 3.0
_APPROACH_WEIGHT = 2.0
_PHRASE_WEIGHT = 1.2
_KNOWN_FIELD_WEIGHT = 1.0


@dataclass(frozen=True)
class Theme:
    name: str
    rows: Rows


def themes(snapshot: IndexSnapshot, topic: str, rows: Rows, most: int) -> list[Theme]:
    """Largest first. They may overlap, and need not cover the topic."""
    passages = _passages(snapshot, rows)
    quality = {}
    remaining = {}
    for name, name_weight in _candidates(snapshot, topic, rows, passages).items():
        on_theme = _rows_on_theme(snapshot, name, rows, passages)
        if _FEWEST_PAPERS <= len(on_theme) <= _LARGEST_SHARE * len(rows):
            remaining[name] = np.isin(rows, on_theme)
            quality[name] = name_weight * _coherence(snapshot, on_theme, rows)
    paper_weights = np.ones(len(rows))

    def gain(name: str) -> float:
        return quality[name] * math.sqrt(paper_weights[remaining[name]].sum())

    chosen: list[Theme] = []
    while remaining and len(chosen) < most:
        name = max(remaining, key=gain)
        is_member = remaining.pop(name)
        if paper_weights[is_member].mean() < _LEAST_NEW_SHARE:
            continue
        if any(_is_alike(name, other.name) for other in chosen):
            continue
        chosen.append(Theme(name, rows[is_member]))
        paper_weights[is_member] *= _OVERLAP_DISCOUNT
    return sorted(chosen, key=lambda theme: -len(theme.rows))


def _coherence(snapshot: IndexSnapshot, on_theme: Rows, rows: Rows) -> float:
    """About 1 for papers that share only a word, and more the more alike they are, within the topic."""
    vectors = snapshot.vectors
    if vectors is None:
        return 1
    topic_mean = vectors.matrix[even_sample(rows, _TITLES_MINED)].mean(axis=0)
    cosine = mean_pairwise_cosine(vectors.matrix[on_theme] - topic_mean)
    return 1 + 10 * max(cosine + 1 / len(rows), 0)


def theme_rows(snapshot: IndexSnapshot, name: str, rows: Rows) -> Rows:
    """Those of a topic's papers that are on this theme, in the same order."""
    return _rows_on_theme(snapshot, name, rows, _passages(snapshot, rows))


def _passages(snapshot: IndexSnapshot, rows: Rows) -> list[str]:
    titles = [snapshot.catalogue.labels[row] for row in rows.tolist()]
    if len(rows) > ABSTRACTS_READ:
        return [fold(title) for title in titles]
    passages = []
    for title, text in zip(titles, folded_texts(snapshot, rows), strict=True):
        passages.append(_without_background(text, len(title)))
    return passages


def _without_background(passage: str, title_length: int) -> str:
    own_work = OWN_WORK.search(passage, title_length)
    if not own_work:
        return passage
    return f"{passage[:title_length]}. {passage[own_work.start() :]}"


def _rows_on_theme(snapshot: IndexSnapshot, name: str, rows: Rows, passages: list[str]) -> Rows:
    is_member = np.zeros(len(rows), dtype=bool)
    for wording in _wordings(name):
        has_terms = np.isin(rows, snapshot.catalogue.keywords.rows_with_all(wording.terms), kind="table")
        # A common word may be said in passing, so an abstract must repeat it.
        is_common = (
            len(wording.terms) == 1 and snapshot.catalogue.keywords.rarity(wording.terms[0]) < _LEAST_RARITY
        )
        fewest = 2 if is_common else 1
        for index in np.flatnonzero(has_terms & ~is_member).tolist():
            starts = [match.start() for match in wording.pattern.finditer(passages[index])]
            in_title = bool(starts) and starts[0] < len(snapshot.catalogue.labels[rows[index]])
            is_member[index] = in_title or len(starts) >= fewest
    return rows[is_member]


def _wordings(name: str) -> list[Wording]:
    phrases = [name]
    known = field_named(tuple(terms(name)))
    if name in _approaches():
        phrases = _approaches()[name]
    elif known and known.name == name:
        phrases = _theme_phrases(known) or phrases
    wordings: list[Wording] = []
    for phrase in phrases:
        wordings += literal(phrase).wordings
    return wordings


def _theme_phrases(known: Field) -> list[str]:
    if known.is_subfield:
        return known.phrases
    return known.synonyms


def _candidates(snapshot: IndexSnapshot, topic: str, rows: Rows, passages: list[str]) -> dict[str, float]:
    """The likeliest names, each with how good a name of its kind is."""
    catalogue = snapshot.catalogue
    titled = rows[catalogue.facts["titled"][rows]]
    titles = [catalogue.labels[row] for row in even_sample(titled, _TITLES_MINED).tolist()]
    subfields = set()
    topic_names = [expand_query(topic, catalogue).text]
    if field := known_field(snapshot, topic):
        subfields = {subfield.name for subfield in field.subfields}
        topic_names += field.synonyms
    topic_initials = "".join(word[0] for word in words(topic))
    uninformative_terms = {*terms(" ".join(topic_names)), topic_initials, *_GENERIC_TERMS}

    searched = passages if len(rows) <= _ABSTRACTS_MINED else titles
    shares = _shares_of_known_names(searched)
    weights = {name: _weight_of_known_name(name, subfields) for name in shares}
    for name, share in _shares_of_title_phrases(catalogue.keywords, titles).items():
        shares[name] = share
        weights[name] = _PHRASE_WEIGHT

    scores = {}
    topic_share = len(rows) / len(catalogue)
    for name, share in shares.items():
        library_share = (len(catalogue.keywords.rows_with_all(terms(name))) + 1) / len(catalogue)
        # A field that is much of the library is the setting of a narrow topic, and no line of it.
        is_setting = weights[name] == _KNOWN_FIELD_WEIGHT and library_share > max(_BROAD_SHARE, topic_share)
        adds_nothing = uninformative_terms.issuperset(terms(name))
        if name in subfields or not (is_setting or adds_nothing):
            scores[name] = weights[name] * share * math.log(2 + share / library_share)
    best_first = sorted(scores, key=lambda name: (-scores[name], name))
    return {name: weights[name] for name in best_first[:_MOST_CANDIDATES]}


def _weight_of_known_name(name: str, subfields: set[str]) -> float:
    if name in subfields:
        return _SUBFIELD_WEIGHT
    if name in _approaches():
        return _APPROACH_WEIGHT
    return _KNOWN_FIELD_WEIGHT


def _shares_of_known_names(passages: list[str]) -> dict[str, float]:
    uses: Counter[str] = Counter()
    for passage in passages:
        uses.update(_known_names_in(passage))
    return {name: count / len(passages) for name, count in uses.items() if count > 1}


def _shares_of_title_phrases(keywords: Keywords, titles: list[str]) -> dict[str, float]:
    shares = {}
    for key, phrase in noun_phrases(titles, fewest=2).items():
        is_specific = names_a_subject(phrase.name) and keywords.rarity(key[0]) >= _LEAST_RARITY
        if key not in _known_phrases() and (" " in phrase.name or is_specific):
            shares[phrase.name] = len(phrase.text_indexes) / len(titles)
    return shares


def _known_names_in(passage: str) -> set[str]:
    passage_terms = tuple(terms(passage))
    known = _known_phrases()
    matches = set()
    for start in range(len(passage_terms)):
        for length in range(1, _LONGEST_KNOWN_PHRASE + 1):
            key = passage_terms[start : start + length]
            if key in known:
                matches.add(known[key])
    return {name for name, wording in matches if wording.pattern.search(fold(passage))}


@cache
def _known_phrases() -> dict[Terms, tuple[str, Wording]]:
    """The theme that each known phrase stands for. A broad field's parts are themes in their own right."""
    names = {}
    for known in every_field():
        for part in known.parts:
            if not is_adjective(part):
                names[part] = part[0].upper() + part[1:]
    for known in every_field():
        for phrase in _theme_phrases(known):
            names[phrase] = known.name
    for name, phrases in _approaches().items():
        for phrase in phrases:
            names[phrase] = name
    return {tuple(terms(phrase)): (name, literal(phrase).wordings[0]) for phrase, name in names.items()}


@cache
def _approaches() -> dict[str, list[str]]:
    _comment, *lines = (files(__package__) / "approaches.txt").read_text("utf-8").splitlines()
    approaches = {}
    for line in lines:
        name, _, phrases = line.partition(": ")
        approaches[name] = phrases.split(", ")
    return approaches


def _is_alike(name: str, other: str) -> bool:
    first = set(terms(name))
    second = set(terms(other))
    return first <= second or second <= first
