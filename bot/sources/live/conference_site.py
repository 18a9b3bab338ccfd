"""neurips:2024 and the like: the files behind a conference site's list of papers."""

import re
from typing import Any

from bot.sources.collector import Collector
from bot.sources.listing import SourceError
from bot.sources.live.fetching import Fetcher, Refused, json_of
from bot.sources.readers.conference_site import SITES
from bot.sources.readers.json_table import add_json
from bot.sources.venues import parse_venue


def read(conference: str, year: str, fetcher: Fetcher, collector: Collector) -> None:
    if not re.fullmatch(r"20\d\d", year):
        raise SourceError(f"name a year, as in {conference}:2024.")
    host = SITES[conference]
    stem = f"/static/virtual/data/{conference}-{year}"
    try:
        reply = json_of(fetcher.service(host, f"{stem}-orals-posters.json"), host)
    except Refused as refusal:
        if refusal.status != 404:
            raise
        raise SourceError(
            f"{host} has no list of papers for {year}. Try openreview: or pmlr: instead."
        ) from None
    if not isinstance(reply, dict) or not isinstance(reply.get("results"), list):
        raise SourceError(f"{host} sent JSON that holds no list of papers.")
    events = reply["results"]
    if not events:
        raise SourceError(f"{host} lists no papers for {year} yet.")
    without_abstract = [event for event in events if isinstance(event, dict) and not event.get("abstract")]
    if len(without_abstract) > len(events) / 2:
        abstracts = _abstracts(host, stem, fetcher, collector)
        for event in without_abstract:
            event["abstract"] = abstracts.get(str(event.get("id")))
    venue, _ = parse_venue(conference)
    collector.state_venue(venue, int(year))
    collector.listing.format = add_json(reply, collector)


def _abstracts(host: str, stem: str, fetcher: Fetcher, collector: Collector) -> dict[str, Any]:
    """Newer years keep them in a second file."""
    try:
        abstracts = json_of(fetcher.service(host, f"{stem}-abstracts.json"), host)
    except SourceError as error:
        if isinstance(error, Refused) and error.status == 404:
            collector.listing.notes.append(f"{host} gives no abstracts for this year.")
        else:
            collector.cut_short(f"the abstracts are missing: {error}")
        return {}
    if not isinstance(abstracts, dict):
        return {}
    return abstracts
