import os
import pty
import select
import subprocess
import sys

import pytest
from dotenv import dotenv_values

from adapters.cli.env_file import update_env_file
from adapters.discord.setup import invite_link
from adapters.slack.setup import create_app_link
from tests.harness import discord_world
from tests.harness.command_line import PAPERBOT
from tests.harness.slack_state import APP_TOKEN, SIGNING_SECRET, bot_token

SLACK = {"SLACK_APP_TOKEN": APP_TOKEN, "SLACK_BOT_TOKEN": bot_token()}


@pytest.fixture(autouse=True)
def env_file(tmp_path, slack, discord, monkeypatch):
    monkeypatch.setenv("PAPERBOT_SLACK_API_URL", slack.api_url)
    monkeypatch.setenv("PAPERBOT_DISCORD_API_URL", discord.environment["PAPERBOT_DISCORD_API_URL"])
    return tmp_path / ".env"


def lines(*typed):
    return "".join(f"{line}\n" for line in typed)


def test_both_platforms_from_a_pipe_keep_the_rest_of_the_file(paperbot, env_file, discord):
    env_file.write_text("# Mine\nexport SLACK_BOT_TOKEN=old\nPAPERBOT_MODEL='my model'")
    ran = paperbot("setup", stdin=lines("both", APP_TOKEN, f" {bot_token()}\r", f'"{discord.token}"'))
    assert (ran.returncode, env_file.stat().st_mode & 0o777) == (0, 0o600)
    assert env_file.read_text() == lines(
        "# Mine",
        f"SLACK_BOT_TOKEN={bot_token()}",
        "PAPERBOT_MODEL='my model'",
        f"SLACK_APP_TOKEN={APP_TOKEN}",
        f"DISCORD_TOKEN={discord.token}",
    )
    assert create_app_link() in ran.stdout.splitlines()
    assert invite_link(discord_world.APPLICATION) in ran.stdout
    assert not [token for token in (*SLACK.values(), discord.token) if token in ran.stdout + ran.stderr]


def test_tokens_may_come_in_either_order_and_an_empty_line_keeps_one(paperbot, env_file):
    assert paperbot("setup", "slack", stdin=lines(bot_token(), APP_TOKEN)).returncode == 0
    assert paperbot("setup", "slack", stdin=lines("", bot_token("T2"))).returncode == 0
    assert dotenv_values(env_file) == SLACK | {"SLACK_BOT_TOKEN": bot_token("T2")}


def test_a_wrong_token_is_not_saved_and_the_other_platform_is(paperbot, env_file, discord):
    ran = paperbot("setup", "both", stdin=lines(APP_TOKEN, "xoxb-wrong", discord.token))
    assert (ran.returncode, dotenv_values(env_file)) == (1, {"DISCORD_TOKEN": discord.token})
    assert "Install App" in ran.stdout.split("FAIL")[1]


def test_with_no_input_it_shows_the_steps_and_writes_nothing(paperbot, env_file):
    assert "Name the platform" in paperbot("setup").stderr
    ran = paperbot("setup", "discord")
    assert (ran.returncode, "New Application" in ran.stdout, env_file.exists()) == (1, True, False)


def test_http_mode_clears_the_app_token_and_an_override_is_pointed_out(paperbot, env_file):
    update_env_file(env_file, SLACK)
    address = "https://bot.example.org"
    ran = paperbot(
        "setup", "slack", "--public-url", address, stdin=lines(SIGNING_SECRET), SLACK_APP_TOKEN="x"
    )
    assert (create_app_link(address) in ran.stdout, "SLACK_APP_TOKEN is also set" in ran.stderr) == (
        True,
        True,
    )
    assert dotenv_values(env_file) == SLACK | {"SLACK_APP_TOKEN": "", "SLACK_SIGNING_SECRET": SIGNING_SECRET}


def test_a_value_stays_one_value_and_a_link_stays_a_link(env_file, tmp_path):
    (tmp_path / "real").write_text("\ufeffA=1\nB=2\nA=3\n")
    env_file.symlink_to("real")
    odd = "it's a \\ # \nC=4"
    update_env_file(env_file, {"A": odd})
    assert (env_file.is_symlink(), dotenv_values(env_file)) == (True, {"A": odd, "B": "2"})


def test_in_a_terminal_tokens_are_hidden_and_can_be_tried_again(env_file, discord):
    ours, theirs = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    shown = b""
    with subprocess.Popen(
        [*PAPERBOT, "setup"], cwd=env_file.parent, start_new_session=True, **streams
    ) as setup:
        try:
            dialogue = [("both?", "d"), ("(hidden)", "wrong"), ("[T/s/q]", ""), ("(hidden)", discord.token)]
            for prompt, answer in [*dialogue, ("Start the bot", "")]:
                seen = len(shown)
                while prompt.encode() not in shown[seen:]:
                    assert select.select([ours], [], [], 120)[0], shown
                    shown += os.read(ours, 4096)
                os.write(ours, f"{answer}\n".encode())
            assert setup.wait(120) == 0
        finally:
            setup.kill()
            os.close(ours)
            os.close(theirs)
    assert (discord.token.encode() in shown, dotenv_values(env_file)) == (
        False,
        {"DISCORD_TOKEN": discord.token},
    )


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", *PAPERBOT[1:], "--help"]
    ran = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rsplit("|", 1)[-1].strip().split(".")[0] for line in ran.stderr.splitlines()}
    heavy = {
        "numpy",
        "sqlalchemy",
        "pydantic",
        "chromadb",
        "torch",
        "aiohttp",
        "httpx",
        "slack_sdk",
        "discord",
    }
    assert ("typer" in imported, imported & heavy, "doctor" in ran.stdout) == (True, set(), True)
