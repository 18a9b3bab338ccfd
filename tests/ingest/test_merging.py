"""One paper from many sources, whatever their order, and ids that stay valid."""

from dataclasses import replace
from datetime import date
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.ingest import loading
from bot.ingest.loading import remove_source
from bot.lists.saved import reading_list, save
from bot.papers.record import Record
from bot.store.papers import papers_by_id
from bot.store.scope import Channel, Person
from bot.subscriptions.spotlight import Slot, picks_for
from tests.harness.library import NOW, add, library_of
from tests.ingest.records import (
    KITES,
    MAPS,
    OTHER_SHEEP,
    SHEEP,
    SHEEP_IN_A_FEED,
    TEAPOT,
    UNTITLED_SHEEP,
    facts_in,
    many,
    papers_in,
)

RECORDS = [
    SHEEP,
    UNTITLED_SHEEP,
    SHEEP_IN_A_FEED,
    replace(SHEEP, title="Awake at Last", arxiv_id="2401.00001", venue=None),
    OTHER_SHEEP,
    # It resembles both papers of that title.
    Record(title=SHEEP.title),
    TEAPOT,
    replace(TEAPOT, year=2023),
    replace(TEAPOT, venue=None, year=None, doi="10.1000/tea"),
    replace(MAPS, title=None),
    replace(MAPS, authors=()),
]


def looked_up(database, ids):
    with database.read() as session:
        return papers_by_id(session, list(ids))


def test_neither_order_nor_a_removed_source_changes_the_papers(database):
    def remove(names):
        for name in names:
            remove_source(database, name)

    @settings(max_examples=20)
    @given(order=st.permutations(range(len(RECORDS))), kept=st.integers(2, len(RECORDS)))
    def check(order, kept):
        add(database, [RECORDS[n] for n in sorted(order[:kept])], "at once")
        expected = facts_in(database)
        remove(["at once"])

        ids = [add(database, [RECORDS[n]], f"source {n}").papers[0].id for n in order]
        assert looked_up(database, ids).keys() == set(ids)
        remove(f"source {n}" for n in order[kept:])
        assert facts_in(database) == expected
        remove(f"source {n}" for n in order[:kept])
        assert papers_in(database) == []

    check()


def test_a_bare_title_does_not_join_two_papers_that_share_it(database):
    add(database, [SHEEP, OTHER_SHEEP, Record(title=SHEEP.title)])
    assert {paper.authors for paper in papers_in(database)} == {SHEEP.authors, OTHER_SHEEP.authors}


def test_a_preprint_that_was_retitled_still_joins_its_paper(database):
    add(database, RECORDS[:4])
    assert [(paper.title, paper.arxiv_id) for paper in papers_in(database)] == [(SHEEP.title, "2401.00001")]


def test_twins_meet_across_batches(database, monkeypatch):
    monkeypatch.setattr(loading, "_BATCH", 2)
    outcome = add(database, [UNTITLED_SHEEP, SHEEP_IN_A_FEED, TEAPOT, KITES, SHEEP])
    assert outcome.counts == {"added": 3, "updated": 0, "unchanged": 0, "skipped": 2}
    assert outcome.skipped == {"listed twice": 2}


def test_a_stock_abstract_or_doi_makes_no_one_compare_all_pairs(database, monkeypatch):
    compared = []
    monkeypatch.setattr("bot.ingest.merge_candidates.likeness", lambda *pair: compared.append(pair) or 0)
    add(database, [replace(record, abstract=SHEEP.abstract * 2, doi="10.1000/a") for record in many(200)])
    assert (len(papers_in(database)), compared) == (200, [])


@pytest.fixture
def apart(database):
    """The ids of two papers that SHEEP will show to be one, the older first."""
    sheep = {"programme": UNTITLED_SHEEP, "feed": replace(SHEEP_IN_A_FEED, abstract=None, award="Prize")}
    return [add(database, [record], name).papers[0].id for name, record in sheep.items()]


@pytest.mark.both_databases
def test_both_ids_outlive_a_merge_and_part_again_with_it(database, apart):
    outcome = add(database, [SHEEP], "proceedings")
    assert (outcome.added, outcome.updated) == (set(), {apart[0]})
    assert [paper.id for paper in looked_up(database, apart).values()] == [apart[0]] * 2

    assert remove_source(database, "proceedings").papers == 0
    parted = looked_up(database, apart)
    assert [(parted[each].id, parted[each].feed) for each in apart] == [(apart[0], None), (apart[1], "arXiv")]


def test_saved_lists_and_history_outlive_a_merge(database, apart, tmp_path):
    library = library_of(database, tmp_path)
    person, channel = Person("slack", "T1", "U1"), Channel("slack", "T1", "C1")

    def picked(day):
        slot = Slot(channel, 0, date(2026, 3, day), ZoneInfo("UTC"))
        return [pick.paper_id for pick in picks_for(database, library, slot, NOW)]

    # The one with an award is preferred, and its id is the one that becomes an alias.
    assert picked(2) == [apart[1]]
    with database.write() as session:
        for paper_id in apart:
            save(session, library.snapshot(), person, channel, library.paper(paper_id), NOW)

    add(database, [SHEEP], "proceedings")
    library.refresh()
    with database.read() as session:
        assert [entry.paper.title for entry in reading_list(session, library, person)] == [SHEEP.title]
    assert (picked(2), picked(3)) == ([apart[1]], [])


def test_an_id_is_kept_for_its_paper_while_that_is_away(database):
    [sheep] = add(database, [SHEEP]).papers
    remove_source(database, "papers")
    add(database, [OTHER_SHEEP], "others")
    assert looked_up(database, [sheep.id]) == {}
    assert add(database, [SHEEP], "under a new name").papers == [sheep]
