"""Many workspaces, each with its own token."""

import logging
import time
from datetime import UTC, datetime

import httpx
import pytest
from sqlalchemy import text

from bot.jobs.sender import WorkspaceUnusable
from bot.store.installs import Install, Installs
from bot.store.scope import Channel
from tests.adapters.slack.conftest import CARD
from tests.harness.slack_bot import OAUTH, running_bot
from tests.harness.slack_state import CLIENT_SECRET, SIGNING_SECRET, bot_token


@pytest.fixture
def bot(slack, chat, database, monkeypatch):
    # Bolt changes its ways when it sees these.
    monkeypatch.setenv("SLACK_CLIENT_ID", OAUTH["client_id"])
    monkeypatch.setenv("SLACK_CLIENT_SECRET", CLIENT_SECRET)
    with running_bot(
        slack, chat, database, app_token=None, signing_secret=SIGNING_SECRET, **OAUTH
    ) as running:
        slack.bot_url = running.url
        yield running


@pytest.fixture
def installs(database):
    return Installs(database, "slack", OAUTH["encryption_key"])


def test_each_workspace_is_answered_with_its_own_token(slack, bot, database, caplog):
    caplog.set_level(logging.DEBUG)
    caplog.set_level(logging.WARNING, "httpx")
    caplog.set_level(logging.WARNING, "httpcore")
    caplog.handler.setLevel(logging.DEBUG)
    for team in ("T1", "T2"):
        assert slack.install(bot.url, team).status_code == 200
    for team in ("T1", "T2"):
        slack.mention("socks", team=team).answer()
        bot.sender.send(Channel("slack", team, "C9"), CARD, "d1", 60)
        assert len(slack.history("C1", team)) == len(slack.history("C9", team)) == 1
    with database.read() as session:
        stored = str(session.exec(text("SELECT * FROM install")).all())
    assert "T2 installed" in caplog.text
    for secret in (bot_token(""), CLIENT_SECRET, "code-for"):
        assert secret not in stored + caplog.text


def test_an_uninstall_forgets_that_workspace_alone(slack, bot, installs):
    for team in ("T1", "T2"):
        slack.install(bot.url, team)
    slack.uninstall("T1")
    slack.wait(lambda: installs.get("T1") is None)
    with pytest.raises(WorkspaceUnusable, match="no longer installed"):
        bot.sender.send(Channel("slack", "T1", "C1"), CARD, "d1", 60)
    assert "not installed" in slack.command("/paper", team="T1").answer().words
    assert "Sorting Socks" in slack.command("/paper", team="T2").answer().words


def test_a_late_uninstall_event_spares_a_newer_install(slack, bot, installs):
    slack.install(bot.url, "T1")
    slack.event({"type": "app_uninstalled"}, event_time=int(time.time()) - 300)
    bot.stop()
    assert installs.get("T1").token == bot_token("T1")


def test_a_redirect_needs_the_state_that_this_browser_was_given(slack, bot, installs):
    redirect = f"{bot.url}/slack/oauth_redirect?code=code-for-T1&state=00"
    assert httpx.get(redirect).status_code == 400
    assert httpx.get(redirect, headers={"Cookie": "slack-app-oauth-state=00"}).status_code == 401
    slack.fail("invalid_code", "oauth.v2.access")
    assert slack.install(bot.url, "T1").status_code == 401
    assert installs.get("T1") is None


def test_socket_mode_serves_the_install_pages_but_takes_no_events_over_http(slack, chat, database):
    with running_bot(slack, chat, database, **OAUTH | {"bot_token": bot_token("T1")}) as bot:
        slack.install(bot.url, "T2")
        assert [slack.mention("socks", team=team).answer().team for team in ("T1", "T2")] == ["T1", "T2"]
        assert httpx.post(f"{bot.url}/slack/events", json={}).status_code == 404


def test_another_key_is_refused_at_the_start(slack, chat, database, installs):
    installs.save(Install("T1", bot_token()), datetime.now(UTC))
    with running_bot(slack, chat, database, **OAUTH | {"encryption_key": "x" * 32}) as bot:
        assert "PAPERBOT_ENCRYPTION_KEY is not the key" in str(bot.error)
    assert installs.get("T1").token == bot_token()
