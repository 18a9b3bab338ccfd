"""The library as one workspace or person sees it: the operator's papers, and their own."""

from collections.abc import Sequence
from dataclasses import replace

from bot.papers.record import Paper
from bot.search.caching import SnapshotCache, per_snapshot
from bot.search.embedding import embed_added
from bot.search.index.names import NamesBuilder, PatchedNames
from bot.search.snapshot import IndexSnapshot
from bot.search.twins import is_same_paper, twin_of
from bot.store.added import added_rows
from bot.store.database import Database

_VIEWS_KEPT = 32


def with_added(shared: IndexSnapshot, database: Database, ids: Sequence[str]) -> IndexSnapshot:
    """`ids` are of the added papers that the viewer may see."""
    return _view(shared, database, frozenset(ids), bool(shared.neighbours)) if ids else shared


@per_snapshot(_VIEWS_KEPT)
def _view(shared: IndexSnapshot, database: Database, ids: frozenset[str], _has_chroma: bool) -> IndexSnapshot:
    with database.read() as session:
        rows = added_rows(session, list(ids))
    own: list[tuple[Paper, str]] = []
    aliases: dict[str, str] = {}
    linked: list[tuple[str, Paper]] = []
    by_label: dict[str, Paper] = {}
    for row in rows:
        paper = Paper.from_json(row.data)
        earlier = by_label.setdefault(paper.label.lower(), paper)
        twin = twin_of(shared, paper) or (
            earlier if earlier is not paper and is_same_paper(earlier, paper) else None
        )
        if twin:
            aliases[paper.id] = aliases.get(twin.id, twin.id)
            linked.append((aliases[paper.id], paper))
        else:
            own.append((paper, row.text_hash))
    passages = {text_hash: paper.passage for paper, text_hash in own}
    vectors = embed_added(database, shared.embedder, passages) if shared.embedder else {}
    view = shared.with_patch(own, vectors) if own else replace(shared, beneath=shared, cache=SnapshotCache())
    view = replace(view, added={paper.id: paper for paper, _ in own}, added_aliases=aliases)
    return _with_links(view, linked) if linked else view


def _with_links(view: IndexSnapshot, linked: list[tuple[str, Paper]]) -> IndexSnapshot:
    """The link by which a known paper was added leads to that paper."""
    names, catalogue = NamesBuilder(), view.catalogue
    for paper_id, paper in linked:
        names.add_references(catalogue.row_of(paper_id) or 0, paper)
    links = names.build()
    patched = PatchedNames(links.hashes, links.rows, catalogue.names, links.rows[:0])
    return replace(view, catalogue=replace(catalogue, names=patched))
