"""Plain text to Discord's Markdown and back. Nothing in the text itself may format, ping or link."""

import re
import unicodedata
from dataclasses import replace
from itertools import groupby
from urllib.parse import quote

from adapters.printable import printable
from bot.chat.reply import Paragraph, Span, Text

_ZERO_WIDTH_SPACE = "\u200b"
_MAX_URL = 2048
_LINE_PREFIX = {"body": "", "quote": "> ", "note": "-# "}

# A colon starts an address's "://", or an emoji's ":name:".
_SYNTAX = re.compile(r"[\\*_~|`\[\]<]|:(?=//|[\w+-]+:)")
_LINE_SYNTAX = re.compile(r"^(\s*(?:\d+(?=\.(?:\s|$)))?)([#>+-]|(?<=\d)\.)")
# Discord looks for mentions and invitations before it reads escapes.
_PING = re.compile(r"@(?=everyone|here|[!&]?\d{15})|<@|discord(?=\.gg/|(?:app)?\.com/invite)", re.IGNORECASE)
_ENTITY = re.compile(r"<(?:@[!&]?|#)\d+>|<a?:\w+:\d+>")
_WRAPPED = re.compile(r"(\*\*|\|\||~~|`+)(.+?)\1", re.DOTALL)


def escape(words: str) -> str:
    """For text within a line."""
    return _SYNTAX.sub(r"\\\g<0>", _without_pings(words))


def escape_title(words: str) -> str:
    """Some phones show a title's backslashes, so brackets that can make no link go without."""
    escaped = escape(words)
    if "](" in words:
        return escaped
    return re.sub(r"\\(.)", _bare_if_bracket, escaped)


def safe_url(url: str | None) -> str | None:
    """The address with nothing in it that could end a link early, or None if Discord would refuse it."""
    if url is None or not re.match(r"https?://[\w-]+(\.[\w-]+)+(:\d+)?([/?#]|$)", url, re.ASCII):
        return None
    quoted = quote(printable(url), safe="%/:?#&=+,;@!$'")
    if len(quoted) > _MAX_URL:
        return None
    return quoted


def markdown(paragraph: Paragraph) -> str:
    lines = [""]
    for span in _merged(paragraph.spans):
        # A quote or small print ends with its line, and would cut a fence in two.
        if span.code and "\n" in span.text.strip() and paragraph.style == "body":
            lines[-1] += f"```\n{_verbatim(span.text.strip())}\n```"
            continue
        for number, words in enumerate(span.text.split("\n")):
            if number:
                lines.append("")
            marked = _span_markdown(replace(span, text=words))
            # Touching marks would be read as one.
            if marked.startswith(("*", "`")) and lines[-1].endswith(marked[0]):
                lines[-1] += _ZERO_WIDTH_SPACE
            lines[-1] += marked
    prefix = _LINE_PREFIX[paragraph.style]
    prefixed = []
    for line in lines:
        if line.strip() or not prefix:
            prefixed.append(prefix + _LINE_SYNTAX.sub(r"\1\\\2", line))
    return "\n".join(prefixed).strip()


def typed_text(content: str) -> str:
    """What a person meant by a message, without mentions, custom emoji and Markdown."""
    words = _ENTITY.sub(" ", content)
    words = re.sub(r"<(https?://[^\s>]+)>", r"\1", words)
    words = re.sub(r"\[([^\[\]]*)\]\((https?://[^\s)]+)\)", r"\1 \2", words)
    words = re.sub(r"\\([*_~|`>#-])", r"\1", _WRAPPED.sub(r"\2", words))
    return re.sub(r"[ \t]+", " ", words).strip()


def _bare_if_bracket(escaped: re.Match[str]) -> str:
    character = escaped[1]
    if character in "[]":
        return character
    return escaped[0]


def _merged(spans: Text) -> list[Span]:
    """Neighbours of one style as one span, so that no syntax can hide across their border."""
    not_empty = [span for span in spans if span.text]
    merged = []
    for style, run in groupby(not_empty, key=lambda span: replace(span, text="")):
        words = "".join(span.text for span in run)
        merged.append(replace(style, text=printable(words)))
    return merged


def _span_markdown(span: Span) -> str:
    words = span.text.strip()
    if not words:
        return span.text
    url = safe_url(span.url)
    if url:
        marked = _link(words, url)
    elif span.code and "`" in words:
        marked = f"`` {_verbatim(words)} ``"
    elif span.code:
        marked = f"`{_verbatim(words)}`"
    else:
        marked = escape(words)
    if span.italic:
        marked = f"*{marked}*"
    if span.bold:
        marked = f"**{marked}**"
    return span.text.replace(words, marked, 1)


def _link(label: str, url: str) -> str:
    """Angle brackets turn the preview off."""
    if label == url:
        return f"<{url}>"
    # In a label Discord shows backslashes instead of obeying them, and refuses emoji.
    if escape(label) != label or any(unicodedata.category(character) == "So" for character in label):
        return f"{escape(label)} ([link](<{url}>))"
    return f"[{label}](<{url}>)"


def _verbatim(words: str) -> str:
    return _without_pings(words).replace("`", "`" + _ZERO_WIDTH_SPACE)


def _without_pings(words: str) -> str:
    return _PING.sub(rf"\g<0>{_ZERO_WIDTH_SPACE}", printable(words))
