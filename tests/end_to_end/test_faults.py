"""The inputs in ../shared/faults, read in place: each once gave a wrong result."""

import json

import pytest

from bot.ingest.loading import load
from bot.papers.export import paper_json
from tests.harness.library import NOW, library_of
from tests.harness.parts import SHARED
from tests.ingest.records import papers_in
from tests.operating.world import in_channel
from tests.sources.samples import read_one

FAULTS = SHARED / "faults"
CASES = FAULTS / "cases.jsonl"


def cases(having):
    every = map(json.loads, CASES.read_text("utf-8").splitlines()) if CASES.exists() else ()
    return [pytest.param(case, id=case["name"]) for case in every if having in case]


def test_there_are_cases(shared):
    assert cases("papers")
    assert cases("say")


@pytest.mark.parametrize("case", cases("papers"))
def test_a_file_gives_its_papers(database, case):
    load(database, read_one(FAULTS / case["file"]), NOW)
    papers = {paper.title: json.loads(json.dumps(paper_json(paper))) for paper in papers_in(database)}
    assert len(papers_in(database)) == case["papers"]
    for expected in case["expect"]:
        assert {name: papers[expected["title"]][name] for name in expected} == expected


@pytest.mark.parametrize("case", cases("say"))
def test_a_message_gets_its_reply(database, tmp_path, case):
    bot = in_channel(library_of(database, tmp_path, read_one(FAULTS / case["file"]).records), NOW)
    *_, reply = map(bot.say, case["say"])
    assert [words for words in case["all"] if words not in reply] == []
    assert [words for words in case["none"] if words in reply] == []
