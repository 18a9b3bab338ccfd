"""Keeps the map of areas in the database, for other processes, restarts, and the names of the next map."""

import logging
from dataclasses import dataclass, field
from threading import Lock

import numpy as np
from sqlalchemy.exc import DBAPIError

from bot.papers.identity import digest
from bot.papers.terms import terms
from bot.search.areas.known_fields import disciplines
from bot.search.areas.topic_signals import has_enough_vectors
from bot.search.caching import per_snapshot
from bot.search.index.keywords import Rows
from bot.search.snapshot import IndexSnapshot, top_k
from bot.store import areas as store

log = logging.getLogger(__name__)

# Raise it when the way of deciding membership or of choosing areas changes.
_METHOD_VERSION = 3
_NEIGHBOURS = 7


@dataclass(frozen=True)
class Area:
    name: str
    # Best first.
    rows: Rows


@dataclass
class _CachedMap:
    areas: list[Area] | None = None
    drawing: Lock = field(default_factory=Lock)


@per_snapshot()
def _map_of(_snapshot: IndexSnapshot) -> _CachedMap:
    return _CachedMap()


def drawing_lock(snapshot: IndexSnapshot) -> Lock:
    return _map_of(snapshot).drawing


def current_areas(snapshot: IndexSnapshot) -> list[Area] | None:
    """The map, if one has been drawn for these papers, or for all but a few of them."""
    cached = _map_of(snapshot)
    if cached.areas is not None:
        return cached.areas
    if snapshot.base:
        areas = current_areas(snapshot.base)
        if areas:
            areas = _with_added(snapshot, areas, len(snapshot.base.catalogue))
    else:
        areas = _stored_areas(snapshot)
    cached.areas = areas
    return areas


def _stored_areas(snapshot: IndexSnapshot) -> list[Area] | None:
    with snapshot.database.read() as session:
        stored = store.areas_for(session, _cache_key(snapshot))
    if stored is None:
        return None
    return [Area(name, _read_only(rows)) for name, rows in stored]


def _with_added(snapshot: IndexSnapshot, areas: list[Area], first_added: int) -> list[Area]:
    """A paper joins the areas whose name is in its title, or that most of its nearest papers are in."""
    added = np.arange(first_added, len(snapshot.catalogue), dtype=np.int32)
    vectors = snapshot.vectors
    nearest = np.full((len(added), _NEIGHBOURS), -1)
    for index, row in enumerate(added.tolist()):
        if vectors and vectors.present[row] and first_added >= _NEIGHBOURS:
            nearest[index] = top_k((vectors.matrix @ vectors.matrix[row])[:first_added], _NEIGHBOURS)
    titles = [set(terms(snapshot.catalogue.labels[row])) for row in added.tolist()]

    extended = []
    for area in areas:
        in_title = np.array([title.issuperset(terms(area.name)) for title in titles], dtype=bool)
        among_neighbours = np.isin(nearest, area.rows).mean(axis=1) > 0.5
        joining = added[in_title | among_neighbours]
        extended.append(Area(area.name, _read_only(area.rows.tolist() + joining.tolist())))
    return extended


def settled_names(snapshot: IndexSnapshot) -> list[str]:
    with snapshot.database.read() as session:
        return store.settled_names(session)


def keep_areas(snapshot: IndexSnapshot, areas: list[Area]) -> None:
    _map_of(snapshot).areas = areas
    # Names that were chosen while vectors were still to come have no claim to stay.
    settled = snapshot.embedder is None or _is_complete(snapshot)
    plain_areas = [(area.name, area.rows.tolist()) for area in areas]
    try:
        with snapshot.database.write(durable=False) as session:
            store.save_areas(session, _cache_key(snapshot), plain_areas, settled=settled)
    except DBAPIError as error:
        log.warning("The map of areas could not be saved, so the next start draws it again: %s", error.orig)


def _cache_key(snapshot: IndexSnapshot) -> str:
    """Rows are valid for one catalogue only."""
    model = None
    if snapshot.vectors and has_enough_vectors(snapshot):
        model = snapshot.vectors.model
    size = len(snapshot.catalogue)
    return digest(repr((_METHOD_VERSION, disciplines(), snapshot.stamp, size, model, _is_complete(snapshot))))


def _is_complete(snapshot: IndexSnapshot) -> bool:
    return snapshot.vectors is not None and snapshot.vectors.count == len(snapshot.catalogue)


def _read_only(rows: list[int]) -> Rows:
    array = np.array(rows, dtype=np.int32)
    array.flags.writeable = False
    return array
