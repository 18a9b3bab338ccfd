"""The one place that takes out what databases, parsers and tokenizers refuse."""

import re

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def storable(text: str, instead: str = "") -> str:
    """Without NUL and lone surrogates."""
    return _UNSTORABLE.sub(instead, text) if "\x00" in text or not text.isascii() else text
