"""cvpr:2024, iccv:2023 and wacv:2024, from the Computer Vision Foundation's open-access pages."""

import re
from urllib.parse import urljoin

from bot.sources.collector import Collector
from bot.sources.document import Document
from bot.sources.listing import SourceError
from bot.sources.live.fetching import Fetcher, Refused
from bot.sources.readers import html_page

_HOST = "openaccess.thecvf.com"
_DAY = re.compile(r"\?day=(\d{4}-\d\d-\d\d)")


def read(conference: str, year: str, fetcher: Fetcher, collector: Collector) -> None:
    if not re.fullmatch(r"20\d\d", year):
        raise SourceError(f"name a year, as in {conference}:2023.")
    path = f"/{conference.upper()}{year}"

    def page(day: str | None) -> Document:
        try:
            document = fetcher.service(_HOST, path, params={"day": day} if day else None)
        except Refused as refusal:
            if refusal.status != 404:
                raise
            raise SourceError(f"{_HOST} has no {conference.upper()} {year}.") from None
        # Links lead to the site, also where a mirror gave the page.
        document.url = urljoin(f"https://{_HOST}", path)
        return document

    collector.state_venue(conference.upper(), int(year))
    pages = [page("all")]
    if "ptitle" not in pages[0].text:
        # Some years have only a page for each day, and some only one page.
        front = page(None)
        days = dict.fromkeys(_DAY.findall(front.text))
        pages = [page(day) for day in days] or [front]
    for document in pages:
        if "ptitle" not in document.text or not html_page.read(document, collector):
            raise SourceError(f"{_HOST} lists no papers for {conference.upper()} {year}.")
    collector.listing.format = "CVF open access"
    collector.listing.notes.append(
        "These lists have no abstracts, so their papers are found by title and author."
    )
