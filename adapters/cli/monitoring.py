"""`/healthz` and `/metrics`. Both read only what the process knows already, so they answer at once."""

import logging
import time
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

from aiohttp import web
from prometheus_client import (
    CONTENT_TYPE_LATEST,
    CollectorRegistry,
    Counter,
    Histogram,
    ProcessCollector,
    generate_latest,
)
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from adapters.platform import Platform
from bot.jobs.delivery import DeliveryWorker
from bot.jobs.scheduler import Jobs
from bot.search.library import Library

log = logging.getLogger(__name__)

_HISTOGRAM_BUCKETS = (0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30)
# The database is asked every few seconds. A check that hangs is a failure too.
_SILENCE_SECONDS = 60


class Requests:
    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        self._count = Counter("paperbot_requests", "Requests.", ["kind", "outcome"], registry=self.registry)
        self._seconds = Histogram(
            "paperbot_request_seconds",
            "Time to answer.",
            ["kind"],
            buckets=_HISTOGRAM_BUCKETS,
            registry=self.registry,
        )

    def observe(self, kind: str, outcome: str, seconds: float) -> None:
        self._count.labels(kind, outcome).inc()
        self._seconds.labels(kind).observe(seconds)


@dataclass(eq=False)
class Monitor(Collector):
    platforms: Sequence[Platform]
    library: Library
    jobs: Jobs
    worker: DeliveryWorker

    def health(self) -> dict[str, Any]:
        """Down if it can answer nobody; degraded if a part is missing."""
        up = self._parts_up()
        failing = [job.name for job in self.jobs.all if job.error]
        has_platform = any(up[platform.name] for platform in self.platforms)
        if not (up["database"] and up["library"] and has_platform):
            status = "down"
        elif failing or not all(up.values()):
            status = "degraded"
        else:
            status = "ok"
        papers, embedded = self._paper_counts()
        return {"status": status, "up": up, "failing_jobs": failing, "papers": papers, "embedded": embedded}

    def collect(self) -> Iterator[Metric]:
        up = GaugeMetricFamily("paperbot_up", "Whether a part works.", labels=["part"])
        for part, works in self._parts_up().items():
            up.add_metric([part], works)
        posts = CounterMetricFamily("paperbot_posts", "Attempts to post.", labels=["platform", "outcome"])
        for labels, count in self.worker.outcomes().items():
            posts.add_metric(labels, count)
        jobs = GaugeMetricFamily("paperbot_job_succeeded_at_seconds", "Last good run.", labels=["job_name"])
        for job in self.jobs.all:
            jobs.add_metric([job.name], job.succeeded_at)
        papers, embedded = self._paper_counts()
        yield from (up, posts, jobs)
        yield GaugeMetricFamily("paperbot_papers", "Papers in the library.", papers)
        yield GaugeMetricFamily("paperbot_papers_embedded", "Papers that have their vector.", embedded)

    def _parts_up(self) -> dict[str, bool]:
        snapshot = self.library.latest
        chroma = self.library.chroma
        check = self.jobs.database_check
        can_read = not check.error and time.time() - check.succeeded_at < _SILENCE_SECONDS
        return {
            **{platform.name: platform.connected for platform in self.platforms},
            # Every request writes to it.
            "database": can_read and not self.jobs.database_room.error,
            "disk": not self.jobs.index_room.error,
            "library": snapshot is not None,
            "model": bool(snapshot and snapshot.embedder),
            "chroma": not (chroma and chroma.problem),
        }

    def _paper_counts(self) -> tuple[int, int]:
        snapshot = self.library.latest
        if snapshot is None or snapshot.is_sample:
            return 0, 0
        return len(snapshot.catalogue), snapshot.embedded


@asynccontextmanager
async def endpoints(monitor: Monitor, requests: Requests, host: str, port: int) -> AsyncIterator[None]:
    """None for port 0. The bot runs without them if the port is taken, as by a replica on this machine."""
    requests.registry.register(monitor)
    ProcessCollector(registry=requests.registry)

    async def health(_: web.Request) -> web.Response:
        found = monitor.health()
        return web.json_response(found, status=503 if found["status"] == "down" else 200)

    async def metrics(_: web.Request) -> web.Response:
        headers = {"Content-Type": CONTENT_TYPE_LATEST}
        return web.Response(body=generate_latest(requests.registry), headers=headers)

    routes = web.Application()
    routes.add_routes([web.get("/healthz", health), web.get("/metrics", metrics)])
    runner = web.AppRunner(routes, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        if port:
            await _listen(runner, host, port)
        yield
    finally:
        await runner.cleanup()


async def _listen(runner: web.AppRunner, host: str, port: int) -> None:
    try:
        await web.TCPSite(runner, host, port).start()
    except OSError as error:
        log.warning("No /healthz or /metrics (%s). Set PAPERBOT_HEALTH_HOST or _PORT.", error.strerror)
    else:
        log.info("/healthz and /metrics are on %s:%d.", host, port)
