"""Runs the real command line."""

import json
import logging
import os
import subprocess
import sys
from dataclasses import dataclass

from typer.testing import CliRunner

from adapters.cli.main import app
from bot.errors import PaperbotError

PAPERBOT = [sys.executable, "-m", "adapters.cli"]


def run_paperbot(data_dir, *arguments, stdin=None, environment=None, seconds=900, **settings):
    """In the data folder, so that no .env is read. `settings` are environment variables."""
    data_dir.mkdir(parents=True, exist_ok=True)
    return subprocess.run(
        [*PAPERBOT, *map(str, arguments)],
        env={**(environment or os.environ), "PAPERBOT_DATA_DIR": str(data_dir), **settings},
        cwd=data_dir,
        input=stdin or "",
        capture_output=True,
        text=True,
        check=False,
        timeout=seconds,
    )


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return [json.loads(line) for line in self.out.splitlines()]


def run_in_process(*arguments, stdin=None, **settings):
    """For tests that swap the models for tiny ones. See the `paperbot` fixture."""
    ran = CliRunner().invoke(app, list(map(str, arguments)), input=stdin, env=settings)
    logging.root.handlers = [logging.StreamHandler(sys.stderr)]
    if isinstance(ran.exception, PaperbotError):
        return Ran(1, ran.stdout, f"{ran.stderr}{ran.exception}")
    if ran.exception and not isinstance(ran.exception, SystemExit):
        raise ran.exception
    return Ran(ran.exit_code, ran.stdout, ran.stderr)
