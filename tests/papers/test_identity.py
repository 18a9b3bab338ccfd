from dataclasses import replace
from itertools import permutations

import pytest

from bot.papers.cleaning import clean
from bot.papers.identity import KeyedRecord
from bot.papers.merging import merge
from bot.papers.record import Record, Session
from bot.papers.record_matching import likeness
from tests.ingest.records import KITES, OTHER_SHEEP, SHEEP, SHEEP_IN_A_FEED, TEAPOT, UNTITLED_SHEEP

RETITLED = replace(SHEEP, title="Awake at Last")


def with_both(first, second, **fields):
    return replace(first, **fields), replace(second, **fields)


SAME = {
    "letter case, without authors": (SHEEP, SHEEP_IN_A_FEED),
    "LaTeX and accents": (
        replace(SHEEP, title=r"$\ell_2$ Sch\"{a}fchen"),
        replace(SHEEP, title="ℓ2 schafchen"),
    ),
    "initials": (SHEEP, Record(title=SHEEP.title, authors=("A. Muller", "B. Chen"))),
    "a slip in the title": (SHEEP, replace(SHEEP, title=SHEEP.title.replace("Sheep", "Shepe"))),
    "arXiv id and link": (
        replace(SHEEP, arxiv_id="2401.00001v2"),
        replace(RETITLED, url="https://arxiv.org/pdf/2401.00001"),
    ),
    "DOI": (replace(SHEEP, doi="10.1000/AB"), replace(RETITLED, url="https://doi.org/10.1000/ab")),
    "OpenReview id": with_both(SHEEP, RETITLED, openreview_id="Sheep_01"),
    "initials after a surname": (
        replace(TEAPOT, abstract=None),
        Record(title=TEAPOT.title, authors=("DK Okafor",)),
    ),
    "untitled and reworded": (SHEEP, UNTITLED_SHEEP),
    "untitled and cut off": (SHEEP, Record(abstract=f"{SHEEP.abstract[:130]}…", authors=SHEEP.authors)),
}
DIFFERENT = {
    "one title": (SHEEP, OTHER_SHEEP),
    "one title, no authors": with_both(SHEEP, OTHER_SHEEP, authors=()),
    "one title, each year": (SHEEP, replace(SHEEP, year=2023)),
    "one title, two arXiv ids": (
        replace(SHEEP, arxiv_id="2401.00001"),
        replace(SHEEP, arxiv_id="2401.00002"),
    ),
    "a short title and nothing else": (
        Record(title="Preface", year=2020),
        Record(title="Preface", year=2021),
    ),
    "the volume's DOI": with_both(SHEEP, TEAPOT, doi="10.1000/volume"),
    "parts": (replace(SHEEP, title="Sheep, Part I"), replace(SHEEP, title="Sheep, Part II")),
    "one link": with_both(SHEEP, TEAPOT, arxiv_id="2401.00001"),
    "one link, and only titles": with_both(SHEEP, TEAPOT, arxiv_id="2401.00001", authors=(), abstract=None),
    "one link and team": with_both(SHEEP, TEAPOT, arxiv_id="2401.00001", authors=SHEEP.authors),
    "a placeholder id": with_both(SHEEP, RETITLED, openreview_id="unknown"),
    "the volume's DOI and a stock abstract": with_both(
        SHEEP, TEAPOT, doi="10.1000/volume", abstract=KITES.abstract, authors=()
    ),
    "plus signs": (replace(SHEEP, title="SheepNet: Counting"), replace(SHEEP, title="SheepNet++: Counting")),
    "versions": (replace(SHEEP, title="SheepV2 Counts Sheep"), replace(SHEEP, title="SheepV3 Counts Sheep")),
    "namesakes in other years": with_both(SHEEP, OTHER_SHEEP, authors=("Wei Wang",)),
    "two Wangs": (
        Record(title=SHEEP.title, authors=("Wei Wang",)),
        Record(title=SHEEP.title, authors=("Li Wang",)),
    ),
    "one abstract": (SHEEP, RETITLED),
    "untitled, by the same people": (UNTITLED_SHEEP, replace(KITES, authors=SHEEP.authors)),
    "untitled, by other people": (replace(UNTITLED_SHEEP, authors=KITES.authors), SHEEP),
}


def are_one(first, second):
    """Both ways round: found under a key, and then judged alike."""
    entries = KeyedRecord("a", clean(first)), KeyedRecord("b", clean(second))
    return {bool(a.sought_keys & b.keys and likeness(a, b)) for a, b in permutations(entries)}


@pytest.mark.parametrize("pair", SAME)
def test_records_of_one_paper(pair):
    assert are_one(*SAME[pair]) == {True}


@pytest.mark.parametrize("pair", DIFFERENT)
def test_records_of_different_papers(pair):
    assert are_one(*DIFFERENT[pair]) == {False}


def test_a_paper_has_the_best_of_each_record_in_any_order():
    records = [
        replace(UNTITLED_SHEEP, abstract=f"{SHEEP.abstract[:130]}…", session=Session(name="Oral 1")),
        clean(SHEEP_IN_A_FEED),
        replace(SHEEP, abstract=None, authors=SHEEP.authors[:1], track="poster", award="Best Paper"),
    ]
    [paper] = {merge("a", order) for order in permutations(records)}
    assert (paper.title, paper.authors, paper.abstract) == (SHEEP.title, SHEEP.authors, SHEEP.abstract)
    assert (paper.conference, paper.track, paper.award) == ("ICML 2024", "oral", "Best Paper")
    assert (paper.url, paper.session.name) == ("https://arxiv.org/abs/2401.00001", "Oral 1")


def test_a_year_or_track_is_not_lent_to_another_venue():
    conference = replace(SHEEP, year=None, track="poster", url="https://example.org/a", award="Best Paper")
    workshop = Record(title=SHEEP.title, venue="ICLR Workshop", track="oral")
    paper = merge("a", [workshop, conference, replace(SHEEP_IN_A_FEED, year=2023)])
    assert (paper.venue, paper.year, paper.track) == ("ICML", None, "poster")
