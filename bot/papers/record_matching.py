"""Whether two records are the same paper."""

import re
from itertools import product

from rapidfuzz.distance import OSA

from bot.papers.identity import KeyedRecord
from bot.papers.normalization import name_words, words
from bot.papers.record import Record

# Overlaps of two abstracts' word sets. Unrelated papers of one field share about 0.1; two papers by the
# same people on one subject up to 0.3; a reworded abstract keeps 0.4 or more.
_RELATED = 0.2
_REWORDED = 0.36
_NEARLY_EQUAL = 0.7
# The share of the smaller team that is in the other.
_SAME_TEAM = 0.5
# An identifier that the text bears out. It overrules a differing year or second identifier.
SURE = 4
# An identifier that nothing bears out or contradicts.
IDENTIFIER_ALONE = 3.9
SAME_TITLE = 2


def likeness(first: KeyedRecord, second: KeyedRecord) -> float:
    """0 for different papers. Otherwise the higher, the surer."""
    if disagree(first, second):
        return 0
    shared = {kind for kind, _ in first.identifiers.items() & second.identifiers.items()}
    if shared:
        strength = _by_identifier(first, second, is_doi=shared == {"doi"})
        if strength:
            return strength
    if conflict(first.record, second.record):
        return 0
    return _by_text(first, second)


def _by_identifier(first: KeyedRecord, second: KeyedRecord, *, is_doi: bool) -> float:
    """A link may be pasted into the wrong row, and some exports give every paper its volume's DOI."""
    abstract_overlap = _abstract_overlap(first, second)
    is_same_team = _author_overlap(first, second) >= _SAME_TEAM
    has_abstracts = bool(first.opening and second.opening)
    if _same_title(first, second):
        return SURE + abstract_overlap
    if not (first.title and second.title):
        if abstract_overlap >= _REWORDED:
            return SURE + abstract_overlap
        return IDENTIFIER_ALONE
    if has_abstracts and abstract_overlap >= _REWORDED and (is_same_team or not is_doi):
        return SURE + abstract_overlap
    if has_abstracts and abstract_overlap < _RELATED:
        is_same = is_same_team and _titles_overlap(first, second)
    elif is_doi:
        is_same = is_same_team and (has_abstracts or _titles_overlap(first, second))
    else:
        is_same = is_same_team or _titles_overlap(first, second)
    if not is_same:
        return 0
    return IDENTIFIER_ALONE


def _by_text(first: KeyedRecord, second: KeyedRecord) -> float:
    abstract_overlap = _abstract_overlap(first, second)
    author_overlap = _author_overlap(first, second)
    if _same_title(first, second):
        if _are_namesakes(first, second, abstract_overlap, author_overlap):
            return 0
        return SAME_TITLE + abstract_overlap + author_overlap / 2
    if first.surnames and second.surnames and author_overlap < _SAME_TEAM:
        return 0
    if first.title and second.title:
        # Teams reuse an abstract for different papers, so only a typo in the title is forgiven.
        if abstract_overlap >= _NEARLY_EQUAL and _titles_differ_by_typo(first, second):
            return 1 + abstract_overlap
        return 0
    if first.opening and first.opening == second.opening and abstract_overlap >= _RELATED:
        return 1 + abstract_overlap
    if author_overlap >= 0.6 and abstract_overlap >= _REWORDED:
        return abstract_overlap
    return 0


def _are_namesakes(
    first: KeyedRecord, second: KeyedRecord, abstract_overlap: float, author_overlap: float
) -> bool:
    """Whether two records with one title are different papers."""
    both_have_abstracts = bool(first.vocabulary and second.vocabulary)
    is_rewritten = abstract_overlap < _REWORDED
    if both_have_abstracts and is_rewritten and _is_other_edition(first.record, second.record):
        return True
    if first.surnames and second.surnames:
        return author_overlap < _SAME_TEAM and is_rewritten
    if both_have_abstracts:
        return abstract_overlap < _RELATED
    is_short_title = len(_title_words(first)) <= 2
    return is_short_title and first.record.year != second.record.year


def _titles_differ_by_typo(first: KeyedRecord, second: KeyedRecord) -> bool:
    if OSA.distance(first.title, second.title, score_cutoff=2) > 2:
        return False
    return _titles_overlap(first, second) and not _is_sequel(first, second)


def disagree(first: KeyedRecord, second: KeyedRecord) -> bool:
    """Two papers, whatever identifier or third record they share."""
    if _same_title(first, second):
        is_rewritten = first.opening and second.opening and _abstract_overlap(first, second) < _RELATED
        return bool(is_rewritten) and _by_other_people(first, second)
    if not (first.title and second.title):
        return _by_other_people(first, second) and _abstract_overlap(first, second) < _REWORDED
    if _by_other_people(first, second):
        return True
    return _is_sequel(first, second) and not (
        first.opening and _abstract_overlap(first, second) >= _NEARLY_EQUAL
    )


def conflict(first: Record, second: Record) -> bool:
    """Fields that one paper has only one of."""
    one_series = bool(first.venue) and first.venue == second.venue
    return (
        _differ(first.arxiv_id, second.arxiv_id)
        or _differ(first.doi, second.doi)
        or (one_series and _differ(first.year, second.year))
        or (one_series and _differ(first.openreview_id, second.openreview_id))
    )


def is_correction(first: KeyedRecord, second: KeyedRecord) -> bool:
    """For a source's old and new record: the same but for the title, abstract, authors or edition."""
    same_title = _same_title(first, second)
    same_text = first.vocabulary == second.vocabulary
    same_edition = (first.record.venue, first.record.year) == (second.record.venue, second.record.year)
    if first.surnames != second.surnames:
        return same_title and same_text and bool(first.vocabulary)
    is_filled_in = bool(first.surnames) and not (first.vocabulary and second.vocabulary)
    if same_title:
        return same_text or same_edition or is_filled_in
    return same_text and bool(first.opening)


def is_better_version(old: KeyedRecord, new: KeyedRecord) -> bool:
    """For a removed record and a new one, in which several fields may have been filled in or put right."""
    is_rewritten = old.vocabulary and new.vocabulary and _abstract_overlap(old, new) < _REWORDED
    return is_correction(old, new) or (not is_rewritten and _by_text(old, new) > 0)


def is_retitled(first: KeyedRecord, second: KeyedRecord) -> bool:
    return _author_overlap(first, second) >= _SAME_TEAM and _abstract_overlap(first, second) >= _REWORDED


def resemblance(first: KeyedRecord, second: KeyedRecord) -> float:
    """Only for choosing the closest of several records."""
    one = first.record
    other = second.record
    same_fields = (one.venue == other.venue) + (one.year == other.year) + (one.url == other.url)
    return (
        2 * _same_title(first, second)
        + _abstract_overlap(first, second)
        + _author_overlap(first, second)
        + same_fields / 10
    )


def _differ(one: object, other: object) -> bool:
    return bool(one and other and one != other)


def _is_other_edition(first: Record, second: Record) -> bool:
    return _differ(first.year, second.year) and _differ(first.venue, second.venue)


def _same_title(first: KeyedRecord, second: KeyedRecord) -> bool:
    return bool(first.title) and (first.title, first.signs) == (second.title, second.signs)


def _titles_overlap(first: KeyedRecord, second: KeyedRecord) -> bool:
    """True of most retitled papers."""
    return _share_of_smaller(frozenset(_title_words(first)), frozenset(_title_words(second))) >= 0.5


def _title_words(entry: KeyedRecord) -> list[str]:
    return words(entry.record.title or "")


def _is_sequel(first: KeyedRecord, second: KeyedRecord) -> bool:
    """As "Part I" and "Part II", "YOLOv3" and "YOLOv4", or "PointNet" and "PointNet++"."""
    if first.signs != second.signs:
        return True
    if first.title == second.title:
        return False
    first_words = set(_title_words(first))
    second_words = set(_title_words(second))
    return _has_number(first_words - second_words) and _has_number(second_words - first_words)


def _has_number(title_words: set[str]) -> bool:
    return any(re.search(r"\d|^[ivx]+$", word) for word in title_words)


def _abstract_overlap(first: KeyedRecord, second: KeyedRecord) -> float:
    if not first.vocabulary or not second.vocabulary:
        return 0.0
    return len(first.vocabulary & second.vocabulary) / len(first.vocabulary | second.vocabulary)


def _author_overlap(first: KeyedRecord, second: KeyedRecord) -> float:
    """The share of the smaller team that is in the other. One common surname may be a namesake's."""
    common = first.surnames & second.surnames
    if len(common) == 1:
        [surname] = common
        pairs = product(_given_names(first, surname), _given_names(second, surname))
        if not any(one.startswith(other) or other.startswith(one) for one, other in pairs):
            return 0
    return _share_of_smaller(first.surnames, second.surnames)


def _given_names(entry: KeyedRecord, surname: str) -> list[str]:
    given_names = []
    for author in entry.record.authors:
        name = name_words(author)
        if name == [surname]:
            given_names.append("")
        elif name and name[-1] == surname:
            given_names.append(name[0])
        # "IK Marlow" gives initials.
        if re.match(r"[A-Z]{2,3} [A-Z][a-z]", author):
            given_names.append(author[0].lower())
    return given_names


def _by_other_people(first: KeyedRecord, second: KeyedRecord) -> bool:
    return bool(first.surnames and second.surnames) and _author_overlap(first, second) < _SAME_TEAM


def _share_of_smaller(first: frozenset[str], second: frozenset[str]) -> float:
    if not first or not second:
        return 0.0
    return len(first & second) / min(len(first), len(second))
