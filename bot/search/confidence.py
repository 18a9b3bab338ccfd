"""Whether the best paper really matches, or is only the nearest thing in a library that has nothing.

A logistic model over signals that keep their scale across embedding models.
`python -m training.confidence` fits the weights.
"""

import math
import re
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import OSA

from bot.models.logistic import LogisticModel, load_logistic, read_weights
from bot.papers.normalization import normalize_key, words
from bot.papers.record import Paper
from bot.papers.terms import terms
from bot.search.expansion import ExpandedQuery
from bot.search.query import Query
from bot.search.ranking import RERANK_DEPTH, Ranking
from bot.search.snapshot import IndexSnapshot


@dataclass(frozen=True)
class ConfidenceModel:
    logistic: LogisticModel
    # By the number of papers: the more there are, the nearer the nearest comes by chance.
    thresholds: dict[int, float]

    def logit(self, values: dict[str, float], papers: int) -> float:
        threshold = np.interp(math.log(papers), np.log(list(self.thresholds)), list(self.thresholds.values()))
        return self.logistic.logit(values) - float(threshold)


def load_confidence_model(name: str) -> ConfidenceModel:
    stored = read_weights("confidence")[f"{name}_thresholds"]
    thresholds = {int(papers): threshold for papers, threshold in stored.items()}
    return ConfidenceModel(load_logistic("confidence", name), thresholds)


# A matching author is strong evidence, which the signals don't see.
AUTHOR_BONUS = 4.0

_STATEMENT = re.compile(r"(?:[\w-]+ ){1,3}(?:is|are) (?:[\w-]+ ?){1,4}", re.I)
_NO_TITLE_START = re.compile(r"(?:wh\w+|how|there|it|that|this|the)\b", re.I)
_NAME_AND_SUBTITLE = re.compile(r"(\w*[A-Z][\w+-]*): .{12,}")
_HYPHENATED_NAME = re.compile(r"(?=.+[A-Z])\w+(?:-\w+)+")


def is_confident(
    snapshot: IndexSnapshot, query: Query, expanded: ExpandedQuery, ranking: Ranking, paper: Paper
) -> bool:
    verdict = plain_verdict(snapshot, query, expanded, ranking, paper)
    if verdict is not None:
        return verdict
    values = signals(snapshot, query, expanded, ranking)
    model = load_confidence_model("with_vectors")
    if not model.logistic.has_all_signals(values):
        model = load_confidence_model("keywords_only")
    logit = model.logit(values, len(snapshot.catalogue))
    return logit + AUTHOR_BONUS * bool(expanded.authors or query.filters.authors) > 0


def plain_verdict(
    snapshot: IndexSnapshot, query: Query, expanded: ExpandedQuery, ranking: Ranking, paper: Paper
) -> bool | None:
    """For a query that names a paper or a person: either the library has them or it has not."""
    if ranking.named[0]:
        return True
    if not expanded.variants:
        return False
    if expanded.authors and ranking.rows[0] not in expanded.authors[0].rows:
        return False
    if len(expanded.variants) == 1 and not expanded.authors:
        if _has_every_word(expanded, paper.passage):
            return True
        return None
    if _is_another_title(snapshot, query, expanded, ranking, paper):
        return False
    return None


def _is_another_title(
    snapshot: IndexSnapshot, query: Query, expanded: ExpandedQuery, ranking: Ranking, paper: Paper
) -> bool:
    """Whether the query has the form of a title or a name, and is not this paper's."""
    subject = expanded.subject
    if normalize_key(subject) in normalize_key(paper.passage):
        return False
    name = _NAME_AND_SUBTITLE.fullmatch(subject)
    if name and not len(snapshot.catalogue.keywords.rows_with_all(terms(name[1]) or [""])):
        return bool(ranking.title_match[0] <= 0.5)
    is_statement = (
        _STATEMENT.fullmatch(subject) and not _NO_TITLE_START.match(subject) and not query.described
    )
    is_quoted = subject[0] in '"“' and subject[-1] in '"”' and len(words(subject)) > 2
    if not (is_statement or is_quoted or _HYPHENATED_NAME.fullmatch(subject)):
        return False
    title = paper.title or ""
    return not _has_every_word(expanded, title) and not _is_mistyped(subject, title)


def signals(
    snapshot: IndexSnapshot, query: Query, expanded: ExpandedQuery, ranking: Ranking
) -> dict[str, float]:
    keywords = snapshot.catalogue.keywords
    top = ranking.rows[:1]
    rarities = []
    unheard_of = []
    for variants in expanded.variants.values():
        known = [variant for variant in variants if all(map(keywords.count, variant))]
        likeliest = (known or variants)[0]
        rarities.append(max(map(keywords.rarity, likeliest)))
        unheard_of.append(not known)
    rarity = np.array(rarities)
    found = expanded.found_in(keywords, top)[:, 0]
    values = {
        # A word that is missing from a short query counts for more than one from a long description.
        "rarest_missing": float(max(rarity * ~found)) / len(rarity) ** 0.5,
        "unknown": float(rarity @ unheard_of / rarity.sum()),
        "found": math.log1p(float(rarity @ found)),
        "title": float(ranking.title_match[0]),
        "share": float(rarity @ found / rarity.sum()),
        # A half-remembered paper is told in other words than its own, and has no neighbours on its topic.
        "described": float(query.described),
        "lead": float(min(ranking.scores[0] - ranking.scores[:5].mean(), 10)),
    }
    vectors = snapshot.vectors
    if vectors and vectors.can_compare and vectors.present[top[0]] and ranking.encoding:
        rows = ranking.rows[:RERANK_DEPTH]
        near = vectors.matrix[rows[vectors.present[rows]]]
        cosines = vectors.above_typical(near @ ranking.encoding.vector)
        values["nearest"] = float(np.sort(cosines)[-3:].mean())
        # The best papers are like each other when the library has the topic.
        values["agreement"] = 0
        if len(near) > 1:
            values["agreement"] = float(vectors.above_typical(near[1:5] @ near[0]).mean())
    return values


def _is_mistyped(subject: str, title: str) -> bool:
    """Word for word, but for typos that make other real words, of which a large library has many."""
    if len(words(subject)) != len(words(title)):
        return False
    for typed, written in zip(words(subject), words(title), strict=True):
        if typed == written:
            continue
        if not written.isalpha() or typed[0] != written[0] or OSA.distance(typed, written) > 1:
            return False
    return True


def _has_every_word(expanded: ExpandedQuery, text: str) -> bool:
    text_terms = {*terms(text), *terms(text.replace("-", ""))}
    return all(any(map(text_terms.issuperset, variants)) for variants in expanded.variants.values())
