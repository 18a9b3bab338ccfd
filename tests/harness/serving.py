"""A real `paperbot serve` process against the stand-ins.

    with SlackStandIn() as slack, DiscordStandIn() as discord, Serve(data_dir, slack, discord) as bot:
        ...                                   # connected to each stand-in that was given
        bot.kill()                            # SIGKILL; `bot.stop()` is SIGTERM, and returns the exit status
        bot.start(PAPERBOT_LOG_LEVEL="DEBUG")  # again, on the same data; `bot.restart()` does both
        bot.wait(lambda: "Stopping" in bot.log)

A second Serve on the same folder is a replica. Each start costs seconds of CPU, so share one where you can.
"""

import os
import signal
import subprocess
import tempfile
import time
from pathlib import Path

from bot.models.embedder import DEFAULT_MODEL
from bot.models.graph_cache import cached_model
from bot.models.reader import READER_MODEL
from tests.harness.command_line import PAPERBOT
from tests.harness.parts import settings_for

PATIENCE = 300


class Serve:
    def __init__(self, data_dir, slack=None, discord=None, *, wait=True, **settings):
        """`settings` are environment variables. Without `wait`, starting does not wait for connections."""
        # Else the bot would answer without them for its first minute.
        for kind, name in (("embedder", DEFAULT_MODEL), ("reader", READER_MODEL)):
            cached_model(kind, name, settings_for(Path()).paperbot_cache_dir)
        self.data_dir, self.slack, self.discord = Path(data_dir), slack, discord
        self._wait, self._settings = wait, settings
        self.process, self._own = None, []
        self._logs = tempfile.TemporaryDirectory(prefix="paperbot-serve-")
        self._log_file = Path(self._logs.name) / "serve.log"

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.__exit__()
            raise

    def __exit__(self, *_):
        if self.running:
            self.kill()
        self._logs.cleanup()

    @property
    def running(self):
        return self.process is not None and self.process.poll() is None

    @property
    def log(self):
        """Standard output and error of every start so far."""
        return self._log_file.read_text(errors="replace")

    def start(self, *, wait=None, **settings):
        """`settings` hold for this start only."""
        assert not self.running
        self.data_dir.mkdir(parents=True, exist_ok=True)
        environment = os.environ | {"PAPERBOT_DATA_DIR": str(self.data_dir), "NO_PROXY": "127.0.0.1"}
        environment["PAPERBOT_HEALTH_PORT"] = "0"
        environment |= self.slack.settings if self.slack else {}
        environment |= self.discord.environment if self.discord else {}
        others = self._connections()
        with self._log_file.open("ab") as log:
            # It runs in the data folder, so that no .env is read.
            self.process = subprocess.Popen(
                [*PAPERBOT, "serve"],
                env=environment | self._settings | settings,
                cwd=self.data_dir,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        self._own = []
        if self._wait if wait is None else wait:
            self.wait(
                lambda: all(now - before for now, before in zip(self._connections(), others, strict=True))
            )
            self._own = [now - before for now, before in zip(self._connections(), others, strict=True)]
        return self

    def stop(self):
        return self._end(signal.SIGTERM)

    def kill(self):
        return self._end(signal.SIGKILL)

    def restart(self, **settings):
        status = self.stop()
        assert status == 0, f"serve ended with status {status}:\n{self.log}"
        return self.start(**settings)

    def wait(self, condition, seconds=PATIENCE):
        """The condition's first true value. Fails at once, with the log, if the process ends first."""
        deadline = time.monotonic() + seconds
        while True:
            was_running = self.running
            if value := condition():
                return value
            assert was_running, f"serve ended with status {self.process.returncode}:\n{self.log}"
            assert time.monotonic() < deadline, f"waited in vain:\n{self.log}"
            time.sleep(0.05)

    def _end(self, number):
        """Returns once the stand-ins have noticed, so that they send nothing more to this process."""
        self.process.send_signal(number)
        status = self.process.wait(PATIENCE)
        deadline = time.monotonic() + PATIENCE
        while any(own & now for own, now in zip(self._own, self._connections(), strict=False)):
            assert time.monotonic() < deadline, "a stand-in still holds the connection"
            time.sleep(0.05)
        return status

    def _connections(self):
        """For each stand-in, the sockets that are open to it."""
        found = []
        if self.slack:
            found.append(set(self.slack.sockets))
        if self.discord:
            found.append(set(self.discord.gateway.sessions))
        return found
