"""What a load did, counted by paper."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from bot.papers.record import Paper
from bot.store.database import Database
from bot.store.papers import current_ids


@dataclass(frozen=True)
class LoadReport:
    # The listing's papers as the library holds them now, in the listing's order.
    papers: list[Paper]
    # The ids of those that are new, and of the others that changed.
    added: set[str]
    updated: set[str]
    # The listing's entries that gave no paper, by reason.
    skipped: Counter[str]
    notes: list[str]

    @property
    def counts(self) -> dict[str, int]:
        return _counts(len(self.papers), self.added, self.updated, self.skipped.total())


def totals(database: Database, reports: Sequence[LoadReport]) -> dict[str, int]:
    """Of several loads as if they were one: a paper counts once, however many listings gave it."""
    loaded: set[str] = set()
    added: set[str] = set()
    updated: set[str] = set()
    skipped = 0
    for report in reports:
        loaded.update(paper.id for paper in report.papers)
        added |= report.added
        updated |= report.updated
        skipped += report.skipped.total()
    with database.read() as session:
        current = current_ids(session, list(loaded))
    papers = {current.get(paper_id, paper_id) for paper_id in loaded}
    # A merge keeps the older id, so a new paper that joined an old one is no longer among these.
    added &= papers
    updated = {current.get(paper_id, paper_id) for paper_id in updated}
    return _counts(len(papers), added, updated - added, skipped)


def _counts(papers: int, added: set[str], updated: set[str], skipped: int) -> dict[str, int]:
    unchanged = papers - len(added) - len(updated)
    return {"added": len(added), "updated": len(updated), "unchanged": unchanged, "skipped": skipped}
