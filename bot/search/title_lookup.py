"""Which papers a mistyped or shortened title means, as opposed to those whose titles echo it."""

import re
from collections.abc import Sequence

from bot.papers.normalization import normalize_key
from bot.papers.record import Paper
from bot.papers.terms import content_words, terms
from bot.search.name_evidence import (
    has_phrase,
    is_background,
    is_own_work,
    is_subject_word,
    users_of,
    whole_name_pattern,
    year_of,
)
from bot.search.snapshot import IndexSnapshot
from bot.search.title_matching import Alignment, align, title_and_parts, title_words

# In words. So long a stretch is no common phrase.
_LONG_STRETCH = 5
_SHORTEST_WITH_GAPS = 4
_MOST_OF_A_TITLE = 0.7
_MOST_SLIPS = 2
# With this many users, a phrase is an established one.
_ESTABLISHED = 2
# Loose words pick out a paper if at most this many papers have them all.
_FEW_PAPERS = 3
_MOST_LOOSE_WORDS = 4
# How many of an author's papers may be expected to have some words by chance.
_BY_CHANCE = 0.5


def papers_titled(snapshot: IndexSnapshot, text: str, nearest: Sequence[Paper]) -> list[Paper]:
    """`nearest` are a search's results for the text."""
    typed = title_words(text)
    if len(typed) < 2:
        return []
    whole, shortened = [], []
    for paper in nearest:
        alignments = [
            align(typed, part, snapshot.catalogue.keywords) for part in title_and_parts(paper.label)
        ]
        alignments = [alignment for alignment in alignments if len(alignment.places) > 1]
        if any(alignment.is_whole for alignment in alignments):
            whole.append(paper)
        elif not whole and any(_is_shortened(snapshot, text, a, paper, nearest) for a in alignments):
            shortened.append(paper)
    return whole or shortened


def _is_shortened(
    snapshot: IndexSnapshot, text: str, alignment: Alignment, paper: Paper, nearest: Sequence[Paper]
) -> bool:
    """A follow-up's title holds a famous one, but adds words to it, and other papers use that phrase too."""
    matched = len(alignment.places)
    if alignment.missing or not alignment.is_in_order:
        return _is_misremembered(snapshot, alignment, paper)
    if alignment.is_opening and matched >= _LONG_STRETCH:
        return True
    users = users_of(snapshot, alignment.phrase, nearest)
    if normalize_key(text) != normalize_key(alignment.phrase):
        users += [user for user in users_of(snapshot, text, nearest) if user not in users]
    if not alignment.is_contiguous:
        is_most = matched >= _SHORTEST_WITH_GAPS and alignment.coverage >= _MOST_OF_A_TITLE
        return is_most and alignment.places[0] == 0 and not users
    earlier = [user for user in users if user.id != paper.id and year_of(user) <= year_of(paper)]
    if is_background(paper, alignment.phrase) or is_background(paper, text):
        return False
    # Two words may be a turn of phrase, or the start of a longer name, unless the abstract has them too.
    if matched == 2 and not any(
        has_phrase(paper.abstract or "", phrase) for phrase in (text, alignment.phrase)
    ):
        return False
    if alignment.is_opening:
        return len(earlier) < _ESTABLISHED
    if earlier:
        return False
    return alignment.coverage >= _MOST_OF_A_TITLE or is_own_work(paper, alignment.phrase)


def _is_misremembered(snapshot: IndexSnapshot, alignment: Alignment, paper: Paper) -> bool:
    """People reorder and reword a title, but a word for another subject means another paper."""
    left_out = len(alignment.title_words) - len(alignment.places)
    if len(alignment.missing) > _MOST_SLIPS or left_out > _MOST_SLIPS:
        return False
    is_one_slip = len(alignment.missing) <= 1 and left_out <= 1 and alignment.is_in_order
    # They recall how it begins. A follow-up begins otherwise, and has the famous title's words further on.
    if not is_one_slip and alignment.places[0] != 0:
        return False
    foreign = [word for word in alignment.missing if not has_phrase(paper.passage, word)]
    if len(alignment.places) > _LONG_STRETCH:
        return not any(is_subject_word(snapshot, word) for word in foreign)
    # A short title may only gain a word of its own abstract.
    return is_one_slip and not left_out and not foreign and len(alignment.places) >= _SHORTEST_WITH_GAPS


def paper_with_words(snapshot: IndexSnapshot, text: str, nearest: Sequence[Paper]) -> list[Paper]:
    """For a few loose words of a title: "tide forecasting sonar". Hardly any other paper may have them."""
    typed = title_words(text)
    if not 1 < len(typed) <= _MOST_LOOSE_WORDS or _is_in_title_case(text):
        return []
    keywords = snapshot.catalogue.keywords
    fitting = []
    for paper in nearest:
        alignment = align(typed, paper.label, keywords)
        if alignment.missing or len(keywords.rows_with_all(terms(alignment.phrase) or [""])) > _FEW_PAPERS:
            continue
        if not is_background(paper, text) and users_of(snapshot, text) in ([], [paper]):
            fitting.append(paper)
    return _only(fitting)


def paper_opening_with(snapshot: IndexSnapshot, word: str, nearest: Sequence[Paper]) -> list[Paper]:
    """A title may begin with its own name and no colon. No other paper may have that word."""
    typed = title_words(word)
    if len(typed) != 1 or len(snapshot.catalogue.keywords.rows_with_all(terms(word) or [""])) != 1:
        return []
    for paper in nearest:
        # Capitals and suffixes tell names apart.
        is_opening = paper.label.startswith(word) and re.match(whole_name_pattern(word), paper.label, re.I)
        if is_opening and not is_background(paper, word):
            return [paper]
    return []


def paper_of_author(snapshot: IndexSnapshot, text: str, author: str, nearest: Sequence[Paper]) -> list[Paper]:
    """Words of the subject will do, unless someone of that name is likely to have used them by chance."""
    catalogue = snapshot.catalogue
    text_terms = set(terms(text))
    share_with_words = len(catalogue.keywords.rows_with_all(text_terms or [""])) / len(catalogue)
    if share_with_words * len(catalogue.names.by_author(author)) > _BY_CHANCE:
        return []
    fitting = []
    for paper in nearest:
        head, colon, _ = paper.label.partition(": ")
        # "Orchid-2: …" is by the authors of Orchid, and is another paper.
        if (
            colon
            and len(head.split()) <= len(text.split()) + 1
            and normalize_key(text) in normalize_key(head)
        ):
            continue
        in_title = text_terms.intersection(terms(paper.label))
        if in_title and 2 * len(in_title) >= len(text_terms) and text_terms.issubset(terms(paper.passage)):
            fitting.append(paper)
    return _only(fitting)


def _is_in_title_case(text: str) -> bool:
    return not any(word.islower() for word in text.split() if content_words(word))


def _only(papers: list[Paper]) -> list[Paper]:
    if len(papers) > 1:
        return []
    return papers
