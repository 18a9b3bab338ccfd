"""Keeps a paper's or a user's text from steering a terminal, or from reading as other than it is."""

import re

from adapters.truncation import cut

# Controls, halves of surrogate pairs, and the overrides that change the order in which text is shown.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")


def printable(words: str) -> str:
    return _UNPRINTABLE.sub("", words)


def one_line(words: str, limit: int) -> str:
    """For a label, which may be neither long nor empty."""
    return cut(" ".join(printable(words).split()), limit) or "…"
