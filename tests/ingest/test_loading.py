"""Loading again, correcting, completing and removing."""

from dataclasses import replace

import pytest

from bot.errors import PaperbotError
from bot.ingest import loading
from bot.ingest.load_report import totals
from bot.ingest.loading import preview, recompute_if_rules_changed, remove_source
from bot.sources.listing import Listing
from bot.store.papers import library_state
from bot.store.sources import list_sources
from tests.harness.library import WordEmbedder, add, library_of
from tests.ingest.records import (
    KITES,
    MAPS,
    REWORDED,
    SHEEP,
    SHEEP_IN_A_FEED,
    TEAPOT,
    UNTITLED_SHEEP,
    papers_in,
)


def revision(database):
    with database.read() as session:
        return library_state(session).revision


def counted(added=0, updated=0, unchanged=0, skipped=0):
    return {"added": added, "updated": updated, "unchanged": unchanged, "skipped": skipped}


@pytest.mark.both_databases
def test_only_a_corrected_abstract_is_embedded_again(database, tmp_path):
    embedder = WordEmbedder()
    library = library_of(database, tmp_path, [SHEEP, TEAPOT, KITES], embedder)
    before = revision(database)
    assert add(database, [SHEEP, TEAPOT, KITES]).counts == counted(unchanged=3)
    assert revision(database) == before

    outcome = add(database, [replace(SHEEP, abstract=REWORDED), replace(TEAPOT, track="oral"), KITES])
    library.embed()
    assert outcome.counts == counted(updated=2, unchanged=1)
    assert embedder.embedded[3:] == [f"{SHEEP.title}. {REWORDED}"]


@pytest.mark.parametrize(
    "correction",
    [
        {"title": "Awake at Last"},
        {"abstract": "Short."},
        {"authors": ("Dana Okafor",)},
        {"year": 2023},
        {"venue": "ICLR", "year": 2021},
    ],
    ids=lambda correction: "-".join(correction),
)
def test_a_source_corrects_its_own_record(database, correction):
    [paper] = add(database, [SHEEP]).papers
    assert add(database, [replace(SHEEP, **correction)]).counts == counted(updated=1)
    assert papers_in(database) == [replace(paper, **correction)]


def test_what_a_source_no_longer_gives_stays(database):
    add(database, [SHEEP, TEAPOT])
    assert add(database, []).counts == counted()
    assert add(database, [KITES]).counts == counted(added=1)
    assert len(papers_in(database)) == 3


def test_totals_count_a_paper_once(database):
    add(database, [UNTITLED_SHEEP, TEAPOT, MAPS], "before")
    listings = {
        "feed": [replace(SHEEP_IN_A_FEED, abstract=None), replace(KITES, venue=None), MAPS],
        "proceedings": [SHEEP, KITES, MAPS],
    }
    expected = counted(added=1, updated=1, unchanged=1)
    before = revision(database)
    foreseen = preview(database, [Listing(key=name, records=records) for name, records in listings.items()])
    assert (totals(database, foreseen), revision(database)) == (expected, before)
    assert totals(database, [add(database, records, name) for name, records in listings.items()]) == expected


@pytest.mark.both_databases
def test_completing_fills_gaps_and_neither_adds_nor_replaces(database):
    add(database, [UNTITLED_SHEEP, TEAPOT], "programme")
    proceedings = [replace(SHEEP, url="https://example.org/a", track="oral"), KITES]
    proceedings += [replace(TEAPOT, title=TEAPOT.title.lower(), abstract=f"{TEAPOT.abstract} Enjoy.")]
    outcome = add(database, proceedings, "proceedings", only_completing=True)
    assert (outcome.counts, outcome.skipped) == (counted(0, 1, 1, 1), {"not in the library": 1})
    assert {(paper.title, paper.abstract, paper.url) for paper in papers_in(database)} == {
        (SHEEP.title, REWORDED, "https://example.org/a"),
        (TEAPOT.title, TEAPOT.abstract, None),
    }
    assert add(database, proceedings, "proceedings", only_completing=True).counts == counted(0, 0, 2, 1)
    assert remove_source(database, "programme").papers == 2


def test_completing_after_a_full_load_takes_nothing_away(database):
    add(database, [SHEEP, TEAPOT])
    add(database, [SHEEP, replace(TEAPOT, track="oral")], only_completing=True)
    assert {(paper.title, paper.track) for paper in papers_in(database)} == {
        (SHEEP.title, None),
        (TEAPOT.title, "oral"),
    }


@pytest.mark.both_databases
def test_removing_a_source_takes_only_what_no_other_gave(database, monkeypatch):
    monkeypatch.setattr(loading, "_BATCH", 2)
    [before] = add(database, [UNTITLED_SHEEP], "programme").papers
    add(database, [SHEEP, TEAPOT, KITES], "proceedings")
    assert remove_source(database, "proceedings").papers == 2
    assert papers_in(database) == [before]
    with database.read() as session:
        assert [(source.row.name, source.papers) for source in list_sources(session)] == [("programme", 1)]
    with pytest.raises(PaperbotError, match="No source is called proceedings"):
        remove_source(database, "proceedings")


def test_better_cleaning_reaches_papers_that_were_loaded_before(database, monkeypatch):
    with monkeypatch.context() as older:
        older.setattr(loading, "clean", lambda record: record)
        [before] = add(database, [replace(SHEEP, title=r"\emph{Sheep}")]).papers
    monkeypatch.setattr(loading, "RULES_VERSION", loading.RULES_VERSION + 1)
    recompute_if_rules_changed(database)
    assert (before.title, papers_in(database)) == (r"\emph{Sheep}", [replace(before, title="Sheep")])
