"""Looks papers up by link or id, each at its own archive."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import quote

from bot.papers.cleaning import clean
from bot.papers.links import references_of
from bot.papers.record import Record
from bot.sources.collector import Collector
from bot.sources.column_names import Columns
from bot.sources.json_rows import with_subtitle
from bot.sources.listing import Listing, SourceError
from bot.sources.live import acl_and_pmlr, arxiv, openreview
from bot.sources.live.fetching import Fetcher, Refused, json_of
from bot.sources.row_mapping import add_row

_ARXIV_BATCH = 100
_CROSSREF = "api.crossref.org"
_SECONDS_BETWEEN_DOIS = 0.25
_CROSSREF_COLUMNS: Columns = {
    "title": ["title"],
    "authors": ["author"],
    "abstract": ["abstract"],
    "venue": ["container-title"],
    "year": ["issued", "published"],
    "doi": ["DOI"],
}
_UNKNOWN_SITE = "it is no link to arXiv, a DOI, OpenReview, the ACL Anthology or PMLR"
_KINDS = ("arxiv", "doi", "openreview", "acl", "pmlr")


def look_up(references: Sequence[tuple[str, str]], fetcher: Fetcher, collector: Collector) -> None:
    """Takes places and keys such as "arxiv:2101.00001". One that fails does not stop the rest."""
    places: dict[str, str] = {}
    for place, key in references:
        places.setdefault(key, place)
    requests: dict[tuple[str, str], list[str]] = defaultdict(list)
    for number, (key, place) in enumerate(places.items()):
        kind, _, identifier = key.partition(":")
        if kind in _KINDS:
            requests[kind, _request_for(kind, identifier, number)].append(identifier)
        else:
            collector.refuse(place, _UNKNOWN_SITE)
    for (kind, request), ids in requests.items():
        found = Collector(Listing(), replace(collector.options, columns={}, format=None))
        failure = ""
        try:
            _read(kind, request, ids, fetcher, found)
            found.finish()
        except SourceError as error:
            failure = str(error).rstrip(".")
        by_key = _by_key(found.listing.records)
        for identifier in ids:
            key = f"{kind}:{identifier}"
            if key in by_key:
                collector.listing.records.append(by_key[key])
            else:
                cause = failure or "its archive gave no current paper for it"
                collector.refuse(places[key], f"{key}: {cause}")


def _by_key(records: list[Record]) -> dict[str, Record]:
    by_key = {}
    for record in records:
        for key in references_of(clean(record)):
            by_key[key] = record
    return by_key


def _request_for(kind: str, identifier: str, number: int) -> str:
    """Equal for the ids that one request gives: a batch's number, a collection, a volume or one id."""
    if kind == "arxiv":
        return str(number // _ARXIV_BATCH)
    if kind == "acl":
        return identifier.partition("-")[0]
    if kind == "pmlr":
        return identifier.partition("/")[0]
    return identifier


def _read(kind: str, request: str, ids: list[str], fetcher: Fetcher, collector: Collector) -> None:
    """Reads what holds these ids, and perhaps more."""
    if kind == "arxiv":
        arxiv.read_batch(ids, fetcher, collector)
    elif kind == "acl":
        acl_and_pmlr.read_acl(request, fetcher, collector)
    elif kind == "pmlr":
        acl_and_pmlr.read_pmlr(request, fetcher, collector)
    elif kind == "openreview":
        openreview.read_note(request, fetcher, collector)
    else:
        _read_doi(request, fetcher, collector)


def _read_doi(doi: str, fetcher: Fetcher, collector: Collector) -> None:
    try:
        reply = json_of(fetcher.service(_CROSSREF, f"/works/{quote(doi)}"), _CROSSREF)
    except Refused as refusal:
        if refusal.status != 404:
            raise
        raise SourceError("Crossref does not know it.") from None
    finally:
        fetcher.pause(_SECONDS_BETWEEN_DOIS)
    if not isinstance(reply, dict) or not isinstance(reply.get("message"), dict):
        raise SourceError(f"{_CROSSREF} sent JSON that holds no paper.")
    work = reply["message"]
    for name in ("title", "container-title"):
        if isinstance(work.get(name), list):
            work[name] = work[name][:1]
    add_row(doi, with_subtitle(work), _CROSSREF_COLUMNS, collector, doi=doi)
