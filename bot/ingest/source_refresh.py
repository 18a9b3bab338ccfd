"""Reads followed sources again, once a day."""

import logging
from datetime import timedelta
from typing import Any

import httpx

from bot.clock import Clock
from bot.ingest.loading import load
from bot.sources.listing import ReadOptions, Services, SourceError
from bot.sources.reading import read_source
from bot.store.database import Database
from bot.store.sources import claim_refresh, is_followed, update_source

log = logging.getLogger(__name__)

# Under a day, so that the time of the refresh never drifts past a daily feed's issue.
_REFRESH_AFTER = timedelta(hours=23)
_RETRY_AFTER = timedelta(hours=2)


def follow_settings(target: str, options: ReadOptions, only_completing: bool) -> dict[str, Any]:
    """What is stored to read a source again. Credentials stay in the settings."""
    read_options = {
        "venue": options.venue,
        "year": options.year,
        "columns": options.columns,
        "format": options.format,
    }
    return {"target": target, "options": read_options, "complete": only_completing}


def refresh_followed(database: Database, http: httpx.Client, services: Services, clock: Clock) -> None:
    while True:
        now = clock()
        with database.write() as session:
            source = claim_refresh(session, now, now - _REFRESH_AFTER, now - _RETRY_AFTER)
        if source is None or source.follow is None:
            return
        options = ReadOptions(**source.follow["options"], services=services)
        for listing in read_source(source.follow["target"], options, http):
            if isinstance(listing, SourceError):
                log.warning("Could not refresh %s", listing)
                with database.write() as session:
                    update_source(session, source.key, refresh_problem=str(listing))
                continue
            with database.read() as session:
                # It may have been removed during the download.
                if not is_followed(session, source.key):
                    continue
            report = load(database, listing, clock(), only_completing=source.follow["complete"])
            log.info(
                "Refreshed %s: %d added, %d updated.", source.name, len(report.added), len(report.updated)
            )
            for problem in listing.problems[:3]:
                log.warning("%s: %s", source.name, problem)
