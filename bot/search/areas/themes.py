"""The sub-themes of a topic: approaches, fields and phrases that several of its papers have as their own."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from bot.papers.normalization import fold, words
from bot.papers.terms import terms
from bot.search.areas.facets import known_field
from bot.search.areas.fields import every_field, field_named
from bot.search.areas.phrase_matching import Terms, Wording, literal, spread, texts
from bot.search.areas.phrases import is_adjective, names_a_subject, noun_phrases
from bot.search.expansion import expand_query
from bot.search.index.keywords import Rows
from bot.search.snapshot import IndexSnapshot
from bot.search.stock_phrases import OWN_WORK

# In a larger topic, themes are found and counted by titles alone.
ABSTRACTS_READ = 400

_ABSTRACTS_MINED = 60
_TITLES_MINED = 500
_LONGEST_KNOWN = 4
_CANDIDATES = 24
_FEWEST_PAPERS = 3
# What more of the papers have is the topic itself, or its setting.
_LARGEST = 0.68
# A paper that is in a theme already counts this much for the next.
_AGAIN = 0.25
_LEAST_NEW = 0.4
_RARE = 0.42
_BROAD = 0.03
# Beside the topic's own words, these make no new name.
_NO_NEWS = set(
    terms("deep neural model learning inference analysis method large language LLM efficient fine-tuning")
)
# How good a name is: one of the topic's subfields, an approach, a phrase from titles, any known field.
_SUBFIELD = 3.0
_APPROACH = 2.0
_PHRASE = 1.2
_KNOWN = 1.0


@dataclass(frozen=True)
class Theme:
    name: str
    rows: Rows


def themes(snapshot: IndexSnapshot, topic: str, rows: Rows, most: int) -> list[Theme]:
    """Largest first. They may overlap, and need not cover the topic."""
    passages = _passages(snapshot, rows)
    worth, left = {}, {}
    for name, favour in _candidates(snapshot, topic, rows, passages).items():
        having = _having(snapshot, name, rows, passages)
        if _FEWEST_PAPERS <= len(having) <= _LARGEST * len(rows):
            left[name], worth[name] = np.isin(rows, having), favour * _coherence(snapshot, having, rows)
    chosen: list[Theme] = []
    counts = np.ones(len(rows))
    while left and len(chosen) < most:
        name = max(left, key=lambda name: worth[name] * math.sqrt(counts[left[name]].sum()))
        has = left.pop(name)
        if counts[has].mean() >= _LEAST_NEW and not any(_is_alike(name, other.name) for other in chosen):
            chosen.append(Theme(name, rows[has]))
            counts[has] *= _AGAIN
    return sorted(chosen, key=lambda theme: -len(theme.rows))


def _coherence(snapshot: IndexSnapshot, having: Rows, rows: Rows) -> float:
    """About 1 for papers that share only a word, and more the more alike they are, within the topic."""
    if not (vectors := snapshot.vectors):
        return 1
    centred = vectors.matrix[having] - vectors.matrix[spread(rows, _TITLES_MINED)].mean(axis=0)
    centred /= np.linalg.norm(centred, axis=1, keepdims=True) + 1e-9
    alike = float((centred.sum(axis=0) ** 2).sum() - len(having)) / (len(having) * (len(having) - 1))
    return 1 + 10 * max(alike + 1 / len(rows), 0)


def theme_rows(snapshot: IndexSnapshot, name: str, rows: Rows) -> Rows:
    """Those of a topic's papers that are on this theme, in the same order."""
    return _having(snapshot, name, rows, _passages(snapshot, rows))


def _passages(snapshot: IndexSnapshot, rows: Rows) -> list[str]:
    if len(rows) <= ABSTRACTS_READ:
        titles = (len(snapshot.catalogue.labels[row]) for row in rows.tolist())
        return [_own_part(text, title) for text, title in zip(texts(snapshot, rows), titles, strict=True)]
    return [fold(snapshot.catalogue.labels[row]) for row in rows.tolist()]


def _own_part(passage: str, title_length: int) -> str:
    own = OWN_WORK.search(passage, title_length)
    return f"{passage[:title_length]}. {passage[own.start() :]}" if own else passage


def _having(snapshot: IndexSnapshot, name: str, rows: Rows, passages: list[str]) -> Rows:
    has = np.zeros(len(rows), dtype=bool)
    for wording in _wordings(name):
        possible = np.isin(rows, snapshot.catalogue.keywords.rows_with_all(wording.terms), kind="table")
        # A common word may be said in passing, so an abstract must repeat it.
        is_common = len(wording.terms) == 1 and snapshot.catalogue.keywords.rarity(wording.terms[0]) < _RARE
        fewest = 2 if is_common else 1
        for place in np.flatnonzero(possible & ~has).tolist():
            starts = [match.start() for match in wording.pattern.finditer(passages[place])]
            in_title = bool(starts) and starts[0] < len(snapshot.catalogue.labels[rows[place]])
            has[place] = in_title or len(starts) >= fewest
    return rows[has]


def _wordings(name: str) -> list[Wording]:
    if name in _approaches():
        return [wording for phrase in _approaches()[name] for wording in literal(phrase).wordings]
    known = field_named(tuple(terms(name)))
    if not known or known.name != name:
        return list(literal(name).wordings)
    phrases = known.phrases if known.is_subfield else known.synonyms
    return [wording for phrase in phrases or [name] for wording in literal(phrase).wordings]


def _candidates(snapshot: IndexSnapshot, topic: str, rows: Rows, passages: list[str]) -> dict[str, float]:
    """The likeliest names, each with how good a name of its kind is."""
    catalogue = snapshot.catalogue
    titled = rows[catalogue.facts["titled"][rows]]
    titles = [catalogue.labels[row] for row in spread(titled, _TITLES_MINED).tolist()]
    searched = passages if len(rows) <= _ABSTRACTS_MINED else titles
    field = known_field(snapshot, topic)
    subfields = {sub.name for sub in field.subfields} if field else set()
    own = set(terms(" ".join([expand_query(topic, catalogue).text, *(field.synonyms if field else ())])))
    own.add("".join(word[0] for word in words(topic)))
    counted = Counter(name for passage in searched for name in _known_in(passage))
    shares = {name: uses / len(searched) for name, uses in counted.items() if uses > 1}
    favour = {
        name: _SUBFIELD if name in subfields else _APPROACH if name in _approaches() else _KNOWN
        for name in shares
    }
    for key, phrase in noun_phrases(titles, fewest=2).items():
        is_specific = names_a_subject(phrase.name) and catalogue.keywords.rarity(key[0]) >= _RARE
        if key not in _known_phrases() and (" " in phrase.name or is_specific):
            shares[phrase.name], favour[phrase.name] = len(phrase.places) / len(titles), _PHRASE
    worth = {}
    for name, share in shares.items():
        usual = (len(catalogue.keywords.rows_with_all(terms(name))) + 1) / len(catalogue)
        # A field that is much of the library is the setting of a narrow topic, and no line of it.
        is_setting = favour[name] == _KNOWN and usual > max(_BROAD, len(rows) / len(catalogue))
        if name in subfields or not (is_setting or (own | _NO_NEWS) >= set(terms(name))):
            worth[name] = favour[name] * share * math.log(2 + share / usual)
    return {name: favour[name] for name in sorted(worth, key=lambda name: (-worth[name], name))[:_CANDIDATES]}


def _known_in(passage: str) -> set[str]:
    found, known = terms(passage), _known_phrases()
    lengths = range(1, _LONGEST_KNOWN + 1)
    keys = (tuple(found[start : start + length]) for start in range(len(found)) for length in lengths)
    matches = {known[key] for key in keys if key in known}
    return {name for name, wording in matches if wording.pattern.search(fold(passage))}


@cache
def _known_phrases() -> dict[Terms, tuple[str, Wording]]:
    """The theme that each known phrase stands for. A broad field's parts are themes in their own right."""
    parts = (part for known in every_field() for part in known.parts if not is_adjective(part))
    names = {part: part[0].upper() + part[1:] for part in parts}
    for known in every_field():
        names |= dict.fromkeys(known.phrases if known.is_subfield else known.synonyms, known.name)
    names |= {phrase: name for name, phrases in _approaches().items() for phrase in phrases}
    return {tuple(terms(phrase)): (name, literal(phrase).wordings[0]) for phrase, name in names.items()}


@cache
def _approaches() -> dict[str, list[str]]:
    lines = (files(__package__) / "approaches.txt").read_text("utf-8").splitlines()
    return {name: phrases.split(", ") for name, _, phrases in (line.partition(": ") for line in lines[1:])}


def _is_alike(name: str, other: str) -> bool:
    first, second = set(terms(name)), set(terms(other))
    return first <= second or second <= first
