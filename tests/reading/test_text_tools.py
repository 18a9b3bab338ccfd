"""The tools that read full texts, called by name as a model calls them."""

import pytest

from bot.calls.caller import CallFailed, ToolCaller
from bot.tools.actor import Actor
from tests.harness.library import add_for
from tests.harness.pdfs import TIDENET, another
from tests.harness.talk import ANN, BEN, DM
from tests.reading.desk import record

UNPUBLISHED = another("Wickwise")
PRIVATE = another("Sootwise", "chimneys")


@pytest.fixture
def desk(desk_with, mirror):
    mirror.publish(TIDENET)
    return desk_with([record(TIDENET), record(UNPUBLISHED)])


@pytest.fixture
def call(desk):
    caller = ToolCaller(desk.tasks, patience=120)

    def call(name, person=ANN, /, **arguments):
        return caller.call(Actor(backend=desk.backend, person=person, channel=DM), name, arguments)

    return call


def test_a_search_fetches_the_text_and_gives_section_and_page(desk, call):
    ids = [desk.paper(TIDENET).id, desk.paper(UNPUBLISHED).id]
    result = call("search_text", ids=ids, question="which optimizer is used?", limit=1)
    best, abstract = result["passages"]
    assert "Adafactor" in best["text"]
    assert (best["section"], best["page"]) == ("3.1 Setup", 2)
    assert (abstract["section"], abstract["text"]) == ("Abstract", UNPUBLISHED.abstract)
    assert [each["paper_id"] for each in result["unread"]] == [ids[1]]


def test_a_section_is_read_by_heading_number_or_caption(desk, call):
    def read(section):
        result = call("read_section", id=desk.paper(TIDENET).id, section=section)
        return " ".join(passage["text"] for passage in result["passages"])

    assert read("limitations").startswith("Our network fails when the harbour freezes")
    assert "Adafactor" in read("Section 3")
    assert "freezes" not in read("Section 3")
    assert "22.9" in read("Table 1")
    assert "Adafactor" not in read("Table 1")
    with pytest.raises(CallFailed, match="4 Limitations"):
        read("Proofs")


def test_mentions_are_found_in_the_texts_that_are_here(desk, call):
    assert not call("find_mentions", name="Adafactor")["papers"]
    call("read_section", id=desk.paper(TIDENET).id)
    result = call("find_mentions", name="Adafactor")
    assert [paper["title"] for paper in result["papers"]] == [TIDENET.title]
    assert result["passages"][0]["page"] == 2


def test_another_person_reads_nothing_of_a_private_paper(desk, call):
    add_for(desk.library, DM, ANN, PRIVATE)
    [paper] = call("lookup_paper", name=PRIVATE.title)["papers"]
    assert call("read_section", id=paper["id"], section="4")["passages"]
    assert call("count_papers")["count"] == 3

    assert call("count_papers", BEN)["count"] == 2
    assert not call("find_mentions", BEN, name="Sootwise")["papers"]
    assert "Sootwise" not in str(call("search_papers", BEN, query="age of chimneys"))
    assert "Sootwise" not in str(call("top_authors", BEN))
    for name, arguments in {
        "get_papers": {"ids": [paper["id"]]},
        "cite_papers": {"ids": [paper["id"]]},
        "search_papers": {"like_id": paper["id"]},
        "search_text": {"ids": [paper["id"]], "question": "what fails?"},
        "read_section": {"id": paper["id"]},
        "find_mentions": {"ids": [paper["id"]], "name": "Adafactor"},
    }.items():
        with pytest.raises(CallFailed, match="No paper has the id"):
            call(name, BEN, **arguments)
