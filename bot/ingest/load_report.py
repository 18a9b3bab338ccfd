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


def totals(database: Database, outcomes: Sequence[LoadReport]) -> dict[str, int]:
    """Of several loads as if they were one: a paper counts once, however many listings gave it."""
    given = {paper.id for outcome in outcomes for paper in outcome.papers}
    with database.read() as session:
        now = {paper_id: paper_id for paper_id in given} | current_ids(session, list(given))
    papers = set(now.values())
    # A merge keeps the older id, so a new paper that joined an old one is no longer among these.
    added = papers & {paper_id for outcome in outcomes for paper_id in outcome.added}
    updated = {now[paper_id] for outcome in outcomes for paper_id in outcome.updated} - added
    return _counts(len(papers), added, updated, sum(outcome.skipped.total() for outcome in outcomes))


def _counts(papers: int, added: set[str], updated: set[str], skipped: int) -> dict[str, int]:
    unchanged = papers - len(added) - len(updated)
    return {"added": len(added), "updated": len(updated), "unchanged": unchanged, "skipped": skipped}
