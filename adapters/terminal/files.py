"""Files that are attached in the terminal."""

import os
from pathlib import Path

from bot.chat.reply import Reply
from bot.errors import PaperbotError
from bot.store.scope import Channel
from bot.tasks.kinds import MOST_FILE_BYTES, Attachment


def attached(typed: str) -> tuple[Attachment, str]:
    """The file that the text starts with, whose name may hold spaces, and the words after it."""
    words = typed.split(" ")
    for end in range(len(words), 0, -1):
        name = " ".join(words[:end]).strip("\"'").replace("\\ ", " ")
        path = Path(name).expanduser()
        if os.path.isfile(path):  # noqa: PTH113  Path.is_file raises for an overlong name.
            return Attachment(path.name, str(path.resolve())), " ".join(words[end:])
    if not typed:
        raise PaperbotError("Name a file, as in :attach paper.pdf")
    raise PaperbotError(f"There is no file {typed}.")


class LocalFiles:
    is_ready = True

    def answer(self, channel: Channel, address: str, reply: Reply) -> None:
        """A terminal waits for its replies, so none comes late."""

    def download(self, channel: Channel, address: str) -> bytes:
        try:
            with Path(address).open("rb") as file:
                return file.read(MOST_FILE_BYTES + 1)
        except OSError as error:
            raise PaperbotError(f"it cannot be read ({error.strerror})") from None
