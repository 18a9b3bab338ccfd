"""A topic's share of each conference, in words and as a chart."""

from collections.abc import Sequence

from bot.chat.area.chart import Bar, bar_chart
from bot.chat.cards import count
from bot.chat.reply import Block, File, bold, note, paragraph
from bot.tools.counts import TopicShare
from bot.tools.trends import ShareTrend

_SHOWN = 8
_TRENDS = 3


def describe_shares(
    shares: Sequence[TopicShare], trends: Sequence[ShareTrend], *, filtered: bool
) -> list[Block]:
    shown = _shown(shares)
    if not shown and len(shares) < 2:
        return []
    lines = [_line(share) for share in shown]
    rest = _rest([share for share in shares if share.on_topic and share not in shown])
    if rest:
        lines.append(f"Also {rest}" if shown else rest)
    heading = "Sources"
    if shown:
        heading = "Share of each conference, within the filters" if filtered else "Share of each conference"
    blocks: list[Block] = [paragraph(bold(heading), "\n", "\n".join(lines))]
    if trends:
        blocks.append(paragraph("\n".join(map(_describe_trend, trends[:_TRENDS]))))
    elif len(shown) > 1:
        blocks.append(note("A trend takes two complete years of one conference, so these shares show none."))
    return blocks


def share_chart(topic: str, shares: Sequence[TopicShare]) -> tuple[File, ...]:
    """Only where there are conferences to compare."""
    shown = _shown(shares)
    if len(shown) < 2 or not any(share.on_topic for share in shown):
        return ()
    bars = []
    for share in shown:
        is_sample = bool(share.conference.part)
        label = f"{share.conference.name}*" if is_sample else share.conference.name
        figure = f"{share.on_topic:,} of {share.loaded:,} · {share.fraction:.1%}"
        bars.append(Bar(label, share.fraction, figure, pale=is_sample))
    footnote = "Share of the papers loaded."
    if any(bar.pale for bar in bars):
        footnote += " * Only a sample."
    return (bar_chart("area", topic, bars, footnote),)


def _describe_trend(trend: ShareTrend) -> str:
    before, after = trend.before, trend.after
    venue = after.conference.venue
    first = f"{before.fraction:.1%} in {before.conference.year}"
    figures = f"{first} to {after.fraction:.1%} in {after.conference.year}"
    if not trend.is_beyond_chance:
        return f"At {venue} its share went from {figures}, which could be chance."
    verb = "rose" if trend.points > 0 else "fell"
    return f"At {venue} its share {verb} from {figures}."


def _shown(shares: Sequence[TopicShare]) -> list[TopicShare]:
    """The conferences with most on the topic, oldest first."""
    conferences = [share for share in shares if share.conference.venue]
    if len(conferences) > _SHOWN:
        conferences = [share for share in conferences if share.on_topic][:_SHOWN]
    return sorted(conferences, key=lambda share: (share.conference.year or 0, share.conference.name))


def _line(share: TopicShare) -> str:
    line = f"{share.conference.name}: {share.on_topic:,} of {share.loaded:,} loaded ({share.fraction:.1%})"
    if share.conference.part:
        line += f", a sample: {share.conference.part}"
    return line


def _rest(shares: Sequence[TopicShare]) -> str:
    parts = []
    conferences = [share for share in shares if share.conference.venue]
    if conferences:
        on_topic = sum(share.on_topic for share in conferences)
        parts.append(f"{on_topic:,} in {count(len(conferences), 'other conference')}")
    for share in shares:
        if share.conference.venue:
            continue
        if share.conference.feed:
            parts.append(f"{share.on_topic:,} from {share.conference.feed}, a feed")
        else:
            parts.append(f"{share.on_topic:,} of no known venue")
    return "; ".join(parts)
