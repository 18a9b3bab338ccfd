"""/saved: the reading list, its files, and a person's own data."""

import json
import re

import icalendar
import pytest

from tests.harness.invented import HYPERGRID, TABULA


@pytest.fixture
def saver(user):
    """Has saved two papers."""
    for name in (TABULA, HYPERGRID):
        saved = user.click(user.command(f"/paper {name}"), "Save")
    assert saved.private
    return user


def test_the_list_recommends_exports_and_removes(saver):
    listed = saver.command("/saved")
    assert re.search(f"Because you saved “({TABULA}|{HYPERGRID})", listed.text)
    (file,) = saver.click(listed, "Export as BibTeX").files
    assert (file.name[-4:], file.content.decode().count("@inproceedings{")) == (".bib", 2)
    (file,) = saver.command("/saved export ris").files
    assert file.content.decode().count("ER  -") == 2
    recommended = saver.click(listed, "Recommendations")
    assert "3 papers" in saver.click(saver.click(recommended, "Save a paper 1."), "Reading list").text
    assert "2 papers" in saver.click(listed, "Remove a paper 1.").text


def test_the_calendar_has_the_session_with_its_room_and_posters(saver):
    (file,) = saver.click(saver.command("/saved"), "Calendar").files
    (event,) = icalendar.Calendar.from_ical(file.content).walk("VEVENT")
    assert "Great Hall" in event["location"]
    assert HYPERGRID in event["description"]
    assert event["dtstart"].dt.timestamp() == 1702422900  # 12 December 2023, 15:15 PST


def test_the_list_is_its_owners_everywhere_and_nobody_elses(saver):
    assert TABULA in saver.in_dm().say("/saved").text
    assert "empty" in saver.colleague().command("/saved").text
    answer = saver.whisper_after("/saved")
    assert answer.private
    assert TABULA in answer.text
    assert not saver.posts


def test_a_person_sees_and_deletes_their_data(saver):
    saver.in_dm().say("my secret interest in sparse attention")
    data = saver.command("/saved data")
    kept = json.dumps(json.loads(data.files[0].content))
    assert all(words in kept for words in (TABULA, HYPERGRID, "secret interest"))
    question = saver.click(data, "Delete my data")
    colleague = saver.colleague()
    assert "someone else" in colleague.click(colleague.copy_of(question), "Delete everything").text
    assert TABULA in saver.command("/saved").text
    saver.click(question, "Delete everything")
    assert "nothing" in saver.command("/saved data").text
    assert "empty" in saver.command("/saved").text
