from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from bot.chat.button_ids import button
from bot.chat.reply import Buttons, Reply, paragraph
from bot.jobs.sender import (
    ChannelUnusable,
    HistoryUnreadable,
    MessageRefused,
    OutcomeUnknown,
    TryLater,
    WorkspaceUnusable,
)
from bot.store.scope import Channel
from tests.harness.slack import SlackStandIn
from tests.harness.slack_bot import running_bot
from tests.harness.slack_state import bot_token

LAB = Channel("slack", "T1", "C1")
POST = Reply((paragraph("Today's paper"), Buttons((button("👍", "vote", "d42", "up"),))))


def send(bot, channel=LAB, seconds=60):
    return bot.sender.send(channel, POST, "d42", seconds)


def find(bot, delivery_id="d42"):
    return bot.sender.find(LAB, delivery_id, datetime.now(UTC) - timedelta(minutes=1))


def test_a_post_is_found_again_on_a_later_page(slack, bot):
    ts = send(bot)
    assert [(message.ts, message.delivery_id) for message in slack.history()] == [(ts, "d42")]
    slack.history_page = 2
    for _ in range(5):
        slack.add_message("T1", "C1", {"text": "chatter"}, user="U2")
    assert find(bot) == ts
    assert slack.calls["conversations.history"] == 3
    assert find(bot, "d4") is None


@pytest.mark.parametrize("lost", ["metadata", "blocks"])
def test_either_metadata_or_a_button_identifies_a_post(slack, bot, lost):
    ts = send(bot)
    del slack.history()[0].body[lost]
    assert find(bot) == ts


def test_a_copy_by_someone_else_is_not_the_post(slack, bot):
    send(bot)
    (post,) = slack.history()
    post.deleted = True
    slack.add_message("T1", "C1", post.body, user="U2")
    assert find(bot) is None


@pytest.mark.parametrize(
    ("fault", "error", "posts"),
    [
        ("drop", OutcomeUnknown, 0),
        ("drop after", OutcomeUnknown, 1),
        ("500", OutcomeUnknown, 0),
        ("500 after", OutcomeUnknown, 1),
        ("fatal_error after", OutcomeUnknown, 1),
        ("429", TryLater, 0),
        ("service_unavailable", TryLater, 0),
        ("is_archived", ChannelUnusable, 0),
        ("channel_not_found", ChannelUnusable, 0),
        ("restricted_action_read_only_channel", ChannelUnusable, 0),
        ("token_revoked", WorkspaceUnusable, 0),
        ("missing_scope", WorkspaceUnusable, 0),
        ("invalid_blocks", MessageRefused, 0),
    ],
)
def test_faults_are_sorted_and_nothing_is_resent(slack, bot, fault, error, posts):
    slack.fail(fault)
    with pytest.raises(error):
        send(bot)
    assert (slack.calls["chat.postMessage"], len(slack.history())) == (1, posts)
    assert (find(bot) is not None) == bool(posts)


def test_a_hanging_post_is_given_up_in_time_and_a_late_one_is_not_started(slack, bot):
    slack.fail("hang after")
    with pytest.raises(OutcomeUnknown):
        send(bot, seconds=2)
    with pytest.raises(TryLater):
        send(bot, Channel("slack", "T1", "C2"), seconds=0)
    assert slack.calls["chat.postMessage"] == 1


def test_no_connection_means_try_later(chat, database):
    slack = SlackStandIn().__enter__()
    with running_bot(slack, chat, database) as bot:
        assert bot.sender.serves(LAB)
        assert not bot.sender.serves(Channel("discord", "T1", "C1"))
        slack.__exit__()
        slack.wait(lambda: not bot.platform.connected)
        with pytest.raises(TryLater, match="cannot be reached"):
            send(bot)
    assert not bot.sender.serves(LAB)
    with pytest.raises(TryLater, match="not connected"):
        send(bot)


@pytest.mark.parametrize(
    ("fault", "error"),
    [
        ("missing_scope", HistoryUnreadable),
        ("not_in_channel", HistoryUnreadable),
        ("bare ok", HistoryUnreadable),
        ("429", TryLater),
        ("500", TryLater),
        ("drop", TryLater),
    ],
)
def test_history_that_fails_never_means_not_posted(slack, bot, fault, error):
    slack.fail(fault, "conversations.history", times=9)
    with pytest.raises(error):
        find(bot)


def test_a_429_holds_its_own_workspace_and_no_other(slack, bot):
    slack.fail("429", retry_after=300)
    for channel in ("C1", "C2"):
        with pytest.raises(TryLater) as later:
            send(bot, Channel("slack", "T1", channel))
        assert 200 < later.value.retry_after <= 300
    assert slack.calls["chat.postMessage"] == 1
    assert send(bot, Channel("slack", "T2", "C3"))


def test_a_crowd_of_posts_is_paced_before_slack_has_to(chat, database):
    def attempt(number):
        try:
            return send(bot, Channel("slack", "T1", f"C{number}"))
        except TryLater as later:
            return later.retry_after

    with SlackStandIn(enforce_rate_limits=True) as slack, running_bot(slack, chat, database) as bot:
        with ThreadPoolExecutor(64) as threads:
            outcomes = list(threads.map(attempt, range(400)))
        assert slack.rate_limited == 0
        assert sum(isinstance(outcome, str) for outcome in outcomes) == len(slack.shown) >= 20


def test_a_revoked_token_says_so_without_showing_it(slack, bot):
    slack.revoked.add(bot_token())
    with pytest.raises(WorkspaceUnusable, match="uninstalled") as error:
        send(bot)
    assert bot_token() not in str(error.value)
