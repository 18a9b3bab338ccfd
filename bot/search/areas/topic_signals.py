"""What a topic's own words say about each paper. Every signal has the same scale in any library and model."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial, reduce
from statistics import NormalDist

import numpy as np

from bot.models.onnx_model import Floats
from bot.papers.normalization import words as words_of
from bot.papers.terms import content_words, stem, terms
from bot.search.areas.facets import Facet
from bot.search.areas.phrase_matching import Terms, TopicPhrase, Wording, even_sample, folded_texts, presence
from bot.search.index.catalogue import Catalogue
from bot.search.index.keywords import Rows, inverse_document_frequencies
from bot.search.snapshot import IndexSnapshot, Mask

# Of the papers that have all of a phrase's words, the likeliest are read, and a sample of the rest.
# A topic's phrases share this limit.
_MOST_READ = 300
_FEWEST_READ = 40
_SAMPLE_BANDS = 4
# What a word counts for where only its stem is found.
_STEM_ONLY_WEIGHT = 0.3
# BM25's k1: a paper of average length that uses a term this often has a presence of one half.
_HALF_PRESENCE = 1.2
# A topic's papers lie at least this many deviations above the mean, unless they are the bulk of the library.
_USUAL_NEARNESS = 2.2
_ENOUGH_VECTORS = 0.9

# For every paper, the presence of the least used of some terms.
Presence = Callable[[Terms], Floats]


@dataclass(frozen=True)
class TopicSignals:
    """One entry a paper, for the phrase that suits it best."""

    # From 0 to 1: how much it uses the phrase's words, weighted by their rarity.
    words: Floats
    # The logarithm of how often it has the whole phrase, or its abbreviation.
    mentions: Floats
    # Its vector's cosine with the topic's, as a z-score.
    nearness: Floats
    embedded: Mask
    # It has most of the phrase's words. Without such papers, the library doesn't cover the topic.
    has_most_words: Mask
    # Its title has the phrase, letter for letter.
    in_title: Mask


def has_enough_vectors(snapshot: IndexSnapshot) -> bool:
    """Papers are embedded in the order of loading, so the first ones are no fair sample of the library."""
    if snapshot.vectors is None:
        return False
    return snapshot.vectors.count >= _ENOUGH_VECTORS * len(snapshot.catalogue)


def topic_signals(snapshot: IndexSnapshot, facet: Facet) -> TopicSignals | None:
    """None if no paper has most of any phrase's words."""
    catalogue = snapshot.catalogue
    term_presence = cache(partial(presence, catalogue.keywords))

    def least_presence(phrase_terms: Terms) -> Floats:
        return reduce(np.minimum, map(term_presence, phrase_terms))

    size = len(catalogue)
    word_use_by_phrase = []
    has_most_words = np.zeros(size, dtype=bool)
    for phrase in facet.phrases:
        word_use, has_most_of_phrase = _word_use(phrase, least_presence)
        word_use_by_phrase.append(word_use)
        has_most_words |= has_most_of_phrase
    if not has_most_words.any():
        return None

    nearness, embedded = _nearness(snapshot, facet)
    # It decides which papers are read first.
    prior = reduce(np.maximum, word_use_by_phrase) + nearness / np.float32(4)
    read_limit = max(_MOST_READ // len(facet.phrases), _FEWEST_READ)
    words = np.zeros(size, dtype=np.float32)
    mentions = np.zeros(size, dtype=np.float32)
    in_title = np.zeros(size, dtype=bool)
    for phrase, word_use in zip(facet.phrases, word_use_by_phrase, strict=True):
        abbreviation = _abbreviation(catalogue, phrase.text)
        for wording in phrase.wordings:
            presences = least_presence(wording.terms)
            rows = np.flatnonzero(presences > 0).astype(np.int32)
            uses = _use_counts(presences[rows])
            if abbreviation:
                uses = uses + _use_counts(term_presence(abbreviation)[rows])
            has_phrase = _has_phrase(snapshot, wording, rows, prior[rows], read_limit)
            mentions[rows] = np.maximum(mentions[rows], np.log1p(uses) * has_phrase)
            is_as_written = wording is phrase.wordings[0]
            if not is_as_written:
                continue
            # The index counts a title's words twice.
            maybe_in_title = rows[(uses > 1) & (has_phrase > 0)]
            in_title[_rows_with_phrase_in_title(catalogue, phrase.text, maybe_in_title)] = True
            if len(wording.terms) == 1:
                # The term of "T cells" or "aging" says little by itself.
                word_use[rows] *= np.maximum(has_phrase, _STEM_ONLY_WEIGHT)
        words = np.maximum(words, word_use)
    nearness = _corrected_nearness(nearness, mentions)
    return TopicSignals(words, mentions, nearness, embedded, has_most_words, in_title)


def _nearness(snapshot: IndexSnapshot, facet: Facet) -> tuple[Floats, Mask]:
    """Each paper's cosine with the facet as a z-score, and whether it has one."""
    vectors = snapshot.vectors
    if not (snapshot.embedder and vectors and has_enough_vectors(snapshot)):
        size = len(snapshot.catalogue)
        return np.zeros(size, dtype=np.float32), np.zeros(size, dtype=bool)
    vector = snapshot.embedder.embed_query(facet.description).vector
    return vectors.z_scores(vector, vectors.matrix @ vector) * vectors.present, vectors.present


def _word_use(phrase: TopicPhrase, least_presence: Presence) -> tuple[Floats, Mask]:
    """How much each paper uses the phrase's words, and whether it has most of them."""
    by_word = []
    for alternatives in phrase.alternatives:
        by_word.append(reduce(np.maximum, map(least_presence, alternatives)))
    presences = np.array(by_word)
    has_word = presences > 0
    weights = inverse_document_frequencies(np.count_nonzero(has_word, axis=1), has_word.shape[1])
    weights /= weights.sum()
    return weights @ presences, weights @ has_word > 0.51


def _use_counts(presences: Floats) -> Floats:
    return np.asarray(np.float32(_HALF_PRESENCE) * presences / (1 - presences))


def _abbreviation(catalogue: Catalogue, phrase: str) -> str | None:
    """The phrase's initials, if the library's papers use them for it."""
    initials = "".join(word[0] for word in content_words(phrase))
    for sense in catalogue.abbreviations.get(initials, ()):
        if terms(sense) == terms(phrase):
            return stem(initials)
    return None


def _has_phrase(
    snapshot: IndexSnapshot, wording: Wording, rows: Rows, prior: Floats, read_limit: int
) -> Floats:
    """1 or 0; for a paper that was not read, the share among sampled papers with a like prior."""
    has_phrase = np.ones(len(rows), dtype=np.float32)
    if wording.is_plain or not len(rows):
        return has_phrase
    order = np.argsort(-prior, kind="stable").astype(np.int32)
    rest = order[read_limit:]
    sample = even_sample(rest, max(read_limit // 3, _FEWEST_READ))
    read = np.concatenate([order[:read_limit], sample])
    found = wording.found_in(folded_texts(snapshot, rows[read]))
    if len(sample) < len(rest):
        bands = np.array_split(rest, _SAMPLE_BANDS)
        found_by_band = np.array_split(found[read_limit:], _SAMPLE_BANDS)
        for band, found_in_band in zip(bands, found_by_band, strict=True):
            has_phrase[band] = found_in_band.mean()
    has_phrase[read] = found
    return has_phrase


def _rows_with_phrase_in_title(catalogue: Catalogue, phrase: str, rows: Rows) -> list[int]:
    """Stems won't do here: "continual" and "continuous" share one."""
    if not len(rows):
        return []
    typed = r"\W+".join(map(re.escape, words_of(phrase))).removesuffix("s")
    pattern = re.compile(rf"\b{typed}s?\b", re.I)
    titled = rows[catalogue.facts["titled"][rows]]
    return [row for row in titled.tolist() if pattern.search(catalogue.labels[row])]


def _corrected_nearness(nearness: Floats, mentions: Floats) -> Floats:
    """A topic that is a large part of the library moves the mean, and so lowers its own papers' z-scores."""
    share = (int(np.count_nonzero(mentions > 0.5)) + 1) / (len(mentions) + 2)
    normal = NormalDist()
    attainable = normal.pdf(normal.inv_cdf(share)) / share
    return np.asarray((1 - share) * nearness + max(0, _USUAL_NEARNESS - attainable), dtype=np.float32)
