"""Why a tool does not do what was asked. Each message is a sentence that names no command or button."""

from collections.abc import Sequence

from bot.errors import PaperbotError
from bot.papers.record import Paper


class Refusal(PaperbotError):
    """Nothing was changed."""


class NotAllowed(Refusal):
    """The actor lacks a right, or the operator has turned this off."""


class InvalidArgument(Refusal):
    """The message says what would work."""


class NotFound(Refusal):
    """What was named is not there, or is not this actor's to see."""


class NotInLibrary(NotFound):
    """A paper or a person was named, and the library doesn't have them."""

    def __init__(self, message: str, near: Sequence[Paper] = (), title: str = "") -> None:
        """`title` is the name that it was asked for by, if it was."""
        super().__init__(message)
        self.near = near
        self.title = title
