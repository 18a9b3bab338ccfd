"""`paperbot setup mcp`: prints what each common client needs to start `paperbot mcp`."""

import json
import os
import shlex
import sys
from pathlib import Path
from typing import Any

from pydantic import SecretStr

from adapters.cli.output import remark, result
from adapters.cli.settings import ENV_FILE, Settings, load_settings


def print_entries() -> None:
    settings = load_settings()
    program, *arguments = _command()
    environment = _environment(settings)
    entry = {"command": program, "args": arguments, "env": environment}
    variables = []
    for name, value in environment.items():
        variables += ["--env", f"{name}={value}"]
    command = ["paperbot", *variables, "--", program, *arguments]

    _section("Claude Code: run", shlex.join(["claude", "mcp", "add", "--scope", "user", *command]))
    _section("Codex: run", shlex.join(["codex", "mcp", "add", *command]))
    _section(
        "Claude Desktop (claude_desktop_config.json) and Cursor (~/.cursor/mcp.json): add",
        _as_json({"mcpServers": {"paperbot": entry}}),
    )
    _section(
        "VS Code (.vscode/mcp.json): add", _as_json({"servers": {"paperbot": {"type": "stdio"} | entry}})
    )
    _section(
        "On other machines, while paperbot mcp --http runs here, with the TOKEN that /saved token gives",
        _remote_entries(settings),
    )


def _command() -> list[str]:
    """A client starts it in a folder of its own choice, so every path is absolute."""
    program = Path(sys.executable).with_name("paperbot")
    command = [str(program), "mcp"]
    if not program.is_file():
        command = [sys.executable, "-m", "adapters.cli", "mcp"]
    if ENV_FILE.is_file():
        command += ["--directory", str(Path.cwd())]
    return command


def _environment(settings: Settings) -> dict[str, str]:
    """A client passes on none of this shell's variables."""
    environment = {"PAPERBOT_DATA_DIR": str(settings.paperbot_data_dir)}
    for field, value in settings:
        name = field.upper()
        if not os.environ.get(name) or name.startswith(("SLACK_", "DISCORD_")):
            continue
        if isinstance(value, SecretStr):
            remark(f"{name} is a secret, so it is not printed. Add it to the entry's env, or to {ENV_FILE}.")
        elif isinstance(value, Path):
            environment[name] = str(value)
        else:
            environment[name] = os.environ[name]
    return environment


def _remote_entries(settings: Settings) -> str:
    url = settings.paperbot_mcp_url or "https://YOUR-HOST/mcp"
    header = "Authorization: Bearer TOKEN"
    command = shlex.join(["claude", "mcp", "add", "--transport", "http", "paperbot", url, "--header", header])
    entry = {"url": url, "headers": {"Authorization": "Bearer TOKEN"}}
    return f"{command}\n\n{_as_json({'mcpServers': {'paperbot': entry}})}"


def _section(heading: str, body: str) -> None:
    result(f"# {heading}\n\n{body}\n")


def _as_json(values: dict[str, Any]) -> str:
    return json.dumps(values, indent=2)
