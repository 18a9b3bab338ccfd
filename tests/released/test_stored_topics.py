"""Before schema 0012, subscriptions, alerts and offers held topics as text."""

import json
import sqlite3
from contextlib import closing

import pytest
from sqlmodel import select

from bot.search.filters import Filters
from bot.search.query import Topics
from bot.store.database import Database
from bot.store.tables.chat import StoredQuery
from bot.store.tables.posts_and_lists import Follow, Subscription
from bot.subscriptions.topics import rows_by_topic, topics_in
from tests.harness.command_line import run_paperbot
from tests.privacy.remains import tables_with

pytestmark = pytest.mark.parametrize("folder", ["0.1.0-schema-0008"], indirect=True)

FILTERED = "bees venue:icml year:2031 -hum"
FILTERS = Filters(venues=(("ICML", None),), years=((2031, 2031),), excluded=("hum",))


def stored_topics(database):
    with database.read() as session:
        rows = [*session.exec(select(Subscription)), *session.exec(select(Follow))]
    return {row.topics: topics_in(row) for row in rows}


def change_old_database(folder, statement, *values):
    with closing(sqlite3.connect(folder / "paperbot.db")) as connection, connection:
        assert connection.execute(statement, values).rowcount


@pytest.mark.both_databases
def test_stored_text_picks_the_papers_that_it_picked(bot):
    topics = stored_topics(bot.database)
    assert topics[""] == Topics()
    assert topics['author:"Ina Venta"'] == Topics.by_author("Ina Venta")
    assert topics[FILTERED] == Topics(("bees",), FILTERS, caption=FILTERED)
    snapshot = bot.library.snapshot()
    [bees] = rows_by_topic(snapshot, topics[FILTERED])
    titles = {paper.title for paper in snapshot.papers(bees.rows)}
    assert titles == {"Bees Dance in Low Rank", "Forecasting Swarms of Bees"}


@pytest.mark.parametrize("command", ["sources", "restore"])
def test_a_title_becomes_an_id_when_a_folder_is_opened_or_restored(folder, known, tmp_path, command):
    [moss] = [paper for paper in known["papers"] if paper["title"].startswith("Moss")]
    rename = "UPDATE subscription SET topics = ? WHERE channel = ?"
    change_old_database(folder, rename, f"like: {moss['title']}", "C1")
    change_old_database(folder, rename, "like: A Draft That Was Deleted", "901")
    if command == "restore":
        run_paperbot(tmp_path / "new", "restore", folder / "paperbot.db", in_process=True, check=True)
        folder = tmp_path / "new"
    else:
        run_paperbot(folder, "sources", in_process=True, check=True)
    with closing(Database.in_file(folder / "paperbot.db")) as database:
        topics = stored_topics(database)
        assert topics[f"like: {moss['title']}"].like == moss["id"]
        assert topics["like: a paper that was removed"].like == ""
        assert not tables_with(database, "Draft That Was Deleted")


def test_a_button_that_holds_topics_as_text_has_expired(folder):
    offer = {
        "query": "unfollow kites",
        "intents": [{"kind": "FollowTopics", "fields": {"topics": ["kites"]}}],
    }
    change_old_database(folder, "UPDATE stored_query SET data = ?", json.dumps(offer))
    with closing(Database.in_file(folder / "paperbot.db")) as database, database.read() as session:
        assert session.exec(select(StoredQuery)).first().data == {"query": "unfollow kites"}
