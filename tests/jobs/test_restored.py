"""A database that goes back in time posts nothing again."""

import sqlite3
from contextlib import closing

import pytest

from bot.subscriptions.restoring import mark_restored
from tests.harness import made_up
from tests.harness.replies import words
from tests.harness.talk import HERE


@pytest.fixture
def copy_back(lab):
    """Puts back the database as it was just after subscribing."""
    lab.ask("/daily subscribe 09:00 UTC")
    lab.ask("/daily follow cheese")
    with (
        closing(sqlite3.connect(":memory:")) as backup,
        closing(sqlite3.connect(lab.database.url.database)) as live,
    ):
        live.backup(backup)

        def copy_back():
            backup.backup(live)
            lab.library.refresh()

        yield copy_back


@pytest.mark.parametrize("how", ["paperbot restore", "by hand", "by hand, on another machine"])
def test_neither_todays_post_nor_a_paper_comes_again(lab, copy_back, tmp_path, how):
    lab.days(3)
    lab.after(hours=1)
    copy_back()
    if how != "by hand":
        (tmp_path / "paperbot.db.posted").unlink()
    if how == "paperbot restore":
        mark_restored(lab.database, lab.now)
    else:
        lab.restart()
    lab.after(seconds=3)
    assert len(lab.posts[HERE]) == 3
    for _ in range(6):
        lab.days(1)
        lab.after(seconds=3)
    assert len({post.conversation.papers for post in lab.posts[HERE]}) == len(lab.posts[HERE]) == 9


@pytest.mark.parametrize("marked", [True, False])
def test_without_history_todays_post_is_unconfirmed(lab, copy_back, marked):
    lab.channels.readable = False
    lab.days(1)
    copy_back()
    mark_restored(lab.database, lab.now) if marked else lab.restart()
    lab.after(seconds=3)
    assert len(lab.posts[HERE]) == 1
    assert "unconfirmed" in lab.say("/daily status")
    lab.days(1)
    assert len(lab.posts[HERE]) == 2


def test_a_post_that_had_not_gone_out_still_does(lab, copy_back):
    lab.now = lab.now.replace(hour=12)
    copy_back()
    mark_restored(lab.database, lab.now)
    lab.after(seconds=3)
    assert len(lab.posts[HERE]) == 1


def test_papers_that_are_loaded_again_are_no_news(lab, copy_back):
    def load():
        lab.load([made_up.paper("cheese", 100)])
        lab.after(seconds=3)
        lab.after(minutes=1)

    lab.channels.readable = False
    load()
    copy_back()
    mark_restored(lab.database, lab.now)
    load()
    assert ["new paper" in words(post) for post in lab.posts[HERE]] == [True]


@pytest.mark.both_databases
def test_marking_keeps_a_post_whose_time_has_not_come(lab):
    lab.channels.readable = False
    lab.ask("/daily subscribe 09:00 UTC")
    mark_restored(lab.database, lab.now)
    lab.days(1)
    assert len(lab.posts[HERE]) == 1
