"""A real `paperbot serve` with the real models, on PostgreSQL and a Chroma server."""

import logging
import socket
from contextlib import closing

import httpx
from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import text

from bot.jobs.scheduler import Job
from bot.store.database import Database
from tests.harness.library import add
from tests.harness.servers import free_port
from tests.harness.serving import Serve
from tests.operating.world import NEWCOMER, PAPERS

QUERY, ANSWER = "seabird footprints show sea level", "Tide Tables from Gull Tracks"


def test_it_outlives_its_servers_reports_on_them_and_stops_cleanly(postgres, chroma_server, slack, tmp_path):
    url, port = postgres.create(), free_port()
    settings = {"PAPERBOT_DATABASE_URL": url, "PAPERBOT_CHROMA_URL": chroma_server.url}
    with (
        closing(Database(url)) as database,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=120) as http,
        Serve(tmp_path, slack, PAPERBOT_HEALTH_PORT=str(port), **settings) as bot,
    ):

        def until(code, **expected):
            def met():
                response = http.get("/healthz")
                found = response.json()
                return response.status_code == code and expected.items() <= (found | found["up"]).items()

            bot.wait(met)

        def ask(query):
            return str(slack.command("/paper", query).answer().blocks)

        add(database, PAPERS)
        until(200, status="ok", embedded=10)
        assert ANSWER in ask(QUERY)

        chroma_server.stop()
        try:
            until(200, status="degraded", chroma=False)
            assert ANSWER in ask(QUERY)
            postgres.stop()
            until(503, status="down", database=False)
            assert "my database" in ask(QUERY)
        finally:
            postgres.start()
            chroma_server.start()
        add(database, [NEWCOMER], "later")
        until(200, status="ok", embedded=11)
        assert NEWCOMER.title in ask("kite")

        families = text_string_to_metric_families(http.get("/metrics").text)
        metrics = {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}
        assert [metrics["paperbot_requests_total", "command", end] for end in ("ok", "error")] == [3, 1]
        assert (metrics["paperbot_request_seconds_count", "command"], metrics["paperbot_papers",]) == (4, 11)
        assert (metrics["paperbot_up", "slack"], metrics["paperbot_up", "chroma"]) == (1, 1)
        assert metrics["paperbot_job_succeeded_at_seconds", "posts"] > 0

        under_way = slack.command("/paper", "What tells north in forests?")
        under_way.ack_seconds()
        assert bot.stop() == 0
        assert "Moss" in str(under_way.answers()[0].blocks)
        assert ("Traceback" in bot.log, postgres.password in bot.log) == (False, False), bot.log
        assert bot.log.count("The job database failed") == 1


def test_it_runs_beside_a_taken_port_and_stops_when_a_newer_replica_migrates(database, slack, tmp_path):
    add(database, PAPERS)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        # No model can be had.
        settings = {
            "PAPERBOT_HEALTH_PORT": str(taken.getsockname()[1]),
            "PAPERBOT_MODEL": str(tmp_path / "x" / "y"),
        }
        with Serve(tmp_path, slack, HF_HUB_OFFLINE="1", PAPERBOT_CACHE_DIR=str(tmp_path), **settings) as bot:
            answer = str(slack.command("/paper", "gull tracks").answer().blocks)
            assert (ANSWER in answer, "keywords only" in answer) == (True, True)
            with database.write() as session:
                session.exec(text("UPDATE alembic_version SET version_num = '9999'"))
            assert bot.process.wait(300) == 1
            assert ("from a newer paperbot" in bot.log, "No /healthz" in bot.log) == (True, True)


def test_a_failing_job_is_logged_once_and_again_when_it_works(caplog):
    caplog.set_level(logging.INFO)
    divisors = [0, 0, 0, 1, 1]
    job = Job("dividing", lambda: 1 / divisors.pop(0), 1)
    for _ in range(5):
        job.run()
    assert caplog.messages == ["The job dividing failed: division by zero", "The job dividing works again."]
    assert ("Traceback" in caplog.text, job.error) == (True, None)
