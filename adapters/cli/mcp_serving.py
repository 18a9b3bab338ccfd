"""`paperbot mcp`."""

import asyncio
import logging
import signal
import socket
from contextlib import suppress
from threading import Thread

from adapters.cli.output import remark
from adapters.cli.serve_and_chat import exit_now
from adapters.cli.wiring import Parts, wired
from adapters.mcp.http import http_server, url_of
from adapters.mcp.stdio import serve_stdio
from adapters.terminal.session import LocalLookups
from bot.calls.caller import ToolCaller
from bot.calls.token_gate import TokenGate
from bot.errors import PaperbotError
from bot.search.library import Library
from bot.tools.actor import LOCAL_CHANNEL, LOCAL_PERSON, Actor

log = logging.getLogger(__name__)


def over_stdio() -> None:
    # Python's own handler would wait for the thread that reads the input.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    with wired(with_sample=True, unattended=True) as parts:
        actor = Actor(
            backend=parts.backend,
            person=LOCAL_PERSON,
            channel=LOCAL_CHANNEL,
            is_alone=True,
            lookups=LocalLookups(),
        )
        asyncio.run(serve_stdio(_start_caller(parts), actor))
    exit_now(0)


def over_http(host: str, port: int) -> None:
    # Uvicorn raises the signal again once it has stopped, and unfinished tasks are yet to be handed back.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with _listen(host, port) as listener, wired(with_sample=True, unattended=True) as parts:
        settings = parts.settings
        gate = TokenGate(parts.backend, parts.admission, settings.paperbot_requests_per_minute)
        server = http_server(_start_caller(parts), gate, listener, settings.paperbot_mcp_url)
        with suppress(KeyboardInterrupt):
            remark(f"Serving MCP at {url_of(listener)}. For a token, send the bot /saved token in a DM.")
            server.run(sockets=[listener])
    exit_now(0)


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET
    if ":" in host:
        family = socket.AF_INET6
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        raise PaperbotError(f"Cannot listen on {host}, port {port}: {error}. See --host, --port.") from None


def _start_caller(parts: Parts) -> ToolCaller:
    """It never opens embedded Chroma, which is left to `serve`, and scores the vectors directly."""
    Thread(target=_warm_up, args=[parts.library], name="warm-up", daemon=True).start()
    return ToolCaller(parts.task_worker())


def _warm_up(library: Library) -> None:
    """A client lists the tools at once, and the model loads meanwhile."""
    try:
        library.refresh()
    except Exception as error:
        log.warning("The library could not be opened ahead of the first call: %s", error)
