"""Gives papers their full texts: from the operator's files, or from the archives."""

import textwrap
from dataclasses import replace
from datetime import datetime

from bot.ingest.load_report import LoadReport
from bot.ingest.loading import load, preview
from bot.papers.archives import OPENREVIEW_PDF, own_pdf_addresses, pdf_addresses
from bot.papers.cleaning import clean
from bot.papers.full_text import FullText
from bot.papers.record import Facts, Paper, Record
from bot.papers.text_matching import is_text_of
from bot.search.duplicates import is_same_paper
from bot.sources.collector import Collector
from bot.sources.listing import Listing, ReadOptions, SourceError
from bot.sources.live import arxiv, openreview_papers
from bot.sources.live.archives import Archives, Unavailable
from bot.sources.live.fetching import Refused
from bot.sources.live.openreview import LoginNeeded
from bot.sources.texts.errors import UnreadableText
from bot.sources.texts.pdf import read_pdf
from bot.store.database import Database
from bot.store.papers import papers_by_id
from bot.store.texts import Origin, save_text

_ABSTRACT_WORDS_SEARCHED = 10
_TITLE_SHOWN = 100


def load_text(
    database: Database, listing: Listing, now: datetime, room: int, *, only_completing: bool
) -> LoadReport:
    """A first page is a poor source, so it only fills the gaps of a paper that is known. Raises NoRoom."""
    assert listing.text
    with database.read() as session:
        [previewed] = preview(database, [listing])
        stored = list(papers_by_id(session, [paper.id for paper in previewed.papers]).values())
    if stored:
        listing = _described_as(stored[0], listing)
    report = load(database, listing, now, only_completing=only_completing or bool(stored))
    assert listing.text
    with database.write() as session:
        for paper in report.papers:
            save_text(session, paper.id, listing.text, Origin.LOADED, now, room, source_key=listing.key)
    return report


def _described_as(paper: Paper, listing: Listing) -> Listing:
    """The listing with the paper's title, authors and abstract in place of those on its first page."""
    [record] = listing.records
    cleaned = clean(record)
    if paper.abstract == cleaned.abstract and paper.title == cleaned.title:
        return listing
    record = replace(
        record,
        title=paper.title or record.title,
        authors=paper.authors or record.authors,
        abstract=paper.abstract or record.abstract,
    )
    return replace(listing, records=[record])


def fetch_text(archives: Archives, paper: Paper) -> tuple[FullText, str]:
    """The text and its address, from the paper's links or else from arXiv by title. Raises SourceError."""
    failures = []
    if addresses := own_pdf_addresses(paper):
        try:
            return download_first(archives, addresses, paper)
        except SourceError as error:
            if paper.arxiv_id and isinstance(error, Unavailable):
                raise
            failures.append(error)
        archives = archives.as_second_choice()
    try:
        if preprint := _same_paper_on_arxiv(archives, paper):
            return download_first(archives, pdf_addresses(f"arxiv:{preprint.arxiv_id}"), preprint)
    except SourceError as error:
        failures.append(error)
    if not failures:
        raise SourceError("it has no link to an archive, and arXiv has no paper of its title and authors")
    raise _combined_error(failures)


def download_first(
    archives: Archives, addresses: list[str], paper: Facts | None = None
) -> tuple[FullText, str]:
    """The first that can be read, and is this paper if one is given. Raises SourceError."""
    failures: list[SourceError] = []
    for address in addresses:
        try:
            text = read_pdf(_download(archives, address))
            if paper is None or is_text_of(paper, text):
                return text, address
            failures.append(_wrong_paper(text))
        except UnreadableText as error:
            failures.append(SourceError(str(error)))
        except SourceError as error:
            failures.append(error)
        archives = archives.as_second_choice()
    if not failures:
        raise SourceError("it has no link to an archive")
    raise _combined_error(failures)


def search_arxiv(archives: Archives, field: str, phrase: str) -> list[Record]:
    collector = Collector(Listing(), ReadOptions())
    arxiv.search(field, phrase, archives, collector)
    return [clean(record) for record in collector.listing.records]


def _download(archives: Archives, address: str) -> bytes:
    if address.startswith(OPENREVIEW_PDF):
        return openreview_papers.pdf_of(archives, address.removeprefix(OPENREVIEW_PDF))
    return archives.get(address)


def _wrong_paper(text: FullText) -> SourceError:
    if not text.title:
        return SourceError("the PDF at its link is another paper")
    title = textwrap.shorten(text.title, _TITLE_SHOWN)
    return SourceError(f"the PDF at its link is another paper (“{title}”)")


def _same_paper_on_arxiv(archives: Archives, paper: Paper) -> Record | None:
    """By what the record says and not by its ids, which have been tried and may be wrong."""
    if paper.title:
        found = search_arxiv(archives, "ti", paper.title)
    else:
        first_words = (paper.abstract or "").split()[:_ABSTRACT_WORDS_SEARCHED]
        found = search_arxiv(archives, "abs", " ".join(first_words))
    described = Facts(title=paper.title, authors=paper.authors, abstract=paper.abstract)
    for record in found:
        if record.arxiv_id != paper.arxiv_id and _is_same_paper(described, record):
            return record
    return None


def _is_same_paper(paper: Facts, record: Record) -> bool:
    if is_same_paper(paper, record):
        return True
    # Some sources leave the subtitle out.
    main_title = (record.title or "").partition(":")[0]
    return bool(paper.authors) and is_same_paper(paper, replace(record, title=main_title))


def _combined_error(failures: list[SourceError]) -> SourceError:
    """One error for them all, of the kind that is tried again soonest."""
    # Some addresses are only guesses, so that nothing is at one of them is no news.
    informative = [error for error in failures if not (isinstance(error, Refused) and error.status == 404)]
    if not informative:
        return failures[0]
    causes = dict.fromkeys(str(error).rstrip(".") for error in informative)
    for kind in (Unavailable, LoginNeeded):
        if any(isinstance(error, kind) for error in failures):
            return kind(", and ".join(causes))
    return SourceError(", and ".join(causes))
