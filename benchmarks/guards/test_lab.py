"""The figures that need the lab library, held to the least that is acceptable. `make test-lab` runs these."""

from statistics import mean

import pytest

from benchmarks import conversations, facts, lookup
from benchmarks.confidence import doubted_shares
from benchmarks.labels import REAL, read_coverage
from benchmarks.libraries import library

pytestmark = [pytest.mark.lab, pytest.mark.usefixtures("shared")]


def test_conversations_are_understood():
    shares = {group: mean(each) for group, each in conversations.scores(conversations.DEVELOPMENT).items()}
    assert shares["all"] >= 0.88
    assert min(shares["later turns"], shares["action"], shares["absent"]) >= 0.85
    assert shares["summary, compare, overview: the right intent"] >= 0.8
    assert shares["taken for an action"] < 0.01


def test_it_knows_which_real_queries_the_library_does_not_cover():
    with library("lab") as parts:
        caught, wronged = doubted_shares(parts.library.snapshot(), read_coverage(REAL, "lab"))
    assert caught >= 0.75
    assert wronged <= 0.1


def test_facts_are_quoted_or_declined():
    with library("lab") as parts:
        shares = facts.scores(facts.answered(parts, facts.HELD_OUT))
    assert mean(shares["said: quoted in at most 600 characters"]) >= 0.85
    assert mean(shares["unsaid: declined"]) >= 0.5


def test_named_papers_are_found_or_known_to_be_absent():
    with library("lab") as parts:
        shares = lookup.scores(lookup.looked_up(parts, lookup.DEVELOPMENT))
    assert min(mean(shares[match]) for match in ("exact", "several", "absent")) >= 0.92
