"""Every release's data folder opens whole. If a test fails, write a migration; never change a folder."""

import pytest
from sqlmodel import select

from bot.papers.export import paper_json
from bot.store.installs import Installs
from bot.store.tables.chat import ConversationRow, StoredQuery
from tests.harness.library import add
from tests.operating.world import CLUB, KEY, LAB, NEWCOMER, text_of
from tests.released.conftest import FOLDERS

pytestmark = pytest.mark.both_databases


def test_there_is_a_folder():
    assert FOLDERS


def test_papers_keep_their_ids_fields_and_vectors(bot, known):
    assert len(bot.library.snapshot().catalogue) == len(known["papers"])
    for paper in known["papers"]:
        assert paper.items() <= paper_json(bot.library.paper(paper["id"])).items()
    assert bot.library.embedder.get().embedded == []
    assert bot.say("/paper 3101.00001").startswith("Bees Dance in Low Rank")


def test_what_people_set_up_is_all_there(bot, known):
    assert "09:00 UTC" in bot.say("/daily status")
    assert "kites" in bot.say("/daily status")
    assert "10:30 Europe/Berlin on weekdays" in bot.say("/daily status", CLUB)
    assert known["posted"][0] in bot.say("/daily history")
    assert "👍 1" in bot.say("/daily history")
    assert "Knitting Patterns" in bot.say("/daily queue")
    assert "Moss Maps" in bot.say("/saved")
    assert "private only" in bot.say("/paper settings", CLUB)
    assert Installs(bot.database, "slack", KEY).get("T1").token == "xoxb-invented"


def test_old_buttons_work(bot, known):
    assert known["posted"][0] in text_of(bot.press(known["buttons"]["abstract"]))
    assert "👍 1" in text_of(bot.press(known["buttons"]["vote"]))


@pytest.mark.parametrize("folder", ["0.1.0"], indirect=True)
def test_buttons_that_stored_a_search_as_text_have_expired(bot, known):
    with bot.database.read() as session:
        key = next(row.key for row in session.exec(select(StoredQuery)) if row.data == {"query": "bees"})
    for button in (f"1:more:{key}:0", f"1:export:{key}:ris", known["buttons"]["share"]):
        assert "has expired" in text_of(bot.press(button))


def test_a_thread_under_an_old_post_is_still_about_its_paper(bot, known):
    with bot.database.read() as session:
        post = session.exec(select(ConversationRow).filter_by(channel=LAB.id, person="")).one()
    reply = bot.hear("who wrote it?", anchor=post.anchor)
    assert [paper.title for paper in reply.papers()] == known["posted"][:1]


def test_posting_goes_on_and_repeats_nothing(bot, known):
    assert bot.after(hours=1) == []
    posts = {channel: text_of(post) for channel, post in bot.after(days=1)}
    for channel, title in zip((LAB, CLUB), known["posted"], strict=True):
        assert title not in posts[channel].partition("Why this one")[0]
    assert add(bot.database, [NEWCOMER], "later").counts["added"] == 1
