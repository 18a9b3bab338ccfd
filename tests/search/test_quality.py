"""The figures of docs/measurements.md that are quick to take, held to the least that is acceptable."""

import pytest

from benchmarks.quality import doubting, facts_held, finding, labelled, product
from bot.search.finder import search


@pytest.fixture(scope="module")
def view(listings):
    return listings.library.view()


@pytest.fixture(scope="module")
def development(view):
    return labelled(view)["development"]


def test_the_right_paper_is_found(view, development):
    assert view.neighbours
    shares = finding(product(view), development)
    assert shares["all"][0] >= 0.81
    assert shares["all"][1] >= 0.93
    assert min(shares[kind][0] for kind in ("name", "typo", "author", "fact")) >= 0.95


def test_it_knows_when_nothing_matches(view, development):
    caught, wronged = doubting(view, development)
    assert caught >= 0.8
    assert wronged <= 0.05


def test_facts_are_answered(listings, view, development):
    assert facts_held(listings.answerer, view, development) >= 0.85


def test_an_author_who_is_named_outweighs_a_closer_paper_by_others(view):
    results = search(view, "papers by Yoshua Bengio on causality", 1)
    assert results.confident
    assert "Yoshua Bengio" in results.papers[0].authors


def test_a_description_is_not_taken_for_a_missing_title(view):
    results = search(view, "that paper where PCA is a game", 1)
    assert (results.confident, results.papers[0].title[:9]) == (True, "EigenGame")


def test_a_famous_title_is_not_taken_for_its_echo(view):
    assert not search(view, "attention is all you need", 5).confident
