"""What the operator could mend after a load: missing titles and links, and doubtful identifiers."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import islice

from bot.ingest.load_report import LoadReport
from bot.papers.conference_sources import source_of
from bot.papers.record import Paper
from bot.store.database import Database
from bot.store.papers import papers_by_id


def completion_advice(database: Database, outcomes: Sequence[LoadReport]) -> list[str]:
    given = (paper for outcome in outcomes for paper in outcome.papers)
    # Read again, as a later listing may have filled them in.
    paper_ids = [paper.id for paper in given if not (paper.title and (paper.url or paper.pdf))]
    with database.read() as session:
        papers = {paper.id: paper for paper in papers_by_id(session, paper_ids).values()}.values()
    lacking: dict[tuple[str, str], Counter[str]] = {}
    for paper in papers:
        source = source_of(paper.venue, paper.year)
        counts = lacking.setdefault((paper.conference or "" if source else "", source), Counter())
        counts.update({"a title": not paper.title, "a link": not (paper.url or paper.pdf)})
    advice = []
    for (conference, source), counts in sorted(lacking.items(), reverse=True):
        if gaps := [f"{number:,} without {what}" for what, number in counts.items() if number]:
            advice.append(
                f"{conference or 'Other papers'}: {' and '.join(gaps)}. To fill them in: "
                f"paperbot ingest --complete {source or 'FILE_OR_SOURCE'}"
            )
    return advice


def shared_identifier_notes(loaded: Collection[Paper], others: Iterable[Paper]) -> list[str]:
    holders: dict[str, dict[str, Paper]] = defaultdict(dict)
    for paper in (*loaded, *others):
        for name, value in (
            ("arXiv id", paper.arxiv_id),
            ("DOI", paper.doi),
            ("OpenReview id", paper.openreview_id),
        ):
            if value:
                holders[f"{name} {value}"][paper.id] = paper
    loaded_ids = {paper.id for paper in loaded}
    return [
        f"{len(papers):,} different papers give the {identifier}, and were kept apart: "
        + ", ".join(f"“{paper.label}”" for paper in islice(papers.values(), 2))
        + (", …" if len(papers) > 2 else ".")
        for identifier, papers in holders.items()
        if len(papers) > 1 and not loaded_ids.isdisjoint(papers)
    ]
