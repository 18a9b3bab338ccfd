from dataclasses import replace

import pytest

from bot.intents.query_parser import parse_query
from bot.papers.record import Record
from bot.search.areas.area_map import library_areas
from bot.search.areas.membership import topic_rows
from tests.harness import made_up
from tests.harness.library import add, library_of


def members(snapshot, typed):
    return {
        paper.title.split(":")[0]
        for paper in snapshot.papers(topic_rows(snapshot, parse_query(typed, snapshot.catalogue)))
    }


def names(library):
    return {area.name for area in library_areas(library.refresh())}


def field(name, count):
    return {f"{name.capitalize()}{number}x" for number in range(count)}


def test_a_topic_has_as_many_papers_as_belong_to_it(database, tmp_path):
    more = [made_up.paper("cheese", number, venue="ICML") for number in range(4, 11)]
    snapshot = library_of(database, tmp_path, [*made_up.papers(4), *more]).snapshot()
    assert members(snapshot, "sailing") == field("sailing", 4)
    assert members(snapshot, "cheese") == field("cheese", 11)
    assert members(snapshot, "sailing and pottery") == field("sailing", 4) | field("pottery", 4)
    assert members(snapshot, "cheese venue:iclr") == field("cheese", 4)


@pytest.mark.both_databases
def test_an_unknown_field_is_named_from_its_titles_and_keeps_its_names(database, tmp_path):
    library = library_of(database, tmp_path, made_up.papers(8))
    before = names(library)
    assert len(before & {name.capitalize() for name in made_up.FIELDS}) >= 5
    add(database, [made_up.paper(name, 20 + n) for name in made_up.FIELDS for n in range(2)], "more")
    library.embed()
    assert before <= names(library)


def test_a_sources_own_topics_are_its_areas(database, tmp_path):
    records = [
        replace(record, topics=("Food" if "cheese" in record.title else "Crafts and nature",))
        for record in [*made_up.papers(1), *(made_up.paper("cheese", number) for number in range(1, 4))]
    ]
    library = library_of(database, tmp_path, records)
    assert names(library) == {"Food", "Crafts and nature"}
    assert members(library.snapshot(), "food") == field("cheese", 4)


@pytest.mark.parametrize("records", [[], [Record(title="Alone")]])
def test_next_to_nothing_has_no_areas(database, tmp_path, records):
    assert names(library_of(database, tmp_path, records)) == set()
