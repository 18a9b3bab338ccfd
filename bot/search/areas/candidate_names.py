"""Names that an area could have: a source's topics, known fields, and phrases from the library's titles."""

import re

import numpy as np

from bot.papers.record import TRACKS
from bot.search.areas.known_fields import Field, disciplines
from bot.search.areas.noun_phrases import NounPhrase, noun_phrases
from bot.search.index.keywords import Rows
from bot.search.index.vectors import mean_pairwise_cosine
from bot.search.snapshot import IndexSnapshot

# arXiv's "cs.LG" can be typed, but is no name.
_CATEGORY_CODE = re.compile(r"[a-z-]+\.[A-Za-z-]+|[a-z]+-[a-z]{2}")
_TITLES_READ = 12_000
_MOST_MINED_NAMES = 150
# A library has a discipline if this share of its papers use this many of its telltale words.
_DISCIPLINE_SHARE = 0.1
_FEWEST_TELLTALE_WORDS = 2
# In a library this small, titles alone repeat too few phrases.
_FEW_PAPERS = 300


def source_names(snapshot: IndexSnapshot) -> list[str]:
    return [name for name in snapshot.catalogue.source_topics if not _CATEGORY_CODE.fullmatch(name)]


def library_fields(snapshot: IndexSnapshot) -> list[Field]:
    """Those of the disciplines that the library has: "Dialogue" is no area of cell biology."""
    keywords = snapshot.catalogue.keywords
    found = []
    for discipline in disciplines():
        word_counts = np.bincount(np.concatenate([keywords.rows_with(term) for term in discipline.telltale]))
        if np.count_nonzero(word_counts >= _FEWEST_TELLTALE_WORDS) > _DISCIPLINE_SHARE * keywords.size:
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
    fewest = 2 if len(rows) < _FEW_PAPERS else 3
    phrases = noun_phrases(passages, fewest)
    scores = {phrase.name: _name_score(snapshot, key, phrase, rows) for key, phrase in phrases.items()}
    names = sorted(scores, key=lambda name: -scores[name])[:_MOST_MINED_NAMES]
    # A venue or a track says where a paper was shown, and not what it is about.
    venues_and_tracks = {collection.venue.lower() for collection in catalogue.collections if collection.venue}
    venues_and_tracks.update(f"{track}s" for track in TRACKS)
    return [name for name in names if scores[name] > 0 and venues_and_tracks.isdisjoint(name.lower().split())]


def _name_score(snapshot: IndexSnapshot, key: tuple[str, ...], phrase: NounPhrase, rows: Rows) -> float:
    """The number of papers with the phrase, times the square of how alike they are."""
    with_phrase = rows[sorted(phrase.text_indexes)]
    vectors = snapshot.vectors
    if vectors and np.count_nonzero(vectors.present[with_phrase]) > 1:
        embedded = with_phrase[vectors.present[with_phrase]]
        coherence = mean_pairwise_cosine(vectors.matrix[embedded] - vectors.mean)
    else:
        # A subject is put in the title; a word that is merely used stays in the abstract.
        with_terms = snapshot.catalogue.keywords.rows_with_all(key)
        coherence = min(len(with_phrase) / (len(with_terms) + 1), 0.5) / 2
    return len(with_phrase) * max(coherence, 0) ** 2
