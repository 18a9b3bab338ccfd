"""The map of the library, or of the part of it that filters leave."""

from dataclasses import replace

import numpy as np

from bot.answers.answer import coverage
from bot.chat.area.chart import Bar, bar_chart, text_bar
from bot.chat.button_ids import button
from bot.chat.cards import count
from bot.chat.context import Context
from bot.chat.reply import Block, Buttons, Menu, Reply, Span, bold, code, note, paragraph, say
from bot.chat.request import Request
from bot.chat.store import conversation_store
from bot.intents.conversation import Stage
from bot.intents.intent import Overview
from bot.search.areas.groups import MOST_GROUPS, Group, library_groups
from bot.search.areas.map_cache import Area
from bot.search.snapshot import Mask

_AREAS_NAMED = 2
_MENU_CHOICES = 25


def show_map(context: Context, request: Request, wanted: Overview) -> Reply:
    snapshot = context.library.snapshot()
    catalogue, filters = snapshot.catalogue, wanted.query.filters
    if not len(catalogue):
        return say(coverage(catalogue))
    allowed = filters.mask(catalogue)
    allowed = np.ones(len(catalogue), dtype=bool) if allowed is None else allowed
    if not allowed.any():
        refusal = f"No paper in this library passes these filters: {filters.describe()}."
        return Reply((paragraph(refusal), note(coverage(catalogue))))
    groups = sorted(
        filter(None, (_within(group, allowed) for group in library_groups(snapshot))),
        key=lambda g: -len(g.rows),
    )
    scope, total = filters.describe() or "This library", int(allowed.sum())
    opened = next((group for group in groups if group.name == wanted.field), None)
    areas = [area for group in ([opened] if opened else groups) for area in group.areas]
    is_flat = opened is not None or len(areas) <= MOST_GROUPS
    shown: list[Area | Group] = [*sorted(areas, key=lambda area: -len(area.rows))] if is_flat else [*groups]
    choices = [{"area" if is_flat else "field": each.name} for each in shown]
    key = conversation_store.keep(context, request, [wanted], choices=choices)
    listing = button("List the papers", "areapage", key, 0)
    if not areas:
        shortage = (
            f"{scope} has {count(total)}, too few on any one topic to make an area. Name a topic after "
        )
        return Reply((paragraph(shortage, code("/area"), " to see its papers."), Buttons((listing,))))
    placed = len(np.unique(np.concatenate([area.rows for area in areas])))
    title = f"{opened.name} · {scope}" if opened else scope
    size = f"{count(len(shown), 'area' if is_flat else 'field')} in {count(placed if opened else total)}"
    entries = [f"{number}. {each.name} ({len(each.rows):,})" for number, each in enumerate(shown, 1)]
    outside = f", and {total - placed:,} in none." if total > placed and not opened else "."
    steps = [button("All fields", "areas")] if opened else [listing] if filters else []
    blocks: list[Block] = [
        paragraph(bold(title), f": {size}"),
        paragraph(
            *(part for n, each in enumerate(shown, 1) for part in _line(n, each, total, len(shown[0].rows)))
        ),
        note(
            f"A paper can be in several areas{outside} Any topic works, as in ",
            code(f"/area {areas[0].name}"),
            *([] if filters or opened else [f"\n{coverage(catalogue)}"]),
        ),
        *_menus(entries, key, "Open an area" if is_flat else "Open a field"),
        Buttons((*steps, button("Share", "areashare", key))),
    ]
    bars = [Bar(each.name, len(each.rows), f"{len(each.rows):,}") for each in shown[:MOST_GROUPS]]
    footnote = f"The {len(bars)} largest of {len(shown)} areas." if len(bars) < len(shown) else ""
    # The lines above have bars already.
    chart = replace(bar_chart("areas", title, bars, footnote), as_text="")
    conversation = request.conversation.listing(
        Stage.OVERVIEW, (), wanted, next_page=replace(wanted, start=0)
    )
    return Reply(tuple(blocks), (chart,) if len(bars) > 1 else (), conversation=conversation)


def _within(group: Group, allowed: Mask) -> Group | None:
    areas = [Area(area.name, rows) for area in group.areas if len(rows := area.rows[allowed[area.rows]])]
    return Group(group.name, tuple(sorted(areas, key=lambda area: -len(area.rows)))) if areas else None


def _line(number: int, entry: Area | Group, total: int, longest: int) -> list[str | Span]:
    size = len(entry.rows)
    largest = ", ".join(area.name for area in entry.areas[:_AREAS_NAMED]) if isinstance(entry, Group) else ""
    line = f"{text_bar(size, longest)} {number}. {entry.name} ({size:,}, {size / total:.0%})"
    return [
        "\n" if number > 1 else "",
        line,
        Span(f" {largest}", italic=True) if largest not in entry.name else "",
    ]


def _menus(entries: list[str], key: str, placeholder: str) -> list[Menu]:
    choices = [button(entry, "areapick", key, place) for place, entry in enumerate(entries)]
    menus = []
    for start in range(0, len(choices), _MENU_CHOICES):
        group = tuple(choices[start : start + _MENU_CHOICES])
        menus.append(Menu(placeholder if not start else "Open a smaller area", group))
    return menus
