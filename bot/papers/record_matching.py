"""Whether two records are the same paper."""

import re

from rapidfuzz.distance import OSA

from bot.papers.identity import KeyedRecord
from bot.papers.normalization import name_words, words
from bot.papers.record import Record

# Overlaps of two abstracts' word sets. Unrelated papers of one field share about 0.1; two papers by the
# same people on one subject up to 0.3; a reworded abstract keeps 0.4 or more.
_RELATED = 0.2
_REWORDED = 0.36
_NEARLY_EQUAL = 0.7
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
    if shared and (strength := _by_identifier(first, second, is_doi=shared == {"doi"})):
        return strength
    return 0 if conflict(first.record, second.record) else _by_text(first, second)


def _by_identifier(first: KeyedRecord, second: KeyedRecord, *, is_doi: bool) -> float:
    """A link may be pasted into the wrong row, and some exports give every paper its volume's DOI."""
    abstracts, authors = _abstracts(first, second), _authors(first, second)
    has_abstracts = bool(first.opening and second.opening)
    if _same_title(first, second):
        return SURE + abstracts
    if not (first.title and second.title):
        return SURE + abstracts if abstracts >= _REWORDED else IDENTIFIER_ALONE
    if has_abstracts and abstracts >= _REWORDED and (authors >= 0.5 or not is_doi):
        return SURE + abstracts
    if has_abstracts and abstracts < _RELATED:
        is_same = authors >= 0.5 and _titles_overlap(first, second)
    elif is_doi:
        is_same = authors >= 0.5 and (has_abstracts or _titles_overlap(first, second))
    else:
        is_same = authors >= 0.5 or _titles_overlap(first, second)
    return IDENTIFIER_ALONE if is_same else 0


def _by_text(first: KeyedRecord, second: KeyedRecord) -> float:
    abstracts, authors = _abstracts(first, second), _authors(first, second)
    both_have_abstracts = bool(first.vocabulary and second.vocabulary)
    both_have_authors = bool(first.surnames and second.surnames)
    if _same_title(first, second):
        if both_have_abstracts and abstracts < _REWORDED and _is_other_edition(first.record, second.record):
            is_same = False
        elif both_have_authors:
            is_same = authors >= 0.5 or abstracts >= _REWORDED
        elif both_have_abstracts:
            is_same = abstracts >= _RELATED
        else:
            is_same = len(words(first.record.title or "")) > 2 or first.record.year == second.record.year
        return SAME_TITLE + abstracts + authors / 2 if is_same else 0
    if both_have_authors and authors < 0.5:
        return 0
    if first.title and second.title:
        # Teams reuse an abstract for different papers, so only a typo in the title is forgiven.
        is_typo = abstracts >= _NEARLY_EQUAL and OSA.distance(first.title, second.title, score_cutoff=2) <= 2
        is_typo = is_typo and _titles_overlap(first, second) and not _is_sequel(first, second)
        return 1 + abstracts if is_typo else 0
    if first.opening and first.opening == second.opening and abstracts >= _RELATED:
        return 1 + abstracts
    return abstracts if authors >= 0.6 and abstracts >= _REWORDED else 0


def disagree(first: KeyedRecord, second: KeyedRecord) -> bool:
    """Two papers, whatever identifier or third record they share."""
    if _same_title(first, second):
        is_rewritten = first.opening and second.opening and _abstracts(first, second) < _RELATED
        return bool(is_rewritten) and _by_other_people(first, second)
    if not (first.title and second.title):
        return _by_other_people(first, second) and _abstracts(first, second) < _REWORDED
    if _by_other_people(first, second):
        return True
    return _is_sequel(first, second) and not (first.opening and _abstracts(first, second) >= _NEARLY_EQUAL)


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
    return (same_title and (same_text or same_edition or is_filled_in)) or (same_text and bool(first.opening))


def is_better_version(old: KeyedRecord, new: KeyedRecord) -> bool:
    """For a removed record and a new one, in which several fields may have been filled in or put right."""
    is_rewritten = old.vocabulary and new.vocabulary and _abstracts(old, new) < _REWORDED
    return is_correction(old, new) or (not is_rewritten and _by_text(old, new) > 0)


def is_retitled(first: KeyedRecord, second: KeyedRecord) -> bool:
    return _authors(first, second) >= 0.5 and _abstracts(first, second) >= _REWORDED


def resemblance(first: KeyedRecord, second: KeyedRecord) -> float:
    """Only for choosing the closest of several records."""
    one, other = first.record, second.record
    same_fields = (one.venue == other.venue) + (one.year == other.year) + (one.url == other.url)
    return (
        2 * _same_title(first, second)
        + _abstracts(first, second)
        + _authors(first, second)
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
    one, other = (frozenset(words(entry.record.title or "")) for entry in (first, second))
    return _share_of_smaller(one, other) >= 0.5


def _is_sequel(first: KeyedRecord, second: KeyedRecord) -> bool:
    """As "Part I" and "Part II", "YOLOv3" and "YOLOv4", or "PointNet" and "PointNet++"."""
    one, other = (set(words(entry.record.title or "")) for entry in (first, second))
    numbered = (any(re.search(r"\d|^[ivx]+$", word) for word in own) for own in (one - other, other - one))
    return first.signs != second.signs or (first.title != second.title and all(numbered))


def _abstracts(first: KeyedRecord, second: KeyedRecord) -> float:
    one, other = first.vocabulary, second.vocabulary
    return len(one & other) / len(one | other) if one and other else 0.0


def _authors(first: KeyedRecord, second: KeyedRecord) -> float:
    """The share of the smaller team that is in the other. One common surname may be a namesake's."""
    common = first.surnames & second.surnames
    if len(common) == 1:
        ones, others = (_given_names(entry, min(common)) for entry in (first, second))
        if not any(one.startswith(other) or other.startswith(one) for one in ones for other in others):
            return 0
    return _share_of_smaller(first.surnames, second.surnames)


def _given_names(entry: KeyedRecord, surname: str) -> list[str]:
    names = [name for name in map(name_words, entry.record.authors) if name[-1:] == [surname]]
    # "IK Marlow" gives initials.
    initials = [
        author[0].lower() for author in entry.record.authors if re.match(r"[A-Z]{2,3} [A-Z][a-z]", author)
    ]
    return [name[0] if len(name) > 1 else "" for name in names] + initials


def _by_other_people(first: KeyedRecord, second: KeyedRecord) -> bool:
    return bool(first.surnames and second.surnames) and _authors(first, second) < 0.5


def _share_of_smaller(first: frozenset[str], second: frozenset[str]) -> float:
    return len(first & second) / min(len(first), len(second)) if first and second else 0.0
