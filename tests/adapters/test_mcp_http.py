"""The SDK's client against the HTTP server, on a loopback port."""

import asyncio
import json
import socket
from contextlib import asynccontextmanager, contextmanager
from threading import Thread

import httpx
import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from adapters.mcp.http import http_server, url_of
from bot.admission import Admission
from bot.calls.caller import ToolCaller
from bot.calls.token_gate import TokenGate
from bot.store.access_tokens import TOKEN_PATTERN
from bot.store.scope import Channel
from bot.tools.registry import all_tools
from tests.harness.library import add_for, library_of
from tests.harness.pdfs import another
from tests.harness.shelf import SHELF
from tests.harness.talk import ANN, BEN, DM, Talk

BENS_DM = Channel("slack", "T1", "D2", direct=True)
LISTING = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}


@pytest.fixture
def bot(database, tmp_path):
    return Talk(database, library_of(database, tmp_path, SHELF))


@contextmanager
def serving(bot, requests_per_minute=0, public_url=None):
    gate = TokenGate(bot.backend, Admission(bot.database, frozenset(["T1"])), requests_per_minute)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = http_server(ToolCaller(worker=None), gate, listener, public_url)
        url = url_of(listener)
        thread = Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield url
        finally:
            server.should_exit = True
            thread.join()


@asynccontextmanager
async def connected(url, token, **options):
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, timeout=60) as http,
        Client(streamable_http_client(url, http_client=http), **options) as client,
    ):
        yield client


def call(url, token, tool, **arguments):
    async def one_call():
        async with connected(url, token) as client:
            return await client.call_tool(tool, arguments)

    return asyncio.run(one_call())


def token_of(bot, *where):
    return TOKEN_PATTERN.search(bot.say("/saved token", *where))[0]


def status_of(url, **headers):
    accept = {"Accept": "application/json, text/event-stream"}
    return httpx.post(url, json=LISTING, headers=accept | headers, timeout=60).status_code


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_every_tool_is_listed_with_its_schemas_and_annotations(bot, mode):
    async def listed(url):
        async with connected(url, token_of(bot), mode=mode) as client:
            assert "lookup_paper" in client.instructions
            return {tool.name: tool for tool in (await client.list_tools()).tools}

    with serving(bot) as url:
        tools = asyncio.run(listed(url))
    assert list(tools) == [tool.name for tool in all_tools()]
    assert all(tool.description and tool.output_schema for tool in tools.values())
    hints = {name: {hint for hint, is_set in tool.annotations if is_set} for name, tool in tools.items()}
    assert hints["lookup_paper"] == {"read_only_hint", "idempotent_hint"}


def test_each_token_has_its_holders_view(bot):
    draft = another("Secretive")
    add_for(bot.library, DM, ANN, draft)
    with serving(bot) as url:
        anns = call(url, token_of(bot), "lookup_paper", name=draft.title)
        bens = call(url, token_of(bot, BENS_DM, BEN), "lookup_paper", name=draft.title)
    assert anns.structured_content["papers"][0]["title"] == draft.title
    assert json.loads(anns.content[0].text) == anns.structured_content
    assert bens.structured_content["match"] == "absent"
    assert "Secretive" not in bens.content[0].text


def test_nothing_is_served_without_a_valid_token(bot):
    token = token_of(bot)
    with serving(bot) as url:
        assert status_of(url) == 401
        assert status_of(url, Authorization=f"Bearer pbt{'0' * 64}") == 401
        assert status_of(url, Authorization=f"Bearer {token}") == 200
        bot.ask("/saved token revoke")
        assert status_of(url, Authorization=f"Bearer {token}") == 401


def test_it_answers_to_its_public_name_and_to_no_other_site(bot):
    bearer = {"Authorization": f"Bearer {token_of(bot)}"}
    with serving(bot, public_url="https://papers.example/mcp") as url:
        assert status_of(url, Host="papers.example", **bearer) == 200
        assert status_of(url, Host="other.example", **bearer) == 421
        assert status_of(url, Origin="https://other.example", **bearer) == 403


def test_bad_arguments_and_the_rate_limit_are_errors_for_the_model_to_read(bot):
    token = token_of(bot)
    with serving(bot, requests_per_minute=1) as url:
        mistaken = call(url, token, "lookup_paper", title="Anything")
        limited = call(url, token, "lookup_paper", name="Anything")
    assert mistaken.is_error
    assert "takes no title. It takes: name." in mistaken.content[0].text
    assert limited.is_error
    assert "Try again in 60 s" in limited.content[0].text
