"""Groups records into papers. The outcome depends on the set of records, not their order."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations, product

from bot.papers.identity import KeyedRecord
from bot.papers.record_matching import (
    IDENTIFIER_ALONE,
    SAME_TITLE,
    SURE,
    conflict,
    disagree,
    is_retitled,
    likeness,
)

# So many records with one title, DOI or opening say nothing of each other, and comparing them is quadratic.
CROWD = 50
# Of a source's old record and its correction, which may have put a wrong identifier or author right.
CORRECTED = 6

# How sure it is, and the ids of the two records.
Link = tuple[float, str, str]


def cluster(entries: Iterable[KeyedRecord], links: Iterable[Link]) -> list[list[KeyedRecord]]:
    """Joins linked records, surest link first, unless that would put different papers together."""
    by_id = {entry.id: entry for entry in entries}
    duplicates = defaultdict(list)
    for entry in by_id.values():
        duplicates[entry.twin_key].append(entry)
    # Exact duplicates are compared through one of them.
    representatives = {key: copies[0] for key, copies in duplicates.items()}
    groups = {key: [entry] for key, entry in representatives.items()}
    contested = _contested_identifiers(representatives.values())
    for strength, first, second in _strongest_first(links, by_id):
        kept = groups[first]
        joining = groups[second]
        if kept is joining or _would_bridge(kept, joining, strength):
            continue
        shared = _shared_identifiers(representatives[first], representatives[second])
        if strength == IDENTIFIER_ALONE and shared <= contested:
            continue
        kept.extend(joining)
        for entry in joining:
            groups[entry.twin_key] = kept
    distinct_groups = {id(group): group for group in groups.values()}
    clusters = []
    for group in distinct_groups.values():
        members = []
        for entry in group:
            members += duplicates[entry.twin_key]
        clusters.append(members)
    return clusters


def _strongest_first(links: Iterable[Link], by_id: dict[str, KeyedRecord]) -> list[Link]:
    """Between keys of content. Ties go by those, as ids depend on what the sources are called."""
    by_content = set()
    for strength, one, other in links:
        first, second = sorted([by_id[one].twin_key, by_id[other].twin_key])
        by_content.add((strength, first, second))
    return sorted(by_content, reverse=True)


def _shared_identifiers(first: KeyedRecord, second: KeyedRecord) -> set[tuple[str, str]]:
    return first.identifiers.items() & second.identifiers.items()


def _contested_identifiers(entries: Iterable[KeyedRecord]) -> set[tuple[str, str]]:
    """The identifiers that two different papers give."""
    by_identifier = defaultdict(list)
    for entry in entries:
        for identifier in entry.identifiers.items():
            by_identifier[identifier].append(entry)
    contested = set()
    for identifier, records in by_identifier.items():
        if len(records) > CROWD or not all(likeness(*pair) for pair in combinations(records, 2)):
            contested.add(identifier)
    return contested


def _would_bridge(kept: list[KeyedRecord], joining: list[KeyedRecord], strength: float) -> bool:
    """A record without a title or authors can resemble two papers; it must not make them one."""
    if strength == CORRECTED:
        return False
    pairs = list(product(kept, joining))
    if any(disagree(one, other) for one, other in pairs):
        return True
    if strength >= SURE:
        return False
    if strength != IDENTIFIER_ALONE and any(conflict(one.record, other.record) for one, other in pairs):
        return True
    complete_pairs = list(product(filter(_is_complete, kept), filter(_is_complete, joining)))
    if not complete_pairs:
        return False
    # A preprint's old title can tie its new one to the published paper.
    if strength >= SAME_TITLE and any(is_retitled(one, other) for one, other in complete_pairs):
        return False
    return not any(likeness(one, other) for one, other in complete_pairs)


def _is_complete(entry: KeyedRecord) -> bool:
    return bool(entry.title and entry.surnames)
