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
    first_author = ""
    if facts.authors:
        first_author = facts.authors[0]
    by_author = names.by_author(first_author)
    untitled_by_author = by_author[~snapshot.catalogue.facts["titled"][by_author]]
    rows = [
        *map(names.by_reference, references_of(facts)),
        names.by_title(facts.title or ""),
        untitled_by_author,
    ]
    for paper in snapshot.papers(dict.fromkeys(np.concatenate(rows)[:_CANDIDATES].tolist())):
        if is_same_paper(paper, facts):
            return paper
    return None


def is_same_paper(one: Facts, other: Facts) -> bool:
    """A preprint can be years older than its conference paper, so years don't count."""
    return bool(likeness(_undated(one), _undated(other)))


def _undated(facts: Facts) -> KeyedRecord:
    fields = facts.to_json()
    fields.pop("id", None)
    return KeyedRecord("", replace(Record.from_json(fields), year=None))
