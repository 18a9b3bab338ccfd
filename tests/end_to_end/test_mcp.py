"""`paperbot mcp` as a client starts it: from the entry that `paperbot setup mcp` prints."""

import asyncio
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import httpx
import pytest
from filelock import FileLock
from mcp import Client, StdioServerParameters

from bot.papers.export import JSON_KEYS
from bot.papers.record import Record
from bot.store.database import Database
from tests.harness.command_line import PAPERBOT, run_paperbot
from tests.harness.library import add

NEWCOMER = Record(title="Kites That Measure Wind", abstract="A kite's string tells the wind.", year=2032)


@pytest.fixture
def data_dir(invented_dir, tmp_path):
    return shutil.copytree(invented_dir, tmp_path / "data")


def entry_for(data_dir, **settings):
    printed = run_paperbot(data_dir, "setup", "mcp", **settings)
    start = printed.stdout.index("{")
    entries, _end = json.JSONDecoder().raw_decode(printed.stdout, start)
    return entries["mcpServers"]["paperbot"], printed


def test_stdio_serves_beside_the_owner_of_chroma_and_follows_later_loads(data_dir, tmp_path):
    entry, _printed = entry_for(data_dir)
    assert Path(entry["command"]).is_absolute()
    assert entry["env"]["PAPERBOT_DATA_DIR"] == str(data_dir)
    # The tests' own variables say where the models and this source are.
    parameters = StdioServerParameters(**entry | {"env": {**os.environ, **entry["env"]}}, cwd=tmp_path)

    async def converse():
        async with Client(parameters) as client:
            before = await client.call_tool("lookup_paper", {"name": NEWCOMER.title})
            database = Database.in_file(data_dir / "paperbot.db")
            add(database, [NEWCOMER], "later")
            database.close()
            after = await client.call_tool("lookup_paper", {"name": NEWCOMER.title})
            return before.structured_content, after.structured_content

    with FileLock(data_dir / "index" / "chroma.lock"):
        before, after = asyncio.run(converse())
    assert before["match"] == "absent"
    assert after["match"] == "exact"
    assert tuple(after["papers"][0]) == JSON_KEYS


def test_stdio_beside_serve_sees_the_library_and_nobodys_list(healthy_bot, slack_user, tmp_path):
    slack_user.click(slack_user.command("/paper StickerProof"), "Save")
    assert "StickerProof" in slack_user.command("/saved").text
    entry, _printed = entry_for(healthy_bot.data_dir)
    parameters = StdioServerParameters(**entry | {"env": {**os.environ, **entry["env"]}}, cwd=tmp_path)

    async def converse():
        async with Client(parameters) as client:
            found = await client.call_tool("search_papers", {"query": "StickerProof", "limit": 1})
            saved = await client.call_tool("get_reading_list", {})
            return found.structured_content, saved.structured_content

    found, saved = asyncio.run(converse())
    assert "StickerProof" in str(found["papers"][0])
    assert saved["total"] == 0


def test_the_entry_finds_the_env_file_and_prints_no_secret(tmp_path):
    (tmp_path / ".env").write_text("PAPERBOT_MCP_URL=https://papers.example/mcp\n")
    entry, printed = entry_for(tmp_path, PAPERBOT_DATABASE_URL="postgresql://ann:hunter2@db.example/papers")
    assert entry["args"][-2:] == ["--directory", str(tmp_path)]
    assert "https://papers.example/mcp" in printed.stdout
    assert "hunter2" not in printed.stdout + printed.stderr
    assert "PAPERBOT_DATABASE_URL" in printed.stderr


def test_http_listens_on_loopback_wants_a_token_and_stops_in_good_order(data_dir):
    environment = {**os.environ, "PAPERBOT_DATA_DIR": str(data_dir)}
    command = [*PAPERBOT, "mcp", "--http", "--port", "0"]
    with subprocess.Popen(
        command, env=environment, cwd=data_dir, stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            announcement = next(line for line in server.stderr if line.startswith("Serving"))
            url = re.search(r"http://127\.0\.0\.1:\d+/mcp", announcement)[0]
            assert httpx.post(url, json={}, timeout=60).status_code == 401
        finally:
            server.terminate()
        assert server.wait(60) == 0
