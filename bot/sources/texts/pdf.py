"""Reads a PDF in a process of its own, so that no file can hang, crash or swell the bot."""

import json
import subprocess
import sys
from contextlib import suppress
from dataclasses import asdict
from threading import BoundedSemaphore

from bot.papers.full_text import FullText
from bot.sources.texts.errors import UnreadableText

MAX_BYTES = 50_000_000
_SECONDS = 60
_MEMORY_BYTES = 1_500_000_000
# Each may take that much memory.
_PARSERS = BoundedSemaphore(2)


def is_pdf(content: bytes) -> bool:
    return b"%PDF-" in content[:1024]


def is_cut_off(content: bytes) -> bool:
    return is_pdf(content) and b"%%EOF" not in content[-1024:]


def too_large() -> UnreadableText:
    return UnreadableText(f"it is larger than the limit of {MAX_BYTES // 10**6} MB")


def read_pdf(content: bytes, seconds: float = _SECONDS) -> FullText:
    """Raises UnreadableText."""
    if len(content) > MAX_BYTES:
        raise too_large()
    if not is_pdf(content):
        if b"<html" in content[:2000].lower():
            raise UnreadableText("it is a web page, such as a login page, and no PDF")
        raise UnreadableText("it is no PDF")
    command = [sys.executable, "-P", "-m", __name__]
    try:
        with _PARSERS:
            parsed = subprocess.run(command, input=content, capture_output=True, timeout=seconds, check=False)
    except subprocess.TimeoutExpired:
        raise UnreadableText(f"reading it takes longer than the limit of {seconds:g} seconds") from None
    if parsed.returncode:
        raise UnreadableText("it is damaged, or needs more memory than the limit")
    outcome = json.loads(parsed.stdout)
    if "problem" in outcome:
        raise UnreadableText(outcome["problem"])
    return FullText.from_json(outcome)


def _parse_standard_input() -> None:
    from bot.sources.texts.pdf_layout import full_text_of

    # Windows has no such limit, and macOS refuses it.
    with suppress(ImportError, ValueError):
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_BYTES, _MEMORY_BYTES))
    try:
        print(json.dumps(asdict(full_text_of(sys.stdin.buffer.read()))))
    except UnreadableText as error:
        print(json.dumps({"problem": str(error)}))


if __name__ == "__main__":
    _parse_standard_input()
