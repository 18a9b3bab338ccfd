"""A topic's share of each conference, in words and as a chart."""

from bot.chat.area.chart import Bar, bar_chart
from bot.chat.cards import count
from bot.chat.reply import Block, File, bold, note, paragraph
from bot.search.areas.topic_summary import ConferenceShare
from bot.search.areas.trends import BEYOND_CHANCE, ShareChange, changes_by_venue

_SHOWN = 8
_TRENDS = 3


def describe_shares(shares: list[ConferenceShare], *, filtered: bool) -> list[Block]:
    shown = _shown(shares)
    if not shown and len(shares) < 2:
        return []
    lines = [_line(share) for share in shown]
    others = [share for share in shares if share.on_topic and share not in shown]
    conferences = [share for share in others if share.collection.venue]
    rest = [_elsewhere(share) for share in others if not share.collection.venue]
    if conferences:
        on_topic = sum(share.on_topic for share in conferences)
        rest.insert(0, f"{on_topic:,} in {count(len(conferences), 'other conference')}")
    if rest:
        lines.append(("Also " if shown else "") + "; ".join(rest))
    scope = ", within the filters" if filtered else ""
    heading = f"Share of each conference{scope}" if shown else "Sources"
    blocks: list[Block] = [paragraph(bold(heading), "\n", "\n".join(lines))]
    trends = [describe_change(change) for change in changes_by_venue("", shares)[:_TRENDS]]
    if trends:
        blocks.append(paragraph("\n".join(trends)))
    elif len(shown) > 1:
        blocks.append(note("A trend takes two complete years of one conference, so these shares show none."))
    return blocks


def describe_change(change: ShareChange) -> str:
    before, after = change.before, change.after
    figures = " to ".join(f"{each.fraction:.1%} in {each.collection.year}" for each in (before, after))
    if abs(change.z_score) < BEYOND_CHANCE:
        return f"At {after.collection.venue} its share went from {figures}, which could be chance."
    return f"At {after.collection.venue} its share {'rose' if change.points > 0 else 'fell'} from {figures}."


def share_chart(topic: str, shares: list[ConferenceShare]) -> tuple[File, ...]:
    """Only where there are conferences to compare."""
    shown = _shown(shares)
    if len(shown) < 2 or not any(share.on_topic for share in shown):
        return ()
    bars = [
        Bar(
            share.collection.name + ("*" if share.collection.part else ""),
            share.fraction,
            f"{share.on_topic:,} of {share.loaded:,} · {share.fraction:.1%}",
            pale=bool(share.collection.part),
        )
        for share in shown
    ]
    sampled = " * Only a sample." if any(bar.pale for bar in bars) else ""
    return (bar_chart("area", topic, bars, f"Share of the papers loaded.{sampled}"),)


def _shown(shares: list[ConferenceShare]) -> list[ConferenceShare]:
    """The conferences with most on the topic, oldest first."""
    conferences = [share for share in shares if share.collection.venue]
    if len(conferences) > _SHOWN:
        conferences = [share for share in conferences if share.on_topic][:_SHOWN]
    return sorted(conferences, key=lambda share: (share.collection.year or 0, share.collection.name))


def _line(share: ConferenceShare) -> str:
    sample = f", a sample: {share.collection.part}" if share.collection.part else ""
    figures = f"{share.on_topic:,} of {share.loaded:,} loaded ({share.fraction:.1%})"
    return f"{share.collection.name}: {figures}{sample}"


def _elsewhere(share: ConferenceShare) -> str:
    feed = share.collection.feed
    return f"{share.on_topic:,} " + (f"from {feed}, a feed" if feed else "of no known venue")
