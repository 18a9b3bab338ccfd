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

_EXIT_WORDS = ("/quit", "/exit", "quit", "exit")
_HINT = "Press a button by its name after a colon, as in :abstract, :2 or :ask which data? Ctrl-D leaves."
_REPLIES_WITH_BUTTONS_KEPT = 10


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
        self._chat = chat
        self._files_dir = files_dir
        self._wait_for = wait_for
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
        if line.lower() in _EXIT_WORDS:
            return False
        if echo and line:
            self._console.print(f"» {printable(line)}", soft_wrap=True)
        command, _, argument = line.partition(" ")
        if command.lower() == ":attach":
            self._attach(argument.strip())
        elif line.startswith(":") or (line.startswith("[") and line.endswith("]")):
            self._press(line.strip(":[] "))
        elif any(button.label.lower() == line.lower() for button in self._latest_buttons()):
            self._press(line)
        elif line == "/help":
            self._ask(Kind.MESSAGE, text="/paper")
        elif line:
            self._ask(Kind.MESSAGE, text=line)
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
        if not self._controls:
            return []
        return _buttons_in(self._controls[0])

    def _press(self, typed: str) -> None:
        for controls in self._controls:
            pressed = _find_control(controls, typed)
            if pressed:
                self._click(*pressed)
                return
        self._console.print(f"There is no button {printable(typed)}. {_HINT}\n")

    def _click(self, button: Button, answer: str) -> None:
        form = form_for(button.id)
        if form is None:
            self._ask(Kind.CLICK, button=button.id)
            return
        if not answer and self._console.is_terminal:
            answer = input(f"{form.label}: ")
        self._ask(Kind.CLICK, button=form.id, text=answer)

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
            if not reply.waiting:
                break
            reply = self._wait_for(reply.waiting)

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
        self._controls.insert(0, [block for block in reply.blocks if isinstance(block, Buttons | Menu)])
        del self._controls[_REPLIES_WITH_BUTTONS_KEPT:]


def _find_control(controls: list[Buttons | Menu], typed: str) -> tuple[Button, str] | None:
    """The button that is meant, and what was typed after its name.

    ":save 2" is the second Save button, and ":remove 2" the choice "2." of the menu "Remove a paper".
    """
    if not typed:
        return None
    buttons = _buttons_in(controls)
    menus = [menu for menu in controls if isinstance(menu, Menu)]
    choices: list[Button] = []
    for menu in menus:
        choices += menu.choices
    if button := _find_by_label(buttons + choices, typed.lower()):
        return button, ""

    first_word, _, rest = typed.partition(" ")
    first_word = first_word.lower()
    for menu in menus:
        if rest and menu.placeholder.lower().startswith(first_word):
            return _find_control([menu], rest)
    if not first_word:
        return None
    matches = [button for button in buttons if button.label.lower().startswith(first_word)]
    number = 1
    if rest.isdecimal():
        number = int(rest)
        rest = ""
    if not 1 <= number <= len(matches):
        return None
    return matches[number - 1], rest


def _find_by_label(buttons: list[Button], typed: str) -> Button | None:
    is_number = typed.isdecimal()
    start = f"{typed}." if is_number else typed
    for button in buttons:
        if button.label.lower().startswith(start):
            return button
    if is_number:
        return None
    for button in buttons:
        if typed in button.label.lower():
            return button
    return None


def _buttons_in(controls: list[Buttons | Menu]) -> list[Button]:
    buttons: list[Button] = []
    for row in controls:
        if isinstance(row, Buttons):
            buttons += row.buttons
    return buttons
