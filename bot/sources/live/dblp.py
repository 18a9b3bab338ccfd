"""dblp:kdd/2023 (a conference's year), or a table of contents by its key: dblp:journals/jmlr/jmlr24.

DBLP's site asks for a proof of work. Its SPARQL service is the route that it offers to programs.
"""

import re
from collections import defaultdict
from typing import Any

from bot.sources.collector import Collector
from bot.sources.listing import SourceError
from bot.sources.live.fetching import Fetcher, json_of
from bot.sources.readers.dblp import add_record

_HOST = "sparql.dblp.org"
_PAGE_SIZE = 10_000
_MOST_PAGES = 20
_SECONDS_BETWEEN_PAGES = 2
_VOLUME = re.compile(r"(?:db/)?((?:conf|journals)/[\w-]+/(?!\d{4}$)[\w-]+)(?:\.html|\.bht)?")
_SERIES = re.compile(r"(?:(conf|journals)/)?([\w-]+?)[/:]?((?:19|20)\d\d)")
# It gives a row for each author of each paper.
_QUERY = """PREFIX dblp: <https://dblp.org/rdf/schema#>
SELECT ?paper ?type ?title ?year ?venue ?link ?doi ?position ?author WHERE {{
  ?paper a ?type ; dblp:title ?title ; dblp:yearOfPublication ?year .
  {selection}
  FILTER(?type != dblp:Publication)
  OPTIONAL {{ ?paper dblp:publishedIn ?venue }}
  OPTIONAL {{ ?paper dblp:primaryDocumentPage ?link }}
  OPTIONAL {{ ?paper dblp:doi ?doi }}
  OPTIONAL {{
    ?paper dblp:hasSignature ?signature .
    ?signature dblp:signatureOrdinal ?position ; dblp:signatureDblpName ?author
  }}
}} ORDER BY ?paper ?position ?type ?venue ?link ?doi LIMIT {limit} OFFSET {offset}"""

Row = dict[str, str]


def read(what: str, fetcher: Fetcher, collector: Collector) -> None:
    collector.listing.format = "DBLP (SPARQL)"
    rows = _all_rows(_selection(what.lower()), fetcher, collector)
    if not rows:
        raise SourceError("DBLP lists no papers for this. Check the key in its page's address on dblp.org.")
    by_paper = defaultdict(list)
    for row in rows:
        by_paper[row.get("paper")].append(row)
    papers = list(by_paper.values())
    if collector.listing.partial:
        # The last one's authors may go on in the page that is missing.
        papers.pop()
    for number, paper_rows in enumerate(papers, 1):
        add_record(f"record {number}", _fields(paper_rows), collector)


def _selection(what: str) -> str:
    if found := _VOLUME.fullmatch(what):
        return f"?paper dblp:listedOnTocPage <https://dblp.org/db/{found[1]}> ."
    # By stream, as a large conference has many tables of contents a year.
    if found := _SERIES.fullmatch(what):
        kind, series, year = found.groups()
        stream = f"https://dblp.org/streams/{kind or 'conf'}/{series}"
        return f'?paper dblp:publishedInStream <{stream}> . FILTER(STR(?year) = "{year}")'
    raise SourceError(
        "name a series and year, as in dblp:kdd/2023, or a volume, as in dblp:journals/jmlr/jmlr24."
    )


def _all_rows(selection: str, fetcher: Fetcher, collector: Collector) -> list[Row]:
    rows: list[Row] = []
    for _ in range(_MOST_PAGES):
        try:
            page = _page(selection, len(rows), fetcher)
        except SourceError as error:
            if not rows:
                raise
            collector.cut_short(f"the list is cut off: {error}")
            return rows
        rows += page
        if len(page) < _PAGE_SIZE:
            return rows
        fetcher.pause(_SECONDS_BETWEEN_PAGES)
    collector.cut_short(f"the list is cut off after {_MOST_PAGES} pages")
    return rows


def _page(selection: str, offset: int, fetcher: Fetcher) -> list[Row]:
    query = _QUERY.format(selection=selection, limit=_PAGE_SIZE, offset=offset)
    headers = {"Accept": "application/sparql-results+json"}
    reply = json_of(fetcher.service(_HOST, "/sparql", params={"query": query}, headers=headers), _HOST)
    try:
        return [_values(binding) for binding in reply["results"]["bindings"]]
    except (AttributeError, KeyError, TypeError):
        raise SourceError(f"{_HOST} sent JSON that holds no results.") from None


def _values(binding: dict[str, Any]) -> Row:
    return {name: str(term["value"]) for name, term in binding.items()}


def _fields(rows: list[Row]) -> dict[str, Any]:
    """Under the names that DBLP's exports have."""
    first = rows[0]
    authors = {row.get("position"): row["author"] for row in rows if "author" in row}
    return first | {
        "type": first.get("type", "").rpartition("#")[2],
        "authors": list(authors.values()),
        "ee": first.get("link"),
    }
