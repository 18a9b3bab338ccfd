"""Fits a handler's reply to who will see it."""

from collections.abc import Sequence
from dataclasses import replace

from bot.chat.button_ids import button, parse_button_id
from bot.chat.reply import Block, Button, Buttons, Card, Placement, Reply, note
from bot.chat.request import Kind, Request

_BUTTONS_IN_A_ROW = 5


def for_audience(reply: Reply, request: Request, *, private_only: bool) -> Reply:
    """An ordinary message needs no Share button, and in a channel it can be removed."""
    if request.is_confidential and reply.placement is Placement.USUAL:
        return replace(reply, placement=Placement.PRIVATE)
    if not _is_ordinary_message(reply, request):
        return reply
    reply = replace(reply, blocks=without_share_buttons(reply.blocks))
    if request.channel.direct:
        return reply
    if private_only:
        return replace(reply, placement=Placement.PRIVATE)
    if request.kind is Kind.LINKS or reply.waiting:
        return reply
    blocks = list(reply.blocks)
    hint = request.conventions.follow_up_hint
    if hint and any(isinstance(block, Card) for block in blocks):
        blocks.append(note(hint))
    return replace(reply, blocks=with_button(blocks, button("Remove", "remove", request.person.id)))


def with_button(blocks: Sequence[Block], added: Button) -> tuple[Block, ...]:
    """In the last row that has room, or in a new one."""
    for index in reversed(range(len(blocks))):
        block = blocks[index]
        if isinstance(block, Buttons) and len(block.buttons) % _BUTTONS_IN_A_ROW:
            return (*blocks[:index], Buttons((*block.buttons, added)), *blocks[index + 1 :])
    return (*blocks, Buttons((added,)))


def _is_ordinary_message(reply: Reply, request: Request) -> bool:
    if reply.placement is Placement.USUAL:
        return request.kind is Kind.MESSAGE or request.overheard
    return reply.placement is Placement.PUBLIC


def without_share_buttons(blocks: Sequence[Block]) -> tuple[Block, ...]:
    kept: list[Block] = []
    for block in blocks:
        if not isinstance(block, Buttons):
            kept.append(block)
            continue
        others = tuple(candidate for candidate in block.buttons if not _is_share_button(candidate))
        if others:
            kept.append(Buttons(others))
    return tuple(kept)


def _is_share_button(candidate: Button) -> bool:
    parsed = parse_button_id(candidate.id)
    if parsed is None:
        return False
    action, _arguments = parsed
    return "share" in action
