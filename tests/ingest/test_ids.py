"""An id means one paper for good, through any loading, correcting and removing."""

from dataclasses import replace
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sqlalchemy import text

from bot.ingest import merge_candidates
from bot.ingest.loading import Removal, recompute_if_rules_changed, remove_source
from bot.lists.saved import reading_list, save
from bot.papers.record import Record
from bot.store.database_copy import all_tables
from bot.store.papers import library_state, papers_by_id
from bot.store.scope import Channel, Person
from bot.store.sources import list_sources
from tests.harness.library import NOW, add, library_of
from tests.ingest.records import KITES, MAPS, SHEEP, TEAPOT, many, papers_in

PAPERS = (SHEEP, TEAPOT, KITES, MAPS)
# Ways in which a source may give paper number n.
VERSIONS = (
    lambda paper, n: paper,
    lambda paper, n: replace(paper, year=None),
    lambda paper, n: replace(paper, year=2023),
    lambda paper, n: replace(paper, abstract=None),
    lambda paper, n: replace(paper, authors=()),
    lambda paper, n: replace(paper, arxiv_id=f"2401.0000{n}"),
    lambda paper, n: replace(paper, arxiv_id="2401.00000"),
    lambda paper, n: replace(paper, arxiv_id="2401.00000", abstract=None, authors=()),
    lambda paper, n: replace(paper, doi="10.1000/volume", abstract="No abstract available."),
    lambda paper, n: replace(paper, openreview_id="pending"),
)
# A source, and the version in which it gives each paper; or none, to remove it.
STEPS = st.tuples(
    st.sampled_from("abc"),
    st.dictionaries(st.integers(0, len(PAPERS) - 1), st.sampled_from(range(len(VERSIONS)))),
)


def titles(database, ids):
    with database.read() as session:
        return {asked: paper.title for asked, paper in papers_by_id(session, list(ids)).items()}


def loaded(database):
    with database.read() as session:
        return {source.row.name for source in list_sources(session)}


def emptied(database):
    with database.write() as session:
        for table in reversed(all_tables()):
            if table.name != "library_state":
                session.exec(table.delete())


def test_no_order_of_loading_correcting_and_removing_gives_an_id_to_another_paper(database):
    @settings(max_examples=60)
    @given(st.lists(STEPS, min_size=2, max_size=7))
    def check(steps):
        emptied(database)
        named = {}
        for source, versions in steps:
            if versions:
                outcome = add(database, [VERSIONS[v](PAPERS[n], n) for n, v in versions.items()], source)
                assert {paper.title for paper in outcome.papers} == {PAPERS[n].title for n in versions}
            elif source in loaded(database):
                remove_source(database, source)
            for paper in papers_in(database):
                assert named.setdefault(paper.id, paper.title) == paper.title
            assert titles(database, named).items() <= named.items()
        for source in loaded(database):
            remove_source(database, source)
        add(database, [replace(paper, year=year) for paper in PAPERS for year in (2023, 2024)], "at last")
        assert titles(database, named) == named

    check()


@pytest.fixture
def trusting_links(monkeypatch):
    """Merges as schema 0005 did, where a shared link was proof."""
    with monkeypatch.context() as older:

        def likeness(first, second):
            return 5 * bool(
                first.title == second.title or first.identifiers.items() & second.identifiers.items()
            )

        older.setattr("bot.ingest.merge_candidates.likeness", likeness)
        older.setattr("bot.papers.clustering.disagree", lambda *pair: False)
        yield older


@pytest.mark.both_databases
@pytest.mark.parametrize("described", [True, False], ids=["now", "before schema 0007"])
def test_a_wrong_merge_comes_apart_and_each_id_goes_home(database, trusting_links, described):
    first = add(database, [replace(paper, year=None) for paper in PAPERS], "first").papers
    add(database, PAPERS, "with years")
    remove_source(database, "first")
    add(database, [replace(paper, arxiv_id="2401.00001") for paper in PAPERS], "wrong")
    assert len(papers_in(database)) == 1
    trusting_links.undo()
    with database.write() as session:
        library_state(session).rules_version = 1
        if not described:
            session.exec(text("UPDATE retired_id SET data = NULL"))
            session.exec(text("DELETE FROM retired_key"))

    recompute_if_rules_changed(database)
    named = {paper.id: paper.title for paper in first}
    assert (titles(database, named), len(papers_in(database))) == (named, len(PAPERS))


@pytest.mark.parametrize(
    "better",
    [
        {"arxiv_id": "2401.00001"},
        {"year": 2025},
        {"year": 2025, "doi": "10.1000/a", "authors": SHEEP.authors[:2]},
    ],
)
def test_a_save_comes_back_with_a_better_version_of_its_source(database, tmp_path, better):
    library, person = library_of(database, tmp_path, [SHEEP, TEAPOT]), Person("slack", "T1", "U1")
    [sheep] = [paper for paper in papers_in(database) if paper.title == SHEEP.title]
    with database.write() as session:
        save(session, library.snapshot(), person, Channel("slack", "T1", "C1"), sheep, NOW)

    assert remove_source(database, "papers") == Removal("papers", papers=2, saved=1)
    add(database, [replace(SHEEP, **better), TEAPOT], "better")
    library.refresh()
    with database.read() as session:
        assert [entry.paper.id for entry in reading_list(session, library, person)] == [sheep.id]


def test_the_id_of_a_removed_paper_does_not_go_to_next_years_namesake(database):
    ids = [paper.id for paper in add(database, [SHEEP, replace(SHEEP, year=2023)]).papers]
    remove_source(database, "papers")
    add(database, [SHEEP], "one year")
    assert titles(database, ids) == {ids[0]: SHEEP.title}


def test_papers_that_share_an_identifier_are_named(database):
    add(database, [replace(SHEEP, arxiv_id="2401.00001")], "first")
    [note] = add(database, [replace(TEAPOT, url="https://arxiv.org/abs/2401.00001")], "second").notes
    assert all(part in note for part in ("arXiv id 2401.00001", SHEEP.title, TEAPOT.title))


def test_one_link_in_every_row_of_one_teams_list_joins_none(database):
    rows = [replace(paper, abstract=None, arxiv_id="2401.00001") for paper in PAPERS]
    rows[1] = replace(rows[1], authors=SHEEP.authors)
    assert len(add(database, rows).papers) == len(PAPERS)


@pytest.mark.parametrize(
    ("records", "papers"),
    [
        ([replace(record, title="Preface") for record in many(300)], 300),
        ([Record(title=SHEEP.title, url=f"https://example.org/{n}") for n in range(300)], 1),
    ],
    ids=["different", "alike"],
)
def test_records_with_one_title_are_not_compared_in_pairs(database, monkeypatch, records, papers):
    comparisons, likeness = count(), merge_candidates.likeness
    monkeypatch.setattr(merge_candidates, "likeness", lambda *pair: (next(comparisons), likeness(*pair))[1])
    assert len(add(database, records).papers) == papers
    assert next(comparisons) <= len(records)
