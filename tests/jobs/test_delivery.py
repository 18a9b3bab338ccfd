import threading
from datetime import timedelta

import pytest

from bot.jobs.outbox import CLAIM_TIME, Outbox
from bot.jobs.post_writer import ChatPosts
from bot.jobs.sender import ChannelUnusable, MessageRefused, OutcomeUnknown, TryLater, WorkspaceUnusable
from bot.store import deliveries
from bot.store.scope import Channel
from tests.harness.reading import ELSEWHERE
from tests.harness.replies import words
from tests.harness.talk import HERE, THERE

pytestmark = pytest.mark.both_databases

PAST_THE_CLAIM = CLAIM_TIME.total_seconds() + 1


@pytest.fixture
def lab(lab):
    lab.ask("/daily subscribe 09:00 UTC")
    return lab


def test_a_post_comes_once_at_its_time_whatever_restarts(lab):
    lab.at("03-02 08:59:59")
    assert not lab.posts[HERE]
    lab.at("03-02 09:00")
    lab.after(seconds=3)
    lab.restart()
    lab.after(hours=5)
    assert len(lab.posts[HERE]) == 1
    assert "Mon 2 Mar: posted" in lab.say("/daily status")


def test_after_downtime_only_todays_post_comes(lab):
    lab.at("03-05 23:00")
    lab.at("03-07 08:00")
    assert [post.summary for post in lab.posts[HERE]] == ["Today's spotlight · Thu 5 Mar"]


def test_a_rate_limit_is_waited_out(lab):
    lab.channels.before[HERE].append(TryLater("slow down", 30))
    lab.at("03-02 09:00")
    lab.after(seconds=29)
    assert not lab.posts[HERE]
    lab.after(seconds=1)
    assert len(lab.posts[HERE]) == 1
    assert lab.worker.outcomes() == {("slack", "retry"): 1, ("slack", "sent"): 1}


def test_tries_go_on_to_the_end_of_the_day_and_no_further(lab):
    lab.channels.before[HERE] += [TryLater("no connection")] * 9
    for hour in range(9, 17):
        lab.at(f"03-02 {hour:02}:00")
    lab.at("03-02 23:57")
    lab.at("03-02 23:59")
    assert len(lab.posts[HERE]) == 1
    lab.channels.before[HERE].append(TryLater("no connection"))
    lab.at("03-03 09:00")
    lab.at("03-04 00:00")
    assert len(lab.posts[HERE]) == 1
    assert "Tue 3 Mar: missed (no connection)" in lab.say("/daily status")


@pytest.mark.parametrize("when", ["before", "after"])
@pytest.mark.parametrize("error", [OutcomeUnknown("dropped"), RuntimeError("a bug")])
def test_history_decides_an_unknown_outcome(lab, when, error):
    getattr(lab.channels, when)[HERE].append(error)
    lab.at("03-02 09:00")
    lab.after(seconds=60)
    assert lab.channels.sends == 1
    lab.after(seconds=PAST_THE_CLAIM)
    assert len(lab.posts[HERE]) == 1
    assert "Mon 2 Mar: posted" in lab.say("/daily status")


def test_without_history_an_unknown_outcome_is_unconfirmed(lab):
    lab.channels.readable = False
    lab.channels.before[HERE].append(OutcomeUnknown("dropped"))
    lab.at("03-02 09:00")
    lab.after(hours=1)
    assert lab.channels.sends == 1
    lab.restart()
    lab.at("03-03 15:00")
    assert len(lab.posts[HERE]) == 1
    assert "Mon 2 Mar: unconfirmed" in lab.say("/daily status")


def test_a_sender_that_stalls_after_its_claim_sends_nothing(lab, monkeypatch):
    lab.now += timedelta(hours=1)
    stalling = Outbox(lab.database, lab.backend.clock, {"slack": lab.channels}, ChatPosts(lab.backend))
    (ticket,) = stalling.due()
    claim = stalling._update_if_untouched

    def claim_and_stall(*arguments, **values):
        claimed = claim(*arguments, **values)
        lab.after(seconds=PAST_THE_CLAIM)
        return claimed

    monkeypatch.setattr(stalling, "_update_if_untouched", claim_and_stall)
    stalling.attempt(ticket)
    lab.after(hours=1)
    assert lab.channels.sends == 1
    assert "Mon 2 Mar: posted." in lab.say("/daily status")


def test_a_sender_that_stalls_before_its_claim_cannot_make_it(lab):
    lab.at("03-02 08:30")
    lab.now += timedelta(minutes=30)

    class StallingPosts(ChatPosts):
        def write(self, *arguments):
            lab.channels.after[HERE].append(OutcomeUnknown("dropped"))
            lab.worker.run_due()
            return super().write(*arguments)

    stalling = Outbox(lab.database, lab.backend.clock, {"slack": lab.channels}, StallingPosts(lab.backend))
    assert stalling.attempt(*stalling.due()) is None
    assert lab.channels.sends == 1


def test_replicas_share_the_posts(lab):
    channels = [Channel("slack", f"T{number % 4}", f"R{number}") for number in range(12)]
    for channel in channels:
        lab.ask("/daily subscribe 09:00 UTC", channel)
    replicas = [lab.replica() for _ in range(3)]
    lab.now += timedelta(hours=1)
    threads = [threading.Thread(target=replica.run_due) for replica in replicas]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert [len(lab.posts[channel]) for channel in channels] == [1] * 12
    assert {outcome for replica in replicas for _, outcome in replica.outcomes()} == {"sent"}


def test_a_workspace_that_hangs_holds_up_no_other(lab):
    lab.ask("/daily subscribe 09:00 UTC", THERE)
    lab.ask("/daily subscribe 09:00 UTC", ELSEWHERE)
    other_is_served, waits = threading.Event(), []
    for channel in (HERE, THERE):
        lab.channels.before[channel].append(lambda: waits.append(other_is_served.wait(30)))
    lab.channels.after[ELSEWHERE].append(other_is_served.set)
    lab.at("03-02 09:00")
    assert waits == [True, True]


def test_an_archived_channel_is_paused_with_its_reason_and_others_get_their_post(lab):
    lab.ask("/daily subscribe 09:00 UTC", THERE)
    lab.channels.before[HERE].append(ChannelUnusable("the channel is archived"))
    lab.days(2)
    assert (len(lab.posts[HERE]), len(lab.posts[THERE]), lab.channels.sends) == (0, 2, 3)
    assert "Paused, as the channel is archived" in lab.say("/daily status")
    assert "cannot post here" in lab.say("/daily resume", problem="the channel is archived")
    assert "Today's post is on its way" in lab.say("/daily resume")
    lab.after(seconds=3)
    assert [post.summary for post in lab.posts[HERE]] == ["Today's spotlight · Tue 3 Mar"]


@pytest.mark.parametrize("mend", [lambda lab: lab.restart(), lambda lab: lab.ask("/daily status")])
def test_a_bad_token_pauses_its_workspace_until_a_restart_or_a_command(lab, mend):
    for channel in (THERE, ELSEWHERE):
        lab.ask("/daily subscribe 09:30 UTC", channel)
    lab.channels.before[HERE].append(WorkspaceUnusable("the token is wrong"))
    lab.at("03-02 09:00")
    lab.at("03-02 10:00")
    assert (lab.channels.sends, len(lab.posts[ELSEWHERE])) == (2, 1)
    mend(lab)
    lab.after(seconds=3)
    assert [len(lab.posts[channel]) for channel in (HERE, THERE, ELSEWHERE)] == [1, 1, 1]


def test_a_refused_post_is_not_sent_again(lab):
    lab.channels.before[HERE].append(MessageRefused("AutoMod blocked the post"))
    lab.at("03-02 09:00")
    lab.after(hours=1)
    assert lab.channels.sends == 1
    assert "refused (AutoMod blocked the post)" in lab.say("/daily status")


def test_posts_for_a_platform_that_is_not_connected_are_closed_in_the_end(lab):
    lab.ask("/daily subscribe 09:00 UTC", Channel("unconnected", "1", "2"))
    lab.days(3)
    with lab.database.read() as session:
        assert len(deliveries.due_tickets(session, lab.now)) == 1


def test_changing_or_subscribing_again_never_posts_twice_in_a_day(lab):
    lab.at("03-02 09:00")
    for commands in (["change 10:00"], ["change 14:00 Europe/Berlin"], ["pause", "resume"]):
        for command in commands:
            lab.ask(f"/daily {command}")
        lab.after(hours=2)
    lab.ask("/daily unsubscribe")
    assert "tomorrow at 20:00" in lab.say("/daily subscribe 20:00 UTC cheese")
    lab.at("03-02 23:00")
    assert len(lab.posts[HERE]) == 1
    lab.at("03-03 20:00")
    assert len(lab.posts[HERE]) == 2


@pytest.mark.parametrize("command", ["pause", "unsubscribe"])
def test_a_post_that_is_waiting_is_called_off(lab, command):
    lab.channels.before[HERE].append(TryLater("slow down", 30))
    lab.at("03-02 09:00")
    lab.ask(f"/daily {command}")
    lab.days(2)
    assert lab.channels.sends == 1


def test_a_stopped_courier_finishes_its_send_and_starts_no_other(lab):
    lab.ask("/daily subscribe 09:00 UTC", THERE)
    stopper = threading.Thread(target=lab.worker.stop)
    for channel in (HERE, THERE):
        lab.channels.before[channel].append(lambda: (stopper.start(), lab.worker._stopping.wait(30)))
    lab.at("03-02 09:00")
    stopper.join()
    assert lab.worker.outcomes() == {("slack", "sent"): 1}
    assert "Today's spotlight" in words([*lab.posts[HERE], *lab.posts[THERE]][0])
