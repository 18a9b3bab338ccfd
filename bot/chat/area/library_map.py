"""The map of the library, or of the part of it that filters leave."""

from collections.abc import Sequence
from dataclasses import replace

from bot.chat.area.chart import Bar, bar_chart, text_bar
from bot.chat.button_ids import button
from bot.chat.cards import count
from bot.chat.reply import (
    Block,
    Buttons,
    File,
    Menu,
    Paragraph,
    Reply,
    Span,
    bold,
    code,
    note,
    paragraph,
    say,
)
from bot.chat.request import Request
from bot.chat.store import conversation_store
from bot.intents.conversation import Stage
from bot.intents.intent import Overview
from bot.tools.actor import Actor
from bot.tools.counts import NamedCount
from bot.tools.library import coverage_of, describe_library
from bot.tools.topics import MOST_FIELDS, ResearchField, list_areas

# A line of the map.
MapEntry = ResearchField | NamedCount

_AREAS_NAMED = 2
_MENU_CHOICES = 25


def show_map(actor: Actor, request: Request, intent: Overview) -> Reply:
    filters = intent.query.filters
    library_map = list_areas(actor, filters)
    if not library_map.total:
        return _nothing(actor, intent)
    opened = next((field for field in library_map.fields if field.name == intent.field), None)
    areas: list[NamedCount] = []
    for field in [opened] if opened else library_map.fields:
        areas += field.areas
    entries: Sequence[MapEntry] = library_map.fields
    noun = "field"
    if opened or len(areas) <= MOST_FIELDS:
        entries = sorted(areas, key=lambda area: -area.papers)
        noun = "area"
    key = conversation_store.keep(actor, request, [intent], choices=[{noun: each.name} for each in entries])
    list_papers = button("List the papers", "areapage", key, 0)
    title = filters.describe() or "This library"
    if not areas:
        shortage = f"{title} has {count(library_map.total)}, too few on any one topic to make an area. "
        advice = ("Name a topic after ", code("/area"), " to see its papers.")
        return Reply((paragraph(shortage, *advice), Buttons((list_papers,))))

    size = library_map.total
    steps = []
    footnote: list[str | Span] = ["A paper can be in several areas"]
    if opened:
        title = f"{opened.name} · {title}"
        size = opened.papers
        steps.append(button("All fields", "areas"))
    elif filters:
        steps.append(list_papers)
    if not opened and library_map.placed < library_map.total:
        footnote.append(f", and {library_map.total - library_map.placed:,} in none")
    footnote += [". Any topic works, as in ", code(f"/area {areas[0].name}")]
    if not filters and not opened:
        footnote.append(f"\n{coverage_of(actor)}")
    blocks: list[Block] = [
        paragraph(bold(title), f": {count(len(entries), noun)} in {count(size)}"),
        _lines(entries, library_map.total),
        note(*footnote),
        *_menus(entries, key, "Open an area" if noun == "area" else "Open a field"),
        Buttons((*steps, button("Share", "areashare", key))),
    ]
    conversation = request.conversation.listing(
        Stage.OVERVIEW, (), intent, next_page=replace(intent, start=0)
    )
    return Reply(tuple(blocks), _chart(title, entries), conversation=conversation)


def _nothing(actor: Actor, intent: Overview) -> Reply:
    coverage = coverage_of(actor)
    if not describe_library(actor).size:
        return say(coverage)
    refusal = f"No paper in this library passes these filters: {intent.query.filters.describe()}."
    return Reply((paragraph(refusal), note(coverage)))


def _lines(entries: Sequence[MapEntry], total: int) -> Paragraph:
    parts: list[str | Span] = []
    for number, entry in enumerate(entries, 1):
        if parts:
            parts.append("\n")
        bar = text_bar(entry.papers, entries[0].papers)
        parts.append(f"{bar} {number}. {entry.name} ({entry.papers:,}, {entry.papers / total:.0%})")
        if isinstance(entry, ResearchField):
            largest = ", ".join(area.name for area in entry.areas[:_AREAS_NAMED])
            if largest not in entry.name:
                parts.append(Span(f" {largest}", italic=True))
    return paragraph(*parts)


def _menus(entries: Sequence[MapEntry], key: str, placeholder: str) -> list[Menu]:
    choices = []
    for place, entry in enumerate(entries):
        choices.append(button(f"{place + 1}. {entry.name} ({entry.papers:,})", "areapick", key, place))
    menus = []
    for start in range(0, len(choices), _MENU_CHOICES):
        menus.append(Menu(placeholder, tuple(choices[start : start + _MENU_CHOICES])))
        placeholder = "Open a smaller area"
    return menus


def _chart(title: str, entries: Sequence[MapEntry]) -> tuple[File, ...]:
    if len(entries) < 2:
        return ()
    bars = [Bar(entry.name, entry.papers, f"{entry.papers:,}") for entry in entries[:MOST_FIELDS]]
    footnote = ""
    if len(bars) < len(entries):
        footnote = f"The {len(bars)} largest of {len(entries)} areas."
    # The reply's own lines have bars already.
    return (replace(bar_chart("areas", title, bars, footnote), as_text=""),)
