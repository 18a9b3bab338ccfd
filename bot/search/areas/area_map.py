"""Draws the map of the library: the topics that together hold most of its papers.

An area is exactly what its name finds as a topic, so a paper can be in several, or in none.
"""

import numpy as np
from numpy.typing import NDArray

from bot.papers.normalization import normalize_key
from bot.papers.terms import terms
from bot.search.areas.candidates import library_fields, mined_names, source_names
from bot.search.areas.fields import Field, field_named
from bot.search.areas.map_cache import Area, current_areas, drawing_lock, keep_areas, settled_names
from bot.search.areas.membership import members
from bot.search.index.keywords import Rows
from bot.search.snapshot import IndexSnapshot

_MOST_AREAS = 100
_MOST_OF_SOURCES = 60
# The share of the library that one area may hold; more for known topics, and in a small library.
_LARGEST = 0.15
_LARGEST_KNOWN = 0.4
_LARGEST_OF_A_SOURCE = 0.6
_ALWAYS_SMALL = 12
# What an area must add to those chosen before it, as a share of the library.
_LEAST_GAIN = 0.001
# A paper that is already in an area counts this much for the next, and so on.
_AGAIN = 0.2
# Two areas that share more of their papers are one.
_ALIKE = 0.85
# Phrases from titles fill in where known fields hold less of the library. Most of their papers must be new.
_WELL_COVERED = 0.85
_LEAST_NEW = 0.5
# How much more a paper counts for a name on the last map.
_SETTLED = 2.0

Areas = dict[str, Rows]


def library_areas(snapshot: IndexSnapshot) -> list[Area]:
    """Largest first. The first call for a changed library takes seconds; others wait for it."""
    if snapshot.base:
        library_areas(snapshot.base)
    with drawing_lock(snapshot):
        areas = current_areas(snapshot)
        if areas is None:
            areas = sorted(_draw(snapshot), key=lambda area: (-len(area.rows), area.name))
            keep_areas(snapshot, areas)
        return areas


def area_names(snapshot: IndexSnapshot) -> list[str]:
    """Without waiting for a new map, if there is an earlier one."""
    earlier = settled_names(snapshot) if current_areas(snapshot) is None else []
    return earlier or [area.name for area in library_areas(snapshot)]


def _draw(snapshot: IndexSnapshot) -> list[Area]:
    size, settled = len(snapshot.catalogue), settled_names(snapshot)
    chosen = _of_sources(snapshot)
    if np.count_nonzero(_depth(size, chosen) == 0) < _least_gain(size):
        return [Area(*area) for area in chosen.items()]
    known = _of_fields(snapshot, library_fields(snapshot))
    with_fields = _extended(size, chosen, known, settled)
    bare = _depth(size, with_fields) == 0
    if bare.mean() > 1 - _WELL_COVERED:
        earlier = [name for name in settled if not field_named(tuple(terms(name)))]
        mined = _fitting(
            snapshot, [*earlier, *mined_names(snapshot, np.flatnonzero(bare).astype(np.int32))], _LARGEST
        )
        mined = {
            name: rows for name, rows in mined.items() if name in earlier or bare[rows].mean() >= _LEAST_NEW
        }
        with_fields = _extended(size, chosen, known | mined, settled)
    return [Area(*area) for area in with_fields.items()]


def _of_sources(snapshot: IndexSnapshot) -> Areas:
    """A source's topics get as much of the map as they have of the library."""
    filed = _fitting(snapshot, source_names(snapshot), _LARGEST_OF_A_SOURCE)
    room = round(_MOST_OF_SOURCES * (_depth(len(snapshot.catalogue), filed) > 0).mean()) if filed else 0
    return dict(sorted(filed.items(), key=lambda area: -len(area[1]))[: max(room, 1)])


def _of_fields(snapshot: IndexSnapshot, fields: list[Field]) -> Areas:
    """A large field's subfields are areas too. One that is most of the library gives way to them."""
    areas = _fitting(snapshot, [field.name for field in fields], _LARGEST_KNOWN)
    most = max(_LARGEST * len(snapshot.catalogue), _ALWAYS_SMALL)
    large = [field for field in fields if len(members(snapshot, field.name)) > most]
    return areas | _fitting(snapshot, [sub.name for field in large for sub in field.subfields], _LARGEST)


def _fitting(snapshot: IndexSnapshot, names: list[str], largest: float) -> Areas:
    most = max(largest * len(snapshot.catalogue), _ALWAYS_SMALL)
    return {name: rows for name in names if 0 < len(rows := members(snapshot, name)) <= most}


def _extended(size: int, chosen: Areas, candidates: Areas, settled: list[str]) -> Areas:
    """Again and again, adds the candidate that adds most."""
    chosen, worth = dict(chosen), _AGAIN ** _depth(size, chosen)
    taken = set(map(normalize_key, chosen))
    left = {name: rows for name, rows in candidates.items() if normalize_key(name) not in taken}
    while left and len(chosen) < _MOST_AREAS:
        gains = {name: worth[rows].sum() * _SETTLED ** (name in settled) for name, rows in left.items()}
        name = max(gains, key=gains.__getitem__)
        if gains[name] < _least_gain(size):
            break
        rows = chosen[name] = left.pop(name)
        worth[rows] *= _AGAIN
        inside = _depth(size, {name: rows})
        left = {
            n: other
            for n, other in left.items()
            if inside[other].sum() <= _ALIKE * max(len(rows), len(other))
        }
    return chosen


def _least_gain(size: int) -> float:
    return max(1.5, _LEAST_GAIN * size)


def _depth(size: int, areas: Areas) -> NDArray[np.intp]:
    """How many areas each paper is in."""
    return np.bincount(np.concatenate([np.zeros(0, dtype=np.int32), *areas.values()]), minlength=size)
