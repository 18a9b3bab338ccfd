"""Finds the library's paper that a record from elsewhere is."""

from dataclasses import replace

import numpy as np

from bot.papers.identity import KeyedRecord
from bot.papers.links import references_of
from bot.papers.record import Facts, Paper, Record
from bot.papers.record_matching import likeness
from bot.search.snapshot import IndexSnapshot

_CANDIDATES = 30


def twin_of(snapshot: IndexSnapshot, facts: Facts) -> Paper | None:
    names = snapshot.catalogue.names
    by_author = names.by_author(facts.authors[0] if facts.authors else "")
    rows = [
        *map(names.by_reference, references_of(facts)),
        names.by_title(facts.title or ""),
        by_author[~snapshot.catalogue.facts["titled"][by_author]],
    ]
    candidates = snapshot.papers(dict.fromkeys(np.concatenate(rows)[:_CANDIDATES].tolist()))
    return next((paper for paper in candidates if is_same_paper(paper, facts)), None)


def is_same_paper(one: Facts, other: Facts) -> bool:
    """A preprint can be years older than its conference paper, so years don't count."""
    first, second = (
        KeyedRecord(
            "", replace(Record.from_json({k: v for k, v in facts.to_json().items() if k != "id"}), year=None)
        )
        for facts in (one, other)
    )
    return bool(likeness(first, second))
