from datetime import UTC, datetime

import pytest
from icalendar import Calendar

from bot.chat.reply import Placement
from bot.ingest.loading import remove_source
from bot.papers.record import Session
from tests.harness.made_up import paper
from tests.harness.reading import ELSEWHERE, NAMESAKE
from tests.harness.replies import controls, words
from tests.harness.talk import ANN, BEN, DM, HERE


def save(lab, *names):
    for name in names:
        lab.save(name)
        lab.after(seconds=1)


@pytest.mark.both_databases
def test_saving_listing_and_removing(lab):
    assert "is empty" in lab.say("/saved")
    assert lab.save("Cheese1x").placement is Placement.PRIVATE
    assert "already" in words(lab.save("Cheese1x"))
    lab.after(seconds=1)
    save(lab, "Violins1x", "Pottery1x", "Sailing1x")
    page = lab.ask("/saved", DM)
    assert "4 papers\n1. Sailing1x" in words(page)
    assert "Removed “Pottery1x" in words(lab.click(page, "Remove a paper 2."))
    assert "not on your list" in words(lab.click(page, "Remove a paper 2."))
    for mistake, said in (("", "Which"), ("0", "no number 0"), ("1 4", "no number 4"), ("and", "Which")):
        assert said in lab.say(f"/saved remove {mistake}")
    assert "Removed “Violins1x" in lab.say("/saved remove violins")
    assert "is empty" in lab.say("/saved remove 1, 2")


def test_a_long_list_pages_and_exports_whole(lab):
    save(lab, *(f"{field}{number}x" for field in ("Cheese", "Violins") for number in range(6)))
    more = lab.click(lab.ask("/saved"), "More", private=True)
    assert more.placement is Placement.REPLACE
    assert "\n12. Cheese0x" in words(more)
    assert lab.click(more, "Export as BibTeX").files[0].content.count(b"@inproceedings") == 12
    assert lab.ask("/saved export ris").files[0].content.count(b"TY  - ") == 12
    assert "I export BibTeX, RIS, CSV" in lab.say("/saved export pdf")


def test_recommendations_name_the_saved_paper_that_led_to_each(lab):
    save(lab, "Cheese1x", "Violins1x")
    reply = lab.ask("/saved recommend")
    lines = words(reply).splitlines()[1:]
    pairs = [
        (found.split()[1][:6], why.split("“")[1][:6])
        for found, why in zip(lines[::2], lines[1::2], strict=True)
    ]
    assert pairs[:4] == [("Violin", "Violin"), ("Cheese", "Cheese")] * 2
    assert not {lab.id_of("Cheese1x"), lab.id_of("Violins1x")} & set(reply.conversation.papers)
    assert lab.say("/saved").count("Because you saved") == 3


def test_a_paper_that_is_gone_keeps_its_title_and_can_be_removed(lab):
    lab.load([paper("cheese", 50)], "extra")
    save(lab, "Cheese50x")
    remove_source(lab.database, "extra")
    page = lab.ask("/saved")
    assert "Cheese50x" in words(page)
    assert "no longer in the library" in words(page)
    assert "in the library any more" in lab.say("/saved export")
    assert "is empty" in words(lab.click(page, "Remove a paper 1."))


def test_the_calendar_has_one_event_for_each_session(lab):
    times = {"starts": "2023-12-12T17:15:00-06:00", "ends": "2023-12-12T19:15:00-06:00"}
    posters = [
        paper("cheese", number, session=Session(name="Posters", room="Hall B; 1", position=place, **times))
        for number, place in ((50, "#110"), (51, "#9"))
    ]
    talk = paper("violins", 50, session=Session(name="Orals", starts="2023-12-13T10:00:00-06:00"))
    lab.load([*posters, talk])
    save(lab, "Pottery1x")
    assert "known session time" in lab.say("/saved calendar")
    save(lab, "Cheese50x", "Cheese51x", "Violins50x")
    reply = lab.click(lab.ask("/saved"), "Calendar")
    assert "their time is unknown: 1 paper" in words(reply)
    first, second = Calendar.from_ical(reply.files[0].content).walk("VEVENT")
    assert (first["summary"], first["location"]) == ("ICLR 2021: Posters", "Hall B; 1")
    assert first["dtstart"].dt == datetime(2023, 12, 12, 23, 15, tzinfo=UTC)
    assert first["dtend"].dt == datetime(2023, 12, 13, 1, 15, tzinfo=UTC)
    assert [line[:15] for line in first["description"].splitlines()] == ["#9 · Cheese51x:", "#110 · Cheese50"]
    assert first["uid"] != second["uid"]


@pytest.mark.both_databases
@pytest.mark.parametrize(("channel", "other"), [(HERE, BEN), (ELSEWHERE, NAMESAKE)])
def test_ones_buttons_show_and_change_nothing_for_another(lab, channel, other):
    save(lab, "Cheese1x")
    own = [lab.ask(f"/saved {words}", HERE, ANN) for words in ("", "delete")]
    for label, packed in (controls(own[0]) | controls(own[1])).items():
        if not label.startswith("Open a paper"):
            reply = lab.press(packed, channel, other)
            assert "Cheese" not in words(reply)
            assert not reply.files
    assert lab.ask("/saved") == own[0]
