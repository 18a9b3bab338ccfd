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

Link = tuple[float, str, str]


def cluster(entries: Iterable[KeyedRecord], links: Iterable[Link]) -> list[list[KeyedRecord]]:
    """Joins linked records, surest link first, unless that would put different papers together."""
    by_id = {entry.id: entry for entry in entries}
    twins = defaultdict(list)
    for entry in by_id.values():
        twins[entry.twin_key].append(entry)
    # Twins are compared through one of them.
    groups = {key: alike[:1] for key, alike in twins.items()}
    contested = _contested(alike[0] for alike in twins.values())
    # Ties go by content, as ids depend on what the sources are called.
    by_content = {
        (strength, tuple(sorted(by_id[end].twin_key for end in (one, other))))
        for strength, one, other in links
    }
    for strength, (first, second) in sorted(by_content, reverse=True):
        kept, joining = groups[first], groups[second]
        if kept is joining or _would_bridge(kept, joining, strength):
            continue
        if strength == IDENTIFIER_ALONE and _shared(twins[first][0], twins[second][0]) <= contested:
            continue
        kept.extend(joining)
        groups.update({entry.twin_key: kept for entry in joining})
    distinct = {id(group): group for group in groups.values()}.values()
    return [[twin for entry in group for twin in twins[entry.twin_key]] for group in distinct]


def _shared(first: KeyedRecord, second: KeyedRecord) -> set[tuple[str, str]]:
    return first.identifiers.items() & second.identifiers.items()


def _contested(entries: Iterable[KeyedRecord]) -> set[tuple[str, str]]:
    """The identifiers that two different papers give."""
    holders = defaultdict(list)
    for entry in entries:
        for identifier in entry.identifiers.items():
            holders[identifier].append(entry)
    return {
        identifier
        for identifier, held in holders.items()
        if len(held) > CROWD or not all(likeness(*pair) for pair in combinations(held, 2))
    }


def _would_bridge(kept: list[KeyedRecord], joining: list[KeyedRecord], strength: float) -> bool:
    """A record without a title or authors can resemble two papers; it must not make them one."""
    if strength == CORRECTED:
        return False
    pairs = list(product(kept, joining))
    if any(disagree(*pair) for pair in pairs):
        return True
    if strength >= SURE:
        return False
    if strength != IDENTIFIER_ALONE and any(conflict(one.record, other.record) for one, other in pairs):
        return True
    complete = [pair for pair in pairs if all(entry.title and entry.surnames for entry in pair)]
    # A preprint's old title can tie its new one to the published paper.
    if strength >= SAME_TITLE and any(is_retitled(*pair) for pair in complete):
        return False
    return bool(complete) and not any(likeness(*pair) for pair in complete)
