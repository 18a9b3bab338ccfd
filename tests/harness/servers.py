"""A real PostgreSQL and a real Chroma server, each on a free loopback port and in a folder of its own."""

import itertools
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psycopg
import pytest

from bot.store.database import Database

_START_SECONDS = 120


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, seconds=_START_SECONDS):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return value


class _Server:
    _stop_signal = signal.SIGINT

    def __init__(self):
        # Not pytest's folder, which another user cannot enter.
        self.folder = Path(tempfile.mkdtemp(prefix="paperbot-server-"))
        self.port = free_port()
        self._process = None
        self._options = {"cwd": self.folder}

    def start(self):
        """Also after `stop`, with the same port and data. Does nothing if it runs."""
        if self._process:
            return
        log = self.folder / "log"
        with log.open("ab") as output:
            self._process = subprocess.Popen(self._command(), stdout=output, stderr=output, **self._options)
        wait_until(lambda: self._process.poll() is not None or self._answers())
        assert self._process.poll() is None, log.read_text()

    def signal(self, number):
        self._process.send_signal(number)

    def stop(self):
        if self._process:
            self.signal(self._stop_signal)
            self._process.wait(_START_SECONDS)
            self._process = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)


class Postgres(_Server):
    def __init__(self):
        self._programs = _postgres_programs()
        super().__init__()
        self.password = secrets.token_hex(8)
        self._numbers = itertools.count()
        self._has_template = False
        (self.folder / "password").write_text(self.password)
        if os.geteuid() == 0:
            # PostgreSQL refuses to run as root.
            self._options["user"] = "nobody"
            for path in (self.folder, self.folder / "password"):
                shutil.chown(path, "nobody")
        # Its order of text and its zone differ from SQLite's, as an operator's will.
        locale = ["--encoding=UTF8", "--locale=C", "--locale-provider=icu", "--icu-locale=en-US"]
        account = ["--username=paperbot", "--pwfile=password", "--auth=password"]
        command = [self._programs / "initdb", "--no-sync", *locale, *account, "data"]
        finished = subprocess.run(command, capture_output=True, text=True, check=False, **self._options)
        assert finished.returncode == 0, finished.stderr

    def url(self, name):
        return f"postgresql://paperbot:{self.password}@127.0.0.1:{self.port}/{name}"

    def create(self, *, migrated=True):
        """The URL of a new database."""
        if migrated and not self._has_template:
            self._execute("CREATE DATABASE migrated")
            Database(self.url("migrated")).close()
            self._has_template = True
        name = f"test_{next(self._numbers)}"
        self._execute(f"CREATE DATABASE {name} TEMPLATE {'migrated' if migrated else 'template0'}")
        return self.url(name)

    def drop(self, url):
        self._execute(f"DROP DATABASE {url.rsplit('/', 1)[1]} WITH (FORCE)")

    def _execute(self, statement):
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(statement)

    def _command(self):
        settings = {
            "listen_addresses": "127.0.0.1",
            "port": self.port,
            "unix_socket_directories": "",
            "timezone": "Asia/Kathmandu",
            "shared_buffers": "16MB",
            **dict.fromkeys(("fsync", "full_page_writes", "autovacuum", "jit"), "off"),
        }
        return [self._programs / "postgres", "-D", "data", *(f"--{k}={v}" for k, v in settings.items())]

    def _answers(self):
        try:
            self._execute("SELECT 1")
        except psycopg.OperationalError:
            return False
        return True


class ChromaServer(_Server):
    _stop_signal = signal.SIGKILL

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def _command(self):
        # What the `chroma` script calls, without the seconds that it spends importing the client.
        chroma = [sys.executable, "-c", "import sys, chromadb_rust_bindings as c; c.cli(sys.argv)"]
        return [*chroma, "run", "--path", "data", "--host", "127.0.0.1", "--port", str(self.port)]

    def _answers(self):
        try:
            socket.create_connection(("127.0.0.1", self.port)).close()
        except ConnectionError:
            return False
        return True


def _postgres_programs():
    found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True), shutil.which("initdb")]
    if found[0]:
        return Path(found[0]).resolve().parent
    reason = "needs PostgreSQL 15 or later (apt install postgresql)"
    return pytest.fail(f"CI {reason}") if os.environ.get("CI") else pytest.skip(reason)
