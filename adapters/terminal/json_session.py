"""The terminal's conversation for programs: one object for each line."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from rich.console import Console

from adapters.terminal.session import Terminal, Waiter
from bot.chat.reply import Reply
from bot.chat.router import Chat
from bot.papers.export import paper_json


class JsonTerminal(Terminal):
    def __init__(self, chat: Chat, files_dir: Path, wait_for: Waiter) -> None:
        super().__init__(
            chat,
            files_dir,
            wait_for,
            Console(highlight=False, markup=False, emoji=False, force_terminal=False, color_system=None),
        )
        self._last = Reply(())

    def reply_to(self, line: str) -> dict[str, Any] | None:
        """None when the person wants to leave."""
        self._last = Reply(())
        with self._console.capture() as shown:
            if not self.hear(line):
                return None
        return {
            "text": shown.get().strip(),
            "intent": self._last.intent or None,
            "papers": [paper_json(paper) for paper in self._last.papers()],
            "near": [paper_json(paper) for paper in self._last.papers(near=True)],
            "files": [str(self._path_of(file)) for file in self._last.files],
        }

    def _show(self, reply: Reply) -> None:
        self._last = reply
        blocks = reply.blocks
        if reply.waiting:
            # The last block says that work is under way, which is no news once it is done.
            blocks = blocks[:-1]
        if blocks:
            super()._show(replace(reply, blocks=blocks))
