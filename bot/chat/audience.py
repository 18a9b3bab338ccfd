"""Fits a handler's reply to who will see it."""

from collections.abc import Sequence
from dataclasses import replace

from bot.chat.button_ids import button, parse_button_id
from bot.chat.reply import Block, Button, Buttons, Card, Placement, Reply, note
from bot.chat.request import Kind, Request

_ROW = 5


def for_audience(reply: Reply, request: Request, *, private_only: bool) -> Reply:
    """An ordinary message needs no Share button, and in a channel it can be removed."""
    if request.is_confidential and reply.placement is Placement.USUAL:
        return replace(reply, placement=Placement.PRIVATE)
    shared = reply.placement is Placement.PUBLIC
    in_the_open = request.kind is Kind.MESSAGE or request.overheard
    if not shared and not (reply.placement is Placement.USUAL and in_the_open):
        return reply
    if request.channel.direct:
        return replace(reply, blocks=_without_share(reply.blocks))
    if private_only:
        return replace(reply, blocks=_without_share(reply.blocks), placement=Placement.PRIVATE)
    blocks = list(_without_share(reply.blocks))
    hint = request.conventions.follow_up_hint
    if (
        hint
        and request.kind is not Kind.LINKS
        and not reply.waiting
        and any(isinstance(block, Card) for block in blocks)
    ):
        blocks.append(note(hint))
    if request.kind is Kind.LINKS or reply.waiting:
        return replace(reply, blocks=tuple(blocks))
    return replace(reply, blocks=with_button(blocks, button("Remove", "remove", request.person.id)))


def _without_share(blocks: tuple[Block, ...]) -> tuple[Block, ...]:
    def shares(candidate: Button) -> bool:
        return "share" in (parse_button_id(candidate.id) or [""])[0]

    kept = (
        Buttons(tuple(each for each in block.buttons if not shares(each)))
        if isinstance(block, Buttons)
        else block
        for block in blocks
    )
    return tuple(block for block in kept if block != Buttons(()))


def with_button(blocks: Sequence[Block], added: Button) -> tuple[Block, ...]:
    """In the last row that has room, or in a new one."""
    for place in reversed(range(len(blocks))):
        block = blocks[place]
        if isinstance(block, Buttons) and len(block.buttons) % _ROW:
            return (*blocks[:place], Buttons((*block.buttons, added)), *blocks[place + 1 :])
    return (*blocks, Buttons((added,)))
