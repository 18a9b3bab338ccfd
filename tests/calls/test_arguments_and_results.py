"""JSON in and JSON out, through the real tools."""

import random
from contextlib import suppress

import pytest

from bot.calls.caller import CallFailed
from bot.calls.definitions import tool_definitions
from bot.papers.export import JSON_KEYS, paper_json
from bot.papers.record import Record
from tests.harness.library import add
from tests.privacy.random_arguments import random_arguments

ABSTRACT = "We weigh kites in a steady wind, and find that their strings tell more than their tails. " * 4
KITES = [
    Record(
        title=f"Kites of {place}",
        abstract=f"{ABSTRACT}It was done in {place}.",
        authors=(f"Ina {place}son", "Max Madeup"),
        venue=venue,
        year=year,
        track=track,
    )
    for place, venue, year, track in [
        ("Oslo", "ICLR", 2030, "oral"),
        ("Lima", "ICLR", 2031, "poster"),
        ("Pune", "ICLR", 2031, "oral"),
        ("Graz", "KiteCon", 2031, "poster"),
        ("Baku", "KiteCon", 2032, "poster"),
    ]
]


@pytest.fixture(autouse=True)
def _kites(lab):
    add(lab.database, KITES, "kites")
    lab.library.embed()


def test_hits_are_the_command_lines_papers_and_only_the_first_have_whole_abstracts(lab, call):
    result = call("search_papers", query="kites", limit=5.0, offset=None)
    hits = result["papers"]
    assert result["status"] == "done"
    assert "query" not in result
    assert tuple(hits[0]) == (*JSON_KEYS, "quote", "relevance")
    assert [hit["abstract"].endswith("…") for hit in hits] == [False, False, False, True, True]

    ids = [hit["id"] for hit in hits]
    whole = [paper_json(lab.library.paper(paper_id)) for paper_id in ids]
    assert call("get_papers", ids=ids)["papers"] == whole
    assert "cut short" in tool_definitions()["search_papers"].description
    assert "cut short" not in tool_definitions()["get_papers"].description


@pytest.mark.parametrize(
    ("filters", "places"),
    [
        ({"venues": ["iclr 2031"]}, "Lima Pune"),
        ({"venues": ["ICLR2030", "kitecon"]}, "Baku Graz Oslo"),
        ({"year_from": 2031, "tracks": ["oral"]}, "Pune"),
        ({"year_from": 2030, "year_to": 2030, "venues": None}, "Oslo"),
        ({"authors": ["Ina Grazson"]}, "Graz"),
        ({"venues": ["KiteCon"], "without": ["Graz"]}, "Baku"),
    ],
)
def test_filters_select(call, filters, places):
    titles = sorted(hit["title"] for hit in call("search_papers", query="kites", filters=filters)["papers"])
    assert [title for title in titles if "Kites" in title] == [f"Kites of {each}" for each in places.split()]


@pytest.mark.parametrize(
    ("tool", "arguments", "advice"),
    [
        ("search", {}, "There is no tool search. There are: .*search_papers"),
        ("search_papers", {"q": "kites"}, "takes no q. It takes: query, limit"),
        ("search_papers", {"limit": "ten"}, "limit must be a JSON integer"),
        ("search_papers", {"limit": 500}, "limit must be at most 50"),
        ("search_papers", {"query": "kites " * 1000}, "query must have a length of at most 3000"),
        ("search_papers", {"query": "kites year:soon"}, "Try year:2023"),
        ("search_papers", {"filters": "ICLR"}, "filters must be a JSON object, with the keys venues"),
        ("search_papers", {"filters": {"year": 2031}}, "filters takes no year. It takes: venues, year_from"),
        ("search_papers", {"filters": {"tracks": ["talk"]}}, r"tracks\[0\] must be one of: oral"),
        ("search_papers", {"filters": {"venues": ["KiteFest"]}}, "no venue “KiteFest”.*KiteCon 2031"),
        ("search_papers", {"filters": {"year_from": 2031, "year_to": 2030}}, "Swap them"),
        ("get_papers", {}, "needs ids"),
        ("get_papers", {"ids": "abc"}, "ids must be a JSON array, each item a JSON string"),
        ("get_papers", {"ids": []}, "ids must have a length of at least 1"),
        ("get_papers", {"ids": ["a\x00b\ud800"]}, "No paper has the id a b .*lookup_paper"),
        ("search_text", {"ids": ["any"], "question": " "}, "question is empty"),
        ("pause_posts", {"until": "Friday"}, "until must be written like 2031-05-17"),
    ],
)
def test_a_bad_argument_is_told_how_to_mend_it(call, tool, arguments, advice):
    with pytest.raises(CallFailed, match=advice):
        call(tool, **arguments)


def test_an_unexpected_error_goes_to_the_log_alone(lab, call, monkeypatch, caplog):
    def broken(*arguments):
        raise KeyError("someone's private title")

    monkeypatch.setattr(lab.library, "seen_by", broken)
    with pytest.raises(CallFailed, match="went wrong") as failure:
        call("search_papers", query="kites")
    assert "private title" not in str(failure.value)
    assert "private title" in caplog.text


def test_every_tool_keeps_to_its_output_schema_and_fails_only_on_purpose(call, caplog):
    chance = random.Random(1)
    ids = [hit["id"] for hit in call("search_papers", query="kites")["papers"]][:2]
    answered = set()
    for _ in range(12):
        for name, definition in tool_definitions().items():
            with suppress(CallFailed):
                call(name, **random_arguments(chance, definition.input_schema, ids, ["kites"]))
                answered.add(name)
    assert "A call of" not in caplog.text
    # These need an added paper or a full text, and test_slow_work.py calls them.
    assert tool_definitions().keys() - answered <= {"add_papers", "remove_paper", "read_section"}


@pytest.mark.parametrize(
    ("topics", "fitting"), [("kites at ICLR 2031", 2), ('author:"Ina Grazson"', 1), ("venue:KiteCon", 2)]
)
def test_topics_are_given_as_their_description_says(call, topics, fitting):
    assert "parted by commas" in str(tool_definitions()["subscribe"].input_schema)
    assert call("subscribe", topics=topics)["current"]["papers_left"] == fitting


def test_posts_can_be_like_a_paper(call):
    subscription = call("subscribe", topics="like: Kites of Oslo")["current"]["subscription"]
    assert subscription["label"] == "like: Kites of Oslo"
