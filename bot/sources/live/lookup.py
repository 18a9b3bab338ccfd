"""Looks papers up by link or id, each at its own archive."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from urllib.parse import quote

from bot.papers.cleaning import clean
from bot.papers.links import references_of
from bot.sources.collector import Collector
from bot.sources.columns import Columns
from bot.sources.json_rows import with_subtitle
from bot.sources.listing import Listing, SourceError
from bot.sources.live import arxiv, openreview, static_files
from bot.sources.live.fetching import Fetcher, Refused, json_of
from bot.sources.rows import add_row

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

# Reads what holds these ids, and perhaps more.
_Read = Callable[[Sequence[str], Fetcher, Collector], None]


def look_up(references: Sequence[tuple[str, str]], fetcher: Fetcher, collector: Collector) -> None:
    """Takes places and keys such as "arxiv:2101.00001". One that fails does not stop the rest."""
    places = {key: place for place, key in reversed(references)}
    requests: dict[tuple[str, str], list[str]] = defaultdict(list)
    for number, key in enumerate(dict.fromkeys(key for _, key in references)):
        kind, _, identifier = key.partition(":")
        if kind in _ARCHIVES:
            requests[kind, _request_for(kind, identifier, number)].append(identifier)
        else:
            collector.refuse(places[key], _UNKNOWN_SITE)
    for (kind, _), ids in requests.items():
        found, failure = Collector(Listing(), replace(collector.options, columns={}, format=None)), ""
        try:
            _ARCHIVES[kind](ids, fetcher, found)
            found.finish()
        except SourceError as error:
            failure = str(error).rstrip(".")
        by_key = {key: record for record in found.listing.records for key in references_of(clean(record))}
        for key in (f"{kind}:{identifier}" for identifier in ids):
            if key in by_key:
                collector.listing.records.append(by_key[key])
            else:
                collector.refuse(
                    places[key], f"{key}: {failure or 'its archive gave no current paper for it'}"
                )


def _request_for(kind: str, identifier: str, number: int) -> str:
    """Equal for the ids that one request gives."""
    if kind == "arxiv":
        return str(number // _ARXIV_BATCH)
    return {"acl": identifier.partition("-")[0], "pmlr": identifier.partition("/")[0]}.get(kind, identifier)


def _read_doi(ids: Sequence[str], fetcher: Fetcher, collector: Collector) -> None:
    [doi] = ids
    try:
        reply = json_of(fetcher.service(_CROSSREF, f"/works/{quote(doi)}"), _CROSSREF)
    except Refused as refusal:
        raise SourceError("Crossref does not know it.") if refusal.status == 404 else refusal from None
    finally:
        fetcher.pause(_SECONDS_BETWEEN_DOIS)
    work = reply.get("message") if isinstance(reply, dict) else None
    if not isinstance(work, dict):
        raise SourceError(f"{_CROSSREF} sent JSON that holds no paper.")
    firsts = {
        name: work[name][:1] for name in ("title", "container-title") if isinstance(work.get(name), list)
    }
    add_row(doi, with_subtitle(work | firsts), _CROSSREF_COLUMNS, collector, doi=doi)


_ARCHIVES: dict[str, _Read] = {
    "arxiv": arxiv.read_batch,
    "doi": _read_doi,
    "openreview": lambda ids, *rest: openreview.read_note(ids[0], *rest),
    "acl": lambda ids, *rest: static_files.read_acl(ids[0].partition("-")[0], *rest),
    "pmlr": lambda ids, *rest: static_files.read_pmlr(ids[0].partition("/")[0], *rest),
}
