"""Runs the real command line."""

import json
import logging
import os
import subprocess
import sys
from contextlib import chdir

from typer.testing import CliRunner

from adapters.cli.main import app
from adapters.cli.settings import Settings
from bot.errors import PaperbotError

PAPERBOT = [sys.executable, "-m", "adapters.cli"]


class Finished(subprocess.CompletedProcess):
    @property
    def json(self):
        return [json.loads(line) for line in self.stdout.splitlines()]


def run_paperbot(install, *arguments, stdin="", in_process=False, check=False, seconds=900, **variables):
    """`install` is a data folder, or the settings that name one. `variables` are added to the environment.

    It runs in the data folder, so that no .env is read. `in_process` is quicker, and lets a test swap models.
    """
    if isinstance(install, Settings):
        folder = install.paperbot_data_dir
        environment = environment_for(install)
    else:
        folder = install
        environment = {**os.environ, "PAPERBOT_DATA_DIR": str(folder)}
    environment |= variables
    folder.mkdir(parents=True, exist_ok=True)
    words = [str(argument) for argument in arguments]

    if in_process:
        finished = _in_this_process(words, folder, environment, stdin)
    else:
        finished = _in_new_process(words, folder, environment, stdin, seconds)
    if check:
        assert finished.returncode == 0, finished.stderr
    return finished


def environment_for(settings):
    """This process's own, with these settings in place of any that it has."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PAPERBOT_")}
    environment["PAPERBOT_DATA_DIR"] = str(settings.paperbot_data_dir)
    environment["PAPERBOT_CACHE_DIR"] = str(settings.paperbot_cache_dir)
    environment["PAPERBOT_LARGER_MODEL"] = str(settings.uses_larger_model)
    environment["PAPERBOT_FETCH"] = str(settings.paperbot_fetch)
    environment["PAPERBOT_TUNED"] = str(settings.paperbot_tuned)
    if "paperbot_model" in settings.model_fields_set:
        environment["PAPERBOT_MODEL"] = settings.paperbot_model
    return environment


def _in_new_process(words, folder, environment, stdin, seconds):
    process = subprocess.run(
        [*PAPERBOT, *words],
        env=environment,
        cwd=folder,
        input=stdin,
        capture_output=True,
        text=True,
        check=False,
        timeout=seconds,
    )
    return Finished(words, process.returncode, process.stdout, process.stderr)


def _in_this_process(words, folder, environment, stdin):
    # The runner unsets a variable whose value is None.
    changes = dict.fromkeys(os.environ) | environment
    with chdir(folder):
        result = CliRunner().invoke(app, words, input=stdin, env=changes)
    logging.root.handlers = [logging.StreamHandler(sys.stderr)]
    if isinstance(result.exception, PaperbotError):
        return Finished(words, 1, result.stdout, f"{result.stderr}{result.exception}")
    if result.exception and not isinstance(result.exception, SystemExit):
        raise result.exception
    return Finished(words, result.exit_code, result.stdout, result.stderr)
