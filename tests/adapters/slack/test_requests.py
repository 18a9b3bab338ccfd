"""Payloads in, through the real slack-bolt, to the requests that the core sees."""

import logging
import threading
from dataclasses import replace

import pytest

from bot.chat.button_ids import button
from bot.chat.reply import Menu, Placement, Reply, say
from bot.chat.request import COMMAND_NAMES, Kind
from bot.store.scope import Channel, Person
from tests.adapters.slack.conftest import CARD
from tests.harness.slack_state import APP_TOKEN, BOT_USER, bot_token

pytestmark = pytest.mark.usefixtures("bot")


def test_each_command_is_answered_privately(slack, chat):
    for name in COMMAND_NAMES:
        answer = slack.command(f"/{name}", "Q&A <sks>", user="U7", channel="C7").answer()
        request = chat.requests[-1]
        assert (request.kind, request.command, request.text) == (Kind.COMMAND, name, "Q&A <sks>")
        assert (request.person, request.channel) == (
            Person("slack", "T1", "U7"),
            Channel("slack", "T1", "C7"),
        )
        assert answer.only_for == "U7"
        assert answer.response_id
    assert chat.anchors == []


def test_commands_are_acknowledged_while_the_core_is_stuck(slack, chat):
    release = threading.Event()
    chat.reply = lambda request: release.wait(60) and say(request.text)
    commands = [slack.command("/paper", f"query {number}") for number in range(50)]
    for command in commands:
        command.ack_seconds()
    assert slack.shown == []
    release.set()
    assert [command.answer().words for command in commands] == [f"query {number}" for number in range(50)]


def test_a_mention_is_answered_in_its_thread(slack, chat):
    mention = slack.mention("socks")
    thread = mention.payload["event"]["ts"]
    answer = mention.answer()
    assert (answer.only_for, answer.thread_ts) == (None, thread)
    assert (chat.requests[0].text, chat.requests[0].event_id) == ("socks", mention.payload["event_id"])

    assert slack.mention("who wrote it?", thread_ts=thread).answer().thread_ts == thread
    assert chat.requests[1].anchor == thread
    slack.wait(lambda: chat.anchors == [("C1", thread)] * 2)


def test_a_dm_is_answered_in_line(slack, chat):
    answer = slack.dm("socks").answer()
    assert (answer.channel, answer.thread_ts, answer.only_for) == ("DU1", None, None)
    assert chat.requests[0].channel.direct
    assert (chat.requests[0].kind, chat.requests[0].anchor) == (Kind.MESSAGE, "")


def test_bots_edits_and_bystanders_are_ignored_but_acknowledged(slack, chat):
    ignored = [
        slack.mention("socks", bot_id="B9"),
        slack.mention("socks", edited={"ts": "1.2"}),
        slack.dm("socks", subtype="message_changed"),
        slack.dm("socks", subtype="bot_message"),
        slack.event({"type": "message", "user": BOT_USER, "channel": "DU1", "ts": "1.1", "text": "echo"}),
        slack.event({"type": "message", "user": "U1", "channel": "C1", "ts": "1.1", "text": "chatter"}),
        slack.event({"type": "reaction_added", "user": "U1"}),
    ]
    for sent in ignored:
        sent.ack_seconds()
    slack.dm("real").answer()
    assert [request.text for request in chat.requests] == ["real"]


def test_buttons_and_menu_choices_are_clicks(slack, chat):
    private = slack.command("/paper", "socks").answer()
    chat.reply = Reply((Menu("Pick", (button("One", "card", "p1"), button("Two", "card", "p2"))),))
    menu = slack.click(private, "Abstract").answer()
    assert (chat.requests[-1].button, chat.requests[-1].on_private_message) == ("1:abstract:p1", True)
    assert menu.how == "posted"
    slack.click(menu, "Two").answer()
    assert (chat.requests[-1].kind, chat.requests[-1].button) == (Kind.CLICK, "1:card:p2")


def test_a_click_with_only_the_essential_fields_works(slack, chat):
    url = slack.command("/paper").payload["response_url"]
    slack.wait(lambda: slack.shown)
    action = {"type": "button", "action_id": "1:save:p1", "block_id": "b", "value": "1:save:p1"}
    ids = {"team": {"id": "T1"}, "user": {"id": "U1"}, "channel": {"id": "C1"}}
    slack.send("interactive", {"type": "block_actions", **ids, "response_url": url, "actions": [action]})
    slack.wait(lambda: len(slack.shown) == 2)
    assert chat.requests[-1].button == "1:save:p1"


def test_a_form_opens_without_the_core_and_is_answered_privately(slack, chat):
    card = slack.mention("socks", channel="C5").answer()
    answer = slack.fill_form(slack.click(card, "Ask"), " a < b? ").answer()
    assert [(r.button, r.text, r.channel.id) for r in chat.requests[1:]] == [
        ("1:question:p1", "a < b?", "C5")
    ]
    assert (answer.channel, answer.only_for, answer.thread_ts) == ("C5", "U1", card.thread_ts)


def test_a_form_that_does_not_open_gets_an_apology(slack):
    slack.fail("expired_trigger_id", "views.open")
    assert "click again" in slack.click(slack.command("/paper").answer(), "Ask").answer().words


@pytest.mark.parametrize("composing", [False, True])
def test_known_links_are_unfurled(slack, chat, composing):
    chat.reply = lambda request: CARD if request.text.endswith("known") else None
    pasted = slack.paste_links("https://arxiv.org/other", "https://arxiv.org/known", composing=composing)
    preview = pasted.answer()
    assert (preview.body["text"], len(pasted.answers())) == ("https://arxiv.org/known", 1)
    assert "Sorting Socks" in preview.words
    assert {request.kind for request in chat.requests} == {Kind.LINKS}
    assert len({request.event_id for request in chat.requests}) == 2


def test_a_private_reply_is_no_preview(slack, chat):
    private = replace(CARD, placement=Placement.PRIVATE)
    chat.reply = lambda request: private if request.text.endswith("private") else CARD
    pasted = slack.paste_links("https://arxiv.org/private", "https://arxiv.org/open")
    pasted.answer()
    assert [preview.body["text"] for preview in pasted.answers()] == ["https://arxiv.org/open"]


def look_up(request):
    lookups = request.lookups
    return say(repr((lookups.timezone(), lookups.is_moderator(), lookups.may_manage_channel())))


def test_lookups_tell_zone_and_role_with_one_call(slack, chat):
    chat.reply = look_up
    slack.users["U2"] = {"tz": "Asia/Kolkata", "is_admin": True}
    slack.users["U3"] = {"is_admin": True, "team_id": "T9"}
    assert slack.command("/daily", user="U2").answer().words == "('Asia/Kolkata', True, True)"
    assert slack.calls["users.info"] == 1
    assert slack.command("/daily").answer().words == "('UTC', False, True)"
    assert slack.command("/daily", user="U3").answer().words == "('UTC', False, True)"


@pytest.mark.parametrize("fault", ["bare ok", "500", "drop", "unknown_method", "missing_scope"])
def test_failed_lookups_mean_not_known(slack, chat, fault):
    slack.fail(fault, "users.info", times=9)
    slack.fail(fault, "conversations.info", times=9)
    chat.reply = look_up
    assert slack.command("/daily").answer().words == "(None, False, True)"
    chat.reply = lambda request: say(str(request.lookups.posting_problem()))
    assert slack.command("/daily").answer().words == "None"


def test_posting_problems_say_what_to_do(slack, chat):
    chat.reply = lambda request: say(str(request.lookups.posting_problem()))
    slack.room("C2").member = False
    slack.room("C3").archived = True
    slack.room("C4").private, slack.room("C4").member = True, False
    problems = [slack.command("/daily", channel=channel).answer().words for channel in ("C2", "C3", "C4")]
    assert problems[:2] == ["None", "the channel is archived"]
    assert "/invite @paperbot" in problems[2]


def test_logs_hold_neither_tokens_nor_typed_text(slack, chat, caplog):
    caplog.set_level(logging.DEBUG)
    slack.fail("500", "response_url")
    slack.fail("invalid_auth")
    command = slack.command("/paper", "my secret idea")
    command.answer()
    slack.mention("my secret idea").answer()
    assert "invalid_auth" in caplog.text
    for secret in (bot_token(), APP_TOKEN, "secret idea", command.payload["response_url"]):
        assert secret not in caplog.text
