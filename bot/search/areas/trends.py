"""What rose and fell between two conferences. It claims nothing of a sample, or within chance."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from bot.search.areas.topic_summary import ConferenceShare
from bot.search.index.catalogue import Collection

# Fewer papers are somebody's selection.
_SMALLEST_CONFERENCE = 100
# The z-scores for p = 0.01: of one topic, and of one among a hundred.
BEYOND_CHANCE = 2.58
BEYOND_CHANCE_OF_MANY = 3.9


@dataclass(frozen=True)
class ShareChange:
    name: str
    before: ConferenceShare
    after: ConferenceShare

    @property
    def points(self) -> float:
        return self.after.fraction - self.before.fraction

    @property
    def z_score(self) -> float:
        before = self.before
        after = self.after
        pooled = (before.on_topic + after.on_topic) / (before.loaded + after.loaded)
        error = math.sqrt(pooled * (1 - pooled) * (1 / before.loaded + 1 / after.loaded))
        if not error:
            return 0
        return self.points / error


def is_complete(collection: Collection) -> bool:
    if not collection.venue or not collection.year or collection.part:
        return False
    return collection.count >= _SMALLEST_CONFERENCE


def changes_by_venue(name: str, shares: Sequence[ConferenceShare]) -> list[ShareChange]:
    """From each venue's first complete year to its last."""
    series: dict[str | None, list[ConferenceShare]] = defaultdict(list)
    for share in sorted(shares, key=lambda share: share.collection.year or 0):
        if is_complete(share.collection):
            series[share.collection.venue].append(share)
    changes = []
    for years in series.values():
        if len(years) > 1:
            changes.append(ShareChange(name, before=years[0], after=years[-1]))
    return changes
