"""Pages of a person's or a channel's own list."""

from dataclasses import replace

from bot.chat.reply import Placement, Reply
from bot.chat.request import Kind, Request

PAGE = 10


def page_start(start: int, total: int) -> int:
    """The list may have shrunk since the button was made."""
    start = max(0, min(start, total - 1))
    return start - start % PAGE


def in_place(request: Request, reply: Reply) -> Reply:
    """In place of the page that was clicked, unless others see that one."""
    if request.kind is Kind.CLICK and request.on_private_message:
        return replace(reply, placement=Placement.REPLACE)
    return reply


def turned(request: Request, reply: Reply) -> Reply:
    """The same for a list that is shown only to the asker."""
    return in_place(request, replace(reply, placement=Placement.PRIVATE))
