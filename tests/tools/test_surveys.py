"""The tools that search, count and cite, called by name as a model calls them."""

import pytest

from bot.calls.caller import CallFailed, ToolCaller
from bot.tools.actor import operator_of
from tests.harness import made_up
from tests.harness.reading import Lab

_PROFESSORS = {"glaciers": "Bo Lindqvist", "cheese": "Cy Okafor"}
_SIZES = {2021: {"glaciers": 10, "cheese": 110}, 2024: {"glaciers": 60, "cheese": 60}}


@pytest.fixture
def call(database, tmp_path):
    records = []
    for year, sizes in _SIZES.items():
        for field, size in sizes.items():
            for number in range(size):
                authors = (f"Ada {field.capitalize()}{year}x{number}", _PROFESSORS[field])
                records.append(made_up.paper(field, f"{year}n{number}", year=year, authors=authors))
    actor = operator_of(Lab(database, tmp_path, records).backend)
    return lambda name, /, **arguments: ToolCaller(worker=None).call(actor, name, arguments)


def ids_in(result):
    return [paper["id"] for paper in result["papers"]]


def test_a_search_is_paged_filtered_and_leaves_out_what_was_seen(call):
    ten = ids_in(call("search_papers", query="glaciers"))
    assert ids_in(call("search_papers", query="glaciers", offset=5, limit=5)) == ten[5:]
    assert not set(ten) & set(ids_in(call("search_papers", query="glaciers", exclude_ids=ten)))
    early = call("search_papers", filters={"venues": ["ICLR 2021"]})
    assert early["total"] == 120
    assert {paper["year"] for paper in early["papers"]} == {2021}
    alike = call("search_papers", like_id=ten[0])
    assert all("glaciers" in paper["title"] for paper in alike["papers"])
    with pytest.raises(CallFailed, match="not both"):
        call("search_papers", query="cheese", like_id=ten[0])


def test_counts_authors_and_trends_agree_with_the_library(call):
    library = call("describe_library")
    assert [(each["name"], each["size"]) for each in library["conferences"]] == [
        ("ICLR 2021", 120),
        ("ICLR 2024", 120),
    ]
    counted = call("count_papers", query="glaciers", filters={"year_from": 2022})
    assert (counted["count"], counted["out_of"]) == (60, 120)
    assert call("describe_topic", query="glaciers")["total"] == 70
    assert call("top_authors", limit=1)["authors"] == [{"name": "Cy Okafor", "papers": 170}]
    [trend] = call("find_trends", query="glaciers")["trends"]
    assert (trend["before"]["on_topic"], trend["after"]["on_topic"]) == (10, 60)
    assert trend["is_beyond_chance"]
    assert trend["points"] == pytest.approx(50 / 120, abs=0.001)
    assert "CVPR" in call("count_papers", filters={"venues": ["CVPR"]})["warnings"][0]


def test_references_are_written_from_the_records(call):
    [paper] = call("search_papers", query="glaciers", limit=1)["papers"]
    assert call("cite_papers", ids=[paper["id"]])["text"].startswith("@inproceedings{")
    assert str(paper["year"]) in call("cite_papers", ids=[paper["id"]], style="APA")["text"]
    with pytest.raises(CallFailed, match="vancouver"):
        call("cite_papers", ids=[paper["id"]], style="fancy")


def test_mentions_are_paged_to_the_last(call):
    first = call("find_mentions", name="glaciers", limit=50)
    rest = call("find_mentions", name="glaciers", limit=50, offset=first["next_offset"])
    assert len({*ids_in(first), *ids_in(rest)}) == first["total"] == 70
    assert rest["next_offset"] is None
