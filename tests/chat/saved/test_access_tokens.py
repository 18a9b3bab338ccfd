"""Getting and revoking a token in chat, and what its holder is then allowed."""

import json
import logging
from dataclasses import replace

import pytest

from adapters.cli.logs import start_logging
from bot.admission import Admission
from bot.calls.token_gate import TokenGate
from bot.chat.reply import Placement
from bot.store.access_tokens import TOKEN_PATTERN
from bot.store.scope import Channel, Person
from bot.tools.actor import LOCAL_CHANNEL, LOCAL_PERSON
from bot.tools.refusals import NotAllowed
from tests.harness.library import library_of
from tests.harness.replies import controls, words
from tests.harness.talk import ANN, BEN, DM, HERE, Talk
from tests.privacy.remains import tables_with

BENS_DM = Channel("slack", "T1", "D2", direct=True)


@pytest.fixture
def bot(database, tmp_path):
    return Talk(database, library_of(database, tmp_path))


def gate_of(bot, admitted="T1", requests_per_minute=0):
    return TokenGate(bot.backend, Admission(bot.database, frozenset([admitted])), requests_per_minute)


def token_in(reply):
    return TOKEN_PATTERN.search(words(reply))[0]


@pytest.mark.both_databases
def test_a_token_stands_for_its_holder_until_it_is_replaced_or_revoked(bot):
    gate = gate_of(bot)
    first, bens = token_in(bot.ask("/saved token")), token_in(bot.ask("/saved token", BENS_DM, BEN))
    actor = gate.admit(first)
    assert (actor.person, actor.channel) == (ANN, DM)

    again = bot.hear("/saved token")
    assert "earlier token no longer works" in words(again)
    assert gate.actor_of(first) is None
    assert gate.actor_of(token_in(again)).person == ANN

    assert "revoked" in bot.say("/saved token revoke")
    assert gate.actor_of(token_in(again)) is None
    assert "no token" in bot.say("/saved token revoke")
    assert gate.actor_of(bens).person == BEN


@pytest.mark.parametrize("way", ["ask", "hear"])
def test_a_channel_gets_no_token(bot, way):
    if way == "ask":
        reply = bot.ask("/saved token", HERE)
    else:
        reply = bot.hear("/saved token", HERE)
        assert reply.placement is Placement.PRIVATE
    assert "only in a DM" in words(reply)
    assert "nothing about you" in bot.say("/saved data", HERE)


def test_a_mistyped_revocation_makes_no_new_token(bot):
    token = token_in(bot.ask("/saved token"))
    assert "/saved token revoke" in bot.say("/saved token revok")
    assert gate_of(bot).actor_of(token)


def test_it_is_kept_nowhere_even_if_it_is_pasted_back(bot, caplog):
    caplog.set_level(logging.DEBUG, "bot")
    reply = bot.hear("/saved token")
    token = token_in(reply)
    bot.chat.posted(DM, "1", reply)
    bot.hear(f"papers on {token}")
    data = bot.ask("/saved data")
    assert "1 MCP token" in words(data)
    assert json.loads(data.files[0].content)["tokens"][0].keys().isdisjoint({"digest", "token"})
    assert not controls(reply)
    assert not tables_with(bot.database, token)
    assert token not in caplog.text


def test_the_log_masks_it(bot, capsys, monkeypatch):
    token = token_in(bot.ask("/saved token"))
    monkeypatch.setattr(logging.root, "handlers", [])
    start_logging("INFO", [], timestamps=False)
    logging.getLogger("uvicorn").error("Bearer %s", token)
    assert capsys.readouterr().err == "Bearer [secret]\n"


def test_the_reply_names_the_public_address(bot):
    bot.backend = replace(bot.backend, mcp_url="https://papers.example/mcp")
    bot.restart()
    assert "https://papers.example/mcp" in bot.say("/saved token")


def test_it_goes_with_its_holders_data_and_with_an_uninstall(bot):
    anns, bens = token_in(bot.ask("/saved token")), token_in(bot.ask("/saved token", BENS_DM, BEN))
    namesake = Channel("slack", "T2", "D1", direct=True), Person("slack", "T2", "U1")
    abroad = token_in(bot.ask("/saved token", *namesake))
    gate = gate_of(bot)
    bot.click(bot.ask("/saved delete"), "Delete everything")
    assert gate.actor_of(anns) is None
    assert gate.actor_of(bens)
    bot.chat.uninstalled("slack", "T1", bot.now)
    assert gate.actor_of(bens) is None
    assert gate.actor_of(abroad)


def test_it_has_none_of_an_admins_rights(bot):
    bot.backend = replace(bot.backend, admins=frozenset([ANN.id]))
    actor = gate_of(bot).admit(token_in(bot.ask("/saved token")))
    assert not actor.backend.admins
    assert not actor.lookups.is_moderator()
    assert not actor.lookups.is_operator()


def test_only_the_admitted_and_the_terminal_are_served(bot):
    gate = gate_of(bot, admitted="T9")
    with pytest.raises(NotAllowed, match="not admitted"):
        gate.admit(token_in(bot.ask("/saved token")))
    assert gate.admit(token_in(bot.ask("/saved token", LOCAL_CHANNEL, LOCAL_PERSON))).channel == LOCAL_CHANNEL


def test_the_rate_limit_is_each_persons_and_a_new_token_does_not_reset_it(bot):
    gate = gate_of(bot, requests_per_minute=2)
    for _ in range(2):
        gate.admit(token_in(bot.ask("/saved token")))
    token = token_in(bot.ask("/saved token"))
    with pytest.raises(NotAllowed, match="Try again in 30 s"):
        gate.admit(token)
    assert gate.admit(token_in(bot.ask("/saved token", BENS_DM, BEN)))
    bot.wait(seconds=30)
    assert gate.admit(token)
