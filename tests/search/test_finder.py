from dataclasses import replace

import numpy as np
import pytest

from bot.intents.query_parser import parse_query
from bot.papers.record import Record
from bot.search.paper_search import find
from bot.search.similar_papers import similar_rows
from tests.harness.library import add, library_of
from tests.harness.parts import search
from tests.harness.shelf import SHELF


def labels(results):
    return [paper.label for paper in results.papers]


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("tidenet", "TideNet"),
        ("tide net", "TideNet"),
        ("forcasting harbor floods", "TideNet"),
        ("Icepick", "[Untitled] Glaciers"),
        ("falcao", "TideNet"),
        ("Varga et al kernel sketches", "Weighing Whales"),
        ("SKS whales", "Weighing Whales"),
        ("2101.00001", "TideNet"),
        ("<https://arxiv.org/pdf/2101.00001v2.pdf>", "TideNet"),
        ("https://doi.org/10.1234/RIVER.7", "Forecasting River"),
        ("knitting patterns", "Knitting"),
        ("floods since 2022", "Flood Maps"),
        ("forecasting floods -harbour", "Forecasting River"),
    ],
)
@pytest.mark.parametrize("with_vectors", [True, False])
def test_the_paper_that_is_meant_comes_first(shelf, typed, first, with_vectors):
    snapshot = shelf.snapshot() if with_vectors else replace(shelf.snapshot(), vectors=None)
    assert labels(search(snapshot, typed, 3))[0].startswith(first)


def test_an_exact_title_comes_first_and_is_sure(shelf):
    for record in filter(lambda record: record.title, SHELF):
        results = search(shelf.snapshot(), record.title.upper(), 3)
        assert (results.papers[0].title, results.confident) == (record.title, True)


def test_a_name_lists_all_of_that_persons_papers(shelf):
    results = search(shelf.snapshot(), "omar brandt", 2)
    assert results.total == 3
    assert results.papers[0].award


def test_filters_alone_list_what_passes(shelf):
    assert sorted(labels(search(shelf.snapshot(), "day:tue", 9))) == [
        "Flood Maps by Diffusion",
        "MossGAN: Growing Textures",
    ]
    assert search(shelf.snapshot(), "day:wed", 9).total == 0


@pytest.mark.parametrize("typed", ["latest papers", "show me the most recent work", "What’s new?"])
def test_the_latest_papers_are_all_of_them_by_year(shelf, typed):
    results = search(shelf.snapshot(), typed, 99)
    years = [paper.year or 0 for paper in results.papers]
    assert (results.total, years) == (len(SHELF), sorted(years, reverse=True))


def test_the_latest_papers_keep_to_a_filter_and_a_topic(shelf):
    assert {paper.venue for paper in search(shelf.snapshot(), "newest ICLR papers", 99).papers} == {"ICLR"}
    assert search(shelf.snapshot(), "latest papers on knitting", 1).query.topic == "knitting"


@pytest.mark.parametrize("typed", ["best papers", "What are the top 10 papers?", "any good papers?"])
def test_the_best_papers_are_all_of_them_by_award_and_track(shelf, typed):
    results = search(shelf.snapshot(), typed, 99)
    ranks = [(not paper.award, paper.track != "oral", paper.track != "spotlight") for paper in results.papers]
    assert (results.total, ranks) == (len(SHELF), sorted(ranks))
    assert results.papers[0].award


@pytest.mark.parametrize("wanted", ["best", "latest"])
def test_an_order_keeps_to_an_author(shelf, wanted):
    ordered, theirs = (
        search(shelf.snapshot(), typed, 99) for typed in (f"{wanted} work by Falcao", "Falcao")
    )
    assert ordered.total == theirs.total < len(SHELF)
    assert set(labels(ordered)) == set(labels(theirs))


@pytest.mark.parametrize("typed", ["best response", "top-k sampling"])
def test_a_topic_asks_for_no_order(shelf, typed):
    assert search(shelf.snapshot(), typed, 1).query.order is None


def test_a_slip_that_makes_a_real_word_still_finds_the_title(database, tmp_path):
    others = [Record(title="Ned Counts Sheep"), Record(title="Sonar for Bats")]
    snapshot = library_of(
        database, tmp_path, [*SHELF, *others, Record(title="Radar Is All You Need")]
    ).snapshot()
    assert search(snapshot, "radar is all you ned", 1).confident
    assert not find(snapshot, parse_query("sonar is all you need", snapshot.catalogue), 1).confident


@pytest.mark.parametrize(
    "typed",
    ["attention is all you need", "sourdough starters", "arxiv.org/abs/1706.03762", "Nobody et al floods"],
)
def test_what_the_library_lacks_is_not_confident(shelf, typed):
    assert not search(shelf.snapshot(), typed, 3).confident


def test_a_hit_shows_the_sentence_that_matched(shelf):
    results = search(shelf.snapshot(), "baltic gauges", 1)
    assert results.sentence(results.papers[0]) == "We train it on the Baltic Gauges data set."


def test_similar_papers_leave_out_the_paper_itself(shelf):
    (bees,) = search(shelf.snapshot(), "counting bees", 1).papers
    similar = shelf.snapshot().papers(similar_rows(shelf.snapshot(), bees, 3))
    assert similar[0].title == "Weighing Whales from the Air"
    assert bees not in similar


@pytest.mark.both_databases
def test_a_paper_without_a_vector_is_found_by_keywords(database, tmp_path):
    library = library_of(database, tmp_path, SHELF)
    add(database, [Record(title="Sorting Pebbles", abstract="We sort pebbles by their roundness.")], "more")
    snapshot = library.refresh()
    assert labels(search(snapshot, "pebbles roundness", 1)) == ["Sorting Pebbles"]
    assert "10 of 11" in snapshot.caveat


@pytest.mark.parametrize("size", [0, 1, 2])
def test_a_tiny_library_can_be_searched(database, tmp_path, size):
    results = search(library_of(database, tmp_path, SHELF[:size]).snapshot(), "forecasts water levels", 5)
    assert (len(results.papers), results.confident) == (size, size > 0)


def test_z_scores_from_the_covariance_equal_those_from_every_paper(shelf):
    snapshot = shelf.snapshot()
    query = snapshot.embedder.embed_query("flood maps").vector
    cosines = snapshot.vectors.matrix @ query
    exact = (cosines - cosines.mean()) / cosines.std()
    assert np.allclose(snapshot.vectors.z_scores(query, cosines), exact, atol=1e-3)
