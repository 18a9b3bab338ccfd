"""Whether a full text is the paper that a record describes. A link alone proves nothing."""

from itertools import pairwise

from rapidfuzz import fuzz

from bot.papers.full_text import FullText
from bot.papers.normalization import normalize_key, surname, words
from bot.papers.record import Facts
from bot.papers.terms import terms

# Room for a cover page and an abstract.
_OPENING_WORDS = 600
_ABSTRACT_WORDS = 200
# Shares of an abstract's pairs of neighbouring terms that a text's opening has too. Another paper on the
# same subject has up to 0.3, and a version with a rewritten abstract 0.4 or more.
_UNRELATED = 0.1
_SAME_SUBJECT = 0.2
_REWRITTEN = 0.35
_COPIED = 0.8
_FEWEST_PAIRS = 5
# The share of a title's terms that a retitled version still uses.
_MOST_TERMS = 0.75
_NEARLY_EQUAL = 92


def is_text_of(paper: Facts, text: FullText) -> bool:
    """It allows for a new title, a rewritten abstract, hidden authors and a misread first page."""
    body = " ".join([text.title, *(block.text for block in text.blocks())]).split()
    abstract = _share_of_pairs(paper.abstract or "", body[:_OPENING_WORDS])
    authors = _share_of_authors(paper, text)
    if abstract is not None and abstract >= _COPIED:
        return True
    if abstract is None or paper.is_summary:
        return _has_title(paper, text) or _is_about_title(paper, text, body, authors)
    if _has_title(paper, text):
        is_namesake = authors == 0 and abstract < _UNRELATED
        return not is_namesake
    if authors == 0 or _share_of_terms(paper.title or "", body) < _MOST_TERMS:
        return False
    is_same_team = authors is not None and authors >= 0.75
    return abstract >= (_SAME_SUBJECT if is_same_team else _REWRITTEN)


def _has_title(paper: Facts, text: FullText) -> bool:
    """Either may lack the other's subtitle."""
    stated = paper.title or ""
    printed = text.title
    if not normalize_key(stated) or not normalize_key(printed):
        return False
    pairs = ((stated, printed), (stated.partition(":")[0], printed), (stated, printed.partition(":")[0]))
    return any(fuzz.ratio(normalize_key(one), normalize_key(other)) >= _NEARLY_EQUAL for one, other in pairs)


def _is_about_title(paper: Facts, text: FullText, body: list[str], authors: float | None) -> bool:
    """For a record that has no abstract to go by."""
    title = paper.title or ""
    if authors is not None and authors >= 0.75:
        return _share_of_terms(title, body[:_OPENING_WORDS]) >= _MOST_TERMS
    if authors == 0:
        # Where a title's second line is taken for the authors, its first is left.
        return len(words(text.title)) > 3 and normalize_key(title).startswith(normalize_key(text.title))
    return _share_of_terms(title, body[:_ABSTRACT_WORDS]) >= _MOST_TERMS


def _share_of_pairs(abstract: str, opening: list[str]) -> float | None:
    pairs = set(pairwise(terms(abstract)))
    if len(pairs) < _FEWEST_PAIRS:
        return None
    return len(pairs.intersection(pairwise(terms(" ".join(opening))))) / len(pairs)


def _share_of_terms(title: str, passage: list[str]) -> float:
    title_terms = set(terms(title))
    if not title_terms:
        return 1
    return len(title_terms.intersection(terms(" ".join(passage)))) / len(title_terms)


def _share_of_authors(paper: Facts, text: FullText) -> float | None:
    """Of the larger team. None if either names nobody."""
    stated = _surnames(paper.authors)
    printed = _surnames(text.authors)
    if not stated or not printed:
        return None
    return len(stated & printed) / max(len(stated), len(printed))


def _surnames(authors: tuple[str, ...]) -> set[str]:
    return {surname(author) for author in authors if "anonymous" not in words(author)}
