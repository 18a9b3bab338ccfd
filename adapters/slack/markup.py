"""Text to Slack's text objects and back. Nothing in a span's text can ping, format or link.

Rich text is never parsed, so it shows any text. Small print, columns and link previews cannot hold it.
"""

import re
from dataclasses import replace
from urllib.parse import quote

from adapters.printable import one_line, printable
from adapters.slack.api import Json
from adapters.truncation import utf16_length
from bot.chat.reply import Span, Text, plain

# What mrkdwn has no escape for: its marks, an :emoji: name, a broadcast, and a quote.
_SYNTAX = re.compile(r"[*_~`]|:(?!\d\d:)[a-z0-9+-]+:|@(?:here|channel|everyone)|^\s*>", re.M)
# Slack formats only at a word's edge; this makes one.
_ZERO_WIDTH_SPACE = "\u200b"
_LONGEST_URL = 1500
_TAG = re.compile(r"<([@#!]|https?://|mailto:|tel:)([^<>|\s]*)(?:\|([^<>]*))?>")


def cleaned(spans: Text) -> Text:
    """The spans as they can be sent: printable, with valid links, and with no space at either end."""
    kept = [replace(span, text=printable(span.text), url=_safe_url(span.url)) for span in spans]
    while kept and not kept[0].text.strip():
        del kept[0]
    while kept and not kept[-1].text.strip():
        del kept[-1]
    if kept:
        kept[0] = replace(kept[0], text=kept[0].text.lstrip())
        kept[-1] = replace(kept[-1], text=kept[-1].text.rstrip())
    return tuple(span for span in kept if span.text)


def rich_text(spans: Text, quoted: bool = False) -> list[Json]:
    """The elements of a rich_text block. Code of several lines gets a box of its own."""
    kind = "rich_text_quote" if quoted else "rich_text_section"
    parts: list[Json] = []
    line: list[Span] = []
    for span in spans:
        if _is_code_box(span):
            parts += _rich_text_part(kind, tuple(line))
            parts += _rich_text_part("rich_text_preformatted", (Span(span.text),))
            line = []
        else:
            line.append(span)
    return parts + _rich_text_part(kind, tuple(line))


def rich_length(spans: Text) -> int:
    return sum(utf16_length(span.text) + len(span.url or "") for span in spans)


def suits_mrkdwn(spans: Text) -> bool:
    """Whether mrkdwn would show the text as it is."""
    return not _SYNTAX.search(plain(spans))


def text_object(spans: Text, quoted: bool = False) -> Json:
    """For where rich text cannot go. Text that mrkdwn would change loses its styles and links instead."""
    if suits_mrkdwn(spans):
        return {"type": "mrkdwn", "text": _mrkdwn(spans, quoted), "verbatim": True}
    return {"type": "plain_text", "text": escaped(plain(spans)), "emoji": False}


def marked_length(spans: Text, quoted: bool = False) -> int:
    """No less than the length of `text_object`'s text."""
    return max(utf16_length(_mrkdwn(spans, quoted)), utf16_length(escaped(plain(spans))))


def escaped(words: str) -> str:
    return words.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def label(words: str, limit: int) -> str:
    """One line for a plain_text object."""
    return one_line(words.replace("<", "‹").replace(">", "›"), limit)


def typed_text(message: str, bot_user_id: str = "") -> str:
    """What a person typed, without Slack's markup and without the mention of the bot."""

    def untag(tag: re.Match[str]) -> str:
        kind, target, shown = tag.groups("")
        if kind == "@" and target == bot_user_id:
            return ""
        if kind in "@#!":
            name = shown.lstrip("@") or target
            if kind == "#":
                return f"#{name}"
            return f"@{name}"
        if not kind.startswith("http") or shown == target:
            # Slack made this link of its own accord, from a name such as "fast.ai".
            return shown or target
        url = kind + target
        if shown.rstrip("…") in url:
            return url
        return f"{shown} {url}"

    untagged = _TAG.sub(untag, message)
    return untagged.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&").strip()


def _rich_text_part(kind: str, spans: Text) -> list[Json]:
    elements = [_element(span) for span in cleaned(spans)]
    if not elements:
        return []
    return [{"type": kind, "elements": elements}]


def _element(span: Span) -> Json:
    element: Json = {"type": "text", "text": span.text}
    if span.url:
        element |= {"type": "link", "url": span.url}
    style = {name: True for name in ("bold", "italic", "code") if getattr(span, name)}
    if style:
        element["style"] = style
    return element


def _is_code_box(span: Span) -> bool:
    return span.code and not span.url and "\n" in span.text.strip()


def _mrkdwn(spans: Text, quoted: bool) -> str:
    marked = ""
    for span, following in zip(spans, [*spans[1:], Span("")], strict=False):
        piece = _span_mrkdwn(span)
        if span.bold or span.italic or span.code:
            if _touches(marked[-1:], piece[:1]):
                marked += _ZERO_WIDTH_SPACE
            if _touches(following.text[:1], piece[-1:]):
                piece += _ZERO_WIDTH_SPACE
        marked += piece
    if quoted:
        return "> " + marked.replace("\n", "\n> ")
    return marked


def _span_mrkdwn(span: Span) -> str:
    words = escaped(span.text)
    if _is_code_box(span):
        return f"```{words}```"
    if span.code and not span.url:
        return _wrap(words, "`", "`")
    opening = ""
    if span.bold:
        opening += "*"
    if span.italic:
        opening += "_"
    closing = opening[::-1]
    if span.url:
        opening = f"{opening}<{escaped(span.url)}|"
        closing = f">{closing}"
    return "\n".join(_wrap(line, opening, closing) for line in words.split("\n"))


def _wrap(words: str, opening: str, closing: str) -> str:
    """Marks must touch the words, so surrounding space stays outside."""
    stripped = words.strip()
    if not stripped:
        return words
    return words.replace(stripped, opening + stripped + closing, 1)


def _touches(neighbour: str, mark: str) -> bool:
    return bool(mark.strip() and neighbour.strip()) and neighbour not in "().,;:!?"


def _safe_url(url: str | None) -> str | None:
    if not url or not url.lower().startswith(("http://", "https://")):
        return None
    address = quote(url, safe="%/:?#[]@!$&'()+,;=", errors="replace")
    if len(address) > _LONGEST_URL:
        return None
    return address
