"""Following topics and authors, and the digests of new papers that follow from it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Annotated

from bot.papers.record import Paper
from bot.search.query import Topics
from bot.store.tables.posts_and_lists import Delivery
from bot.subscriptions import alerts
from bot.subscriptions.alerts import follows_in
from bot.subscriptions.subscriptions import last_deliveries
from bot.subscriptions.topics import rows_by_topic
from bot.tools.actor import Actor
from bot.tools.channel_access import enter_channel, require_manager, require_posting
from bot.tools.refusals import InvalidArgument, NotFound
from bot.tools.registry import Effect, tool
from bot.tools.subscription_checks import checked_topics
from bot.tools.subscription_status import AlertInfo, alert_info, current_alerts
from bot.tools.visibility import snapshot_of


@dataclass(frozen=True)
class Followed:
    new: Annotated[tuple[str, ...], "The labels of the alerts that were not there before."]
    alerts: Annotated[tuple[AlertInfo, ...], "All of this channel's."]
    papers_now: Annotated[int | None, "How many papers fit already. None until papers are loaded."]


@dataclass(frozen=True)
class Unfollowed:
    ended: tuple[AlertInfo, ...]
    remaining: tuple[AlertInfo, ...]


@dataclass(frozen=True)
class Digest:
    delivery_id: str
    # How many new papers each alert has, by its label.
    counts: dict[str, int]
    # Those that are still in the library.
    papers: tuple[Paper, ...]


@tool(Effect.SETS)
def follow(
    actor: Actor,
    topics: Annotated[Sequence[Topics], "One alert for each. To follow someone, give only the author."],
) -> Followed:
    """Alert this channel when newly loaded papers fit a topic or an author, all in one digest.

    For papers on a schedule, use subscribe. It needs the right to manage the channel, which everyone has
    in their own DM. It returns the channel's alerts.
    """
    actor = enter_channel(actor)
    require_manager(actor)
    if not topics or not all(entry.label for entry in topics):
        raise InvalidArgument("Give at least one topic or author to follow, and none that is empty.")
    checked = [checked_topics(actor, entry) for entry in topics]
    require_posting(actor)
    new = []
    with actor.backend.database.write() as session:
        for entry in checked:
            if alerts.follow(session, actor.channel, entry, actor.now):
                new.append(entry.label)
    return Followed(tuple(new), tuple(current_alerts(actor)), _count_fitting(actor, checked))


@tool(Effect.DESTROYS)
def unfollow(
    actor: Actor, labels: Annotated[Sequence[str], "The alerts' labels, from list_subscriptions."]
) -> Unfollowed:
    """End alerts in this channel. It needs the right to manage the channel, and returns those that remain."""
    actor = enter_channel(actor)
    require_manager(actor)
    if not labels:
        raise InvalidArgument("Give the label of at least one alert.")
    ended = {}
    with actor.backend.database.write() as session:
        existing = {row.topics.lower(): alert_info(row) for row in follows_in(session, actor.channel)}
        for label in labels:
            alert = existing.get(label.lower())
            if alert is None:
                followed = "; ".join(other.label for other in existing.values()) or "nothing"
                raise NotFound(
                    f"No alert here has the label “{label[:200]}”. This channel follows: {followed}."
                )
            alerts.unfollow(session, actor.channel, alert.label)
            ended[alert.label] = alert
    return Unfollowed(tuple(ended.values()), tuple(current_alerts(actor)))


def digest_of(actor: Actor, delivery_id: str, news: Mapping[str, Sequence[str]]) -> Digest:
    """`news` has the new papers' ids by alert. The alerts take turns, so that none crowds out the others."""
    ids: list[str] = []
    for turn in zip_longest(*news.values()):
        ids += filter(None, turn)
    found = snapshot_of(actor).by_id(ids)
    papers = {}
    for paper_id in ids:
        if paper_id in found:
            papers[found[paper_id].id] = found[paper_id]
    counts = {label: len(new_ids) for label, new_ids in news.items()}
    return Digest(delivery_id, counts, tuple(papers.values()))


def stored_digest(actor: Actor, delivery_id: str) -> Digest:
    with actor.backend.database.read() as session:
        found = last_deliveries(session, actor.channel, Delivery.id == delivery_id)
    if not found or not found[0].news:
        raise NotFound("I have no record of that alert here.")
    return digest_of(actor, delivery_id, found[0].news)


def _count_fitting(actor: Actor, followed: Sequence[Topics]) -> int | None:
    snapshot = snapshot_of(actor)
    if snapshot.is_sample or not len(snapshot.catalogue):
        return None
    rows: set[int] = set()
    for topics in followed:
        for topic in rows_by_topic(snapshot, topics):
            rows.update(topic.rows.tolist())
    return len(rows)
