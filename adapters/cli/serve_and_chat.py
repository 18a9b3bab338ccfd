"""`paperbot serve` and `paperbot chat`."""

import asyncio
import logging
import os
import sys
from typing import TYPE_CHECKING, NoReturn

from adapters.cli.output import input_lines, json_result
from adapters.cli.settings import load_settings
from adapters.cli.wiring import wired
from adapters.terminal.files import LocalFiles
from adapters.terminal.json_session import JsonTerminal
from adapters.terminal.session import Terminal
from bot.chat.reply import Reply
from bot.errors import PaperbotError

if TYPE_CHECKING:
    from bot.jobs.scheduler import Jobs


def chat(as_json: bool = False) -> None:
    with wired(with_sample=True) as parts:
        core = parts.chat()
        files_dir = parts.settings.paperbot_data_dir / "files"

        def wait_for(reply_id: str) -> Reply | None:
            worker = parts.task_worker({Terminal.name: LocalFiles()})
            return parts.late_replies(core, {}).wait_for(reply_id, worker)

        if as_json:
            transcript = JsonTerminal(core, files_dir, wait_for)
            for line in input_lines():
                parts.library.refresh()
                values = transcript.reply_to(line)
                if values is None:
                    return
                json_result(values)
            return
        terminal = Terminal(core, files_dir, wait_for)
        if not sys.stdin.isatty():
            for line in input_lines():
                parts.library.refresh()
                if not terminal.hear(line, echo=True):
                    return
            return
        terminal.greet()
        _converse(parts.jobs(core, {terminal.name: terminal}, {}), terminal)
    exit_now(0)


def serve(or_chat: bool, stay: bool) -> int:
    settings = load_settings()
    if not settings.slack.is_configured and not settings.discord_token:
        if or_chat:
            chat()
            return 0
        raise PaperbotError(
            "No token is set: SLACK_BOT_TOKEN with SLACK_APP_TOKEN, or DISCORD_TOKEN. "
            "Run paperbot setup, or try the bot here with paperbot chat."
        )
    from adapters.cli.service import run_service

    with wired(with_sample=True, unattended=True) as parts:
        status = asyncio.run(run_service(parts, stay=stay))
    return exit_now(status)


def _converse(jobs: "Jobs", terminal: Terminal) -> None:
    jobs.start()
    try:
        terminal.converse()
    finally:
        jobs.stop()


def exit_now(status: int) -> NoReturn:
    """Without waiting for a download or a model's preparation on another thread; both start over safely."""
    logging.shutdown()
    sys.stdout.flush()
    os._exit(status)
