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
from bot.search.areas.phrase_matching import Terms, TopicPhrase, Wording, presence, spread, texts
from bot.search.index.catalogue import Catalogue
from bot.search.index.keywords import Rows, inverse_document_frequencies
from bot.search.snapshot import IndexSnapshot, Mask

# Of the papers that have all of a phrase's words, the likeliest are read, and a sample of the rest.
# A topic's phrases share this allowance.
_READ = 300
_FEWEST_READ = 40
_SAMPLE_BANDS = 4
# What a word counts for where only its stem is found.
_LOOSE = 0.3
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
    anchored: Mask
    # Its title has the phrase, letter for letter.
    titled: Mask


def has_enough_vectors(snapshot: IndexSnapshot) -> bool:
    """Papers are embedded in the order of loading, so the first ones are no fair sample of the library."""
    return snapshot.vectors is not None and snapshot.vectors.count >= _ENOUGH_VECTORS * len(
        snapshot.catalogue
    )


def gather(snapshot: IndexSnapshot, facet: Facet) -> TopicSignals | None:
    """None if no paper has most of any phrase's words."""
    catalogue = snapshot.catalogue
    of_term = cache(partial(presence, catalogue.keywords))

    def present(wanted: Terms) -> Floats:
        return reduce(np.minimum, map(of_term, wanted))

    by_phrase = [_words(phrase, present) for phrase in facet.phrases]
    if not any(most.any() for _, most in by_phrase):
        return None
    promise = reduce(np.maximum, (used for used, _ in by_phrase))
    words, mentions, nearness = np.zeros((3, len(catalogue)), dtype=np.float32)
    anchored, titled, embedded = np.zeros((3, len(catalogue)), dtype=bool)
    if snapshot.embedder and snapshot.vectors and has_enough_vectors(snapshot):
        vector, embedded = snapshot.embedder.embed_query(facet.description).vector, snapshot.vectors.present
        nearness = snapshot.vectors.z_scores(vector, snapshot.vectors.matrix @ vector) * embedded
    promise = promise + nearness / np.float32(4)
    allowance = max(_READ // len(facet.phrases), _FEWEST_READ)
    for phrase, (used, most) in zip(facet.phrases, by_phrase, strict=True):
        short = _abbreviation(catalogue, phrase.text)
        for wording in phrase.wordings:
            least = present(wording.terms)
            rows = np.flatnonzero(least > 0).astype(np.int32)
            uses = _uses(least[rows]) + (_uses(present((short,))[rows]) if short else 0)
            has = _has_phrase(snapshot, wording, rows, promise[rows], allowance)
            mentions[rows] = np.maximum(mentions[rows], np.log1p(uses) * has)
            if wording is phrase.wordings[0]:
                # The index counts a title's words twice.
                titled[_titled(catalogue, phrase.text, rows[(uses > 1) & (has > 0)])] = True
                if len(wording.terms) == 1:
                    # The term of "T cells" or "aging" says little by itself.
                    used[rows] *= np.maximum(has, _LOOSE)
        words, anchored = np.maximum(words, used), anchored | most
    return TopicSignals(words, mentions, _uncrowded(nearness, mentions), embedded, anchored, titled)


def _words(phrase: TopicPhrase, present: Presence) -> tuple[Floats, Mask]:
    """How much each paper uses the phrase's words, and whether it has most of them."""
    each = np.array([reduce(np.maximum, map(present, ways)) for ways in phrase.readings])
    has = each > 0
    weights = inverse_document_frequencies(np.count_nonzero(has, axis=1), len(has[0]))
    weights /= weights.sum()
    return weights @ each, weights @ has > 0.51


def _uses(present: Floats) -> Floats:
    return np.asarray(np.float32(_HALF_PRESENCE) * present / (1 - present))


def _abbreviation(catalogue: Catalogue, phrase: str) -> str | None:
    """The phrase's initials, if the library's papers use them for it."""
    initials = "".join(word[0] for word in content_words(phrase))
    senses = catalogue.abbreviations.get(initials, ())
    return stem(initials) if terms(phrase) in map(terms, senses) else None


def _has_phrase(
    snapshot: IndexSnapshot, wording: Wording, rows: Rows, promise: Floats, allowance: int
) -> Floats:
    """1 or 0; for a paper that was not read, the share among sampled papers of like promise."""
    has = np.ones(len(rows), dtype=np.float32)
    if wording.is_plain or not len(rows):
        return has
    order = np.argsort(-promise, kind="stable").astype(np.int32)
    rest = order[allowance:]
    sample = spread(rest, max(allowance // 3, _FEWEST_READ))
    read = np.concatenate([order[:allowance], sample])
    found = wording.found_in(texts(snapshot, rows[read]))
    if len(sample) < len(rest):
        bands = np.array_split(rest, _SAMPLE_BANDS), np.array_split(found[allowance:], _SAMPLE_BANDS)
        for band, sampled in zip(*bands, strict=True):
            has[band] = sampled.mean()
    has[read] = found
    return has


def _titled(catalogue: Catalogue, phrase: str, rows: Rows) -> list[int]:
    """Stems won't do here: "continual" and "continuous" share one."""
    if not len(rows):
        return []
    typed = r"\W+".join(map(re.escape, words_of(phrase))).removesuffix("s")
    pattern, labels = re.compile(rf"\b{typed}s?\b", re.I), catalogue.labels
    return [row for row in rows[catalogue.facts["titled"][rows]].tolist() if pattern.search(labels[row])]


def _uncrowded(nearness: Floats, mentions: Floats) -> Floats:
    """A topic that is a large part of the library moves the mean, and so lowers its own papers' z-scores."""
    share, normal = (int(np.count_nonzero(mentions > 0.5)) + 1) / (len(mentions) + 2), NormalDist()
    attainable = normal.pdf(normal.inv_cdf(share)) / share
    return np.asarray((1 - share) * nearness + max(0, _USUAL_NEARNESS - attainable), dtype=np.float32)
