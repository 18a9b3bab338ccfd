"""Buttons, menus and forms as Discord components, and what a person did with them."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import discord

from adapters.printable import one_line
from adapters.truncation import cut
from bot.chat.reply import Block, Button, Buttons, Form, Menu

Row = Buttons | Menu

ROWS_PER_MESSAGE = 5
_BUTTONS_PER_ROW = 5
_CHOICES_PER_MENU = 25


def rows_of(blocks: Iterable[Block]) -> list[Row]:
    """The controls in rows that Discord accepts. It refuses an id that stands twice."""
    rows: list[Row] = []
    seen: set[str] = set()
    for block in blocks:
        if isinstance(block, Buttons):
            for group in _in_groups(_unseen(block.buttons, seen), _BUTTONS_PER_ROW):
                rows.append(Buttons(group))
        elif isinstance(block, Menu):
            for group in _in_groups(_unseen(block.choices, set()), _CHOICES_PER_MENU):
                rows.append(replace(block, choices=group))
    return rows


def view_of(rows: Iterable[Row]) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    for number, row in enumerate(rows):
        if isinstance(row, Menu):
            options = [
                discord.SelectOption(label=one_line(choice.label, 100), value=choice.id)
                for choice in row.choices
            ]
            placeholder = one_line(row.placeholder, 150)
            view.add_item(
                discord.ui.Select(
                    custom_id=f"menu{number}", placeholder=placeholder, options=options, row=number
                )
            )
            continue
        for button in row.buttons:
            style = discord.ButtonStyle.primary if button.primary else discord.ButtonStyle.secondary
            view.add_item(
                discord.ui.Button(
                    label=one_line(button.label, 80), custom_id=button.id, style=style, row=number
                )
            )
    # Clicks are routed by id alone. A stopped view is sent like any other, but not kept in memory.
    view.stop()
    return view


def modal_of(form: Form) -> discord.ui.Modal:
    modal = discord.ui.Modal(title=one_line(form.title, 45), custom_id=form.id)
    placeholder = cut(form.placeholder, 100) or None
    modal.add_item(
        discord.ui.TextInput(label=one_line(form.label, 45), custom_id="answer", placeholder=placeholder)
    )
    modal.stop()
    return modal


def clicked_id(data: Mapping[str, Any]) -> str:
    """A menu's choice, else the id of the button or form."""
    if data.get("values"):
        return str(data["values"][0])
    return str(data["custom_id"])


def form_answer(data: Mapping[str, Any]) -> str:
    for component in _nested_components(data):
        if component.get("value"):
            return str(component["value"]).strip()
    return ""


def button_ids(message: Mapping[str, Any]) -> list[str]:
    """The ids of the buttons and menu choices in a message as Discord returns it."""
    ids = []
    for component in _nested_components(message):
        for key in ("custom_id", "value"):
            if component.get(key):
                ids.append(component[key])
    return ids


def _nested_components(parent: Mapping[str, Any]) -> Iterator[Mapping[str, Any]]:
    children = list(parent.get("components") or ())
    children += parent.get("options") or ()
    if "component" in parent:
        children.append(parent["component"])
    for child in children:
        yield child
        yield from _nested_components(child)


def _unseen(buttons: Iterable[Button], seen: set[str]) -> tuple[Button, ...]:
    fresh = {button.id: button for button in buttons if button.id not in seen}
    seen.update(fresh)
    return tuple(fresh.values())


def _in_groups(buttons: tuple[Button, ...], size: int) -> list[tuple[Button, ...]]:
    return [buttons[start : start + size] for start in range(0, len(buttons), size)]
