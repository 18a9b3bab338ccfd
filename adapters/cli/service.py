"""The platforms, the scheduler and the health endpoints in one process, from start to a clean stop."""

import asyncio
import logging
import os
import signal
from contextlib import suppress
from threading import Timer
from typing import Any

from adapters.cli.monitoring import Monitor, Requests, endpoints
from adapters.cli.wiring import Parts
from adapters.platform import Core, Platform
from bot.errors import PaperbotError
from bot.jobs.scheduler import Jobs
from bot.store.migrate import SchemaTooNew

log = logging.getLogger(__name__)

# Longer than a send may take, and shorter than deploy/ tells systemd and Compose to wait.
STOP_SECONDS = 50
_RESTART_SECONDS = 120


async def run_service(parts: Parts, *, stay: bool = False) -> int:
    """The exit status: 0 after a signal, 1 if it cannot go on.

    With `stay`, refused tokens don't end it, as a supervisor would only try them again and again.
    """
    settings = parts.settings
    signalled = _stop_signal()
    requests = Requests()
    chat = parts.chat(requests.observe, gated=True)
    core = Core(chat)
    platforms = _platforms(parts, core)
    senders = {platform.name: platform.sender for platform in platforms}
    late_senders = {platform.name: platform.late for platform in platforms}
    jobs = parts.jobs(chat, senders, late_senders, gated=True)
    monitor = Monitor(platforms, parts.library, jobs, jobs.worker)
    async with endpoints(monitor, requests, settings.paperbot_health_host, settings.paperbot_health_port):
        running = [asyncio.create_task(_run(platform)) for platform in platforms]
        all_ended = asyncio.gather(*running, return_exceptions=True)
        jobs.start()
        reasons_to_stop: list[asyncio.Future[Any]] = [
            asyncio.create_task(signalled.wait()),
            asyncio.create_task(_until_outdated(jobs)),
        ]
        if not stay:
            reasons_to_stop.append(all_ended)
        await asyncio.wait(reasons_to_stop, return_when=asyncio.FIRST_COMPLETED)
        log.info("Stopping.")
        watchdog = Timer(STOP_SECONDS, _give_up)
        watchdog.daemon = True
        watchdog.start()
        # Posts under way still need their platform.
        await asyncio.to_thread(jobs.stop)
        await core.drain()
        for task in running:
            task.cancel()
        await all_ended
    return 0 if signalled.is_set() else 1


def _stop_signal() -> asyncio.Event:
    signalled = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        with suppress(NotImplementedError):
            asyncio.get_running_loop().add_signal_handler(number, signalled.set)
    return signalled


def _give_up() -> None:
    log.error("Stopping took too long. What was under way is taken up at the next start.")
    os._exit(1)


async def _until_outdated(jobs: Jobs) -> None:
    """Returns once a newer replica has migrated the database."""
    while not isinstance(jobs.database_check.error, SchemaTooNew):  # noqa: ASYNC110
        await asyncio.sleep(1)


def _platforms(parts: Parts, core: Core) -> list[Platform]:
    platforms: list[Platform] = []
    if parts.settings.slack.is_configured:
        from adapters.slack.platform import SlackPlatform

        platforms.append(SlackPlatform(parts.settings.slack, core, parts.database, parts.admission))
    if discord := parts.settings.discord:
        from adapters.discord.platform import DiscordPlatform

        platforms.append(DiscordPlatform(discord, core))
    return platforms


async def _run(platform: Platform) -> None:
    """Ends only on a fault that a person has to fix, which leaves the other platform running."""
    while True:
        try:
            await platform.run()
        except PaperbotError as error:
            log.error("%s has stopped: %s", platform.name.capitalize(), error)
            return
        except Exception:
            log.exception("%s failed, and starts again in %d s", platform.name.capitalize(), _RESTART_SECONDS)
        await asyncio.sleep(_RESTART_SECONDS)
