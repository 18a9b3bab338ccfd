"""Names that an area could have: a source's topics, known fields, and phrases from the library's titles."""

import re

import numpy as np

from bot.papers.record import TRACKS
from bot.search.areas.fields import Field, disciplines
from bot.search.areas.phrases import NounPhrase, noun_phrases
from bot.search.index.keywords import Rows
from bot.search.snapshot import IndexSnapshot

# arXiv's "cs.LG" can be typed, but is no name.
_CATEGORY_CODE = re.compile(r"[a-z-]+\.[A-Za-z-]+|[a-z]+-[a-z]{2}")
_TITLES_READ = 12_000
_MINED = 150
# A library has a discipline if this share of its papers use this many of its telltale words.
_DISCIPLINE = 0.1
_SIGNS = 2
# In a library this small, titles alone repeat too few phrases.
_FEW_PAPERS = 300


def source_names(snapshot: IndexSnapshot) -> list[str]:
    return [name for name in snapshot.catalogue.source_topics if not _CATEGORY_CODE.fullmatch(name)]


def library_fields(snapshot: IndexSnapshot) -> list[Field]:
    """Those of the disciplines that the library has: "Dialogue" is no area of cell biology."""
    keywords, found = snapshot.catalogue.keywords, []
    for discipline in disciplines():
        signs = np.bincount(np.concatenate([keywords.rows_with(term) for term in discipline.telltale]))
        if np.count_nonzero(signs >= _SIGNS) > _DISCIPLINE * keywords.size:
            found += discipline.fields
    return found


def mined_names(snapshot: IndexSnapshot, rows: Rows) -> list[str]:
    """The phrases that these papers' titles use most, if the papers that use one are alike."""
    catalogue = snapshot.catalogue
    rows = rows[:: len(rows) // _TITLES_READ + 1]
    if len(catalogue) < _FEW_PAPERS:
        passages = [paper.passage for paper in snapshot.papers(rows)]
    else:
        titled = catalogue.facts["titled"]
        passages = [catalogue.labels[row] if titled[row] else "" for row in rows.tolist()]
    phrases = noun_phrases(passages, fewest=2 if len(rows) < _FEW_PAPERS else 3)
    worth = {phrase.name: _worth(snapshot, key, phrase, rows) for key, phrase in phrases.items()}
    names = sorted(worth, key=lambda name: -worth[name])[:_MINED]
    # A venue or a track says where a paper was shown, and not what it is about.
    places = {collection.venue.lower() for collection in catalogue.collections if collection.venue}
    places.update(f"{track}s" for track in TRACKS)
    return [name for name in names if worth[name] > 0 and places.isdisjoint(name.lower().split())]


def _worth(snapshot: IndexSnapshot, key: tuple[str, ...], phrase: NounPhrase, rows: Rows) -> float:
    having = rows[sorted(phrase.places)]
    if snapshot.vectors and len(embedded := having[snapshot.vectors.present[having]]) > 1:
        centred = snapshot.vectors.matrix[embedded] - snapshot.vectors.mean
        centred /= np.linalg.norm(centred, axis=1, keepdims=True) + 1e-9
        # The mean cosine of two different papers.
        alike = float((centred.sum(axis=0) ** 2).sum() - len(centred)) / (len(centred) * (len(centred) - 1))
    else:
        # A subject is put in the title; a word that is merely used stays in the abstract.
        alike = min(len(having) / (len(snapshot.catalogue.keywords.rows_with_all(key)) + 1), 0.5) / 2
    return len(having) * max(alike, 0) ** 2
