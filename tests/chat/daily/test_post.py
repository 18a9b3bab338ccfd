from datetime import timedelta

import pytest

from bot.chat.reply import Buttons, Card, Placement
from bot.chat.request import Kind, Request
from bot.chat.store import conversation_store
from tests.harness.replies import controls, words
from tests.harness.talk import ANN, BEN, HERE, THERE


def today(lab, *arguments, **options):
    return lab.ask("/daily", *arguments, **options).conversation.papers


def test_the_spotlight_lasts_until_the_first_askers_midnight(lab):
    first = today(lab, zone="Asia/Tokyo")
    lab.at("03-02 14:59")
    lab.restart()
    assert today(lab, HERE, BEN, zone="America/Denver") == first
    lab.at("03-02 15:00")
    assert today(lab, zone="Asia/Tokyo") != first


@pytest.mark.both_databases
def test_the_spotlight_is_the_scheduled_pick_all_day(lab):
    first = today(lab)
    lab.ask("/daily subscribe 17:00 UTC")
    assert today(lab) == first
    lab.at("03-02 17:00")
    assert lab.posts[HERE][0].conversation.papers == first
    lab.ask("/daily unsubscribe")
    assert today(lab) == first
    assert lab.say("/daily history").count("Mon 2 Mar") == 1


def test_a_later_post_does_not_change_the_spotlight(lab):
    lab.ask("/daily subscribe 17:00 UTC cheese")
    lab.ask("/daily add 09:00 violins")
    lab.at("03-02 09:00")
    first = today(lab)
    lab.at("03-02 17:00")
    assert today(lab) == first == lab.posts[HERE][0].conversation.papers


def test_a_day_without_a_post_keeps_to_the_topics(lab):
    lab.ask("/daily subscribe friday cheese")
    assert lab.titles(lab.ask("/daily"))[0].startswith("Cheese")


def test_a_copy_that_was_asked_for_does_not_pass_for_the_post(lab):
    lab.ask("/daily subscribe")
    lab.posts[HERE].append(lab.ask("/daily"))
    lab.at("03-02 12:00")
    assert len(lab.posts[HERE]) == 2


def test_a_post_has_a_takeaway_a_reason_two_related_papers_and_a_subject(lab):
    lab.ask("/daily subscribe cheese")
    lab.days(1)
    (post,) = lab.posts[HERE]
    assert "\nWe propose Cheese" in words(post)
    assert "Why this one: On your topic “cheese”." in words(post)
    assert words(post).split("Related: ")[1].count("Cheese") == 2
    assert list(controls(post)) == ["Summary", "👍 0", "👎 0", "Save", "Abstract", "Ask"]
    in_thread = Request(kind=Kind.MESSAGE, person=ANN, channel=HERE, anchor="1")
    assert conversation_store.conversations_of(lab.backend, in_thread).shared == post.conversation


@pytest.mark.both_databases
def test_each_person_has_one_changeable_vote(lab):
    lab.ask("/daily subscribe")
    lab.days(1)
    (post,) = lab.posts[HERE]
    for person, label in ((ANN, "👍"), (ANN, "👍"), (BEN, "👍"), (ANN, "👎")):
        redrawn = lab.click(post, label, HERE, person)
    assert redrawn.placement is Placement.REPLACE
    assert words(redrawn) == words(post)
    assert controls(redrawn)["👍 1"] == controls(post)["👍 0"]
    assert {"👍 1", "👎 1", "Share"} <= set(controls(lab.ask("/daily")))
    assert "👍 1 and 👎 0 here" in words(lab.click(post, "👍", THERE))
    assert "no vote" in words(lab.press(controls(post)["👍 0"].replace(":up", ":9")))


@pytest.mark.parametrize("count", [3, 5])
def test_several_papers_fit_one_message(lab, count):
    lab.ask(f"/daily subscribe count:{count}")
    lab.days(1)
    (post,) = lab.posts[HERE]
    rows = [block.buttons for block in post.blocks if isinstance(block, Buttons)][:count]
    assert [len(row) for row in rows] == [5] * count
    assert sum(isinstance(block, Card) for block in post.blocks) <= 3
    last = lab.press(rows[-1][0].id)
    tallies = [block.buttons[0].label[-1] for block in last.blocks if isinstance(block, Buttons)]
    assert tallies[:count] == ["0"] * (count - 1) + ["1"]


def test_history_pages_back(lab):
    assert "no spotlight yet" in lab.say("/daily history")
    for _ in range(11):
        lab.ask("/daily")
        lab.now += timedelta(days=1)
    page = lab.ask("/daily history")
    assert len(page.conversation.papers) == 10
    assert "Mon 2 Mar · shown on request" in words(lab.click(page, "Earlier"))
