"""One reply for a message that asked for several things."""

from collections.abc import Sequence

from bot.chat.reply import Block, Buttons, Card, File, Menu, Placement, Reply
from bot.intents.intent import Intent


def joined(replies: Sequence[Reply]) -> Reply:
    if len(replies) == 1:
        return replies[0]
    files: list[File] = []
    undo: list[Intent] = []
    conversation = None
    for reply in replies:
        files += reply.files
        # The last action is undone first.
        undo = [*reply.undo, *undo]
        conversation = reply.conversation or conversation
    return Reply(
        blocks=_blocks_of(replies),
        files=tuple(files),
        placement=_placement_of(replies),
        conversation=conversation,
        undo=tuple(undo),
        intent="+".join(reply.intent for reply in replies if reply.intent),
        waiting=replies[-1].waiting,
    )


def _blocks_of(replies: Sequence[Reply]) -> tuple[Block, ...]:
    """Only the last keeps its controls, as a message has room for five rows."""
    *earlier, last = replies
    shown_again = {block.paper for block in last.blocks if isinstance(block, Card)}
    blocks = []
    for reply in earlier:
        for block in reply.blocks:
            is_repeated = isinstance(block, Card) and block.paper in shown_again
            if not is_repeated and not isinstance(block, Buttons | Menu):
                blocks.append(block)
    return (*blocks, *last.blocks)


def _placement_of(replies: Sequence[Reply]) -> Placement:
    placements = {reply.placement for reply in replies}
    if Placement.PRIVATE in placements:
        return Placement.PRIVATE
    if Placement.PUBLIC in placements:
        return Placement.PUBLIC
    return Placement.USUAL
