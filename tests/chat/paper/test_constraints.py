"""What the library cannot do or doesn't have is named, first and plainly."""

import pytest

from bot.papers.record import Record
from tests.harness.library import library_of
from tests.harness.replies import words
from tests.harness.shelf import SHELF
from tests.harness.talk import Talk

MORE = [
    Record(title="BiTide: Binary Forecasts", abstract="We binarize Surge.", venue="ACL", year=2024),
    Record(title="Faster Icepick Inference", abstract="We prune Icepick by half.", venue="ACL", year=2025),
]


@pytest.fixture
def talk(database, reader, tmp_path):
    return Talk(database, library_of(database, tmp_path, [*SHELF, *MORE]), reader)


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("most cited papers on floods", "I don't have citation counts"),
        ("papers on floods from Google", "I don't have affiliations"),
        ("ACL 2024 orals", "I don't have tracks for ACL 2024"),
        ("how many orals at ACL 2024?", "I don't have tracks for ACL 2024"),
        ("the Surge paper", "The paper “Surge” is not in this library"),
        ("papers by Grace Nobody", "Grace Nobody is not in this library"),
        ("https://arxiv.org/abs/1706.03762", "That paper is not in this library"),
        ("compare Surge and Breaker", "The paper “Surge” is not in this library"),
    ],
)
def test_it_is_said_first(talk, typed, said):
    assert words(talk.hear(typed)).startswith(said)


def test_a_follow_up_on_an_absent_paper_is_not_about_the_one_before(talk):
    talk.hear("tidenet")
    talk.hear("the Surge paper")
    reply = talk.hear("who wrote it?")
    assert "not in this library" in words(reply)
    assert not reply.papers()


def test_the_paper_that_coined_a_name_comes_before_those_that_use_it(talk):
    assert talk.hear("the Icepick paper").papers()[0].authors == ("Priya Lindqvist",)


def test_a_list_stops_where_its_papers_stop_being_relevant(talk):
    assert {paper.title for paper in talk.hear("papers on floods").papers()} == {r.title for r in SHELF[:3]}


def test_a_citation_is_set_in_the_style_that_is_asked_for(talk):
    talk.hear("tidenet")
    assert "Falcão, I., & Brandt, O. (2021). TideNet" in words(talk.hear("cite it in APA"))
