import pytest

from tests.harness.reading import ELSEWHERE, Lab
from tests.harness.replies import controls, words
from tests.harness.talk import DM, HERE


def test_subscribing_says_when_where_and_for_how_long(lab):
    reply = lab.say("/daily subscribe 08:30 Europe/Berlin weekdays cheese, quasars")
    assert "The first post comes tomorrow at 08:30 (Europe/Berlin)." in reply
    assert "8 papers fit, enough for about 11 days." in reply
    assert "No paper fits “quasars” yet." in reply


def test_the_zone_is_the_channels_else_the_askers_else_utc(lab):
    assert "(Asia/Tokyo)" in lab.say("/daily subscribe", zone="Asia/Tokyo")
    assert "(Asia/Tokyo)" in lab.say("/daily add 17:00", zone="Europe/Paris")
    assert "I don't know your time zone" in lab.say("/daily subscribe", DM)


def test_what_cannot_work_is_refused_at_once(lab):
    assert "No paper in the library fits “quasars”" in lab.say("/daily subscribe quasars")
    assert "cannot post here" in lab.say("/daily subscribe", problem="invite the bot")
    assert "no year" in lab.say("/daily subscribe year:soon")
    assert "up to 10 topics" in lab.say("/daily subscribe " + "cheese " * 100)
    assert "Try /daily subscribe 9" in lab.say("/daily subcribe 9")
    assert "Try /daily unsubscribe" in lab.say("/daily stop")
    assert "There is no subscription here" in lab.say("/daily status")


def test_only_managers_change_a_channel_and_anyone_their_dm(lab):
    lab.ask("/daily subscribe")
    before = lab.say("/daily status", manager=False)
    for command in ("subscribe 10:00", "add", "change 10:00", "pause", "resume", "unsubscribe", "unfollow"):
        assert "Manage Channels" in lab.say(f"/daily {command}", manager=False)
    assert lab.say("/daily status") == before
    assert "Subscribed" in lab.say("/daily subscribe", DM, manager=False)


@pytest.mark.both_databases
def test_several_subscriptions_by_number(lab):
    lab.ask("/daily subscribe cheese")
    assert "Changed" in lab.say("/daily subscribe 08:30")
    assert "subscription 2" in lab.say("/daily subscribe weekly 5 papers violins")
    assert "Which one?" in lab.say("/daily unsubscribe")
    assert "no subscription 3" in lab.say("/daily pause 3")
    lab.ask("/daily", options={"action": "change", "which": "2: 5 papers", "count": "4"})
    lab.ask("/daily pause 1")
    lab.days(8)
    assert [len(post.conversation.papers) for post in lab.posts[HERE]] == [4, 4]
    assert "tomorrow at 08:30" in lab.say("/daily resume 1")
    lab.ask("/daily unsubscribe 2")
    assert "violins" not in lab.say("/daily status")
    assert lab.chat.suggest(HERE, "daily", "which", "", lab.person) == [
        "1: 1 paper at 08:30 UTC every day, on “cheese”"
    ]


def test_a_channel_has_at_most_ten(lab):
    replies = [lab.say("/daily add") for _ in range(11)]
    assert "subscription 10" in replies[9]
    assert "can have 10" in replies[10]


def test_running_out_is_said_once_and_can_be_widened(lab):
    lab.ask("/daily subscribe cheese count:5")
    lab.days(5)
    assert len(lab.posts[HERE]) == 3
    notice = lab.posts[HERE][2]
    assert "no paper left on “cheese”" in words(notice)
    assert "Manage Channels" in words(lab.click(notice, "Widen", manager=False))
    assert "on or near “cheese”" in words(lab.click(notice, "Widen"))
    assert "has changed since" in words(lab.click(notice, "Use the whole library"))
    lab.days(1)
    assert "Near your topic" in words(lab.posts[HERE][3])


def test_an_empty_library_is_said_once(database, tmp_path):
    lab = Lab(database, tmp_path, [])
    assert "library is empty" in lab.say("/daily")
    lab.ask("/daily subscribe cheese")
    lab.days(3)
    assert len(lab.posts[HERE]) == 1


@pytest.mark.both_databases
def test_another_workspace_sees_and_changes_nothing(lab):
    lab.ask("/daily subscribe cheese count:5")
    lab.ask("/daily follow violins")
    lab.ask("/daily nominate Pottery1x")
    lab.days(3)
    asked = ("/daily status", "/daily history", "/daily queue", "/daily discussed")
    own = [lab.ask(command) for command in asked]
    for command in asked:
        assert not any(word in lab.say(command, ELSEWHERE) for word in ("heese", "violins", "Pottery"))
    for reply in (*lab.posts[HERE], *own):
        for packed in controls(reply).values():
            if packed.split(":")[1] not in ("ask", "abstract", "card"):
                assert "Subscribed" not in words(lab.press(packed, ELSEWHERE))
    for command in ("pause", "change 1 10:00", "unsubscribe 1", "unfollow all", "drop Pottery1x"):
        lab.ask(f"/daily {command}", ELSEWHERE)
    assert [lab.ask(command) for command in asked] == own
