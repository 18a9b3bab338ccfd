"""Draws the map of the library: the topics that together hold most of its papers.

An area is exactly what its name finds as a topic, so a paper can be in several, or in none.
"""

import numpy as np
from numpy.typing import NDArray

from bot.papers.normalization import normalize_key
from bot.papers.terms import terms
from bot.search.areas.candidate_names import library_fields, mined_names, source_names
from bot.search.areas.known_fields import Field, field_named
from bot.search.areas.map_cache import Area, current_areas, drawing_lock, keep_areas, settled_names
from bot.search.areas.membership import members
from bot.search.index.keywords import Rows
from bot.search.snapshot import IndexSnapshot, Mask

_MOST_AREAS = 100
_MOST_SOURCE_AREAS = 60
# The share of the library that one area may hold; more for known topics, and in a small library.
_LARGEST_SHARE = 0.15
_LARGEST_FIELD_SHARE = 0.4
_LARGEST_SOURCE_SHARE = 0.6
_ALWAYS_SMALL = 12
# What an area must add to those chosen before it, as a share of the library.
_LEAST_GAIN = 0.001
# A paper that is already in an area counts this much for the next, and so on.
_OVERLAP_DISCOUNT = 0.2
# Two areas that share more of their papers are one.
_DUPLICATE_OVERLAP = 0.85
# Phrases from titles fill in where known fields hold less of the library. Most of their papers must be new.
_WELL_COVERED = 0.85
_LEAST_NEW_SHARE = 0.5
# How much more a paper counts for a name on the last map.
_LAST_MAP_BONUS = 2.0

Areas = dict[str, Rows]


def library_areas(snapshot: IndexSnapshot) -> list[Area]:
    """Largest first. The first call for a changed library takes seconds; others wait for it."""
    if snapshot.base:
        library_areas(snapshot.base)
    with drawing_lock(snapshot):
        areas = current_areas(snapshot)
        if areas is None:
            areas = [Area(name, rows) for name, rows in _draw(snapshot).items()]
            areas.sort(key=lambda area: (-len(area.rows), area.name))
            keep_areas(snapshot, areas)
        return areas


def area_names(snapshot: IndexSnapshot) -> list[str]:
    """Without waiting for a new map, if there is an earlier one."""
    if current_areas(snapshot) is None:
        last_names = settled_names(snapshot)
        if last_names:
            return last_names
    return [area.name for area in library_areas(snapshot)]


def _draw(snapshot: IndexSnapshot) -> Areas:
    size = len(snapshot.catalogue)
    last_names = settled_names(snapshot)
    from_sources = _source_areas(snapshot)
    if np.count_nonzero(_areas_per_paper(size, from_sources) == 0) < _least_gain(size):
        return from_sources
    from_fields = _field_areas(snapshot, library_fields(snapshot))
    areas = _add_greedily(size, from_sources, from_fields, last_names)
    uncovered = _areas_per_paper(size, areas) == 0
    if uncovered.mean() > 1 - _WELL_COVERED:
        from_titles = _title_areas(snapshot, uncovered, last_names)
        areas = _add_greedily(size, from_sources, from_fields | from_titles, last_names)
    return areas


def _source_areas(snapshot: IndexSnapshot) -> Areas:
    """A source's topics get as much of the map as they have of the library."""
    areas = _areas_up_to(snapshot, source_names(snapshot), _LARGEST_SOURCE_SHARE)
    if not areas:
        return {}
    coverage = (_areas_per_paper(len(snapshot.catalogue), areas) > 0).mean()
    count = max(round(_MOST_SOURCE_AREAS * coverage), 1)
    largest_first = sorted(areas, key=lambda name: -len(areas[name]))
    return {name: areas[name] for name in largest_first[:count]}


def _field_areas(snapshot: IndexSnapshot, fields: list[Field]) -> Areas:
    """A large field's subfields are areas too. One that is most of the library gives way to them."""
    areas = _areas_up_to(snapshot, [field.name for field in fields], _LARGEST_FIELD_SHARE)
    most_papers = max(_LARGEST_SHARE * len(snapshot.catalogue), _ALWAYS_SMALL)
    subfield_names = []
    for field in fields:
        if len(members(snapshot, field.name)) > most_papers:
            subfield_names += [subfield.name for subfield in field.subfields]
    return areas | _areas_up_to(snapshot, subfield_names, _LARGEST_SHARE)


def _title_areas(snapshot: IndexSnapshot, uncovered: Mask, last_names: list[str]) -> Areas:
    """Named by phrases: those of the last map, and those in the titles of papers that are in no area yet."""
    last_phrases = [name for name in last_names if not field_named(tuple(terms(name)))]
    new_phrases = mined_names(snapshot, np.flatnonzero(uncovered).astype(np.int32))
    areas = {}
    for name, rows in _areas_up_to(snapshot, last_phrases + new_phrases, _LARGEST_SHARE).items():
        if name in last_phrases or uncovered[rows].mean() >= _LEAST_NEW_SHARE:
            areas[name] = rows
    return areas


def _areas_up_to(snapshot: IndexSnapshot, names: list[str], largest_share: float) -> Areas:
    most_papers = max(largest_share * len(snapshot.catalogue), _ALWAYS_SMALL)
    areas = {}
    for name in names:
        rows = members(snapshot, name)
        if 0 < len(rows) <= most_papers:
            areas[name] = rows
    return areas


def _add_greedily(size: int, chosen: Areas, candidates: Areas, last_names: list[str]) -> Areas:
    """Again and again, adds the candidate that adds most."""
    chosen = dict(chosen)
    paper_weights = _OVERLAP_DISCOUNT ** _areas_per_paper(size, chosen)
    chosen_keys = {normalize_key(name) for name in chosen}
    remaining = {name: rows for name, rows in candidates.items() if normalize_key(name) not in chosen_keys}

    def gain(name: str) -> float:
        total = float(paper_weights[remaining[name]].sum())
        if name in last_names:
            return total * _LAST_MAP_BONUS
        return total

    while remaining and len(chosen) < _MOST_AREAS:
        best = max(remaining, key=gain)
        if gain(best) < _least_gain(size):
            break
        best_rows = remaining.pop(best)
        chosen[best] = best_rows
        paper_weights[best_rows] *= _OVERLAP_DISCOUNT
        is_in_best = np.bincount(best_rows, minlength=size)
        for name, rows in list(remaining.items()):
            if is_in_best[rows].sum() > _DUPLICATE_OVERLAP * max(len(best_rows), len(rows)):
                del remaining[name]
    return chosen


def _least_gain(size: int) -> float:
    return max(1.5, _LEAST_GAIN * size)


def _areas_per_paper(size: int, areas: Areas) -> NDArray[np.intp]:
    all_rows = np.concatenate([np.zeros(0, dtype=np.int32), *areas.values()])
    return np.bincount(all_rows, minlength=size)
