"""What a person sees of a reply, on any platform."""

from bot.chat.reply import Buttons, Card, Menu, Paragraph, plain


def words(reply):
    return "\n".join(
        plain(block.spans)
        if isinstance(block, Paragraph)
        else f"{block.title}\n{plain(block.quote)}\n{block.note}"
        for block in reply.blocks
        if isinstance(block, Paragraph | Card)
    )


def titles(reply):
    return [block.title for block in reply.blocks if isinstance(block, Card)]


def controls(reply):
    """Button ids by label. A menu's choices have its placeholder in front, once."""
    found = {}
    for block in reversed(reply.blocks):
        if isinstance(block, Buttons):
            found |= {button.label: button.id for button in block.buttons}
        elif isinstance(block, Menu):
            lead = f"{block.placeholder} "
            found |= {lead + choice.label.removeprefix(lead): choice.id for choice in block.choices}
    return found


def button_labelled(reply, label):
    found = [packed for shown, packed in controls(reply).items() if shown.startswith(label)]
    assert found, f"no {label!r} among {list(controls(reply))} under {words(reply)!r}"
    return found[0]


def button_for(reply, action):
    return next(packed for packed in controls(reply).values() if action in packed.split(":"))
