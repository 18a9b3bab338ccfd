"""The four listings and the ICML 2024 proceedings, without embedding."""

from collections import Counter

import pytest

from bot.ingest.load_advice import completion_advice
from bot.ingest.load_report import totals
from bot.ingest.loading import load, remove_source
from bot.papers.normalization import normalize_key, surname
from tests.harness.library import NOW
from tests.ingest.records import papers_in
from tests.sources.samples import read_one, real_listings


@pytest.fixture(scope="module")
def proceedings(shared):
    return read_one(shared / "corpora/icml-2024-pmlr.jsonl.gz")


def test_the_proceedings_complete_the_untitled_orals(database, shared, proceedings):
    def load_listings():
        return [load(database, listing, NOW) for listing in real_listings(shared)]

    outcomes = load_listings()
    assert totals(database, outcomes) == {"added": 1540, "updated": 0, "unchanged": 0, "skipped": 0}
    assert totals(database, load_listings()) == {"added": 0, "updated": 0, "unchanged": 1540, "skipped": 0}
    assert any(
        "144 without a title" in note and note.endswith("--complete icml:2024")
        for note in completion_advice(database, outcomes)
    )
    untitled = {paper.id: paper for paper in papers_in(database) if not paper.title}

    load(database, proceedings, NOW, only_completing=True)
    papers = {paper.id: paper for paper in papers_in(database)}
    assert (len(papers), len(untitled)) == (1540, 144)
    orals = {record.url: record for record in proceedings.records if record.track == "oral"}
    assert {papers[paper_id].url for paper_id in untitled} == orals.keys()
    for paper_id, before in untitled.items():
        # Each got the title of its own paper, by the word of the authors.
        assert papers[paper_id].title
        assert set(map(surname, before.authors)) & set(map(surname, orals[papers[paper_id].url].authors))

    load(database, proceedings, NOW)
    icml = [paper for paper in papers_in(database) if paper.conference == "ICML 2024"]
    assert len({normalize_key(paper.title) for paper in icml}) == len(icml) == 2610
    assert Counter(paper.track for paper in icml) == {"oral": 144, "spotlight": 191, "poster": 2275}
    assert {paper.id for paper in icml if paper.track == "oral"} == untitled.keys()

    remove_source(database, proceedings.name)
    assert {paper.id: paper for paper in papers_in(database) if not paper.title} == untitled
