"""The map's upper level: at most 15 fields, each of several areas."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from bot.papers.terms import terms
from bot.search.areas.area_map import library_areas
from bot.search.areas.known_fields import field_named
from bot.search.areas.map_cache import Area
from bot.search.caching import per_snapshot
from bot.search.index.keywords import Rows
from bot.search.snapshot import IndexSnapshot

MOST_GROUPS = 15
_OTHER_TOPICS = "Other topics"
# An area that no vocabulary knows joins the field that has this share of its papers.
_JOINING_SHARE = 0.3


@dataclass(frozen=True)
class Group:
    name: str
    # Largest first.
    areas: tuple[Area, ...]

    @property
    def rows(self) -> Rows:
        return np.unique(np.concatenate([area.rows for area in self.areas]))


@per_snapshot()
def library_groups(snapshot: IndexSnapshot) -> list[Group]:
    """Largest first."""
    known: dict[str, list[Area]] = defaultdict(list)
    unknown = []
    for area in library_areas(snapshot):
        field = field_named(tuple(terms(area.name)))
        if field and field.group:
            known[field.group].append(area)
        else:
            unknown.append(area)
    groups = [Group(name, tuple(areas)) for name, areas in known.items()]
    for area in unknown:
        shares = [np.isin(area.rows, group.rows).mean() for group in groups]
        if shares and max(shares) >= _JOINING_SHARE:
            nearest = groups.pop(int(np.argmax(shares)))
            groups.append(Group(nearest.name, (*nearest.areas, area)))
        else:
            groups.append(Group(area.name, (area,)))
    groups.sort(key=lambda group: (-len(group.rows), group.name))
    if len(groups) > MOST_GROUPS:
        other_areas: list[Area] = []
        for group in groups[MOST_GROUPS - 1 :]:
            other_areas += group.areas
        groups = groups[: MOST_GROUPS - 1]
        groups.append(Group(_OTHER_TOPICS, tuple(other_areas)))
    return [_with_largest_area_first(group) for group in groups]


def _with_largest_area_first(group: Group) -> Group:
    areas = sorted(group.areas, key=lambda area: -len(area.rows))
    return Group(group.name, tuple(areas))
