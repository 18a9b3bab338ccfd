"""Which papers go by a method's name, as opposed to the many that mention it."""

import re
from collections.abc import Sequence

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA, Prefix

from bot.papers.normalization import normalize_key, words
from bot.papers.record import Paper
from bot.papers.terms import content_words, terms
from bot.search.method_origin import is_first_to_use, name_pattern, titles_spelling_out
from bot.search.name_evidence import ClaimKind, claim_to, has_inner_capital, is_everyday, users_of, year_of
from bot.search.snapshot import IndexSnapshot

_LONGEST_NAME = 4
_LONGEST_DESCRIPTION = 20
_MOST_CLAIMANTS = 30
# With this many users, a name is an established one.
_ESTABLISHED = 2
# The most papers that may merely use a name. A new method is often taken up within its year.
_OLDER_USERS = {ClaimKind.NAMES: 1, ClaimKind.DEFINES: 1, ClaimKind.EXPLAINS: 0}
_SAME_YEAR_USERS = {ClaimKind.NAMES: 12, ClaimKind.DEFINES: 6, ClaimKind.EXPLAINS: 1}
_SHORTEST_MISTYPED = 5
_SHORT_NAME = 5
_LONG_NAME = 7
# They say what kind of thing is named, and so needn't be words of its paper.
_KINDS = frozenset(
    terms("algorithm approach architecture benchmark dataset framework method model one optimizer system")
)


def claimants(snapshot: IndexSnapshot, name: str, nearest: Sequence[Paper] = ()) -> list[Paper]:
    """The papers whose titles the name heads, or else those that coin it. The likeliest is first."""
    if not normalize_key(name):
        return []
    papers = _headed_by(snapshot, name)
    if not papers and len(words(name)) <= _LONGEST_NAME:
        papers = _coining(snapshot, name, nearest) or _spelling_out(snapshot, name)
    if not papers or _is_spelt_like_another(snapshot, name, papers):
        return []
    return sorted(papers, key=lambda paper: (name not in paper.label, year_of(paper)))


def _headed_by(snapshot: IndexSnapshot, name: str) -> list[Paper]:
    names = snapshot.catalogue.names
    rows = np.union1d(names.by_title_part(name), names.by_title_part(f"the {name}"))
    papers = []
    for paper in snapshot.papers(rows[:_MOST_CLAIMANTS]):
        # The index drops signs, but "Orchid+" is not "Orchid".
        written = re.search(rf"{name_pattern(name)}(?:-+(?=:))?", paper.label, re.I)
        if written is None or _signs(written[0]) == _signs(name):
            papers.append(paper)
    return papers


def _signs(name: str) -> str:
    return name[len(name.rstrip("+-")) :]


def _coining(snapshot: IndexSnapshot, name: str, nearest: Sequence[Paper]) -> list[Paper]:
    defining = snapshot.papers(snapshot.catalogue.names.by_method_name(name)[:_MOST_CLAIMANTS])
    users = users_of(snapshot, name, [*nearest, *defining])
    claims = {paper.id: claim_to(paper, name) for paper in users}
    others = [
        paper for paper in users if claims[paper.id] < ClaimKind.DEFINES and _writes_as_name(paper, name)
    ]
    papers = [paper for paper in users if _is_credible(paper, claims[paper.id], others)]
    papers = [paper for paper in papers if claims[paper.id] >= ClaimKind.DEFINES] or papers
    if not name.isupper() and has_inner_capital(name):
        papers = [paper for paper in papers if name in paper.passage] or papers
    if _has_another_sense(snapshot, name, papers, others):
        return []
    return papers


def _is_credible(paper: Paper, claim: ClaimKind, others: list[Paper]) -> bool:
    """The weaker a paper's claim, the fewer others may have used the name by its time."""
    if claim is ClaimKind.NONE:
        return False
    years = [year_of(other) for other in others if other is not paper]
    older = sum(year < year_of(paper) for year in years)
    return older <= _OLDER_USERS[claim] and years.count(year_of(paper)) <= _SAME_YEAR_USERS[claim]


def _writes_as_name(paper: Paper, name: str) -> bool:
    """A paper about robots does not use the name "RoBoT"."""
    if len(words(name)) > 1:
        return True
    return any(not spelling.islower() for spelling in re.findall(name_pattern(name), paper.passage, re.I))


def _has_another_sense(snapshot: IndexSnapshot, name: str, papers: list[Paper], others: list[Paper]) -> bool:
    """Whether the other users spell the abbreviation out in words that none of these papers has."""
    for sense in snapshot.catalogue.abbreviations.get(normalize_key(name), []):
        key = normalize_key(sense).removesuffix("s")
        if any(key in normalize_key(paper.passage) for paper in papers):
            continue
        if sum(key in normalize_key(other.passage) for other in others) >= _ESTABLISHED:
            return True
    return False


def _spelling_out(snapshot: IndexSnapshot, name: str) -> list[Paper]:
    """For an abbreviation that only later papers use."""
    for paper in sorted(snapshot.papers(titles_spelling_out(snapshot.catalogue, name)), key=year_of):
        if is_first_to_use(snapshot.catalogue, name, paper):
            return [paper]
    return []


def _is_spelt_like_another(snapshot: IndexSnapshot, name: str, papers: list[Paper]) -> bool:
    """Papers that build on Orchid do not mean the paper "ORCHID: …". The capitals tell them apart."""
    claimed = set()
    for paper in papers:
        claimed |= _spellings(paper.passage, name)
    if len(words(name)) > 1 or not claimed or name.removesuffix("s") in claimed:
        return False
    # Nobody types "OrCa" for "ORCA", though long names are often set in capitals.
    is_stylised = (
        len(name) <= _SHORT_NAME and has_inner_capital(name) and not name.removesuffix("s").isupper()
    )
    if is_stylised and all(map(str.isupper, claimed)):
        return True
    other_users = 0
    for user in users_of(snapshot, name):
        spellings = _spellings(user.abstract or "", name) - claimed
        if any(map(str.islower, spellings)):
            # An ordinary word, which takes a capital wherever any word would.
            other_users -= 1
        elif spellings:
            other_users += 1
    return other_users >= _ESTABLISHED


def _spellings(text: str, name: str) -> set[str]:
    return {spelling.removesuffix("s") for spelling in re.findall(name_pattern(name), text, re.I)}


def claimants_of_misspelt(snapshot: IndexSnapshot, name: str) -> list[Paper]:
    """A name that some paper uses is not misspelt, nor is one made of known words."""
    typed = normalize_key(name)
    if len(words(name)) > _LONGEST_NAME or len(typed) < _SHORTEST_MISTYPED or users_of(snapshot, name):
        return []
    keywords = snapshot.catalogue.keywords
    if len(words(name)) > 1 and all(keywords.count(term) > _ESTABLISHED for term in terms(name)):
        return []
    known = keywords.words_starting(typed[0], len(typed) - 1, len(typed) + 1)
    for corrected, _, _ in process.extract(typed, known, scorer=OSA.distance, score_cutoff=1):
        if not _is_typo(name, corrected):
            continue
        papers = claimants(snapshot, corrected)
        # A name that is not even in its paper's title is less likely meant than one that the library lacks.
        if sorted(typed) != sorted(corrected):
            papers = [paper for paper in papers if corrected in normalize_key(paper.label)]
        if papers:
            return papers
    return []


def _is_typo(name: str, corrected: str) -> bool:
    """Another digit or initial makes another method's name, and in a short name any other letter does."""
    typed = normalize_key(name)
    if re.findall(r"\d", typed) != re.findall(r"\d", corrected):
        return False
    if sorted(typed) == sorted(corrected):
        return True
    letters = re.sub(r"[\W_]", "", name)
    place = min(Prefix.similarity(typed, corrected), len(letters) - 1)
    if not letters.isupper() and letters[place].isupper():
        is_replaced = len(typed) == len(corrected)
        if is_replaced or letters[place - 1].isupper():
            return False
    return len(corrected) >= _LONG_NAME or _undoubled(typed) == _undoubled(corrected)


def _undoubled(word: str) -> str:
    return re.sub(r"(.)\1", r"\1", word)


def claimants_as_described(snapshot: IndexSnapshot, text: str, nearest: Sequence[Paper]) -> list[Paper]:
    """For "Orchid benchmark" or "Orchid, the one on tides". The other words must be the paper's too."""
    tokens = text.split()
    if len(tokens) > _LONGEST_DESCRIPTION:
        return []
    nearest_text = " ".join(normalize_key(paper.passage) for paper in nearest)
    for length in range(min(len(tokens) - 1, _LONGEST_NAME), 0, -1):
        for start in range(len(tokens) - length + 1):
            name = " ".join(tokens[start : start + length]).strip(" ,:;()")
            before = " ".join(tokens[:start])
            after = " ".join(tokens[start + length :])
            is_known = normalize_key(name) in nearest_text or len(
                snapshot.catalogue.names.by_title_part(name)
            )
            if not is_known or not _may_be_name(snapshot, name):
                continue
            if _is_variant(before, tokens[start], after):
                continue
            papers = _best_described(claimants(snapshot, name, nearest), f"{before} {after}")
            if papers:
                return papers
    return []


def _may_be_name(snapshot: IndexSnapshot, text: str) -> bool:
    """The capitals of a title's words make no name of them."""
    if is_everyday(snapshot, text.lower()) and text[1:] in (text[1:].lower(), text.title()[1:]):
        return " " in text and len(snapshot.catalogue.names.by_title_part(text)) > 0
    return True


def _is_variant(before: str, first_token: str, after: str) -> bool:
    """One word before a name, or a number after it, makes the name of another method."""
    if re.match(r"v?\d[\d.]*(?!\S)", after, re.I):
        return True
    is_set_apart = first_token.startswith("(") or before.endswith((",", ":"))
    return len(content_words(before)) == 1 and not after and not is_set_apart


def _best_described(papers: list[Paper], description: str) -> list[Paper]:
    description_terms = set(terms(description))
    scores = {}
    for paper in papers:
        found = description_terms.intersection(terms(paper.passage))
        missing = description_terms - found - _KINDS
        if len(missing) <= len(description_terms) // 3:
            scores[paper.id] = len(found) + len(found.intersection(terms(paper.label)))
    best = max(scores.values(), default=0)
    return [paper for paper in papers if scores.get(paper.id) == best]
