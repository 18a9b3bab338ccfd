"""The one place that takes out what databases, parsers and tokenizers refuse."""

import re

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def storable(text: str, instead: str = "") -> str:
    """Without NUL and lone surrogates."""
    if text.isascii() and "\x00" not in text:
        return text
    return _UNSTORABLE.sub(instead, text)
