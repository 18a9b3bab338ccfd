"""What the operator could mend after a load: missing titles and links, and doubtful identifiers."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from bot.ingest.load_report import LoadReport
from bot.papers.conference_sources import source_of
from bot.papers.record import Paper
from bot.store.database import Database
from bot.store.papers import papers_by_id


def completion_advice(database: Database, reports: Sequence[LoadReport]) -> list[str]:
    papers_by_source = defaultdict(list)
    for paper in _incomplete_papers(database, reports):
        source = source_of(paper.venue, paper.year)
        conference = ""
        if source and paper.conference:
            conference = paper.conference
        papers_by_source[conference, source].append(paper)
    advice = []
    for conference, source in sorted(papers_by_source, reverse=True):
        gaps = _gaps(papers_by_source[conference, source])
        if gaps:
            advice.append(
                f"{conference or 'Other papers'}: {' and '.join(gaps)}. To fill them in: "
                f"paperbot ingest --complete {source or 'FILE_OR_SOURCE'}"
            )
    return advice


def _incomplete_papers(database: Database, reports: Sequence[LoadReport]) -> list[Paper]:
    paper_ids = []
    for report in reports:
        for paper in report.papers:
            if not paper.title or not _has_link(paper):
                paper_ids.append(paper.id)
    # Read again, as a later listing may have filled them in.
    with database.read() as session:
        papers = papers_by_id(session, paper_ids)
    # Two ids may now mean one paper.
    distinct = {paper.id: paper for paper in papers.values()}
    return list(distinct.values())


def _gaps(papers: list[Paper]) -> list[str]:
    without_title = sum(not paper.title for paper in papers)
    without_link = sum(not _has_link(paper) for paper in papers)
    gaps = []
    if without_title:
        gaps.append(f"{without_title:,} without a title")
    if without_link:
        gaps.append(f"{without_link:,} without a link")
    return gaps


def _has_link(paper: Paper) -> bool:
    return bool(paper.url or paper.pdf)


def shared_identifier_notes(loaded: Collection[Paper], others: Iterable[Paper]) -> list[str]:
    by_identifier: dict[str, dict[str, Paper]] = defaultdict(dict)
    for paper in (*loaded, *others):
        identifiers = {"arXiv id": paper.arxiv_id, "DOI": paper.doi, "OpenReview id": paper.openreview_id}
        for name, value in identifiers.items():
            if value:
                by_identifier[f"{name} {value}"][paper.id] = paper
    loaded_ids = {paper.id for paper in loaded}
    notes = []
    for identifier, papers in by_identifier.items():
        if len(papers) < 2 or loaded_ids.isdisjoint(papers):
            continue
        first, second, *more = papers.values()
        ending = ", …" if more else "."
        notes.append(
            f"{len(papers):,} different papers give the {identifier}, and were kept apart: "
            f"“{first.label}”, “{second.label}”{ending}"
        )
    return notes
