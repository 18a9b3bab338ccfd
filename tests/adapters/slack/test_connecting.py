"""Starting, reconnecting and stopping, in Socket Mode and over HTTP."""

import socket
import threading

import httpx
import pytest

from bot.chat.reply import say
from tests.harness.slack_bot import running_bot
from tests.harness.slack_state import APP_TOKEN, SIGNING_SECRET

HTTP = {"app_token": None, "signing_secret": SIGNING_SECRET}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"bot_token": "xoxb-mistyped"}, "Slack refused SLACK_BOT_TOKEN (invalid_auth)"),
        ({"app_token": "xapp-mistyped"}, "Slack refused SLACK_APP_TOKEN (invalid_auth)"),
        ({"bot_token": "xapp-mistyped"}, "holds the app token"),
        ({"bot_token": "xoxb-mistyped\n"}, "holds a space"),
        ({"bot_token": None}, "SLACK_BOT_TOKEN is not set"),
        ({"app_token": None, "signing_secret": ""}, "Set SLACK_APP_TOKEN"),
        ({"client_id": "1.2"}, "Set both"),
        ({"client_id": "1.2", "client_secret": "s"}, "PAPERBOT_ENCRYPTION_KEY"),
        ({"api_url": "slack.example.org"}, "PAPERBOT_SLACK_API_URL"),
    ],
)
def test_wrong_settings_stop_it_with_a_clear_message(slack, chat, database, settings, message):
    with running_bot(slack, chat, database, **settings) as bot:
        assert message in str(bot.error)
        assert "mistyped" not in str(bot.error)
        assert max(slack.calls.values(), default=0) <= 1


def test_an_outage_at_the_start_is_waited_out(slack, chat, database):
    slack.fail("drop", "auth.test")
    slack.fail("500", "apps.connections.open")
    with running_bot(slack, chat, database):
        assert slack.command("/paper").answer()


@pytest.mark.parametrize("warn", [True, False])
def test_it_reconnects(slack, bot, warn):
    slack.wait(lambda: slack.connections)
    slack.disconnect(warn)
    slack.wait(lambda: slack.calls["apps.connections.open"] == 2 and bot.platform.connected)
    slack.wait(lambda: slack.connections == 1)
    assert slack.command("/paper").answer()


def test_an_app_token_revoked_later_stops_it(slack, bot):
    slack.wait(lambda: slack.connections)
    slack.revoked.add(APP_TOKEN)
    slack.disconnect()
    assert "SLACK_APP_TOKEN" in str(slack.wait(lambda: bot.error))
    slack.wait(lambda: not slack.connections)


def test_uninstalling_stops_it_but_a_persons_revoked_token_does_not(slack, bot):
    slack.event({"type": "tokens_revoked", "tokens": {"oauth": ["U1"]}}).ack_seconds()
    slack.event({"type": "app_uninstalled"}, team="T2").ack_seconds()
    assert slack.command("/paper").answer()
    assert bot.platform.connected
    slack.uninstall()
    assert "uninstalled" in str(slack.wait(lambda: bot.error))
    assert not bot.platform.connected


def test_an_answer_under_way_is_finished_on_stop(slack, chat, bot):
    release = threading.Event()
    chat.reply = lambda request: release.wait(60) and say("done")
    command = slack.command("/paper")
    slack.wait(lambda: chat.requests)
    threading.Thread(target=lambda: (slack.wait(lambda: not slack.connections), release.set())).start()
    bot.stop()
    assert [answer.words for answer in command.answers()] == ["done"]


def test_oauth_variables_in_the_environment_do_not_displace_the_bot_token(slack, chat, database, monkeypatch):
    for name in ("SLACK_CLIENT_ID", "SLACK_CLIENT_SECRET", "SLACK_SIGNING_SECRET"):
        monkeypatch.setenv(name, "")
    with running_bot(slack, chat, database):
        assert "Sorting Socks" in slack.mention("socks").answer().words


def test_http_mode_answers_signed_requests(slack, chat, database):
    with running_bot(slack, chat, database, **HTTP) as bot:
        slack.bot_url = bot.url
        card = slack.command("/paper", "socks").answer()
        assert slack.fill_form(slack.click(card, "Ask"), "why?").answer().only_for == "U1"
        assert slack.mention("socks").answer().thread_ts
        challenge = slack.post_signed("events_api", {"type": "url_verification", "challenge": "abc"})
        assert challenge.json() == {"challenge": "abc"}
        assert slack.calls["apps.connections.open"] == 0


def test_http_mode_refuses_wrong_stale_and_missing_signatures(slack, chat, database):
    command = {"command": "/paper", "text": "x", "team_id": "T1", "user_id": "U1", "channel_id": "C1"}
    with running_bot(slack, chat, database, **HTTP) as bot:
        slack.bot_url = bot.url
        url = f"{bot.url}/slack/events"
        assert slack.post_signed("slash_commands", command, secret="other").status_code == 401
        assert slack.post_signed("slash_commands", command, age=600).status_code == 401
        assert httpx.post(url, data=command).status_code == 401
        assert httpx.post(url, content="{", headers={"Content-Type": "application/json"}).status_code == 400
        assert chat.requests == []


def test_a_port_in_use_is_named(slack, chat, database):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with running_bot(slack, chat, database, port=port, **HTTP) as bot:
            assert f"127.0.0.1:{port}" in str(bot.error)
