"""Keeps the map of areas in the database, for other processes, restarts, and the names of the next map."""

import logging
from dataclasses import dataclass, field
from threading import Lock

import numpy as np
from sqlalchemy.exc import DBAPIError

from bot.papers.identity import digest
from bot.papers.terms import terms
from bot.search.areas.fields import disciplines
from bot.search.areas.topic_signals import has_enough_vectors
from bot.search.caching import per_snapshot
from bot.search.index.keywords import Rows
from bot.search.snapshot import IndexSnapshot, top_k
from bot.store import areas as store

log = logging.getLogger(__name__)

# Raise it when the way of deciding membership or of choosing areas changes.
_METHOD = 3
_VOTERS = 7


@dataclass(frozen=True)
class Area:
    name: str
    # Best first.
    rows: Rows


@dataclass
class _Map:
    areas: list[Area] | None = None
    drawing: Lock = field(default_factory=Lock)


@per_snapshot()
def _map_of(_snapshot: IndexSnapshot) -> _Map:
    return _Map()


def drawing_lock(snapshot: IndexSnapshot) -> Lock:
    return _map_of(snapshot).drawing


def current_areas(snapshot: IndexSnapshot) -> list[Area] | None:
    """The map, if one has been drawn for these papers, or for all but a few of them."""
    known = _map_of(snapshot)
    if known.areas is None and snapshot.base:
        earlier = current_areas(snapshot.base)
        known.areas = earlier and _with_added(snapshot, earlier, len(snapshot.base.catalogue))
    elif known.areas is None:
        with snapshot.database.read() as session:
            stored = store.areas_for(session, _basis(snapshot))
        known.areas = None if stored is None else [Area(name, _frozen(rows)) for name, rows in stored]
    return known.areas


def _with_added(snapshot: IndexSnapshot, areas: list[Area], first_added: int) -> list[Area]:
    """A paper joins the areas whose name is in its title, or that most of its nearest papers are in."""
    added, vectors = np.arange(first_added, len(snapshot.catalogue), dtype=np.int32), snapshot.vectors
    nearest = np.full((len(added), _VOTERS), -1)
    for place, row in enumerate(added.tolist()):
        if vectors and vectors.present[row] and first_added >= _VOTERS:
            nearest[place] = top_k((vectors.matrix @ vectors.matrix[row])[:first_added], _VOTERS)
    titles = [set(terms(snapshot.catalogue.labels[row])) for row in added.tolist()]

    def joining(area: Area) -> Rows:
        named = np.array([title.issuperset(terms(area.name)) for title in titles], dtype=bool)
        return np.compress(named | (np.isin(nearest, area.rows).mean(axis=1) > 0.5), added)

    return [Area(area.name, _frozen([*area.rows.tolist(), *joining(area).tolist()])) for area in areas]


def settled_names(snapshot: IndexSnapshot) -> list[str]:
    with snapshot.database.read() as session:
        return store.settled_names(session)


def keep_areas(snapshot: IndexSnapshot, areas: list[Area]) -> None:
    _map_of(snapshot).areas = areas
    # Names that were chosen while vectors were still to come have no claim to stay.
    settled = snapshot.embedder is None or _is_complete(snapshot)
    try:
        with snapshot.database.write(durable=False) as session:
            store.save_areas(
                session, _basis(snapshot), [(a.name, a.rows.tolist()) for a in areas], settled=settled
            )
    except DBAPIError as error:
        log.warning("The map of areas could not be saved, so the next start draws it again: %s", error.orig)


def _basis(snapshot: IndexSnapshot) -> str:
    """Rows are valid for one catalogue only."""
    model = snapshot.vectors.model if snapshot.vectors and has_enough_vectors(snapshot) else None
    return digest(
        repr((_METHOD, disciplines(), snapshot.stamp, len(snapshot.catalogue), model, _is_complete(snapshot)))
    )


def _is_complete(snapshot: IndexSnapshot) -> bool:
    return snapshot.vectors is not None and snapshot.vectors.count == len(snapshot.catalogue)


def _frozen(rows: list[int]) -> Rows:
    array = np.array(rows, dtype=np.int32)
    array.flags.writeable = False
    return array
