"""A few papers join the indexes without a rebuild, and are found as if there had been one."""

from dataclasses import replace

import numpy as np

from bot.ingest.loading import remove_source
from bot.intents.understanding import search_query
from bot.search.areas.area_map import library_areas
from bot.search.index.chroma import Chroma
from bot.search.paper_search import find
from bot.search.similarity import Similarity
from tests.harness import made_up
from tests.harness.library import add, library_of

NEW = made_up.paper("cheese", 900, venue="ICML", year=2024, arxiv_id="2401.00009")
CORRECTED = replace(
    made_up.paper("sailing", 3), abstract="Little is known of sailing. We propose Sailing3x for yachts."
)


def first(snapshot, text):
    return find(snapshot, search_query(text, snapshot), 1).papers[0].title


def test_a_patched_index_answers_like_a_new_one(database, tmp_path):
    papers = made_up.papers(25)
    library = library_of(database, tmp_path, papers, chroma=Chroma(tmp_path / "chroma"))
    library.sync_chroma()
    before, areas = library.snapshot(), library_areas(library.snapshot())
    add(database, [NEW], "new")
    add(database, [CORRECTED if each.title == CORRECTED.title else each for each in papers])
    library.embed()
    patched, rebuilt = library.refresh(), library_of(database, tmp_path / "anew").snapshot()
    assert patched.base.catalogue is before.catalogue
    assert not rebuilt.base
    assert library_of(database, tmp_path).snapshot().base.stamp == before.stamp

    for text in (
        "Cheese900x",
        "Chease900x",
        "Ada Cheese900x",
        "arxiv.org/abs/2401.00009",
        "venue:icml",
        "yachts",
    ):
        assert first(patched, text) == first(rebuilt, text) == (CORRECTED if text == "yachts" else NEW).title
    rows = patched.catalogue.rows_of(rebuilt.catalogue.ids)
    assert np.allclose(patched.vectors.matrix[rows], rebuilt.vectors.matrix)
    for term in ("yacht", "sail", *made_up.FIELDS["sailing"].split(), "rennet"):
        scores = patched.catalogue.keywords.scores({term: 1})[rows]
        assert np.allclose(scores, rebuilt.catalogue.keywords.scores({term: 1}), rtol=0.1)
    assert set(patched.catalogue.collections) == set(rebuilt.catalogue.collections)
    assert [area.name for area in library_areas(patched)] == [area.name for area in areas]
    assert any(len(papers) in area.rows for area in library_areas(patched))
    assert Similarity.of(patched).between(rows, rows).shape == (len(rows), len(rows))
    library.sync_chroma()
    assert not len(library.snapshot().neighbours.pending)

    remove_source(database, "new")
    assert not library.refresh().base
    assert len(library.snapshot().catalogue) == len(papers)
    library.close()
