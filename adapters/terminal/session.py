"""A conversation in the terminal: typed lines become requests, and a button is pressed by its name."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import tzlocal
from rich.console import Console

from adapters.printable import printable
from adapters.terminal.files import attached
from adapters.terminal.render import render
from bot.chat.button_ids import form_for
from bot.chat.reply import Button, Buttons, File, Menu, Reply, say
from bot.chat.request import Kind, Request
from bot.chat.router import Chat
from bot.errors import PaperbotError
from bot.jobs.sender import HistoryUnreadable
from bot.store.scope import Channel
from bot.tasks.kinds import Attachment
from bot.tools.actor import LOCAL_CHANNEL, LOCAL_PERSON, Lookups

_LEAVING = ("/quit", "/exit", "quit", "exit")
_HINT = "Press a button by its name after a colon, as in :abstract, :2 or :ask which data? Ctrl-D leaves."


# Does the slow work that a reply waits for, and gives what follows.
Waiter = Callable[[str], Reply | None]


class LocalLookups(Lookups):
    def is_operator(self) -> bool:
        return True

    def timezone(self) -> str | None:
        try:
            return tzlocal.get_localzone_name()
        except (LookupError, ValueError):
            return None


class Terminal:
    """Also the Sender of this terminal's scheduled posts, while it is open."""

    name = "terminal"

    def __init__(self, chat: Chat, files_dir: Path, wait_for: Waiter, console: Console | None = None) -> None:
        self._chat, self._files_dir, self._wait_for = chat, files_dir, wait_for
        self._console = console or Console(highlight=False, markup=False, emoji=False)
        # Each reply's buttons and menus, newest first.
        self._controls: list[list[Buttons | Menu]] = []

    def greet(self) -> None:
        self.hear("/paper help")
        self._console.print(_HINT, style="dim")

    def converse(self) -> None:
        with suppress(ImportError):
            import readline  # noqa: F401  Gives input() its history and line editing.
        with suppress(EOFError, KeyboardInterrupt):
            while self.hear(input("> ")):
                pass
        self._console.print()

    def hear(self, line: str, *, echo: bool = False) -> bool:
        """False when the person wants to leave."""
        line = line.strip()
        if line.lower() in _LEAVING:
            return False
        if echo and line:
            self._console.print(f"» {printable(line)}", soft_wrap=True)
        if line.split(" ")[0].lower() == ":attach":
            self._attach(line.partition(" ")[2].strip())
        elif line.startswith(":") or (line.startswith("[") and line.endswith("]")):
            self._press(line.strip(":[] "))
        elif any(button.label.lower() == line.lower() for button in self._latest_buttons()):
            self._press(line)
        elif line:
            self._ask(Kind.MESSAGE, text="/paper" if line == "/help" else line)
        return True

    def serves(self, channel: Channel) -> bool:
        return channel == LOCAL_CHANNEL

    def send(self, channel: Channel, reply: Reply, delivery_id: str, seconds: float) -> str:
        self._console.print()
        self._show(reply)
        return ""

    def find(self, channel: Channel, delivery_id: str, since: datetime) -> str | None:
        raise HistoryUnreadable("a terminal keeps no history")

    def _latest_buttons(self) -> list[Button]:
        latest = self._controls[0] if self._controls else []
        return [button for row in latest if isinstance(row, Buttons) for button in row.buttons]

    def _press(self, typed: str) -> None:
        for controls in self._controls:
            if pressed := _find_control(controls, typed):
                button, rest = pressed
                if form := form_for(button.id):
                    answer = rest or (input(f"{form.label}: ") if self._console.is_terminal else "")
                    return self._ask(Kind.CLICK, button=form.id, text=answer)
                return self._ask(Kind.CLICK, button=button.id)
        return self._console.print(f"There is no button {printable(typed)}. {_HINT}\n")

    def _attach(self, typed: str) -> None:
        try:
            file, words = attached(typed)
        except PaperbotError as error:
            self._show(say(str(error)))
        else:
            self._ask(Kind.MESSAGE, text=words, files=(file,))

    def _ask(self, kind: Kind, text: str = "", button: str = "", files: tuple[Attachment, ...] = ()) -> None:
        request = Request(
            kind=kind,
            person=LOCAL_PERSON,
            channel=LOCAL_CHANNEL,
            text=text,
            button=button,
            on_private_message=True,
            lookups=LocalLookups(),
            attachments=files,
        )
        reply = self._chat.handle(request)
        while reply:
            self._show(reply)
            reply = self._wait_for(reply.waiting) if reply.waiting else None

    def _path_of(self, file: File) -> Path:
        return self._files_dir / Path(file.name).name

    def _show(self, reply: Reply) -> None:
        styled = self._console.is_terminal
        self._console.print(render(reply, hyperlinks=styled), soft_wrap=not styled)
        for file in reply.files:
            self._files_dir.mkdir(parents=True, exist_ok=True)
            path = self._path_of(file)
            path.write_bytes(file.content)
            self._console.print(f"Saved {path}", style="dim", soft_wrap=True)
        self._console.print()
        self._controls = [
            [block for block in reply.blocks if isinstance(block, Buttons | Menu)],
            *self._controls[:9],
        ]


def _find_control(controls: list[Buttons | Menu], typed: str) -> tuple[Button, str] | None:
    """The button that is meant, and what was typed after its name.

    ":save 2" is the second Save button, and ":remove 2" the choice "2." of the menu "Remove a paper".
    """
    wanted = typed.lower()
    word, _, rest = typed.partition(" ")
    buttons = [button for row in controls if isinstance(row, Buttons) for button in row.buttons]
    menus = [menu for menu in controls if isinstance(menu, Menu)]
    everything = [*buttons, *(choice for menu in menus for choice in menu.choices)]
    start = f"{wanted}." if wanted.isdecimal() else wanted
    found = [button for button in everything if button.label.lower().startswith(start)]
    if not wanted.isdecimal():
        found += [button for button in everything if wanted in button.label.lower()]
    if found and wanted:
        return found[0], ""
    for menu in menus:
        if rest and menu.placeholder.lower().startswith(word.lower()):
            return _find_control([menu], rest)
    namesakes = [button for button in buttons if word and button.label.lower().startswith(word.lower())]
    place = int(rest) - 1 if rest.isdecimal() else 0
    return (namesakes[place], "" if rest.isdecimal() else rest) if 0 <= place < len(namesakes) else None
