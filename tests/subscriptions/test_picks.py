from collections import Counter
from dataclasses import replace

import pytest

from bot.ingest.loading import remove_source
from bot.models.graph_cache import ModelUnavailable
from bot.models.lazy_loading import Provider
from bot.search.library import Library
from tests.harness import made_up
from tests.harness.made_up import paper
from tests.harness.reading import ELSEWHERE, Lab
from tests.harness.replies import words
from tests.harness.talk import ANN, BEN, DM, HERE, THERE


def names(lab, channel=HERE):
    return [
        title.split(":")[0] for post in lab.posts[channel] if post.conversation for title in lab.titles(post)
    ]


def fields(lab, channel=HERE):
    return [name.rstrip("x0123456789").lower() for name in names(lab, channel)]


def test_awards_then_orals_then_spotlights_then_recent_papers_and_unreadable_ones_last(database, tmp_path):
    records = [
        paper("glaciers", 1, award="Best Paper"),
        paper("beekeeping", 1, track="oral"),
        paper("sailing", 1, track="spotlight"),
        paper("pottery", 1),
        paper("violins", 1, year=2010),
        paper("cheese", 1, title=None, abstract="Cheese1x is about rennet and the ripening of…"),
    ]
    lab = Lab(database, tmp_path, records)
    lab.ask("/daily subscribe")
    lab.days(6)
    assert fields(lab)[:5] == ["glaciers", "beekeeping", "sailing", "pottery", "violins"]
    assert "Why this one: Won an award at ICLR 2021 (Best Paper)." in words(lab.posts[HERE][0])
    assert "Why this one: Chosen as an oral at ICLR 2021." in words(lab.posts[HERE][1])


@pytest.mark.both_databases
def test_subscriptions_keep_to_their_topics_and_share_no_paper(lab):
    lab.ask("/daily subscribe cheese, violins count:3")
    lab.ask("/daily add cheese")
    lab.days(4)
    assert set(fields(lab)) == {"cheese", "violins"}
    assert len(set(names(lab))) == len(names(lab)) >= 13


def test_filters_hold(database, tmp_path):
    lab = Lab(database, tmp_path, [*made_up.papers(6), paper("cheese", 50, venue="ICML")])
    assert "1 paper fits, enough for 1 day." in lab.say("/daily subscribe cheese venue:icml")
    lab.days(2)
    assert names(lab) == ["Cheese50x"]


def test_a_near_twin_waits_until_nothing_else_is_left(database, tmp_path):
    first = paper("cheese", 50, award="Best Paper")
    twin = replace(
        first, title="Revisiting our study of" + first.title.split(":")[1], authors=("Bo Lee",), year=2020
    )
    twin = replace(twin, abstract=f"{first.abstract} A second look.".replace("Little", "Not much"))
    lab = Lab(database, tmp_path, [*made_up.papers(1), first, twin])
    lab.ask("/daily subscribe")
    lab.days(8)
    assert names(lab)[0] == "Cheese50x"
    assert names(lab)[7].startswith("Revisiting")


@pytest.mark.both_databases
def test_picks_follow_this_channels_saves_and_take_turns(lab):
    lab.save("Cheese1x")
    lab.save("Sailing1x", HERE, BEN)
    for channel in (HERE, ELSEWHERE):
        lab.ask("/daily subscribe", channel)
    lab.days(6)
    assert min(Counter(fields(lab))[field] for field in ("cheese", "sailing")) >= 2
    assert not {"Cheese1x", "Sailing1x"} & set(names(lab))
    assert len(set(fields(lab, ELSEWHERE))) >= 4
    first = words(lab.posts[HERE][0])
    assert "Close to a paper that was saved here." in first


def test_picks_follow_votes(database, tmp_path):
    # With words of their own, a field's papers are no near-twins.
    records = [
        replace(record, keywords=tuple(f"own{number}x{word}" for word in range(40)))
        for number, record in enumerate(made_up.papers(8))
    ]
    lab = Lab(database, tmp_path, records)
    lab.ask("/daily subscribe")
    for _ in range(12):
        lab.days(1)
        lab.click(lab.posts[HERE][-1], "👍" if fields(lab)[-1] == "pottery" else "👎")
    assert fields(lab).count("pottery") >= 6
    assert any("which this channel liked" in words(post) for post in lab.posts[HERE])


def test_a_dm_learns_from_what_its_person_saved_anywhere(lab):
    lab.save("Violins1x", THERE, ANN)
    lab.save("Cheese1x", THERE, BEN)
    lab.ask("/daily subscribe", DM)
    lab.days(1)
    assert fields(lab, DM) == ["violins"]


def test_picks_learn_without_the_model_too(lab, tmp_path):
    def unavailable():
        raise ModelUnavailable("no model")

    lab.library = Library(lab.database, tmp_path / "index", Provider(unavailable))
    lab.backend = replace(lab.backend, library=lab.library)
    lab.restart()
    lab.save("Violins1x")
    assert lab.titles(lab.ask("/daily"))[0].startswith("Violins")


def test_a_pick_that_left_the_library_is_replaced(lab):
    lab.load([paper("cheese", 50, award="Best Paper")], "extra")
    lab.ask("/daily subscribe")
    shown = lab.ask("/daily")
    assert "Cheese50x" in words(shown)
    remove_source(lab.database, "extra")
    lab.days(1)
    assert len(names(lab)) == 1
    assert "no longer in the library" in words(lab.click(shown, "👍"))
