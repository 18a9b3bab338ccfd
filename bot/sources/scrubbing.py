"""Takes out what must never be stored: e-mail addresses, local paths, characters that databases refuse."""

import re

from bot.papers.sanitizing import storable

COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
# "Pass@k.We" and "mAP@0.5" are metrics.
_DOMAIN = re.compile(r"@(?:[A-Za-z0-9][\w-]+\.|[a-z]\.(?=[\w-]+\.))(?:[\w-]+\.)*(?:[a-z]{2,24}|[A-Z]{2,3})\b")
_MAILBOX = re.compile(r"(?:(?i:e-?mail:? ?|mailto:))?(?:\\?\{[^{}]{1,200}\}|(?:[\w.+%'-]|\\_){1,64})$")
_PATH = re.compile(
    r"(?:file:/|(?<![^\s(\[{<\"'=,;:])"
    r"(?:/(?:Users|home|Volumes|mnt|tmp|var|private|root)/|[A-Z]:(?:\\+|/)(?=\w[\w ]+[\\/])))"
    r"(?:[^\n{}<>\"|:;]{0,250}?\.(?:pdf|html?|docx?|txt)\b|[^\s{}<>\")]*)"
)
_PATH_HINT = re.compile(r"/(?:(?:Users|home|Volumes|mnt|tmp|var|private|root)/|(?<=file:/)|(?<=[A-Z]:/))")


def scrub(text: str) -> str:
    text = storable(text)
    if "\x1b" in text:
        text = COLOUR_CODE.sub("", text)
    if "@" in text:
        text = _without_addresses(text)
    if ":\\" in text or _PATH_HINT.search(text):
        text = _PATH.sub("", text)
    return text.strip()


def _without_addresses(text: str) -> str:
    kept = []
    position = 0
    for domain in _DOMAIN.finditer(text):
        mailbox = _MAILBOX.search(text, max(position, domain.start() - 220), domain.start())
        if not mailbox:
            continue
        before = text[position : mailbox.start()]
        position = domain.end()
        around = before[-1:] + text[position : position + 1]
        if around in ("<>", "()", "[]"):
            before = before[:-1]
            position += 1
        kept.append(before)
    return "".join(kept) + text[position:]
