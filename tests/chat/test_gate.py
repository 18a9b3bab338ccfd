import pytest

from bot.admission import Admission
from bot.chat.gate import Gate
from bot.chat.reply import Placement
from bot.chat.request import Kind
from bot.store.scope import Channel, Person
from tests.harness.replies import controls, titles, words
from tests.harness.talk import Talk

pytestmark = pytest.mark.both_databases


@pytest.fixture
def talk(database, shelf):
    talk = Talk(
        database, shelf, gate=Gate(Admission(database, frozenset({"T1", "W2"})), requests_per_minute=6)
    )
    talk.channel = Channel("slack", "T1", "C1")
    return talk


def test_a_flood_is_told_once_to_wait_and_holds_up_nobody_else(talk):
    replies = [talk.hear("tidenet") for _ in range(8)]
    assert all(map(titles, replies[:6]))
    assert "try again in 10 seconds" in words(replies[6])
    assert replies[7] is None
    flooder, talk.person = talk.person, Person("slack", "T1", "U2")
    assert titles(talk.hear("tidenet"))
    talk.person = flooder
    talk.wait(seconds=10)
    assert titles(talk.hear("tidenet"))


def test_rules_add_up_and_stay_in_their_workspace(talk):
    talk.ask("/paper settings private on")
    talk.ask("/paper settings channels add")
    assert talk.hear("tidenet").placement is Placement.PRIVATE
    talk.channel = Channel("slack", "T1", "C2")
    assert "other channels" in words(talk.ask("/paper tidenet"))
    talk.wait(minutes=1)
    assert "other channels" in words(talk.hear("settings of floods", kind=Kind.COMMAND, command="area"))
    assert "other channels" in words(talk.ask("/paper settings matter"))
    talk.channel = Channel("slack", "W2", "C2")
    assert talk.hear("tidenet").placement is Placement.USUAL
    talk.channel = Channel("slack", "W3", "C2")
    assert "not opened it" in words(talk.ask("/paper tidenet"))


def test_members_wait_out_a_cooldown_that_they_cannot_change(talk):
    talk.ask("/paper settings cooldown 30")
    talk.asker = {"moderator": False}
    assert "Only a moderator" in words(talk.ask("/paper settings cooldown off"))
    assert titles(talk.ask("/paper tidenet"))
    assert "cooldown" in words(talk.ask("/paper tidenet"))
    talk.wait(seconds=30)
    assert titles(talk.ask("/paper tidenet"))


def test_only_the_asker_or_a_moderator_removes_a_reply(talk):
    talk.asker = {"moderator": False}
    reply = talk.hear("tidenet")
    assert "Share" not in controls(reply)
    assert talk.click(reply, "Remove").placement is Placement.DELETE
    talk.person = Person("slack", "T1", "U2")
    assert "Only the person who asked" in words(talk.click(reply, "Remove"))


def test_an_event_is_answered_once_and_other_links_get_silence(talk):
    assert titles(talk.hear("tidenet", event_id="E1"))
    assert talk.hear("tidenet", event_id="E1") is None
    assert titles(talk.hear("see https://arxiv.org/abs/2101.00001", kind=Kind.LINKS))
    assert talk.hear("see https://arxiv.org/abs/1706.03762", kind=Kind.LINKS) is None
