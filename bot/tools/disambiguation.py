"""Asks the language model, if one is set, what a doubtful message means."""

from bot.tools.backend import Backend


def choose_meaning(backend: Backend, message: str, meanings: list[str]) -> int | None:
    """The index of one of them. None if there is no model, or it picks none."""
    writer = backend.answerer.writer
    if writer is None:
        return None
    return writer.choose(message, meanings)
