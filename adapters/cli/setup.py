"""`paperbot setup`: guides through creating an app, checks its tokens and writes `.env`."""

import getpass
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass

from pydantic import SecretStr

from adapters.check_result import Finding
from adapters.cli.check_output import describe, is_failure
from adapters.cli.env_file import update_env_file
from adapters.cli.logs import start_logging
from adapters.cli.output import remark, result
from adapters.cli.settings import ENV_FILE, Settings, load_settings, reveal
from adapters.discord import setup as discord
from adapters.slack import setup as slack
from bot.errors import PaperbotError

_CHOICES = {"slack": ["Slack"], "discord": ["Discord"], "both": ["Slack", "Discord"]}


@dataclass(frozen=True)
class _Guide:
    steps: tuple[str, ...]
    # Each setting to ask for, with its prompt.
    prompts: dict[str, str]
    check: Callable[[Settings], list[Finding]]
    cleared: tuple[str, ...] = ()


def setup(choice: str | None, public_url: str | None) -> int:
    settings = load_settings()
    start_logging(settings.paperbot_log_level, settings.secrets, timestamps=False)
    guides = {"Slack": _slack_guide(public_url), "Discord": _discord_guide()}
    saved = [_set_up(name, guides[name], settings) for name in _platforms(choice)]
    if any(saved):
        result("Start the bot from this folder with: make run (or paperbot serve)")
    return 0 if all(saved) else 1


def _platforms(choice: str | None) -> list[str]:
    while True:
        typed = (choice or _ask("Set up slack, discord or both?")).lower()
        for word, names in _CHOICES.items():
            if typed and word.startswith(typed):
                return names
        if not sys.stdin.isatty():
            raise PaperbotError("Name the platform: paperbot setup slack, discord or both.")


def _slack_guide(public_url: str | None) -> _Guide:
    create = (
        f"Open this link, pick your workspace, and create the app:\n\n{slack.create_app_link(public_url)}\n"
    )
    install = "Under Install App, install it, and copy the Bot User OAuth Token."
    bot_token = {"SLACK_BOT_TOKEN": "Bot token (xoxb-…)"}
    if public_url:
        return _Guide(
            (create, "Under Basic Information, copy the Signing Secret.", install),
            {"SLACK_SIGNING_SECRET": "Signing secret", **bot_token},
            lambda settings: slack.check(settings.slack),
            # It would select Socket Mode.
            cleared=("SLACK_APP_TOKEN",),
        )
    app_token = "Under Basic Information > App-Level Tokens, make a token with the scope connections:write."
    return _Guide(
        (create, app_token, install),
        {"SLACK_APP_TOKEN": "App token (xapp-…)", **bot_token},
        lambda settings: slack.check(settings.slack),
    )


def _discord_guide() -> _Guide:
    def check(settings: Settings) -> list[Finding]:
        if settings.discord is None:
            return []
        return discord.check(settings.discord)

    return _Guide(discord.STEPS, {"DISCORD_TOKEN": "Bot token"}, check)


def _set_up(name: str, guide: _Guide, settings: Settings) -> bool:
    result(f"\n{name}")
    for number, step in enumerate(guide.steps, start=1):
        result(f"{number}. {step}")
    while True:
        values = _ask_tokens(guide, settings)
        missing = [setting for setting, value in values.items() if not value]
        if missing:
            remark(f"Nothing was saved for {name}: {' and '.join(missing)} not given.")
            return False
        values |= dict.fromkeys(guide.cleared, "")
        findings = guide.check(_with_values(settings, values))
        for finding in findings:
            result(describe(name.lower(), finding))
        if not any(map(is_failure, findings)):
            break
        # In a pipe, the next line is meant for another question.
        answer = "q"
        if sys.stdin.isatty():
            answer = _ask("Try again, save anyway, or quit? [T/s/q]").lower()
        if answer.startswith("s"):
            break
        if answer.startswith("q"):
            remark(f"Nothing was saved for {name}.")
            return False
    update_env_file(ENV_FILE, values)
    result(f"Saved in {ENV_FILE.absolute()}.")
    for setting, value in values.items():
        if os.environ.get(setting, "") not in ("", value):
            remark(f"{setting} is also set in the environment, which overrides {ENV_FILE}. Unset it there.")
    return True


def _with_values(settings: Settings, values: dict[str, str]) -> Settings:
    changes = {}
    for setting, value in values.items():
        changes[setting.lower()] = SecretStr(value) if value else None
    return settings.model_copy(update=changes)


def _ask_tokens(guide: _Guide, settings: Settings) -> dict[str, str]:
    values = {}
    for setting, prompt in guide.prompts.items():
        present = reveal(getattr(settings, setting.lower())) or ""
        if present:
            prompt += ", or Enter to keep the present one"
        typed = _ask(f"{prompt}:", secret=True)
        values[setting] = typed.removeprefix(f"{setting}=").strip("\"'") or present
    first, *_ = values
    # Slack's two are easily given in the other order.
    if "SLACK_BOT_TOKEN" in values and values[first].startswith("xoxb-"):
        values[first], values["SLACK_BOT_TOKEN"] = values["SLACK_BOT_TOKEN"], values[first]
    return values


def _ask(prompt: str, *, secret: bool = False) -> str:
    """Empty at the end of a pipe."""
    if secret and sys.stdin.isatty():
        return getpass.getpass(f"{prompt} (hidden) ", sys.stderr).strip()
    print(prompt, end=" " if sys.stdin.isatty() else "\n", file=sys.stderr, flush=True)
    line = sys.stdin.buffer.readline()
    if not line and sys.stdin.isatty():
        raise EOFError
    return line.decode("utf-8-sig", errors="replace").strip()
