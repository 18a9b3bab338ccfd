"""Trends as a reply: a topic's share over the years, or what rose and fell between two conferences."""

from collections.abc import Sequence
from dataclasses import replace

from bot.answers.answer import count
from bot.chat import cards
from bot.chat.area.chart import Bar, bar_chart
from bot.chat.area.conference_shares import describe_shares, share_chart
from bot.chat.button_ids import button
from bot.chat.reply import Block, Buttons, Paragraph, Reply, bold, note, paragraph
from bot.chat.request import Request
from bot.chat.store import conversation_store
from bot.intents.conversation import Stage
from bot.intents.intent import Overview, Trend
from bot.tools.actor import Actor
from bot.tools.library import coverage_of
from bot.tools.trends import ShareTrend, Trends, find_trends


def trend(actor: Actor, request: Request, intent: Trend) -> Reply:
    found = find_trends(actor, intent.query)
    if found.query.topic:
        reply = _of_topic(actor, request, found)
    elif found.compared:
        reply = _of_conferences(found)
    else:
        reply = Reply((note(coverage_of(actor)),))
    return replace(reply, blocks=(*map(paragraph, found.warnings), *reply.blocks))


def _of_topic(actor: Actor, request: Request, found: Trends) -> Reply:
    topic = found.query.topic
    if not found.total:
        return Reply((paragraph(f"No paper in this library is on “{topic}”."), note(coverage_of(actor))))
    # What changed comes before the shares.
    described = reversed(describe_shares(found.conferences, found.trends, filtered=False))
    blocks: list[Block] = [paragraph(bold(topic), f": {count(found.total)}"), *described]
    for venue in found.themes_by_venue:
        names = " · ".join(f"{theme.name} ({theme.papers})" for theme in venue.themes)
        blocks.append(paragraph(bold(f"Themes at {venue.venue}: "), names))
    overview = Overview(found.query)
    key = conversation_store.keep(actor, request, [overview])
    blocks += [note("Among the latest:"), *cards.lines(found.papers), cards.open_menu(found.papers)]
    blocks.append(Buttons((button("Overview", "try", key),)))
    conversation = request.conversation.listing(
        Stage.OVERVIEW, [paper.id for paper in found.papers], overview
    )
    return Reply(tuple(blocks), share_chart(topic, found.conferences), conversation=conversation)


def _of_conferences(found: Trends) -> Reply:
    before, after = found.compared
    first, last = before.name, after.name
    if found.is_series:
        title, up, down = f"{first} to {last}", "Rose", "Fell"
    else:
        title, up, down = f"{first} and {last}", f"More at {last}", f"More at {first}"
    blocks = (
        paragraph(bold(title), f": {before.papers:,} and {count(after.papers)}"),
        _movers(up, [each for each in found.trends if each.points > 0]),
        _movers(down, [each for each in found.trends if each.points < 0]),
        note("Shares of each conference. Changes that could be chance are left out."),
    )
    if not found.trends:
        return Reply(blocks)
    bars = [Bar(each.name, abs(each.points), _figures(each), pale=each.points < 0) for each in found.trends]
    chart = bar_chart("trend", title, bars, f"Dark: more at {last}. Pale: less.")
    return Reply(blocks, (replace(chart, as_text=""),))


def _movers(heading: str, trends: Sequence[ShareTrend]) -> Paragraph:
    if not trends:
        return paragraph(bold(heading), "\nNothing beyond chance.")
    return paragraph(bold(heading), *(f"\n{each.name}: {_figures(each)}" for each in trends))


def _figures(trend: ShareTrend) -> str:
    return f"{trend.before.fraction:.1%} → {trend.after.fraction:.1%}"
