import json

import pytest
from sqlalchemy import select
from sqlmodel import SQLModel

from bot.store.scope import Channel, Person
from bot.store.tables.tasks import TaskRow
from bot.tasks import queue
from bot.tasks.kinds import Attachment, TaskOutcome
from tests.harness.library import add_for
from tests.harness.pdfs import another
from tests.harness.replies import words
from tests.harness.talk import ANN, BEN, DM, HERE

pytestmark = pytest.mark.both_databases


def everything(database):
    with database.read() as session:
        tables = SQLModel.metadata.tables.values()
        return repr([session.connection().execute(select(table)).all() for table in tables])


def test_a_person_sees_and_deletes_all_that_is_kept_about_them(lab, tmp_path):
    for person in (ANN, BEN):
        lab.save("Cheese1x", HERE, person)
        lab.click(lab.ask("/daily"), "👍", HERE, person)
        lab.ask("/daily nominate Violins1x", HERE, person)
    lab.ask("/paper calving of glaciers")
    for command in ("subscribe pottery", "follow sailing", "nominate Sailing1x"):
        lab.ask(f"/daily {command}", DM)
    lab.hear("I work on sailing")
    lab.ask("/saved token", DM)
    lab.days(1)
    [paper] = add_for(lab.library, DM, ANN, another("Private")).papers
    lab.press(f"1:shareagain:{paper}")
    for name in ("failed.pdf", "waiting.pdf"):
        lab.hear("", attachments=(Attachment(name, name),))
    with lab.database.write() as session:
        queue.finish(
            session, session.exec(select(TaskRow.key)).first()[0], TaskOutcome("it is no PDF"), lab.now
        )

    data = json.loads(lab.ask("/saved data").files[0].content)
    assert [name for name, rows in data.items() if not rows] == []
    assert "calving of glaciers" in data["searches"]
    assert BEN.id not in str(data)
    question = lab.ask("/saved delete")
    assert "someone else" in words(lab.click(question, "Delete everything", HERE, BEN))
    assert all(repr(trace) in everything(lab.database) for trace in (ANN.id, DM.id))

    assert "Deleted" in words(lab.click(question, "Delete everything"))
    assert not any(repr(trace) in everything(lab.database) for trace in (ANN.id, DM.id))
    assert not list(tmp_path.glob("*.posted"))
    assert "nothing about you" in lab.say("/saved data")
    assert "1 saved paper, 2 votes" in lab.say("/saved data", HERE, BEN)
    lab.days(1)
    assert len(lab.posts[DM]) == 1


def test_on_discord_a_person_is_the_same_in_every_server(lab):
    person, servers = Person("discord", "", "77"), [Channel("discord", guild, "5") for guild in ("1", "2")]
    lab.save("Cheese1x", servers[0], person)
    lab.click(lab.ask("/daily", servers[0], person), "👍", servers[0], person)
    question = lab.ask("/saved delete", servers[1], person)
    assert "1 saved paper, 1 vote" in words(question)
    lab.click(question, "Delete everything", servers[1], person)
    assert "'77'" not in everything(lab.database)
