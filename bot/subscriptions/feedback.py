"""What a channel has shown it thinks of papers, by voting, saving and nominating."""

from dataclasses import dataclass
from itertools import islice

from sqlmodel import Session

from bot.search.aliases import rows_now
from bot.search.snapshot import IndexSnapshot
from bot.store.picks import latest_saves, latest_votes
from bot.store.scope import Channel

# Only the latest count, so that a channel's taste can move on.
_VOTES_READ = 600
_VOTED_PAPERS = 90
_SAVES = 50


@dataclass(frozen=True)
class Feedback:
    # From -1 to 1, by row.
    scores: dict[int, float]
    # The rows whose liking the whole channel has seen; what someone saves is their own business.
    voted_for: set[int]


def feedback_in(session: Session, snapshot: IndexSnapshot, channel: Channel) -> Feedback:
    votes = latest_votes(session, channel, _VOTES_READ)
    saved = latest_saves(session, channel, _SAVES)
    rows = rows_now(snapshot, {paper_id for paper_id, _ in votes}.union(saved))
    points: dict[int, list[int]] = {}
    for paper_id, value in votes:
        if paper_id in rows:
            points.setdefault(rows[paper_id], []).append(value)
    points = dict(islice(points.items(), _VOTED_PAPERS))
    voted_for = {row for row, given in points.items() if sum(given) > 0}
    for paper_id in saved:
        if paper_id in rows:
            points.setdefault(rows[paper_id], []).append(1)
    return Feedback({row: sum(given) / len(given) for row, given in points.items()}, voted_for)
