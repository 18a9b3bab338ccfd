"""Live sources that are one file each: the ACL Anthology and PMLR."""

import re

from bot.sources.collector import Collector
from bot.sources.formats import read_document
from bot.sources.listing import SourceError
from bot.sources.live.fetching import Fetcher, Refused


def read_acl(collection: str, fetcher: Fetcher, collector: Collector) -> None:
    found = re.fullmatch(r"(\d{4})(\.[a-z0-9]+)?|([a-z]\d\d)", collection.lower())
    if not found:
        raise SourceError(
            "name a collection of the ACL Anthology, as in acl:2024.acl, acl:2023.emnlp or acl:P19."
        )
    year, venue, name_before_2020 = found.groups()
    name = f"{year}{venue or '.acl'}"
    if name_before_2020:
        name = name_before_2020.upper()
    path = f"/acl-org/acl-anthology/master/data/xml/{name}.xml"
    _read(
        "raw.githubusercontent.com", path, f"the ACL Anthology has no collection {name}.", fetcher, collector
    )


def read_pmlr(volume: str, fetcher: Fetcher, collector: Collector) -> None:
    found = re.fullmatch(r"v?(\d{1,4})", volume.lower())
    if not found:
        raise SourceError("name a PMLR volume by its number, as in pmlr:235.")
    path = f"/v{found[1]}/assets/bib/bibliography.bib"
    _read("proceedings.mlr.press", path, f"PMLR has no volume {found[1]}.", fetcher, collector)


def _read(host: str, path: str, if_missing: str, fetcher: Fetcher, collector: Collector) -> None:
    try:
        document = fetcher.service(host, path)
    except Refused as refusal:
        if refusal.status != 404:
            raise
        raise SourceError(if_missing) from None
    read_document(document, collector)
