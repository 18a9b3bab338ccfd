"""The library as one viewer sees it: the operator's papers, with a layer on top for each owner."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from threading import Lock

from cachetools import LRUCache

from bot.papers.record import Paper
from bot.search.caching import SnapshotCache, per_snapshot
from bot.search.duplicates import is_same_paper, twin_of
from bot.search.embedding import embed_added
from bot.search.index.exact_names import NamesBuilder, PatchedNames
from bot.search.index.patching import CataloguePatch, patch_for
from bot.search.snapshot import IndexSnapshot
from bot.store.added_papers import added_rows
from bot.store.database import Database

# The ids of added papers, by owner. The widest comes first, so that many viewers share its work.
Layers = tuple[frozenset[str], ...]

# A view has a few arrays as long as the library, where a layer takes about 20 KB a paper.
_VIEWS_KEPT = 32
_LAYER_PAPERS_KEPT = 20_000


@dataclass(frozen=True)
class _Layer:
    papers: dict[str, Paper]
    # None if the base's papers have all of these already.
    patch: CataloguePatch | None
    vectors: dict[str, bytes]
    # For each paper that is there already, the id that it has there.
    aliases: dict[str, str]
    duplicates: list[Paper]

    def __len__(self) -> int:
        return len(self.papers) + len(self.duplicates)


def layers_of(groups: Iterable[Collection[str]]) -> Layers:
    """Each id once, and no empty layer."""
    seen: set[str] = set()
    layers = []
    for group in groups:
        if new := frozenset(group) - seen:
            layers.append(new)
            seen |= new
    return tuple(layers)


def with_added(shared: IndexSnapshot, database: Database, layers: Layers) -> IndexSnapshot:
    if not layers:
        return shared
    return _view(shared, database, layers, bool(shared.neighbours))


@per_snapshot(_VIEWS_KEPT)
def _view(shared: IndexSnapshot, database: Database, layers: Layers, _has_chroma: bool) -> IndexSnapshot:
    base = with_added(shared, database, layers[:-1])
    kept, lock = _layers_kept(shared)
    with lock:
        layer = kept.get(layers)
    if layer is None:
        layer = _layer(base, database, layers[-1])
        with lock:
            kept[layers] = layer
    if layer.patch:
        view = base.with_patch(layer.patch, layer.vectors)
    else:
        view = replace(base, base=base, cache=SnapshotCache())
    view = replace(
        view, added={**base.added, **layer.papers}, added_aliases={**base.added_aliases, **layer.aliases}
    )
    return _with_links(view, layer)


@per_snapshot()
def _layers_kept(_shared: IndexSnapshot) -> tuple[LRUCache[Layers, _Layer], Lock]:
    return LRUCache(_LAYER_PAPERS_KEPT, getsizeof=lambda layer: min(len(layer), _LAYER_PAPERS_KEPT)), Lock()


def _layer(base: IndexSnapshot, database: Database, ids: frozenset[str]) -> _Layer:
    with database.read() as session:
        rows = added_rows(session, ids)
    new: list[tuple[Paper, str]] = []
    aliases: dict[str, str] = {}
    duplicates = []
    by_label: dict[str, Paper] = {}
    for row in rows:
        paper = Paper.from_json(row.data)
        earlier = by_label.setdefault(paper.label.lower(), paper)
        twin = twin_of(base, paper)
        if twin is None and earlier is not paper and is_same_paper(earlier, paper):
            twin = earlier
        if twin:
            aliases[paper.id] = aliases.get(twin.id, twin.id)
            duplicates.append(paper)
        else:
            new.append((paper, row.text_hash))
    passages = {text_hash: paper.passage for paper, text_hash in new}
    patch = None
    if new:
        patch = patch_for(base.catalogue, new)
    vectors = {}
    if base.embedder:
        vectors = embed_added(database, base.embedder, passages)
    papers = {paper.id: paper for paper, _ in new}
    return _Layer(papers, patch, vectors, aliases, duplicates)


def _with_links(view: IndexSnapshot, layer: _Layer) -> IndexSnapshot:
    """The link by which a known paper was added leads to that paper."""
    if not layer.duplicates:
        return view
    names = NamesBuilder()
    catalogue = view.catalogue
    for paper in layer.duplicates:
        names.add_references(catalogue.row_of(layer.aliases[paper.id]) or 0, paper)
    links = names.build()
    patched = PatchedNames(links.hashes, links.rows, catalogue.names, links.rows[:0])
    return replace(view, catalogue=replace(catalogue, names=patched))
