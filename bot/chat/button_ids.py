"""Button ids. They outlive restarts, so each holds all that its action needs: `1:action:argument:…`."""

from bot.chat.reply import Button, Form

_VERSION = "1"
# The least that a platform allows.
_MAX_LENGTH = 100


def button_id(action: str, *arguments: str | int) -> str:
    parts = [_VERSION, action, *map(str, arguments)]
    packed = ":".join(parts)
    if len(packed) > _MAX_LENGTH or any(":" in part for part in parts):
        raise ValueError(f"cannot pack {parts} into a button id")
    return packed


def button(label: str, action: str, *arguments: str | int, primary: bool = False) -> Button:
    return Button(label, button_id(action, *arguments), primary)


def parse_button_id(packed: str) -> tuple[str, list[str]] | None:
    """The action and its arguments, or None for an id of another version or another app."""
    version, *parts = packed.split(":")
    if version != _VERSION or not parts:
        return None
    return parts[0], parts[1:]


def form_for(packed: str) -> Form | None:
    """The form that this button opens. It reads nothing, as a form must open within three seconds."""
    match parse_button_id(packed):
        case ("ask", [paper_id]):
            return Form(
                id=button_id("question", paper_id),
                title="Ask about this paper",
                label="Your question",
                placeholder="Which data sets do they use?",
            )
    return None
