"""The figures of docs/measurements.md that are quick to take, held to the least that is acceptable."""

import pytest

from benchmarks.libraries import offline_operator
from benchmarks.quality import doubting, facts_held, finding, labelled, product
from tests.harness.parts import search


@pytest.fixture(scope="module")
def snapshot(listings):
    return listings.library.snapshot()


@pytest.fixture(scope="module")
def development(snapshot):
    return labelled(snapshot)["development"]


def test_the_right_paper_is_found(snapshot, development):
    assert snapshot.neighbours
    shares = finding(product(snapshot), development)
    assert shares["all"][0] >= 0.81
    assert shares["all"][1] >= 0.93
    assert min(shares[kind][0] for kind in ("name", "typo", "author", "fact")) >= 0.95


def test_it_knows_when_nothing_matches(snapshot, development):
    caught, wronged = doubting(snapshot, development)
    assert caught >= 0.8
    assert wronged <= 0.05


def test_facts_are_answered(listings, snapshot, development):
    assert facts_held(offline_operator(listings), development) >= 0.85


def test_an_author_who_is_named_outweighs_a_closer_paper_by_others(snapshot):
    results = search(snapshot, "papers by Yoshua Bengio on causality", 1)
    assert results.confident
    assert "Yoshua Bengio" in results.papers[0].authors


def test_a_description_is_not_taken_for_a_missing_title(snapshot):
    results = search(snapshot, "that paper where PCA is a game", 1)
    assert (results.confident, results.papers[0].title[:9]) == (True, "EigenGame")


def test_a_famous_title_is_not_taken_for_its_echo(snapshot):
    assert not search(snapshot, "attention is all you need", 5).confident
